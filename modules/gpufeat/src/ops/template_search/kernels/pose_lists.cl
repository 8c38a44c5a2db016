#pragma once

// Lists of poses whose contents do not depend on the order in which threads add to them.
//
// A stage writes its poses to a draft, and then those that go further are copied to the list. If there are
// more than its capacity, these are the ones with the highest scores, and also the best of each region. So
// however many poses a few parts have, they cannot crowd out a part with a lower score.
//
// A stage whose draft may overflow is launched twice. The second launch does nothing unless it did. It then
// drafts only the poses that go further.
//
// A list's words are the draft's length after each launch, the seeds that each has handed out, the list's own
// length, a histogram of the scores, a hash table of the best in each box, and the best in each region.

#include "ops/template_search/kernels/template_search.h"

enum {
    LIST_SEEDS_TAKEN = 2,
    LIST_LENGTH = 4,
    LIST_FIRST_BIN,
    LIST_FIRST_SLOT = LIST_FIRST_BIN + LIST_BINS,
    BOX_MARK_BITS = 10
};

DEVICE int binOfScore(float score) {
    return (int)((1.0f - sqrt(1.0f - fmin(fmax(score, 0.0f), 1.0f))) * (LIST_BINS - 1));
}

DEVICE uint lengthOf(GLOBAL const uint* words, PoseList list) {
    return min(words[list.firstWord + LIST_LENGTH], list.room);
}

DEVICE bool hasWork(GLOBAL const uint* words, PoseList list, int attempt) {
    return attempt == 0 || words[list.firstWord] > list.roomOfDraft;
}

DEVICE uint lengthOfDraft(GLOBAL const uint* words, PoseList list) {
    return min(words[list.firstWord + hasWork(words, list, 1)], list.roomOfDraft);
}

/// The lowest bin whose poses all fit. It is 0 only if the whole draft does.
DEVICE int lowestBinOf(GLOBAL const uint* words, PoseList list) {
    if (words[list.firstWord] <= list.capacity)
        return 0;
    GLOBAL const uint* bins = words + list.firstWord + LIST_FIRST_BIN;
    int bin = LIST_BINS;
    for (uint kept = 0; kept + bins[bin - 1] <= list.capacity;)
        kept += bins[--bin];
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

DEVICE int slotOfRegion(Pose pose, PoseList list) {
    const RegionGrid grid = list.regions;
    const float circles = pose.angle * 0.159154943f;
    const int x = clamp((int)(pose.x * grid.perPixel), 0, grid.across - 1);
    const int y = clamp((int)(pose.y * grid.perPixel), 0, grid.down - 1);
    const int turn = clamp((int)((circles - floor(circles)) * grid.turns), 0, grid.turns - 1);
    return list.firstWord + LIST_WORDS + (turn * grid.down + y) * grid.across + x;
}

/// The pose's own bits decide between equal scores.
DEVICE uint claimOnRegion(ScoredPose entry) {
    const Pose pose = entry.pose;
    const uint place = (as_uint(pose.x) * 0x9E3779B1U ^ as_uint(pose.y)) * 0x85EBCA6BU;
    const uint hash = ((place ^ as_uint(pose.angle)) * 0x9E3779B1U ^ as_uint(pose.scale)) * 0x85EBCA6BU;
    return claimOf(entry.score, hash >> (32 - BOX_MARK_BITS));
}

DEVICE bool isBeatenInBox(GLOBAL const uint* words, PoseList list, ScoredPose entry) {
    if (!(list.boxSide > 0.0f))
        return false;
    const uint hash = hashOfBox(entry.pose, list);
    const uint own = claimOf(entry.score, hash);
    const uint best = words[slotOf(hash, list)];
    return best > own && (best ^ own) % (1 << BOX_MARK_BITS) == 0;
}

/// After the stage's first launch.
DEVICE bool goesFurther(GLOBAL const uint* words, PoseList list, int lowestBin, ScoredPose entry) {
    return (binOfScore(entry.score) >= lowestBin && !isBeatenInBox(words, list, entry)) ||
           (lowestBin > 0 && words[slotOfRegion(entry.pose, list)] == claimOnRegion(entry));
}

/// @param lowestBin Only for the second launch.
DEVICE void addToDraft(GLOBAL uint* words, GLOBAL ScoredPose* draft, PoseList list, int attempt,
                       int lowestBin, ScoredPose entry) {
    if (attempt > 0 && !goesFurther(words, list, lowestBin, entry))
        return;
    const uint index = atomic_inc(words + list.firstWord + attempt);
    if (index < list.roomOfDraft)
        draft[index] = entry;
    if (attempt > 0)
        return;
    atomic_inc(words + list.firstWord + LIST_FIRST_BIN + binOfScore(entry.score));
    atomic_max(words + slotOfRegion(entry.pose, list), claimOnRegion(entry));
    if (list.boxSide > 0.0f) {
        const uint hash = hashOfBox(entry.pose, list);
        atomic_max(words + slotOf(hash, list), claimOf(entry.score, hash));
    }
}
