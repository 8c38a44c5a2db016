// Keeps each level's best corners by FAST score, with all ties, and gives them their final response.

#include "ops/orb/kernels/harris_response.cl"
#include "primitives/group/kernels/selection.cl"

KERNEL(shortlistCorners, CORNER_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                         GLOBAL CornerTally* tallies, GLOBAL const uint* positions,
                                         GLOBAL const uchar* scores, GLOBAL RankedCorner* shortlists,
                                         CornerParams p) {
    SHARED SelectionMemory memory;
    SHARED RankedCorner kept[SHORTLIST_CHUNK];
    SHARED uint keptCount;
    SHARED uint firstKept;

    const CornerLevel level = levels[groupY()];
    GLOBAL CornerTally* tally = tallies + groupZ() * p.levelCount + groupY();
    const int found = tally->found;
    const int binCount = tally->cornersByScore[binOfThread()];
    if (groupX() * SHORTLIST_CHUNK >= found)
        return;
    const int lowestScore = findCut(binCount, level.shortlistQuota, &memory).bin;
    const Offset firstSlot = groupZ() * p.slotStride + level.firstSlot;

    for (int chunk = groupX() * SHORTLIST_CHUNK; chunk < found; chunk += groupsInX() * SHORTLIST_CHUNK) {
        if (threadIndex() == 0)
            keptCount = 0;
        syncGroup();
        // Gathering first keeps the threads that compute a response side by side.
        UNROLL
        for (int i = 0; i < SHORTLIST_CHUNK; i += CORNER_THREADS) {
            const int index = chunk + i + threadIndex();
            const Offset slot = firstSlot + min(index, found - 1);
            const RankedCorner corner = {positions[slot], (float)scores[slot]};
            if (index < found && corner.response >= (float)lowestScore)
                kept[atomic_inc(&keptCount)] = corner;
        }
        syncGroup();
        const uint count = keptCount;
        if (threadIndex() == CORNER_THREADS - 1)
            firstKept = atomic_add(&tally->shortlisted, count);
        for (uint i = threadIndex(); p.useHarris && i < count; i += CORNER_THREADS)
            kept[i].response = harrisResponse(pyramids + groupZ() * p.pyramidStride, level, kept[i].position);
        syncGroup();
        for (uint i = threadIndex(); i < count; i += CORNER_THREADS)
            shortlists[firstSlot + firstKept + i] = kept[i];
    }
}
