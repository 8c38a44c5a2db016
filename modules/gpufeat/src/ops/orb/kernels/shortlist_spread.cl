// Shortlists each level's corners by the boxes that they have won (see spread.h), and gives them their final
// response. Those that are sure of their place come first.

#include "ops/orb/kernels/harris_response.cl"
#include "ops/orb/kernels/spread_boxes.cl"

DEVICE bool winsBox(Claimant claimant, GLOBAL const uint* boxes, BoxGrid grid) {
    return boxes[boxOf(claimant, grid)] == claimant.claim;
}

KERNEL(shortlistSpread, CORNER_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                        GLOBAL const SpreadLevel* spreads, GLOBAL CornerTally* tallies,
                                        GLOBAL const uint* positions, GLOBAL const uchar* scores,
                                        GLOBAL RankedCorner* shortlists, SpreadParams p) {
    SHARED RankedCorner kept[CORNER_THREADS];
    SHARED uint places[CORNER_THREADS];
    SHARED uint keptCount;

    const CornerLevel level = levels[groupY()];
    GLOBAL const SpreadLevel* spread = spreads + groupY();
    GLOBAL CornerTally* tally = tallies + groupZ() * p.corners.levelCount + groupY();
    GLOBAL const uint* boxes = boxesOfImage(tallies, p);
    const int found = tally->found;
    const Offset firstSlot = groupZ() * p.corners.slotStride + level.firstSlot;
    // If even the finest grid has too few, every eligible corner competes.
    int grid = 0;
    uint assuredCount = 0;
    UNROLL
    for (int i = 0; i < SPREAD_GRIDS; ++i) {
        const uint claimed = tally->claimedBoxes[i];
        if (i < spread->gridCount && claimed < (uint)level.quota) {
            grid = i + 1;
            assuredCount = claimed;
        }
    }

    for (int first = groupX() * CORNER_THREADS; first < found; first += groupsInX() * CORNER_THREADS) {
        if (threadIndex() == 0)
            keptCount = 0;
        syncGroup();
        // Gathering first keeps the threads that compute a response side by side.
        const Offset slot = firstSlot + min(first + threadIndex(), found - 1);
        const RankedCorner corner = {positions[slot], (float)scores[slot]};
        const Claimant claimant = claimantOf(corner.position, scores[slot], level, p.usualThreshold);
        const bool isAssured = grid > 0 && winsBox(claimant, boxes, spread->grids[grid - 1]);
        const bool competes = grid < spread->gridCount ? winsBox(claimant, boxes, spread->grids[grid])
                                                       : isEligible(claimant, boxes, spread->cells);
        if (first + threadIndex() < found && competes) {
            const uint index = atomic_inc(&keptCount);
            kept[index] = corner;
            places[index] =
                isAssured ? atomic_inc(&tally->assured) : assuredCount + atomic_inc(&tally->competing);
        }
        syncGroup();
        const uint count = keptCount;
        if (threadIndex() == CORNER_THREADS - 1 && count)
            atomic_add(&tally->shortlisted, count);
        if ((uint)threadIndex() < count) {
            RankedCorner ranked = kept[threadIndex()];
            if (p.corners.useHarris)
                ranked.response =
                    harrisResponse(pyramids + groupZ() * p.corners.pyramidStride, level, ranked.position);
            shortlists[firstSlot + places[threadIndex()]] = ranked;
        }
        syncGroup();
    }
}
