#include "primitives/correlation/kernels/window_sweeps.cl"

KERNEL(trySweep, DIRECT_THREADS)(GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL uchar* sums,
                                 WindowParams p) {
    DECLARE_SWEEP(image, templ, 0, p);
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    sweep(s, p, SWEEP_PLAIN_DIFFERENCES, 0, windows);
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        if (windowsInMap(p.map, left + columnInTile(), top + firstRowInTile()) >> i & 1)
            *resultAt(sums, p.map, left + columnInTile(), top + firstRowInTile() + i) =
                windows[i].product.sum;
}
