// A Gaussian level, a difference of two, or a level's gradients.

#include "ops/sift/kernels/gradient.cl"
#include "runtime/kernels/rows.h"

KERNEL(exportLevel, EXPORT_THREADS)(GLOBAL const float* space, GLOBAL uchar* output, Rows rows,
                                    ExportParams p) {
    const Octave octave = p.octave;
    const int index = groupX() * EXPORT_THREADS + threadIndex();
    const int x = index % octave.width;
    const int y = index / octave.width;
    if (y >= octave.height)
        return;
    GLOBAL const float* pixel =
        space + octave.firstLevel + p.layer * octave.levelStride + (y * octave.pitch + x);
    GLOBAL float* exported = (GLOBAL float*)(output + rows.offset + y * rows.step);
    if (p.kind != EXPORT_GRADIENT) {
        exported[x] = p.kind == EXPORT_GAUSSIAN ? *pixel : pixel[octave.levelStride] - *pixel;
        return;
    }
    Gradient gradient = {0.0f, 0.0f};
    if (x > 0 && x < octave.width - 1 && y > 0 && y < octave.height - 1)
        gradient = gradientAt(pixel, octave.pitch, 360.0f);
    ((GLOBAL Gradient*)exported)[x] = gradient;
}
