// As blurLevels, for any radius and for sampling every 2^k-th pixel, and several times slower.

#include "ops/sift/kernels/blur_source.cl"
#include "ops/sift/kernels/blur_task.cl"

/// The row pass at one point of the source. `weights` points at the centre of all 2 * radius + 1.
DEVICE float rowSumAt(GLOBAL const uchar* image, GLOBAL const float* source, LOCAL const BlurPass* pass,
                      GLOBAL const float* weights, int x, int y) {
    const int radius = pass->radius;
    const int width = pass->sourceWidth;
    float sum = 0.0f;
    if (pass->enlargement) {
        const Tap down = enlargedTap(pass, y, pass->sourceHeight, pass->sourcePitch);
        for (int k = -radius; k <= radius; ++k) {
            const Tap across = enlargedTap(pass, x + k, width, 1);
            sum = fma(weights[k], (float)INTERPOLATE_AT(image, across, down) * 0x1p-16f, sum);
        }
        return sum;
    }
    const int first = mirrored(y, 0, pass->sourceHeight) * pass->sourcePitch;
    const bool readsImage = pass->readsImage;
    if (x < radius || x + radius >= width) {
        for (int k = -radius; k <= radius; ++k) {
            const int index = first + mirrored(x + k, 0, width);
            sum = fma(weights[k], readsImage ? image[index] : source[index], sum);
        }
    } else if (readsImage) {
        GLOBAL const uchar* centre = opaqueGlobal(image + (first + x));
        for (int k = -radius; k <= radius; ++k)
            sum = fma(weights[k], (float)centre[k], sum);
    } else {
        GLOBAL const float* centre = opaqueGlobal(source + (first + x));
        for (int k = -radius; k <= radius; ++k)
            sum = fma(weights[k], centre[k], sum);
    }
    return sum;
}

/// The row pass for up to ANY_BLUR_ROWS rows of the source.
DEVICE void sumAnyRows(GLOBAL const uchar* image, GLOBAL const float* source, LOCAL const BlurPass* pass,
                       GLOBAL const float* weights, int left, int firstRow, int rows, LOCAL float* sums) {
    const int column = runColumn();
    if (left + column >= pass->width)
        return;
    for (int y = threadIndex() / BLUR_TILE_WIDTH; y < rows; y += BLUR_THREADS / BLUR_TILE_WIDTH)
        sums[y * BLUR_TILE_WIDTH + column] =
            rowSumAt(image, source, pass, weights, (left + column) << pass->reduction, firstRow + y);
}

DEVICE float addAnyColumn(LOCAL const float* column, int centre, int rows, GLOBAL const float* weights,
                          int radius, float sum) {
    // Stock OpenCV's order needs all the rows at once.
    if (centre >= radius && centre + radius < rows) {
        sum = weights[0] * column[centre * BLUR_TILE_WIDTH];
        UNROLL_BY(1)
        for (int k = 1; k <= radius; ++k)
            sum = fma(weights[k],
                      column[(centre + k) * BLUR_TILE_WIDTH] + column[(centre - k) * BLUR_TILE_WIDTH], sum);
        return sum;
    }
    UNROLL_BY(1)
    for (int y = max(centre - radius, 0); y < min(centre + radius + 1, rows); ++y)
        sum = fma(weights[y - centre], column[y * BLUR_TILE_WIDTH], sum);
    return sum;
}

/// Adds those rows' share to the run that starts in row `top` of the level.
DEVICE void addAnyColumns(LOCAL const BlurPass* pass, GLOBAL const float* weights, int top, int firstRow,
                          int rows, LOCAL const float* tile, float* sums) {
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i) {
        const int centre = ((top + i) << pass->reduction) - firstRow;
        sums[i] = addAnyColumn(tile + runColumn(), centre, rows, weights, pass->radius, sums[i]);
    }
}

KERNEL(blurAnyLevels, BLUR_THREADS)(GLOBAL const uchar* images, GLOBAL float* spaces, GLOBAL ushort* marks,
                                    GLOBAL ushort* settled, GLOBAL uint* counters,
                                    GLOBAL const BlurTile* tiles, GLOBAL const BlurPass* passes,
                                    GLOBAL const float* weightTable, BlurParams p) {
    SHARED float tile[BLUR_TILE_FLOATS];
    SHARED BlurPass pass;
    const BlurTask task = beginTask(tiles, passes, counters, &p, &pass);
    GLOBAL float* space = spaces + task.image * p.spaceStride;
    GLOBAL const float* weights = opaqueGlobal(weightTable + pass.firstWeight + pass.radius);
    const int end = ((min(task.top + task.height, pass.height) - 1) << pass.reduction) + pass.radius + 1;
    float values[BLUR_RUN] = {0.0f};
    int first = (task.top << pass.reduction) - pass.radius;
    do {
        const int rows = min(end - first, (int)ANY_BLUR_ROWS);
        sumAnyRows(images + task.image * p.imageStride, space + pass.source, &pass, weights, task.left, first,
                   rows, tile);
        syncGroup();
        if (task.hasRun)
            addAnyColumns(&pass, weights, task.top + runTop(), first, rows, tile, values);
        syncGroup();
        first += ANY_BLUR_ROWS;
    } while (first < end);
    finishTask(task, &pass, values, space, marks, settled, counters, &p, tile);
}
