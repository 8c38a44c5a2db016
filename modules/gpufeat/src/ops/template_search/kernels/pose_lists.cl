#pragma once

// Lists of poses whose contents do not depend on the order in which threads add to them.
//
// A stage is launched twice. The second launch does nothing unless the first overflowed the list. It then
// lists only the poses whose scores are high enough to fit, which the first launch's histogram tells.
// A list's words are its length after each launch, that histogram, and a hash table of the best in each box.

#include "ops/template_search/kernels/template_search.h"

enum { LIST_FIRST_BIN = 2, LIST_FIRST_SLOT = LIST_FIRST_BIN + LIST_BINS, BOX_MARK_BITS = 10 };

DEVICE int binOfScore(float score) {
    return (int)((1.0f - sqrt(1.0f - fmin(fmax(score, 0.0f), 1.0f))) * (LIST_BINS - 1));
}

DEVICE uint lengthOf(GLOBAL const uint* words, PoseList list) {
    const uint first = words[list.firstWord];
    return first <= list.capacity ? first : min(words[list.firstWord + 1], list.capacity);
}

/// The lowest bin that this launch lists, or LIST_BINS if it has nothing to do.
DEVICE int lowestBinFor(GLOBAL const uint* words, PoseList list, int attempt) {
    if (attempt == 0 || words[list.firstWord] <= list.capacity)
        return attempt * LIST_BINS;
    GLOBAL const uint* bins = words + list.firstWord + LIST_FIRST_BIN;
    int bin = LIST_BINS;
    for (uint kept = 0; kept == 0 || kept + bins[bin - 1] <= list.capacity;) {
        kept += bins[--bin];
        if (bin == 0)
            break;
    }
    return bin;
}

DEVICE uint mixed(uint hash, float place) {
    const uint product = (hash ^ (uint)(int)floor(place + 0.5f)) * 0x9E3779B1U;
    return (product ^ product >> 15) * 0x85EBCA6BU;
}

/// The high bits choose a slot, and the low ones tell apart the boxes that share it.
DEVICE uint hashOfBox(Pose pose, PoseList list) {
    const float circle = 6.28318531f;
    const float side = list.boxSide * exp2(floor(log2(pose.scale) + 0.5f));
    const float angle = pose.angle - circle * floor(pose.angle / circle + 0.5f);
    uint hash = mixed(mixed(1, pose.x / side), pose.y / side);
    hash = mixed(mixed(hash, angle / list.boxAngle), log(pose.scale) / list.boxLogScale);
    return hash ^ hash >> 16;
}

DEVICE int slotOf(uint hash, PoseList list) {
    return list.firstWord + LIST_FIRST_SLOT + (int)(hash >> BOX_MARK_BITS) % LIST_SLOTS;
}

DEVICE uint claimOf(float score, uint hash) {
    const uint points = (uint)(fmin(fmax(score, 0.0f), 1.0f) * ((1 << (32 - BOX_MARK_BITS)) - 1));
    return points << BOX_MARK_BITS | hash % (1 << BOX_MARK_BITS);
}

DEVICE void addToList(GLOBAL uint* words, GLOBAL ScoredPose* entries, PoseList list, int attempt,
                      int lowestBin, ScoredPose entry) {
    const int bin = binOfScore(entry.score);
    if (bin < lowestBin)
        return;
    const uint index = atomic_inc(words + list.firstWord + attempt);
    if (index < list.capacity)
        entries[index] = entry;
    if (attempt > 0)
        return;
    atomic_inc(words + list.firstWord + LIST_FIRST_BIN + bin);
    if (list.boxSide > 0.0f) {
        const uint hash = hashOfBox(entry.pose, list);
        atomic_max(words + slotOf(hash, list), claimOf(entry.score, hash));
    }
}

/// Whether the finished list has a better pose in the same box.
DEVICE bool isBeatenInBox(GLOBAL const uint* words, PoseList list, ScoredPose entry) {
    if (!(list.boxSide > 0.0f))
        return false;
    const uint hash = hashOfBox(entry.pose, list);
    const uint own = claimOf(entry.score, hash);
    const uint best = words[slotOf(hash, list)];
    return best > own && (best ^ own) % (1 << BOX_MARK_BITS) == 0;
}
