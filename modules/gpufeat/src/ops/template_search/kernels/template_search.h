#pragma once

#include "primitives/pyramid/kernels/float_pyramid.h"

BEGIN_SHARED_TYPES

enum {
    POSE_THREADS = PLANE_THREADS,
    COARSE_FIT_THREADS = 128,
    COARSE_FIT_GROUPS = 5, // on a compute unit
    FINAL_FIT_GROUPS = 2,
    PAUSING_GROUPS = 256,
    FIT_BYTES = 256,
    MOST_FITS_OF_GROUP = 16,
    SCAN_BLOCK_WIDTH = 64,
    SCAN_BLOCK_HEIGHT = 16,
    SCAN_TURNS_AT_ONCE = 4,
    SCAN_COPY_WORDS = 5120,
    HULL_POINTS = 16,
    MATCH_FIELDS = 5,
    MODEL_MATCH_FIELDS = 8
};

/// Where a template's centre lies. Pixel i covers i to i + 1, so that halving an image halves positions.
typedef struct {
    float x;
    float y;
    float angle; // clockwise, in radians
    float scale;
} Pose;

typedef struct {
    Pose pose;
    float score;
} ScoredPose;

/// The poses that a caller allows.
typedef struct {
    float minAngle;
    float maxAngle;
    float minScale;
    float maxScale;
} PoseRange;

/// A list has this many words of bookkeeping, and more for its regions. They start at zero; see
/// pose_lists.cl.
enum { LIST_BINS = 1024, LIST_SLOTS = 1 << 17, LIST_WORDS = 6 + LIST_BINS + LIST_SLOTS };
/// Words for each region that a hash table may hold: a key and a claim, in a table that stays half empty.
enum { WORDS_OF_HASHED_REGION = 4 };

/// Divides the places and angles into regions.
typedef struct {
    float perPixel;
    int across;
    int down;
    int turns;
} RegionGrid;

typedef struct {
    int firstWord;
    /// How many poses are taken further for their score.
    unsigned int capacity;
    /// That, and room for the best of each region.
    unsigned int room;
    unsigned int roomOfDraft;
    /// So fine that the poses of one region overlap too much to be two matches.
    RegionGrid regions;
    /// Each of these has a word. They are the same regions, or larger ones if those are too many.
    RegionGrid indexed;
    /// In that case, how many of the fine regions may hold poses. Otherwise 0.
    unsigned int mostHashed;
    /// Of poses that lie in one box of these sides, only the best is taken further. 0 keeps all.
    float boxSide;
    float boxAngle;
    float boxLogScale;
} PoseList;

enum { SIGNS_KEPT, SIGNS_IGNORED_GLOBALLY, SIGNS_IGNORED_LOCALLY };

/// A turned template is a list of records. For edges, one is a point's place and its direction. For
/// correlation, it is the place of four cells in a row, 255 for each that counts, and their bytes at each
/// turn that shares the list, padded to a multiple of four words. A place is in words, from a window's
/// corner.
typedef struct {
    int firstWord;
    int records;
    int cells;
    int sum;
    float inverseNorm; // for correlation 1 / sqrt(cells * sum of squares - sum^2), or 0 if it is flat
} ScanTurn;

/// The coarse image is cut into tiles. Each is stored with all that its windows reach.
typedef struct {
    Extent inner;
    int radius; // cells from the centre that any turn reaches
    int pitch;  // words in a stored row
    int rows;
    int wordsOfBlock; // from where a block's first window starts to where its last one ends
} TileShape;

typedef struct {
    TileShape tile;
    Plane plane;
    int tilesAcross;
    int blocksAcross;
    int turnsInCircle;
    int firstTurn;
    int turns;
    float cellSide; // in the image's pixels
    float firstX;   // where the template's centre is for the first cell, in cells
    float firstY;
    float scale;
    float threshold;
    float clearGain; // a pose is dropped if the next cell scores more than this above it
    int signs;
    float minContrast;
    PoseList found;
} PoseScanParams;

typedef struct {
    FloatPyramid image;
    PoseRange range;
    float angleSlack; // a seed that is further outside the range is dropped
    float reach;      // from the template's centre to its farthest point
    float radius;     // that distance for this level's points
    int level;
    int firstPoint;
    int points;
    int firstOffset;
    int offsets;
    /// A pose's points are shared by a power of two of threads. It is more than the least while all seeds
    /// together then have at most `mostThreads`.
    int leastLanes;
    unsigned int mostThreads;
    int mostSlices; // of a seed's points, in launches that pause
    int pauses;
    int resumes;
    int isFinal;
    int hasColour;
    int hasSharpPeak; // in every direction, so that no ridge leads far away from it
    float threshold;
    float leastBeforeColour;
    float hull[HULL_POINTS][2]; // the template's outermost points
    float hue[3];               // of an icon in one colour
    float mostOutside;          // as a share of the points
    int signs;
    float minContrast;
    PoseList from;
    PoseList to;
} RefineParams;

/// A match of one of several templates.
typedef struct {
    Pose pose;
    float score;
    int model;
    Extent templ;
    float originX; // from the template's centre
    float originY;
} Placed;

typedef struct {
    Extent templ;
    Extent map; // 0 wide if a key names a Placed instead of a place in a score map
    Rows mapRows;
    int isDistance; // the map holds 1 minus the score
    float minScore;
    float maxOverlap;
    int maxMatches;
    float minDegrees;
    float maxDegrees;
    int isFullCircle;
    int regionLeft;
    int regionTop;
    int fields;
    Rows matchRows;
    Offset countOffset;
} ChoiceParams;

/// A score above an index; see candidate_keys.cl.
typedef Offset Candidate;

END_SHARED_TYPES
