// Convolution as a sum over each window. The grid's second axis is the channel.

#include "primitives/correlation/kernels/window_sweeps.cl"
#include "primitives/group/kernels/scan.cl"

DEVICE void convolveTile(Sweep s, GLOBAL uchar* result, WindowParams p) {
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    sweep(s, p, SWEEP_WEIGHTS, groupY(), windows);
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    float sums[THREAD_WINDOWS];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        sums[i] = windows[i].product.sum;
    storeColumn(sums, windowsInMap(p.map, x, y), result, p.map, x * p.image.channels + groupY(), y);
}

TUNED_KERNEL(convolveDirectly, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, WindowParams p) {
    DECLARE_SWEEP(image, templ, 0, p);
    convolveTile(s, result, p);
}

/// The same, only for the tiles where the transforms left a result that is not finite.
TUNED_KERNEL(repairConvolution, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, GLOBAL const uint* needsRepair,
 WindowParams p) {
    SHARED int scratch[DIRECT_THREADS];
    DECLARE_SWEEP(image, templ, 0, p);
    if (*needsRepair == 0)
        return;
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    int spoilt = 0;
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        if (windowsInMap(p.map, x, y) >> i & 1)
            spoilt += !isfinite(*resultAt(result, p.map, x * p.image.channels + groupY(), y + i));
    if (groupSum(spoilt, DIRECT_THREADS, scratch) == 0)
        return;
    convolveTile(s, result, p);
}
