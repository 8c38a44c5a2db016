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
// Small and thin templates have too many regions for each to have a word, so those that hold a pose go into a
// hash table. If the table overflows, its contents depend on timing, so it is ignored and the larger
// indexed regions are used instead.
//
// A list's words are the draft's length after each launch, the seeds that each has handed out, the list's own
// length, the count of hashed regions, a histogram of the scores, a hash table of the best in each box, the
// best in each indexed region, and the hash table of regions.

#include "ops/template_search/kernels/template_search.h"

enum {
    LIST_SEEDS_TAKEN = 2,
    LIST_LENGTH = 4,
    LIST_HASHED,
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

DEVICE uint regionOf(Pose pose, RegionGrid grid) {
    const float circles = pose.angle * 0.159154943f;
    const int x = clamp((int)(pose.x * grid.perPixel), 0, grid.across - 1);
    const int y = clamp((int)(pose.y * grid.perPixel), 0, grid.down - 1);
    const int turn = clamp((int)((circles - floor(circles)) * grid.turns), 0, grid.turns - 1);
    return ((uint)turn * (uint)grid.down + (uint)y) * (uint)grid.across + (uint)x;
}

DEVICE int slotOfIndexedRegion(Pose pose, PoseList list) {
    return list.firstWord + LIST_WORDS + (int)regionOf(pose, list.indexed);
}

DEVICE uint slotsForRegions(PoseList list) { return WORDS_OF_HASHED_REGION / 2 * list.mostHashed; }

/// 0 marks a free slot. Past 2^32 regions, a few distant ones share a key.
DEVICE uint keyOfRegion(Pose pose, PoseList list) { return max(regionOf(pose, list.regions) + 1, 1U); }

/// Where to look for a key at that try. Its claim is the next word.
DEVICE int slotOfKey(uint key, uint probe, PoseList list) {
    const uint product = key * 0x9E3779B1U;
    const uint hash = (product ^ product >> 15) * 0x85EBCA6BU >> 1;
    const uint slot = (hash + probe) % slotsForRegions(list);
    return list.firstWord + LIST_WORDS + list.indexed.across * list.indexed.down * list.indexed.turns +
           2 * (int)slot;
}

/// The pose's own bits decide between equal scores.
DEVICE uint claimOnRegion(ScoredPose entry) {
    const Pose pose = entry.pose;
    const uint place = (as_uint(pose.x) * 0x9E3779B1U ^ as_uint(pose.y)) * 0x85EBCA6BU;
    const uint hash = ((place ^ as_uint(pose.angle)) * 0x9E3779B1U ^ as_uint(pose.scale)) * 0x85EBCA6BU;
    return claimOf(entry.score, hash >> (32 - BOX_MARK_BITS));
}

DEVICE void claimRegion(GLOBAL uint* words, PoseList list, ScoredPose entry) {
    atomic_max(words + slotOfIndexedRegion(entry.pose, list), claimOnRegion(entry));
    if (list.mostHashed == 0)
        return;
    GLOBAL uint* count = words + list.firstWord + LIST_HASHED;
    const uint key = keyOfRegion(entry.pose, list);
    // The count alone cannot end the loop: where lanes run in step, one counts only after all have left it.
    for (uint probe = 0; probe < slotsForRegions(list); ++probe) {
        // All threads share the count, so it is read only when the table looks crowded.
        if (probe % 4 == 3 && atomic_or(count, 0) > list.mostHashed)
            return;
        GLOBAL uint* slot = words + slotOfKey(key, probe, list);
        const uint found = atomic_cmpxchg(slot, 0, key);
        if (found == 0)
            atomic_inc(count);
        if (found == 0 || found == key) {
            atomic_max(slot + 1, claimOnRegion(entry));
            return;
        }
    }
}

DEVICE uint bestClaimOnRegion(GLOBAL const uint* words, PoseList list, Pose pose) {
    if (list.mostHashed == 0 || words[list.firstWord + LIST_HASHED] > list.mostHashed)
        return words[slotOfIndexedRegion(pose, list)];
    const uint key = keyOfRegion(pose, list);
    for (uint probe = 0;; ++probe) {
        GLOBAL const uint* slot = words + slotOfKey(key, probe, list);
        if (slot[0] == key || slot[0] == 0)
            return slot[1];
    }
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
           (lowestBin > 0 && bestClaimOnRegion(words, list, entry.pose) == claimOnRegion(entry));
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
    claimRegion(words, list, entry);
    if (list.boxSide > 0.0f) {
        const uint hash = hashOfBox(entry.pose, list);
        atomic_max(words + slotOf(hash, list), claimOf(entry.score, hash));
    }
}
