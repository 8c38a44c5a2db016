// Takes the marked pixels that are extrema beyond their tiles too, fits a quadratic to each as Lowe's section
// 4 does, and lists those with enough contrast and curvature, once each, in no particular order.

#include "ops/sift/kernels/extrema.cl"
#include "primitives/group/kernels/scan.cl"

DEVICE bool isExtremum(const Cube* cube, float threshold) {
    const float value = cube->at[1][1][1];
    float lowest = value;
    float highest = value;
    UNROLL
    for (int i = 0; i < 27; ++i) {
        lowest = fmin(lowest, cube->at[i / 9][i / 3 % 3][i % 3]);
        highest = fmax(highest, cube->at[i / 9][i / 3 % 3][i % 3]);
    }
    return fabs(value) > threshold && value == (value > 0.0f ? highest : lowest);
}

/// Moves an extremum's cell until the peak is inside it. False if it is no extremum, or does not settle.
DEVICE bool settle(GLOBAL const float* space, Octave octave, const SiftParams* p, Cell* cell, Peak* peak) {
    Cell lastMove = {0, 0, 0};
    UNROLL_BY(1)
    for (int step = 0; step < 5; ++step) {
        Cube cube;
        loadCube(belowCell(space, octave, *cell), octave, &cube);
        if (step == 0 && !isExtremum(&cube, p->markThreshold))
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
        if (cell->layer < 1 || cell->layer > p->layers || min(cell->x, cell->y) < EXTREMUM_BORDER ||
            cell->x >= octave.width - EXTREMUM_BORDER || cell->y >= octave.height - EXTREMUM_BORDER)
            return false;
    }
    return false;
}

DEVICE void refineMark(GLOBAL const float* space, GLOBAL const uchar* mask, Octave octave, Cell cell,
                       GLOBAL uint* settled, GLOBAL SiftTally* tally, GLOBAL Extremum* extrema,
                       const SiftParams* p) {
    Peak peak;
    if (!settle(space, octave, p, &cell, &peak))
        return;
    const float ratio = p->edgeThreshold;
    if (peak.contrast * (float)p->layers < p->contrastThreshold || peak.determinant <= 0.0f ||
        peak.trace * peak.trace * ratio >= (ratio + 1.0f) * (ratio + 1.0f) * peak.determinant)
        return;

    const Extremum extremum = extremumAt(cell, peak, octave, mask, p);
    if (isMaskedOut(extremum.keypoint) && !p->limitsFirst)
        return;
    // Marks that settle in the same cell give the same keypoint.
    const int mark = (cell.y / BLUR_RUN * p->layers + cell.layer - 1) * octave.markColumns + cell.x;
    const uint bit = 1U << (mark % 2 * BLUR_RUN + cell.y % BLUR_RUN);
    if (atomic_or(settled + mark / 2, bit) & bit)
        return;
    const uint slot = atomic_inc(&tally->extrema);
    if (slot < (uint)p->listCapacity)
        extrema[slot] = extremum;
}

TUNED_KERNEL(refineExtrema, REFINE_THREADS, 8)(GLOBAL const float* spaces, GLOBAL const uchar* masks,
                                               GLOBAL const Octave* octaves, GLOBAL const uint* marks,
                                               GLOBAL uint* settled, GLOBAL uint* counters,
                                               GLOBAL Extremum* extrema, SiftParams p) {
    enum { WORDS = REFINE_CHUNK / 2 / REFINE_THREADS, LISTED = 4 * REFINE_THREADS };
    SHARED int scratch[REFINE_THREADS];
    SHARED ushort listed[LISTED];
    SHARED int total;
    GLOBAL const float* space = spaces + groupY() * p.spaceStride;

    // The levels that were blurred last may still be in the cache.
    const int chunk = groupsInX() - 1 - groupX();
    const Octave octave = octaveOfChunk(octaves, chunk, p.octaveCount);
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
    const int before = groupExclusiveSumAndTotal(count, REFINE_THREADS, scratch, &total);

    for (int first = 0; first < total; first += LISTED) {
        int slot = before - first;
        UNROLL
        for (int i = 0; i < WORDS; ++i)
            for (uint rest = words[i]; rest; rest &= rest - 1, ++slot)
                if (slot >= 0 && slot < LISTED)
                    listed[slot] = (threadIndex() * WORDS + i) * 32 + popcount(~rest & (rest - 1));
        syncGroup();
        for (int i = threadIndex(); i < min(total - first, (int)LISTED); i += REFINE_THREADS)
            refineMark(space, masks + groupY() * p.maskStride, octave,
                       cellOf(listed[i], firstMark, octave.markColumns, p.layers), settled + octaveWord,
                       tallyOf(counters, p.counterStride), extrema + firstListSlot(&p), &p);
        syncGroup();
    }
}
