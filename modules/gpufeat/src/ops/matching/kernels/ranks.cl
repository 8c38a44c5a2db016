#pragma once

// The order of neighbours, and the tables that hold them.

#include "ops/matching/kernels/descriptor_sets.cl"

/// FLT_MAX and -1.
#define NO_RANK ((Rank)0x7F7FFFFFFFFFFFFFUL)

DEVICE Rank rankOfBits(uint bits, int index) { return (Rank)bits << 32 | (uint)index; }
DEVICE uint bitsOfRank(Rank rank) { return (uint)(rank >> 32); }
DEVICE int indexOfRank(Rank rank) { return (int)(uint)rank; }
DEVICE float distanceOfRank(Rank rank) { return as_float(bitsOfRank(rank)); }

/// As in stock, nothing at a distance of FLT_MAX, infinity or NaN is a neighbour.
DEVICE Rank rankOf(float distance, int index) {
    return as_uint(distance) < bitsOfRank(NO_RANK) ? rankOfBits(as_uint(distance), index) : NO_RANK;
}

DEVICE TwoNearest noNeighbours(void) {
    const TwoNearest none = {NO_RANK, NO_RANK};
    return none;
}

DEVICE TwoNearest withRank(TwoNearest nearest, Rank rank) {
    if (rank < nearest.second) {
        nearest.second = max(nearest.first, rank);
        nearest.first = min(nearest.first, rank);
    }
    return nearest;
}

DEVICE TwoNearest nearestOfBoth(TwoNearest a, TwoNearest b) {
    return withRank(withRank(a, b.first), b.second);
}

/// A cheaper withRank(), for an index above all earlier ones.
DEVICE TwoNearest withLaterRow(TwoNearest nearest, float distance, int index) {
    const uint bits = as_uint(distance);
    const Rank rank = rankOfBits(bits, index);
    const bool beatsFirst = bits < bitsOfRank(nearest.first);
    const Rank second = bits < bitsOfRank(nearest.second) ? rank : nearest.second;
    const TwoNearest updated = {beatsFirst ? rank : nearest.first, beatsFirst ? nearest.first : second};
    return updated;
}

typedef struct {
    GLOBAL int* indices;
    GLOBAL float* distances;
    int k;
} NeighbourRow;

DEVICE NeighbourRow neighbourRow(GLOBAL uchar* indices, GLOBAL uchar* distances, NeighbourLayout layout,
                                 int set, int query) {
    const NeighbourRow row = {(GLOBAL int*)(indices + rowOffset(layout.indices, set, query)),
                              (GLOBAL float*)(distances + rowOffset(layout.distances, set, query)), layout.k};
    return row;
}

DEVICE Rank loadRank(NeighbourRow row, int place) {
    return rankOfBits(as_uint(row.distances[place]), row.indices[place]);
}

DEVICE void storeRank(NeighbourRow row, int place, Rank rank) {
    row.indices[place] = indexOfRank(rank);
    row.distances[place] = distanceOfRank(rank);
}

DEVICE void storeNearest(NeighbourRow row, TwoNearest nearest) {
    storeRank(row, 0, nearest.first);
    if (row.k > 1)
        storeRank(row, 1, nearest.second);
}
