// Convolution as a sum over each window. The grid's second axis is the channel.

#include "kernels/templates/window_sweeps.cl"

BEGIN_SHARED_TYPES

TUNED_KERNEL(convolveDirectly, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, DirectParams p) {
    DECLARE_SWEEP(image, templ, 0, 0, p);
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    sweep(s, p, SWEEP_WEIGHTS, groupY(), windows);
    const int x = left + p.left + columnInTile();
    const int y = top + p.top + firstRowInTile();
    float sums[THREAD_WINDOWS];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        sums[i] = windows[i].score.sum;
    storeColumn(sums, windowsInMap(p.map, x, y), result, p.map, x * p.image.channels + groupY(), y);
}

END_SHARED_TYPES
