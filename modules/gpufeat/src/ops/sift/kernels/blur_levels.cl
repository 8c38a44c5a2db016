// Gaussian levels of any octaves. A group makes one tile of one level once the tiles that it reads are done.

#include "ops/sift/kernels/blur_source.cl"
#include "ops/sift/kernels/blur_task.cl"

DEVICE void sumRun(int radius, LOCAL const BlurPass* pass, LOCAL const float* run, float* sums) {
    float weights[WIDEST_TILE_MARGIN + 4];
    UNROLL
    for (int k = 0; k <= radius; k += 4)
        loadQuad(pass->weights + marginFor(radius) + k, weights + k);
    sumKnownRow(radius, weights, run, sums);
}

#define ROW_CASE(radius)                                                                                     \
    case radius:                                                                                             \
        sumRun(radius, pass, run, sums);                                                                     \
        break;
#define COLUMN_CASE(radius)                                                                                  \
    case radius:                                                                                             \
        sumKnownColumn(radius, first, pass->weights + marginFor(radius), sums + BLOCK_ROWS);                 \
        break;

/// The row pass for rows from `first` on, in place. A row's four runs belong to one subgroup.
DEVICE void sumRowsInPlace(LOCAL const BlurPass* pass, int width, int height, int first, LOCAL float* tile) {
    const int y = first + threadIndex() / 32 * BLOCK_ROWS + threadIndex() % BLOCK_ROWS;
    const int x = threadIndex() % 32 / BLOCK_ROWS * BLUR_RUN;
    const bool isNeeded = y < height + 2 * pass->radius && x < width;
    LOCAL float* run = tile + y * tilePitchFor(pass->radius) + x;
    float sums[BLUR_RUN];
    if (isNeeded) {
        switch (pass->radius) { UNROLLED_RADII(ROW_CASE) }
    }
    syncSubgroups();
    if (isNeeded)
        storeRun(sums, run);
}

DEVICE void sumColumnRun(LOCAL const BlurPass* pass, LOCAL const float* tile, float* sums) {
    const int pitch = tilePitchFor(pass->radius);
    LOCAL const float* first = tile + runTop() * pitch + runColumn();
    // Half a run at a time needs half the registers, and half the code.
    UNROLL_BY(1)
    for (int part = 0; part < 2; ++part, first += BLOCK_ROWS * pitch) {
        UNROLL
        for (int i = 0; i < BLOCK_ROWS; ++i)
            sums[i] = sums[BLOCK_ROWS + i];
        switch (pass->radius) { UNROLLED_RADII(COLUMN_CASE) }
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
    float values[BLUR_RUN] = {0.0f};
    if (task.hasRun)
        sumColumnRun(&pass, tile, values);
    finishTask(task, &pass, values, space, marks, settled, counters, &p, tile);
}
