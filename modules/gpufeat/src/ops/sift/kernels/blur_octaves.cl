// A group makes every level of one tile of an octave, and marks its extrema. Each level is filtered straight
// from the octave's source, along the rows into local memory and then down the columns, so no group waits for
// another. `phases` is a constant throughout.

#include "ops/sift/kernels/blur_launch.cl"
#include "ops/sift/kernels/mark_extrema.cl"
#include "ops/sift/kernels/run_sums.cl"

typedef struct {
    GLOBAL const float* source;
    int sourceWidth;
    int sourceHeight;
    int isCentred;
    int left; // in the source
    int top;
} Tile;

/// The most quads of taps with which a run that starts at `first` reads nothing beyond the source's edges.
DEVICE int clearQuads(int phases, int first, int length) {
    return (min(first, length - first - BLUR_RUN / phases) + 1) >> 1;
}

/// For a run that starts at (x, y) in the source.
DEVICE void sumRow(int phases, const Tile* tile, BlurStep step, GLOBAL const float* weights, int x, int y,
                   LOCAL float* to) {
    // An enlarged source is mirrored after it is enlarged, which sumColumn sees to.
    y = phases == 1 ? mirrored(y, 0, tile->sourceHeight) : clamp(y, 0, tile->sourceHeight - 1);
    const uint row = sourceRow(y, tile->sourceWidth);
    Line line = {0, 0, {0, 0, 0}, tile->sourceWidth, tile->isCentred, 0, 0};
    float sums[BLUR_RUN];
    if (step.quads <= clearQuads(phases, x, tile->sourceWidth)) {
        line.row = opaqueGlobal(tile->source + (row + (x - 2 * step.quads + 1) * SOURCE_BAND)) - SOURCE_BAND;
        sumTaps(SOURCE_ROW, phases, line, weights + step.weights, step.quads, false, sums);
        addCentres(SOURCE_ROW, phases, line, 2 * step.quads, sums);
    } else {
        line.row = opaqueGlobal(tile->source + row);
        line.walk = mirroredWalkFrom(phases * x - 2 * step.edgeQuads, phases * tile->sourceWidth);
        sumEdgeTaps(phases == 1 ? MIRRORED_SOURCE_ROW : ENLARGED_SOURCE_ROW, line, weights + step.edgeWeights,
                    step.edgeQuads, sums);
    }
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 4) {
        const float4 quad = {sums[i], sums[i + 1], sums[i + 2], sums[i + 3]};
        *(LOCAL float4*)(to + i) = quad;
    }
}

/// The step's share of the run that starts `y` rows of the source into the tile.
DEVICE void sumColumn(int phases, const Tile* tile, BlurStep step, GLOBAL const float* weights, int y,
                      LOCAL const float* column, float* sums) {
    Line line = {0, column, {0, 0, 0}, tile->sourceHeight, tile->isCentred, 0, 0};
    const int firstTap = max(step.firstRow - y, 0);
    const int quads = (min(step.firstRow + partStep(phases) - y, 4 * step.quads) - firstTap) >> 2;
    if (phases == 2 && step.quads > clearQuads(phases, tile->top + y, line.length)) {
        line.firstRow = tile->top - 2 * step.quads + step.firstRow;
        line.rowCount = step.duties & ENDS_LEVEL ? step.rowCount : partStep(phases);
        line.walk = mirroredWalkFrom(phases * (tile->top + y) - 2 * step.edgeQuads, phases * line.length);
        sumEdgeTaps(ENLARGED_SUMS_COLUMN, line, weights + step.edgeWeights, step.edgeQuads, sums);
    } else if (quads > 0) {
        line.column += (y + firstTap - step.firstRow) * ROW_SUMS_PITCH;
        sumTaps(SUMS_COLUMN, phases, line, weights + (step.weights + firstTap * phases), quads, firstTap > 0,
                sums);
        const int centre = 2 * step.quads - firstTap;
        if (centre >= 0 && centre < 4 * quads)
            addCentres(SUMS_COLUMN, phases, line, centre, sums);
    } else {
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i)
            sums[i] = 0.0f;
    }
}

DEVICE void addRun(GLOBAL const float* from, int pitch, float* values) {
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i, from = opaqueGlobal(from + pitch))
        values[i] += *from;
}

DEVICE void storeRun(const float* values, GLOBAL float* to, int pitch) {
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i, to = opaqueGlobal(to + pitch))
        *to = values[i];
}

/// Every other row and column of one level is the next octave's source.
DEVICE void storeSamples(const float* values, int x, int y, GLOBAL const Octave* next, GLOBAL float* space) {
    if (x % 2 || x / 2 >= next->width || y / 2 >= next->height)
        return;
    GLOBAL float* to = space + next->source + sourceRow(y / 2, next->width) + x / 2 * SOURCE_BAND;
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 8) {
        const float4 quad = {values[i], values[i + 2], values[i + 4], values[i + 6]};
        *(GLOBAL float4*)(to + i / 2) = quad;
    }
}

