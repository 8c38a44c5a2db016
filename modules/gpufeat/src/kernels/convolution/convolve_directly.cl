// Convolution as a sum over each window. The grid's second axis is the channel.

#include "kernels/group.cl"
#include "kernels/templates/window_sweeps.cl"

BEGIN_SHARED_TYPES

DEVICE void convolveTile(Sweep s, GLOBAL uchar* result, DirectParams p) {
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    sweep(s, p, SWEEP_WEIGHTS, groupY(), windows);
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    float sums[THREAD_WINDOWS];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        sums[i] = windows[i].score.sum;
    storeColumn(sums, windowsInMap(p.map, x, y), result, p.map, x * p.image.channels + groupY(), y);
}

TUNED_KERNEL(convolveDirectly, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, DirectParams p) {
    DECLARE_SWEEP(image, templ, 0, 0, p);
    convolveTile(s, result, p);
}

/// The same, only for the tiles where the transforms left a result that is not finite.
TUNED_KERNEL(repairConvolution, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, GLOBAL const uint* needsRepair,
 DirectParams p) {
    SHARED int scratch[DIRECT_THREADS];
    DECLARE_SWEEP(image, templ, 0, 0, p);
    if (*needsRepair == 0)
        return;
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    int spoilt = 0;
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        if (windowsInMap(p.map, x, y) >> i & 1)
            spoilt += !isfinite(*scoreAt(result, p.map, x * p.image.channels + groupY(), y + i));
    if (groupSum(spoilt, DIRECT_THREADS, scratch) == 0)
        return;
    convolveTile(s, result, p);
}

END_SHARED_TYPES
