#pragma once

#include "kernels/feature_block.h"

BEGIN_SHARED_TYPES

enum {
    MATCH_THREADS = 256,
    SEARCH_TILE = 64,   // queries of a group, and train rows of a step
    QUAD_BYTES = 16,    // rows are padded with zeros to whole quads, and aligned to one
    MERGE_QUERIES = 16, // of a group
};

/// What is summed along two rows.
enum { METRIC_BITS, METRIC_BYTES_L1, METRIC_BYTES_L2, METRIC_FLOATS_L1, METRIC_FLOATS_L2 };
/// What turns that sum into a distance.
enum { FINISH_NONE, FINISH_ROOT, FINISH_HALF };

/// Rows of equally spaced sets, in bytes from a buffer's start.
typedef struct {
    Offset first;
    Offset setStride;
    Offset step;
} RowLayout;

/// One side of a search: a set of descriptors for each image.
typedef struct {
    RowLayout rows;
    RowLayout points;
    RowLayout summaries; // a FeatureSummary for each set; without their buffer every set is full
    Offset maskStride;   // between neighbouring rows of this side
    int capacity;
    int pairColumn;   // where the table of pairs names this side's set
    int pointsByPair; // whether there are points for each pair, not for each set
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

/// Group (x, y, z) takes tile x of the queries and split y of the train rows of pair z.
typedef struct {
    SideLayout query;
    SideLayout train;
    NeighbourLayout found; // a set for each pair and split; with k = 0, every distance of a strip of queries
    Offset mask;
    float squaredRadius;
    int firstQuery;
    int splits;
    int quads;
    int metric;
    int finish;
} SearchParams;

typedef struct {
    SideLayout query;
    NeighbourLayout splitLists;
    NeighbourLayout merged;
    int splits;
} MergeParams;

typedef struct {
    NeighbourLayout found;
    RowLayout counts;
    Offset stripStep;
    float maxDistance;
    int firstQuery;
    int trainCount;
} SelectParams;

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
    FeatureLayout results; // a MatchRow in the place of each descriptor
    float ratio;
    float maxDistance;
} FilterParams;

END_SHARED_TYPES
