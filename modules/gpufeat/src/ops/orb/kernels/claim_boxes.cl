// The two passes over each level's corners that fill its boxes (see spread.h).

#include "ops/orb/kernels/spread_boxes.cl"

KERNEL(markStrongCells, CORNER_THREADS)(GLOBAL const CornerLevel* levels, GLOBAL const SpreadLevel* spreads,
                                        GLOBAL CornerTally* tallies, GLOBAL const uint* positions,
                                        GLOBAL const uchar* scores, SpreadParams p) {
    const CornerLevel level = levels[groupY()];
    const BoxGrid cells = spreads[groupY()].cells;
    const int found = tallies[groupZ() * p.corners.levelCount + groupY()].found;
    const Offset firstSlot = groupZ() * p.corners.slotStride + level.firstSlot;
    for (int i = groupX() * CORNER_THREADS + threadIndex(); i < found; i += groupsInX() * CORNER_THREADS) {
        const Claimant claimant =
            claimantOf(positions[firstSlot + i], scores[firstSlot + i], level, p.usualThreshold);
        if (claimant.isStrong)
            atomic_or(boxesOfImage(tallies, p) + boxOf(claimant, cells), 1U);
    }
}

KERNEL(claimBoxes, CORNER_THREADS)(GLOBAL const CornerLevel* levels, GLOBAL const SpreadLevel* spreads,
                                   GLOBAL CornerTally* tallies, GLOBAL const uint* positions,
                                   GLOBAL const uchar* scores, SpreadParams p) {
    SHARED uint newlyClaimed[SPREAD_GRIDS];
    if (threadIndex() < SPREAD_GRIDS)
        newlyClaimed[threadIndex()] = 0;
    syncGroup();

    const CornerLevel level = levels[groupY()];
    GLOBAL const SpreadLevel* spread = spreads + groupY();
    GLOBAL CornerTally* tally = tallies + groupZ() * p.corners.levelCount + groupY();
    GLOBAL uint* boxes = boxesOfImage(tallies, p);
    const int found = tally->found;
    const Offset firstSlot = groupZ() * p.corners.slotStride + level.firstSlot;
    for (int i = groupX() * CORNER_THREADS + threadIndex(); i < found; i += groupsInX() * CORNER_THREADS) {
        const Claimant claimant =
            claimantOf(positions[firstSlot + i], scores[firstSlot + i], level, p.usualThreshold);
        if (!isEligible(claimant, boxes, spread->cells))
            continue;
        // A corner that loses a box cannot win the larger ones around it.
        for (int grid = spread->gridCount - 1; grid >= 0; --grid) {
            const uint earlier = atomic_max(boxes + boxOf(claimant, spread->grids[grid]), claimant.claim);
            if (earlier > claimant.claim)
                break;
            if (earlier == 0)
                atomic_inc(&newlyClaimed[grid]);
        }
    }
    syncGroup();
    if (threadIndex() < SPREAD_GRIDS && newlyClaimed[threadIndex()])
        atomic_add(&tally->claimedBoxes[threadIndex()], newlyClaimed[threadIndex()]);
}
