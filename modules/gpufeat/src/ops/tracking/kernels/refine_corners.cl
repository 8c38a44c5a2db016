// cv::cornerSubPix. A group moves one point to where the gradients around it are at right angles to their
// offsets.

#include "ops/tracking/kernels/subpixel.h"
#include "primitives/image/kernels/source_samples.cl"

enum { XX, XY, YY, ALONG_X, ALONG_Y, CORNER_SUMS };

DEVICE bool isInImage(float x, float y, SourceImage image) {
    return x >= 0.0f && x < (float)image.width && y >= 0.0f && y < (float)image.height;
}

DEVICE float between(float first, float second, float share) { return fma(second - first, share, first); }

/// Adds the thread's share of the window around (x, y). Pixels beyond the image repeat its edge.
DEVICE void addGradients(GLOBAL const uchar* pixels, SubpixelParams p, int depth, float x, float y,
                         float* sums) {
    const float left = x - (float)(p.halfWidth + 1);
    const float top = y - (float)(p.halfHeight + 1);
    const int firstColumn = (int)floor(left);
    const int firstRow = (int)floor(top);
    const int columns = 2 * p.halfWidth + 1;
    const int rows = 2 * p.halfHeight + 1;
    const bool isInside = firstColumn >= 0 && firstColumn + columns + 2 < p.image.width && firstRow >= 0 &&
                          firstRow + rows + 2 < p.image.height;
    // OpenCV's code for bytes divides by this share.
    const float across = fmax(left - (float)firstColumn, isInside && depth == SAMPLE_8U ? 1e-4f : 0.0f);
    const float down = top - (float)firstRow;
    const float toExponent[2] = {-1.442695041f / (float)(p.halfWidth * p.halfWidth),
                                 -1.442695041f / (float)(p.halfHeight * p.halfHeight)};
    UNROLL_BY(2)
    for (int i = threadIndex(); i < columns * rows; i += SUBPIXEL_THREADS) {
        const int row = i / columns;
        const int column = i - row * columns;
        float around[4][4];
        UNROLL
        for (int j = 0; j < 4; ++j) {
            GLOBAL const uchar* line =
                pixels + clamp(firstRow + row + j, 0, p.image.height - 1) * p.image.step;
            UNROLL
            for (int k = 0; k < 4; ++k)
                around[j][k] =
                    floatSample(line, depth, clamp(firstColumn + column + k, 0, p.image.width - 1));
        }
        const float gx =
            between(between(around[1][2] - around[1][0], around[1][3] - around[1][1], across),
                    between(around[2][2] - around[2][0], around[2][3] - around[2][1], across), down);
        const float gy =
            between(between(around[2][1] - around[0][1], around[2][2] - around[0][2], across),
                    between(around[3][1] - around[1][1], around[3][2] - around[1][2], across), down);
        const float px = (float)(column - p.halfWidth);
        const float py = (float)(row - p.halfHeight);
        const bool isLeftOut = fabs(px) <= (float)p.zeroWidth && fabs(py) <= (float)p.zeroHeight;
        const float weight =
            isLeftOut ? 0.0f : native_exp2(fma(px * px, toExponent[0], py * py * toExponent[1]));
        const float along = fma(gx, px, gy * py);
        sums[XX] = fma(weight * gx, gx, sums[XX]);
        sums[XY] = fma(weight * gx, gy, sums[XY]);
        sums[YY] = fma(weight * gy, gy, sums[YY]);
        sums[ALONG_X] = fma(weight * gx, along, sums[ALONG_X]);
        sums[ALONG_Y] = fma(weight * gy, along, sums[ALONG_Y]);
    }
}

/// a * b - c * d, without the cancellation.
DEVICE float crossDifference(float a, float b, float c, float d) {
    return fma(a, b, -(c * d)) - fma(c, d, -(c * d));
}

DEVICE void refineCorner(GLOBAL const uchar* images, GLOBAL const uchar* points, GLOBAL uchar* refined,
                         SubpixelParams p, int depth, LOCAL int* scratch) {
    refined += groupY() * p.refined.stride;
    GLOBAL const int* range = (GLOBAL const int*)(refined + p.range);
    GLOBAL const float* given =
        (GLOBAL const float*)(points + p.points.rows.offset + groupY() * p.points.stride +
                              groupX() * p.points.rows.step);
    const float start[2] = {given[0], given[1]};
    float x = start[0];
    float y = start[1];
    bool goesOn = isInImage(x, y, p.image) && (!p.hasRange || (groupX() >= range[0] && groupX() < range[1]));
    for (int iteration = 0; goesOn && iteration < p.maxIterations; ++iteration) {
        float sums[CORNER_SUMS] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
        addGradients(images + p.image.offset + groupY() * p.imageStride, p, depth, x, y, sums);
        UNROLL
        for (int i = 0; i < CORNER_SUMS; ++i)
            sums[i] = subgroupFloatSum(sums[i], scratch);
        const float determinant = crossDifference(sums[XX], sums[YY], sums[XY], sums[XY]);
        const float nextX =
            x + crossDifference(sums[YY], sums[ALONG_X], sums[XY], sums[ALONG_Y]) / determinant;
        const float nextY =
            y + crossDifference(sums[XX], sums[ALONG_Y], sums[XY], sums[ALONG_X]) / determinant;
        const bool moves = fabs(determinant) > 0x1p-104f && isInImage(nextX, nextY, p.image);
        goesOn = moves && (nextX - x) * (nextX - x) + (nextY - y) * (nextY - y) > p.squaredEpsilon;
        x = moves ? nextX : x;
        y = moves ? nextY : y;
    }
    // One that has left its window has not converged.
    const bool hasStrayed =
        fabs(x - start[0]) > (float)p.halfWidth || fabs(y - start[1]) > (float)p.halfHeight;
    syncGroupGlobally();
    if (threadIndex() == 0) {
        GLOBAL float* result =
            (GLOBAL float*)(refined + p.refined.rows.offset + groupX() * p.refined.rows.step);
        result[0] = hasStrayed ? start[0] : x;
        result[1] = hasStrayed ? start[1] : y;
    }
}

#define CORNER_KERNEL(name, depth)                                                                           \
    KERNEL(name, SUBPIXEL_THREADS)(GLOBAL const uchar* images, GLOBAL const uchar* points,                   \
                                   GLOBAL uchar* refined, SubpixelParams p) {                                \
        SHARED int scratch[SUBPIXEL_THREADS];                                                                \
        refineCorner(images, points, refined, p, depth, scratch);                                            \
    }

CORNER_KERNEL(refineCornersInBytes, SAMPLE_8U)
CORNER_KERNEL(refineCornersInFloats, SAMPLE_32F)
