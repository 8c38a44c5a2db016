// Convolution as a sum over each window. The grid's second axis is the channel.

#include "kernels/window_sweeps.cl"

BEGIN_SHARED_TYPES

TUNED_KERNEL(convolveDirectly, DIRECT_THREADS, 4)
(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* result, DirectParams p) {
    DECLARE_SWEEP(groupX(), image, templ, 0, 0, p);
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    sweep(s, p, SWEEP_WEIGHTS, groupY(), windows);
    const int x = left + p.left + columnInTile();
    const int y = top + p.top + firstRowInTile();
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        if (x < p.map.width && y + i < p.map.height)
            *scoreAt(result, p.map, x * p.image.channels + groupY(), y + i) = windows[i].score.sum;
}

END_SHARED_TYPES
