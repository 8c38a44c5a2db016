#pragma once

// From a cell of the scale space to the extremum in it.

#include "ops/sift/kernels/sift_access.cl"

typedef struct {
    int x;
    int y;
    int layer;
} Cell;

/// The differences of Gaussians around a cell, as [layer][row][column].
typedef struct {
    float at[3][3][3];
} Cube;

DEVICE GLOBAL const float* belowCell(GLOBAL const float* space, Octave octave, Cell cell) {
    return space + octave.firstLevel + (cell.layer - 1) * octave.levelStride +
           (cell.y * octave.pitch + cell.x);
}

DEVICE void loadCube(GLOBAL const float* below, Octave octave, Cube* cube) {
    UNROLL
    for (int row = 0; row < 3; ++row) {
        GLOBAL const float* pixel = opaqueGlobal(below + (row - 1) * octave.pitch);
        UNROLL
        for (int layer = 0; layer < 3; ++layer) {
            GLOBAL const float* next = opaqueGlobal(pixel + octave.levelStride);
            UNROLL
            for (int column = 0; column < 3; ++column)
                cube->at[layer][row][column] = next[column - 1] - pixel[column - 1];
            pixel = next;
        }
    }
}

/// The peak of the quadratic through a cube, relative to its centre, for pixel values from 0 to 1.
typedef struct {
    float x;
    float y;
    float layer;
    float contrast;
    float trace; // of the spatial Hessian
    float determinant;
} Peak;

DEVICE Peak peakOf(const Cube* cube) {
#define AT(s, y, x) cube->at[(s) + 1][(y) + 1][(x) + 1]
    const float unit = 1.0f / 255;
    const float twice = 2.0f * AT(0, 0, 0);
    const float gx = (AT(0, 0, 1) - AT(0, 0, -1)) * (0.5f * unit);
    const float gy = (AT(0, 1, 0) - AT(0, -1, 0)) * (0.5f * unit);
    const float gs = (AT(1, 0, 0) - AT(-1, 0, 0)) * (0.5f * unit);
    const float xx = (AT(0, 0, 1) + AT(0, 0, -1) - twice) * unit;
    const float yy = (AT(0, 1, 0) + AT(0, -1, 0) - twice) * unit;
    const float ss = (AT(1, 0, 0) + AT(-1, 0, 0) - twice) * unit;
    const float xy = (AT(0, 1, 1) - AT(0, 1, -1) - AT(0, -1, 1) + AT(0, -1, -1)) * (0.25f * unit);
    const float xs = (AT(1, 0, 1) - AT(1, 0, -1) - AT(-1, 0, 1) + AT(-1, 0, -1)) * (0.25f * unit);
    const float ys = (AT(1, 1, 0) - AT(1, -1, 0) - AT(-1, 1, 0) + AT(-1, -1, 0)) * (0.25f * unit);
    // The cofactors of the symmetric Hessian. Where it is singular, stock SIFT stays at the centre.
    const float cxx = fma(yy, ss, -ys * ys);
    const float cyy = fma(xx, ss, -xs * xs);
    const float css = fma(xx, yy, -xy * xy);
    const float cxy = fma(xs, ys, -xy * ss);
    const float cxs = fma(xy, ys, -xs * yy);
    const float cys = fma(xy, xs, -xx * ys);
    const float determinant = fma(xx, cxx, fma(xy, cxy, xs * cxs));
    const float step = determinant == 0.0f ? 0.0f : -1.0f / determinant;
    Peak peak;
    peak.x = step * fma(cxx, gx, fma(cxy, gy, cxs * gs));
    peak.y = step * fma(cxy, gx, fma(cyy, gy, cys * gs));
    peak.layer = step * fma(cxs, gx, fma(cys, gy, css * gs));
    peak.contrast = fabs(fma(AT(0, 0, 0), unit, 0.5f * fma(gx, peak.x, fma(gy, peak.y, gs * peak.layer))));
    peak.trace = xx + yy;
    peak.determinant = css;
    return peak;
#undef AT
}

/// `bit` counts from the group's first mark.
DEVICE Cell cellOf(int bit, int firstMark, int markColumns, int layers) {
    const uint mark = firstMark + (uint)bit / BLUR_RUN;
    const uint line = mark / markColumns;
    const Cell cell = {(int)(mark % markColumns), (int)(line / layers * BLUR_RUN + (uint)bit % BLUR_RUN),
                       (int)(line % layers) + 1};
    return cell;
}

DEVICE Octave octaveOfChunk(GLOBAL const Octave* octaves, int chunk, int octaveCount) {
    int index = 0;
    while (index + 1 < octaveCount && chunk >= octaves[index + 1].firstChunk)
        ++index;
    return octaves[index];
}

/// Outside the mask, its response is negative.
DEVICE Extremum extremumAt(Cell cell, Peak peak, Octave octave, GLOBAL const uchar* mask,
                           const SiftParams* p) {
    const int packedOctave =
        (octave.number & 255) | cell.layer << 8 | convert_int_rte((peak.layer + 0.5f) * 255.0f) << 16;
    Extremum extremum = {
        {((float)cell.x + peak.x) * octave.scale, ((float)cell.y + peak.y) * octave.scale,
         p->sigma * exp2(((float)cell.layer + peak.layer) / (float)p->layers) * octave.scale * 2.0f, 0.0f,
         peak.contrast, (float)packedOctave},
        cell.x,
        cell.y};
    if (p->hasMask &&
        !mask[(int)(extremum.keypoint.y + 0.5f) * p->maskPitch + (int)(extremum.keypoint.x + 0.5f)])
        extremum.keypoint.response = -peak.contrast;
    return extremum;
}
