// Turns the segments' corners into one list of keypoints. Each group adds up what comes before its run of
// segments by itself, so that none waits for another and no counter needs zeroing. Groups that differ only in
// z share the writing.

#include "ops/fast/kernels/fast.h"
#include "primitives/features/kernels/lists.cl"
#include "primitives/group/kernels/scan.cl"

/// One thread's share of a sum of counts.
DEVICE int shareOfSum(GLOBAL const int* counts, int length) {
    // In blocks, so that a block's loads overlap.
    enum { BLOCK = 8 };
    int sum = 0;
    for (int first = threadIndex(); first < length; first += BLOCK * CORNER_THREADS) {
        UNROLL
        for (int i = 0; i < BLOCK * CORNER_THREADS; i += CORNER_THREADS)
            sum += first + i < length ? counts[first + i] : 0;
    }
    return sum;
}

/// The last of CORNER_THREADS rising starts that is not beyond `place`.
DEVICE int segmentHolding(LOCAL const int* starts, int place) {
    int segment = 0;
    UNROLL
    for (int step = CORNER_THREADS / 2; step > 0; step /= 2)
        if (starts[segment + step] <= place)
            segment += step;
    return segment;
}

KERNEL(joinSegments, CORNER_THREADS)(GLOBAL const uchar* allSegments, GLOBAL uchar* features, JoinParams p) {
    SHARED int scratch[CORNER_THREADS];
    SHARED int starts[CORNER_THREADS + 1];
    GLOBAL const uchar* segments = allSegments + groupY() * p.segments.imageStride;
    GLOBAL const int* counts = (GLOBAL const int*)(segments + p.segments.segmentCounts);
    GLOBAL const SegmentCorner* corners = (GLOBAL const SegmentCorner*)(segments + p.segments.corners);
    GLOBAL uchar* results = features + p.features.firstImage + groupY() * p.features.imageStride;

    const int across = p.segments.tilesAcross;
    const int begin = groupX() * p.segmentsPerGroup;
    const int end = min(begin + p.segmentsPerGroup, p.segments.segmentCount);
    int count = begin + threadIndex() < end ? counts[begin + threadIndex()] : 0;
    const int earlierTiles = begin / (CORNER_TILE_HEIGHT * across) * across;
    const int bandBegin = earlierTiles * CORNER_TILE_HEIGHT;
    const int share = shareOfSum((GLOBAL const int*)segments, earlierTiles) +
                      shareOfSum(counts + bandBegin, begin - bandBegin);
    int listed = groupSum(share, CORNER_THREADS, scratch);
    for (int first = begin; first < end; first += CORNER_THREADS) {
        const int start = listed + groupExclusiveSum(count, scratch);
        starts[threadIndex()] = start;
        if (threadIndex() == CORNER_THREADS - 1)
            starts[CORNER_THREADS] = start + count;
        syncGroup();
        const int next = first + CORNER_THREADS + threadIndex();
        count = next < end ? counts[next] : 0;
        const int stop = min(starts[CORNER_THREADS], p.features.capacity);
        for (int place = listed + groupZ() * CORNER_THREADS + threadIndex(); place < stop;
             place += p.shares * CORNER_THREADS) {
            const int holder = segmentHolding(starts, place);
            const uint segment = first + holder;
            const SegmentCorner corner = corners[(Offset)segment * SEGMENT_SLOTS + (place - starts[holder])];
            const int x = segment % across * CORNER_TILE_WIDTH + corner.x;
            const int y = segment / across + FAST_MARGIN;
            const KeypointRow keypoint = {(float)x, (float)y, 7.0f, -1.0f, (float)corner.score, 0.0f};
            ((GLOBAL KeypointRow*)(results + p.features.keypoints))[place] = keypoint;
        }
        listed = starts[CORNER_THREADS];
    }
    if (end == p.segments.segmentCount && groupZ() + threadIndex() == 0)
        *(GLOBAL ListSummary*)results = summaryOfList(listed, p.features.capacity);
}
