// The finished regions as colours, and as labels in the order of their first pixels.

#include "ops/mean_shift/kernels/region_forest.cl"
#include "primitives/group/kernels/scan.cl"

KERNEL(paintRegions, REGION_THREADS)(GLOBAL const uchar* image, GLOBAL const uint* owners,
                                     GLOBAL const Region* regions, RegionParams params, GLOBAL uchar* painted,
                                     Rows rows) {
    const uint pixel = pixelOfThread();
    const int x = pixel % params.width;
    const int y = pixel / params.width;
    if (pixel < params.pixels)
        storeColour(painted + placeOfPixel(rows, x, y, params.channels), regions[owners[pixel]].mean,
                    image + placeOfPixel(params.source, x, y, params.channels), params.channels);
}

/// Numbers the regions that start in each group's `share` of the pixels from 0, and counts them.
KERNEL(numberRegions, REGION_THREADS)(GLOBAL const uint* owners, GLOBAL uint* numbers, GLOBAL int* counts,
                                      RegionParams params, uint share) {
    SHARED int scratch[REGION_THREADS];
    SHARED int inTurn;
    int numbered = 0;
    for (uint done = 0; done < share; done += REGION_THREADS) {
        const uint pixel = groupX() * share + done + threadIndex();
        const bool isFirst = pixel < params.pixels && owners[pixel] == pixel;
        const int earlier = groupExclusiveSumAndTotal(isFirst, REGION_THREADS, scratch, &inTurn);
        if (isFirst)
            numbers[pixel] = numbered + earlier;
        numbered += inTurn;
    }
    if (threadIndex() == REGION_THREADS - 1)
        counts[groupX()] = numbered;
}

KERNEL(labelRegions, REGION_THREADS)(GLOBAL const uint* owners, GLOBAL const uint* numbers,
                                     GLOBAL const int* counts, RegionParams params, uint share,
                                     GLOBAL uchar* labels, Rows rows) {
    SHARED int scratch[REGION_THREADS];
    SHARED int starts[REGION_THREADS];
    const int count = threadIndex() < groupsInX() ? counts[threadIndex()] : 0;
    starts[threadIndex()] = groupExclusiveSum(count, scratch);
    syncGroup();
    const uint end = min((groupX() + 1) * share, params.pixels);
    for (uint pixel = groupX() * share + threadIndex(); pixel < end; pixel += REGION_THREADS) {
        const uint owner = owners[pixel];
        *(GLOBAL int*)(labels + placeOfPixel(rows, pixel % params.width, pixel / params.width, 4)) =
            starts[owner / share] + numbers[owner];
    }
}
