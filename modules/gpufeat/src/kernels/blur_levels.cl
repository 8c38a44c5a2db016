// Gaussian levels of any octaves. A group makes one tile of one level once the tiles that it reads are done.

#include "kernels/blur_source.cl"
#include "kernels/blur_task.cl"

BEGIN_SHARED_TYPES

// Those of the default settings.
#define KNOWN_RADII(X) X(5) X(6) X(8) X(10) X(13)
#define ROW_CASE(radius)                                                                                     \
    case radius:                                                                                             \
        sumKnownRow(radius, pass->weights + marginFor(radius), run, sums);                                   \
        break;
#define COLUMN_CASE(radius)                                                                                  \
    case radius:                                                                                             \
        sumKnownColumns(radius, pass->weights + marginFor(radius), first, tilePitchFor(radius), sums);       \
        break;

/// The row pass for rows from `first` on, in place. A row's four runs belong to one team.
DEVICE void sumRowsInPlace(LOCAL const BlurPass* pass, int width, int height, int first, LOCAL float* tile) {
    const int y = first + blockTop() + threadIndex() % BLOCK_ROWS;
    const int x = threadIndex() % 32 / BLOCK_ROWS * BLUR_RUN;
    const bool isNeeded = y < height + 2 * pass->radius && x < width;
    LOCAL float* run = tile + y * tilePitchFor(pass->radius) + x;
    float sums[BLUR_RUN];
    if (isNeeded) {
        switch (pass->radius) {
            KNOWN_RADII(ROW_CASE)
        default:
            sumAnyRow(pass, run, sums);
        }
    }
    syncTeams();
    if (isNeeded)
        storeRun(sums, run);
}

DEVICE void sumBlockColumns(LOCAL const BlurPass* pass, LOCAL const float* tile, float2* sums) {
    const int pitch = tilePitchFor(pass->radius);
    LOCAL const float* first = tile + (blockTop() + pass->radius) * pitch + pairColumn();
    switch (pass->radius) {
        KNOWN_RADII(COLUMN_CASE)
    default:
        sumAnyColumns(pass, first, pitch, sums);
    }
}

TUNED_KERNEL(blurLevels, BLUR_THREADS, 4)(GLOBAL const uchar* images, GLOBAL float* spaces,
                                          GLOBAL ushort* marks, GLOBAL ushort* settled, GLOBAL uint* counters,
                                          GLOBAL const BlurTile* tiles, GLOBAL const BlurPass* passes,
                                          BlurParams p) {
    SHARED float tile[BLUR_TILE_FLOATS];
    SHARED BlurPass pass;
    const BlurTask task = beginTask(tiles, passes, counters, &p, &pass);
    GLOBAL float* space = spaces + task.image * p.spaceStride;
    const int width = min((pass.width - task.left + BLUR_RUN - 1) & -BLUR_RUN, (int)BLUR_TILE_WIDTH);
    loadBlurTile(images + task.image * p.imageStride, space + pass.source, &pass, task.left, task.top, width,
                 task.height, tile);
    finishCopies();
    syncGroup();
    UNROLL_BY(1)
    for (int first = 0; first < BLUR_THREADS / 2; first += BLUR_THREADS / 4)
        sumRowsInPlace(&pass, width, task.height, first, tile);
    syncGroup();
    float2 values[BLOCK_ROWS];
    if (task.hasBlock)
        sumBlockColumns(&pass, tile, values);
    finishTask(task, &pass, values, space, marks, settled, counters, &p, tile);
}

END_SHARED_TYPES
