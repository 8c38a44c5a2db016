#pragma once

#include "primitives/features/kernels/lists.h"
#include "runtime/kernels/aligned.h"

BEGIN_SHARED_TYPES

enum {
    MATCH_THREADS = 256,
    QUAD_BYTES = 16,       // rows are padded with zeros to whole quads, and aligned to one
    TRAIN_TILE = 64,       // the train rows that a group scans at a step
    DIRECT_QUERIES = 64,   // of a group that sums differences
    PRODUCT_QUERIES = 128, // of a group that multiplies
    SPLIT_PARTS =
        8, // each split of the train rows is dealt into parts: p gets rows 2p and 2p + 1 of every 16
    MERGE_QUERIES = 16,  // of a group
    NARROW_QUERIES = 16, // of a group, in the CUDA-only kernels for few queries
    SHORT_LIST_THREADS = 32,
    LONG_LIST_THREADS = 128,
    ROUND_RANKS = 2,  // the neighbours that one round of a selection finds, for each thread
    REDUCE_BLOCK = 4, // rows that a subgroup takes at a time
    REDUCE_SUBGROUPS = MATCH_THREADS / 32,
    MAX_REDUCE_GROUPS = 2 * MATCH_THREADS,
    MAX_BYTE_PRODUCTS = 256 // the longest row of bytes whose sum fits in a key, beside the row's index
};

/// Queries of a group in the CUDA-only kernels for many: as many as its registers hold.
#define WIDE_QUERIES(rowBytes, takesBitsAsBytes) ((rowBytes) > 512 || (takesBitsAsBytes) ? 32 : 64)

/// What is summed along two rows.
enum { METRIC_BITS, METRIC_BYTES_L1, METRIC_BYTES_L2, METRIC_FLOATS_L1, METRIC_FLOATS_L2 };
/// What turns that sum into a distance.
enum { FINISH_NONE, FINISH_ROOT, FINISH_HALF };

BYTE_BUFFER(DescriptorRows);
BYTE_BUFFER(Summaries);
BYTE_BUFFER(PointRows);
BYTE_BUFFER(ReducedFloats);
BYTE_BUFFER(IndexRows);
BYTE_BUFFER(DistanceRows);
BYTE_BUFFER(CountRows);

/// A distance's bits above a train index, so that the lower index wins a tie.
typedef Offset Rank;

typedef struct ALIGNED(16) {
    Rank first;
    Rank second;
} TwoNearest;

/// Rows of equally spaced sets, in bytes from a buffer's start.
typedef struct {
    Offset first;
    Offset setStride;
    Offset step;
} RowLayout;

/// The queries or the train rows: a set of descriptors for each image.
typedef struct {
    RowLayout rows;
    RowLayout points;
    RowLayout summaries; // a ListSummary for each set; without their buffer every set is full
    Offset firstReduced; // its place among the reduced rows
    Offset maskStride;   // between neighbouring rows of this side
    int capacity;
    int pairColumn;   // where the table of pairs names this side's set
    int pointsByPair; // whether there are points for each pair, not for each set
    int pointsAreGuides;
    int windowColumns; // if the points are windows; the other side's are then rows of keypoints
} SideLayout;

/// A row of `k` train indices and one of distances for each query, nearest first; -1 and FLT_MAX pad them.
typedef struct {
    RowLayout indices;
    RowLayout distances;
    int k;
} NeighbourLayout;

typedef struct {
    SideLayout side;
    RowLayout packed;
    int sourceBytes;
    int spreadsCells; // for NORM_HAMMING2
} PackParams;

/// A matrix on CUDA, and its place among others.
typedef struct {
    Offset address;
    Offset step;
    Offset place;
    int rowBytes;
    int rows;
} GatheredPiece;

/// What the buffer of reduced floats starts with.
typedef struct {
    int isWholeInGroup[MAX_REDUCE_GROUPS]; // whether the bytes equal the floats
    int isWhole;                           // all of those, which the scan works out for the selection
} ReducedHeader;

typedef struct {
    float lowNorm; // the squared length, less the most that rounding can cost a distance
    float scale;   // from the fp16 numbers back to the floats
} RowTerms;

/// Floats in the forms that tensor cores multiply. Each has the rows of both sides, padded with zeros.
typedef struct {
    Offset fp16; // scaled by a power of two for each row
    Offset bytes;
    Offset terms;
    int byteQuads; // of a row
    int groups;    // that reduced them
} ReducedLayout;

typedef struct {
    SideLayout query;
    SideLayout train;
    ReducedLayout reduced;
    unsigned int queryBlocks; // of all sets, full or not
    unsigned int allBlocks;
    int quads;
} ReduceParams;

/// A strip of the queries of some pairs. The scan leaves the two nearest in each part of the train rows: its
/// group (x, y, z) takes tile x of the strip's queries, split y of the train rows and the strip's pair z.
typedef struct {
    SideLayout query;
    SideLayout train;
    ReducedLayout reduced;
    NeighbourLayout found;
    RowLayout counts;
    Offset mask;
    float maxDistance;
    float squaredRadius;
    int firstQuery;
    int stripQueries;
    int firstPair;
    int splits;
    int partCount; // of a query
    int quads;
    int metric;
    int finish;
    int scanTakesRoots;            // of all distances, so that its ranks are final
    unsigned int mostBlurredParts; // that a group leaves to the selection
} ScanParams;

/// cv::DMatch has this order.
typedef struct {
    int query;
    int train;
    int image;
    float distance;
} MatchRow;

typedef struct {
    SideLayout query;
    SideLayout train;
    NeighbourLayout forward;
    NeighbourLayout backward;
    Offset resultStride; // each pair has a ListSummary, then room for a MatchRow for each query
    float ratio;
    float maxDistance;
} FilterParams;

/// The train rows that the matches of some pairs name, as a set for each of those pairs.
typedef struct {
    SideLayout train;
    RowLayout candidates;
    Offset resultStride;
    int firstPair;
    int quads;
} CandidateParams;

END_SHARED_TYPES
