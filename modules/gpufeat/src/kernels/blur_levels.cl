// Gaussian levels of any octaves. A group makes one tile of one level once the tiles that it reads are done.

#include "kernels/blur_task.cl"

BEGIN_SHARED_TYPES

TUNED_KERNEL(blurLevels, BLUR_THREADS, 4)(GLOBAL const uchar* images, GLOBAL float* spaces,
                                          GLOBAL ushort* marks, GLOBAL ushort* settled, GLOBAL uint* counters,
                                          GLOBAL const TileTask* tasks, GLOBAL const TileRow* tileRows,
                                          BlurParams p) {
    SHARED float tile[BLUR_TILE_FLOATS];
    SHARED TileRow row;
    const BlurTask task = beginTask(tasks, tileRows, counters, &p, &row);
    GLOBAL float* space = spaces + task.image * p.spaceStride;
    loadBlurTile(images + task.image * p.imageStride, space + row.source, &row, task.area, tile);
    finishCopies();
    syncGroup();
    UNROLL_BY(1)
    for (int first = 0; first < BLUR_THREADS / 2; first += BLUR_THREADS / 4)
        blurRowsInPlace(&row, task.area, first, tile);
    syncGroup();
    float values[BLUR_RUN] = {0.0f};
    if (task.hasRun)
        blurColumns(&row, tile, values);
    finishTask(task, &row, values, space, marks, settled, counters, &p, tile);
}

END_SHARED_TYPES
