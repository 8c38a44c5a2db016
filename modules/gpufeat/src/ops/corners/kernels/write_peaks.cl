// The first positions of a list, as keypoints.

#include "ops/corners/kernels/peak_access.cl"
#include "primitives/features/kernels/feature_block.h"
#include "primitives/features/kernels/lists.cl"

KERNEL(writePeaks, PEAK_THREADS)(GLOBAL uchar* work, PeakParams p, int list, float size,
                                 GLOBAL uchar* results, FeatureLayout layout) {
    GLOBAL const PeakTally* tally = peakTally(work, p);
    const int count = min((int)(p.cellCount > 0 ? tally->chosen : tally->peaks), p.maxCorners);
    GLOBAL uchar* block = results + layout.firstImage + groupY() * layout.imageStride;
    if (firstPeakOfThread() == 0)
        *(GLOBAL ListSummary*)block = summaryOfList(count, layout.capacity);
    for (int i = firstPeakOfThread(); i < min(count, layout.capacity); i += peakThreadsInGrid()) {
        const uint position = peakList(work, p, list)[i];
        const KeypointRow row = {(float)peakX(position, p),
                                 (float)peakY(position, p),
                                 size,
                                 -1.0f,
                                 peakResponse(work, p, position),
                                 0.0f};
        ((GLOBAL KeypointRow*)(block + layout.keypoints))[i] = row;
    }
}