DEVICE void blurTile(int phases, GLOBAL float* spaces, GLOBAL ushort* marks, GLOBAL ushort* settled,
                     GLOBAL uint* counters, GLOBAL const Octave* octaves, GLOBAL const BlurStep* steps,
                     GLOBAL const float* weights, const BlurParams* p, LOCAL float* rowSums,
                     LOCAL uint* differences) {
    const int threads = phases * BLUR_THREADS;
    clearCounters(counters, p->clearedWords, threads);
    const uint4 zeros = {0, 0, 0, 0};
    for (int i = threadIndex(); i < 2 * differenceWords(phases) / 4; i += threads)
        ((LOCAL uint4*)differences)[i] = zeros;

    GLOBAL const Octave* octave = octaveOfTile(octaves, p);
    const int width = octave->width;
    const int height = octave->height;
    const int pitch = octave->pitch;
    const uint tilesAcross = pitch / BLUR_TILE_WIDTH;
    const uint index = p->firstTile + groupX() - octave->firstTile;
    // The bottom row of tiles goes first, beside the top one, because edges take longer.
    const int tileHeight = phases * BLUR_SOURCE_ROWS;
    const int top = index < tilesAcross ? (height - 1) & -tileHeight : (index / tilesAcross - 1) * tileHeight;
    const int left = index % tilesAcross * BLUR_TILE_WIDTH;
    GLOBAL float* space = spaces + groupY() * p->spaceStride;
    const Tile tile = {space + octave->source, width / phases, height / phases,
                       p->isCentred,           left / phases,  top / phases};

    // The thread's own run is down a column.
    const int column = threadIndex() % BLUR_TILE_WIDTH;
    const int runTop = threadIndex() / BLUR_TILE_WIDTH * BLUR_RUN;
    const int x = left + column;
    const int y = top + runTop;
    const bool hasRun = y < height;
    GLOBAL float* target = opaqueGlobal(space + octave->firstLevel + (y * pitch + x));
    const Offset levelStride = octave->levelStride;
    const int runPitch = differencePitch(phases);
    LOCAL uint* run = differences + opaque((column + 1) * runPitch + DIFFERENCE_GAP + runTop / 2);
    int toOtherRun = differenceWords(phases);
    const int markColumns = octave->markColumns;
    const Offset firstMark = groupY() * p->markStride;
    uint mark = opaque(octave->firstMark + y / BLUR_RUN * p->layers * markColumns + x);
    const uint searched = opaque(searchedRows(width, height, x, y));
    // Not every subgroup has work in the first pass, so groups differ in which ones do.
    const int firstItem = opaque((threadIndex() + 64 * groupX()) & (threads - 1));

    float before[BLUR_RUN] = {0.0f};
    uint candidates = 0;
    UNROLL_BY(1)
    for (int stepIndex = p->firstStep; stepIndex < p->endStep; ++stepIndex) {
        const BlurStep step = guarded(steps)[stepIndex];
        UNROLL_BY(1)
        for (int item = firstItem; item < 2 * step.rowCount; item += threads) {
            const int side = item >= step.rowCount;
            const int row = item - side * step.rowCount;
            sumRow(phases, &tile, step, weights, tile.left + side * (BLUR_RUN / phases),
                   tile.top - 2 * step.quads + step.firstRow + row,
                   rowSums + (row * ROW_SUMS_PITCH + side * BLUR_RUN));
            if (threads >= 2 * heldRows(phases))
                break;
        }
        syncGroup();
        if (hasRun) {
            float sums[BLUR_RUN];
            sumColumn(phases, &tile, step, weights, runTop / phases, rowSums + column, sums);
            // Between parts the sums wait in the level, which saves registers.
            if (step.duties & ADDS_TO_LEVEL)
                addRun(target, pitch, sums);
            storeRun(sums, target, pitch);
            if (step.duties & IS_SAMPLED && p->samplesNext)
                storeSamples(sums, x, y, octave + 1, space);
            if (step.duties & KEEPS_DIFFERENCE) {
                run += toOtherRun;
                toOtherRun = -toOtherRun;
                storeDifferences(sums, before, run);
            }
            if (step.duties & ENDS_LEVEL) {
                target += levelStride;
                UNROLL
                for (int i = 0; i < BLUR_RUN; ++i)
                    before[i] = sums[i];
            }
        }
        syncGroup();
        if (step.duties & ENDS_MARKS && hasRun && x < markColumns) {
            marks[firstMark + mark] = unbeatenIn(run, candidates, run + toOtherRun, runPitch);
            settled[firstMark + mark] = 0;
            mark += markColumns;
        }
        if (step.duties & STARTS_MARKS && searched)
            candidates = unbeatenIn(run + toOtherRun, extremeInPlane(run, runPitch, p->threshold) & searched,
                                    run, runPitch);
    }
}

#define BLUR_KERNEL(name, phases, resident)                                                                  \
    TUNED_KERNEL(name, (phases)*BLUR_THREADS,                                                                \
                 resident)(GLOBAL float* spaces, GLOBAL ushort* marks, GLOBAL ushort* settled,               \
                           GLOBAL uint* counters, GLOBAL const Octave* octaves,                              \
                           GLOBAL const BlurStep* steps, GLOBAL const float* weights, BlurParams p) {        \
        SHARED float rowSums[heldRows(phases) * ROW_SUMS_PITCH];                                             \
        SHARED uint differences[2 * differenceWords(phases)];                                                \
        blurTile(phases, spaces, marks, settled, counters, octaves, steps, weights, &p, rowSums,             \
                 differences);                                                                               \
    }

BLUR_KERNEL(blurOctaves, 1, 6)
BLUR_KERNEL(blurEnlargedOctave, 2, 3)
