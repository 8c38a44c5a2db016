// Takes the marked pixels that are extrema across scales too, fits a quadratic to each as Lowe's section 4
// does, and lists those with enough contrast and curvature, once each, in no particular order.

#include "kernels/group.cl"
#include "kernels/sift/sift_access.cl"

BEGIN_SHARED_TYPES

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

DEVICE bool isNotBeaten(float value, float rival) { return value > 0.0f ? value >= rival : value <= rival; }

DEVICE bool isNotBeatenBeside(float value, GLOBAL const float* lower, GLOBAL const float* upper) {
    const bool onLeft = isNotBeaten(value, upper[-1] - lower[-1]);
    const bool onRight = isNotBeaten(value, upper[1] - lower[1]);
    return onLeft && onRight;
}

/// Memory limits this stage. Three of a cube's twelve rows reject half of the marks, and four reject four in
/// five.
DEVICE bool isExtremeInScale(GLOBAL const float* below, Offset levelStride) {
    GLOBAL const float* levels[4] = {below, below + levelStride, below + 2 * levelStride,
                                     below + 3 * levelStride};
    const float value = *levels[2] - *levels[1];
    if (!isNotBeaten(value, *levels[1] - *levels[0]) || !isNotBeaten(value, *levels[3] - *levels[2]))
        return false;
    const bool inLower = isNotBeatenBeside(value, levels[0], levels[1]);
    const bool inUpper = isNotBeatenBeside(value, levels[2], levels[3]);
    return inLower && inUpper;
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

DEVICE bool isExtremum(const Cube* cube) {
    const float value = cube->at[1][1][1];
    float lowest = value;
    float highest = value;
    UNROLL
    for (int i = 0; i < 27; ++i) {
        lowest = fmin(lowest, cube->at[i / 9][i / 3 % 3][i % 3]);
        highest = fmax(highest, cube->at[i / 9][i / 3 % 3][i % 3]);
    }
    return value == (value > 0.0f ? highest : lowest);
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

/// Moves an extremum's cell until the peak is inside it. False if it is no extremum, or does not settle.
DEVICE bool settle(GLOBAL const float* space, Octave octave, int layers, Cell* cell, Peak* peak) {
    Cell lastMove = {0, 0, 0};
    UNROLL_BY(1)
    for (int step = 0; step < 5; ++step) {
        Cube cube;
        loadCube(belowCell(space, octave, *cell), octave, &cube);
        if (step == 0 && !isExtremum(&cube))
            return false;
        *peak = peakOf(&cube);
        if (fabs(peak->x) < 0.5f && fabs(peak->y) < 0.5f && fabs(peak->layer) < 0.5f)
            return true;
        if (!(fabs(peak->x) + fabs(peak->y) + fabs(peak->layer) < 1e8f))
            return false;
        const Cell move = {convert_int_rte(peak->x), convert_int_rte(peak->y), convert_int_rte(peak->layer)};
        // One that steps back would go to and fro for ever.
        if (move.x == -lastMove.x && move.y == -lastMove.y && move.layer == -lastMove.layer)
            return false;
        lastMove = move;
        cell->x += move.x;
        cell->y += move.y;
        cell->layer += move.layer;
        if (cell->layer < 1 || cell->layer > layers || min(cell->x, cell->y) < EXTREMUM_BORDER ||
            cell->x >= octave.width - EXTREMUM_BORDER || cell->y >= octave.height - EXTREMUM_BORDER)
            return false;
    }
    return false;
}

DEVICE void refineMark(GLOBAL const float* space, GLOBAL const uchar* mask, Octave octave, Cell cell,
                       GLOBAL uint* settled, GLOBAL SiftTally* tally, GLOBAL Extremum* extrema,
                       const SiftParams* p) {
    Peak peak;
    if (!settle(space, octave, p->layers, &cell, &peak))
        return;
    const float ratio = p->edgeThreshold;
    if (peak.contrast * (float)p->layers < p->contrastThreshold || peak.determinant <= 0.0f ||
        peak.trace * peak.trace * ratio >= (ratio + 1.0f) * (ratio + 1.0f) * peak.determinant)
        return;

    const int packedOctave =
        (octave.number & 255) | cell.layer << 8 | convert_int_rte((peak.layer + 0.5f) * 255.0f) << 16;
    Extremum extremum = {
        {((float)cell.x + peak.x) * octave.scale, ((float)cell.y + peak.y) * octave.scale,
         p->sigma * exp2(((float)cell.layer + peak.layer) / (float)p->layers) * octave.scale * 2.0f, 0.0f,
         peak.contrast, (float)packedOctave},
        cell.x,
        cell.y};
    if (p->hasMask &&
        !mask[(int)(extremum.keypoint.y + 0.5f) * p->maskPitch + (int)(extremum.keypoint.x + 0.5f)]) {
        if (!p->limitsFirst)
            return;
        extremum.keypoint.response = -peak.contrast;
    }
    // Marks that settle in the same cell give the same keypoint.
    const int mark = (cell.y / BLUR_RUN * p->layers + cell.layer - 1) * octave.markColumns + cell.x;
    const uint bit = 1U << (mark % 2 * BLUR_RUN + cell.y % BLUR_RUN);
    if (atomic_or(settled + mark / 2, bit) & bit)
        return;
    const uint slot = atomic_inc(&tally->extrema);
    if (slot < (uint)p->listCapacity)
        extrema[slot] = extremum;
}

/// `bit` counts from the group's first mark.
DEVICE Cell cellOf(int bit, int firstMark, int markColumns, int layers) {
    const uint mark = firstMark + (uint)bit / BLUR_RUN;
    const uint line = mark / markColumns;
    const Cell cell = {(int)(mark % markColumns), (int)(line / layers * BLUR_RUN + (uint)bit % BLUR_RUN),
                       (int)(line % layers) + 1};
    return cell;
}

TUNED_KERNEL(refineExtrema, REFINE_THREADS, 8)(GLOBAL const float* spaces, GLOBAL const uchar* masks,
                                               GLOBAL const Octave* octaves, GLOBAL const uint* marks,
                                               GLOBAL uint* settled, GLOBAL uint* counters,
                                               GLOBAL Extremum* extrema, SiftParams p) {
    enum { WORDS = REFINE_CHUNK / 2 / REFINE_THREADS, LISTED = 4 * REFINE_THREADS };
    SHARED int scratch[REFINE_THREADS];
    SHARED ushort listed[LISTED];
    SHARED ushort survivors[LISTED];
    SHARED uint survivorCount;
    SHARED int total;
    GLOBAL const float* space = spaces + groupY() * p.spaceStride;

    // The levels that were blurred last may still be in the cache.
    const int chunk = groupsInX() - 1 - groupX();
    int octaveIndex = 0;
    while (octaveIndex + 1 < p.octaveCount && chunk >= octaves[octaveIndex + 1].firstChunk)
        ++octaveIndex;
    const Octave octave = octaves[octaveIndex];
    // A word holds two marks.
    const Offset octaveWord = (groupY() * p.markStride + octave.firstMark) / 2;
    const int firstMark = (chunk - octave.firstChunk) * REFINE_CHUNK;

    uint words[WORDS];
    int count = 0;
    UNROLL
    for (int i = 0; i < WORDS; ++i) {
        const int index = firstMark / 2 + threadIndex() * WORDS + i;
        words[i] = 2 * index < octave.markCount ? marks[octaveWord + index] : 0;
        count += popcount(words[i]);
    }
    const int before = groupExclusiveSum(count, scratch);
    if (threadIndex() == REFINE_THREADS - 1)
        total = before + count;
    syncGroup();

    for (int first = 0; first < total; first += LISTED) {
        if (threadIndex() == 0)
            survivorCount = 0;
        int slot = before - first;
        UNROLL
        for (int i = 0; i < WORDS; ++i)
            for (uint rest = words[i]; rest; rest &= rest - 1, ++slot)
                if (slot >= 0 && slot < LISTED)
                    listed[slot] = (threadIndex() * WORDS + i) * 32 + popcount(~rest & (rest - 1));
        syncGroup();
        // Listing the survivors again keeps the threads that read cubes side by side.
        bool survives[LISTED / REFINE_THREADS];
        UNROLL
        for (int k = 0; k < LISTED / REFINE_THREADS; ++k) {
            const int i = k * REFINE_THREADS + threadIndex();
            survives[k] =
                first + i < total &&
                isExtremeInScale(
                    belowCell(space, octave, cellOf(listed[i], firstMark, octave.markColumns, p.layers)),
                    octave.levelStride);
        }
        UNROLL
        for (int k = 0; k < LISTED / REFINE_THREADS; ++k)
            if (survives[k])
                survivors[atomic_inc(&survivorCount)] = listed[k * REFINE_THREADS + threadIndex()];
        syncGroup();
        for (uint i = threadIndex(); i < survivorCount; i += REFINE_THREADS)
            refineMark(space, masks + groupY() * p.maskStride, octave,
                       cellOf(survivors[i], firstMark, octave.markColumns, p.layers), settled + octaveWord,
                       tallyOf(counters, p.counterStride), extrema + firstListSlot(&p), &p);
        syncGroup();
    }
}

END_SHARED_TYPES
