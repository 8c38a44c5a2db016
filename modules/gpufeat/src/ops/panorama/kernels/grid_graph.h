#pragma once

#include "ops/panorama/kernels/atlas.h"

BEGIN_SHARED_TYPES

enum {
    CUT_THREADS = 256,
    CUT_TILE = 32,
    CUT_UNREACHED = 1 << 30,
    CUT_MOST_CAPACITY = 1 << 28, // so that the sum of five fits in an int
    CUT_MOST_LAUNCHES = 64       // between two waits
};

/// Each plane has an int for each node. An edge belongs to its left or upper node.
enum {
    PLANE_TERMINAL, // the capacity from the source, less that to the sink
    PLANE_CAPACITY_RIGHT,
    PLANE_CAPACITY_DOWN,
    PLANE_FLOW_RIGHT,
    PLANE_FLOW_DOWN,
    PLANE_DISTANCE,  // also the height of push-relabel
    PLANE_STEP_LEFT, // the cost of coming from that neighbour, and then from the right, above and below
    PLANE_COUNT = PLANE_STEP_LEFT + 4
};

/// A grid of nodes. Idle ones pad it to whole tiles, with at least one more column and row and a ring.
typedef struct {
    int width, height;
    int tilesAcross, tilesDown;
    int pitch;
    int planeSize;
    /// A guess that only affects the speed: whether the cut runs from top to bottom, and whether the source
    /// is then on its left, or otherwise above it.
    int isCutUpright;
    int isSourceFirst;
} GridGraph;

typedef struct {
    GridGraph graph;
    AtlasImage first, second;
    int left, top; // of the graph on the panorama
    int usesGradients;
    float terminalCost, badRegionPenalty;
} SeamParams;

typedef struct {
    unsigned int greatestWeight; // the bits of a float
    unsigned int hasSharedPixel;
} SeamSummary;

END_SHARED_TYPES
