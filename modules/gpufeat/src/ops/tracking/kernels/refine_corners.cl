// cv::cornerSubPix. A group moves one point to where the gradients around it are at right angles to their
// offsets.

#include "ops/tracking/kernels/subpixel.h"
#include "primitives/image/kernels/source_samples.cl"

enum { XX, XY, YY, ALONG_X, ALONG_Y, CORNER_SUMS };
enum { KEPT_PIXELS = 4 };

DEVICE bool isInImage(float x, float y, SourceImage image) {
    return x >= 0.0f && x < (float)image.width && y >= 0.0f && y < (float)image.height;
}

DEVICE float between(float first, float second, float share) { return fma(second - first, share, first); }

typedef struct {
    int column, row;
    float weight; // 0 beyond the window's last pixel
} WindowPixel;

DEVICE WindowPixel windowPixelAt(SubpixelParams p, int number) {
    const int columns = 2 * p.halfWidth + 1;
    WindowPixel pixel = {number % columns, min(number / columns, 2 * p.halfHeight), 0.0f};
    const float px = (float)(pixel.column - p.halfWidth);
    const float py = (float)(pixel.row - p.halfHeight);
    if (number / columns == pixel.row && (fabs(px) > (float)p.zeroWidth || fabs(py) > (float)p.zeroHeight))
        pixel.weight = native_exp2(-1.442695041f * (px * px / (float)(p.halfWidth * p.halfWidth) +
                                                    py * py / (float)(p.halfHeight * p.halfHeight)));
    return pixel;
}

/// Where the window is, with its ring of neighbours.
typedef struct {
    int column, row;
    float across, down;
} WindowCorner;

/// Bytes are subtracted as integers, which halves the conversions.
DEVICE float sampleDifference(GLOBAL const uchar* const* lines, const int* columns, int depth, int row,
                              int column, int alongX) {
    GLOBAL const uchar* before = lines[row - 1 + alongX];
    GLOBAL const uchar* after = lines[row + 1 - alongX];
    if (depth == SAMPLE_8U)
        return convert_float_rte((int)after[columns[column + alongX]] -
                                 (int)before[columns[column - alongX]]);
    return floatSample(after, depth, columns[column + alongX]) -
           floatSample(before, depth, columns[column - alongX]);
}

/// Down and across, at the four pixels that a pixel of the window lies between.
typedef struct {
    float along[2][4];
} Differences;

/// Pixels beyond the image repeat its edge.
DEVICE Differences differencesAt(GLOBAL const uchar* pixels, SubpixelParams p, int depth, WindowCorner corner,
                                 bool isInside, WindowPixel pixel) {
    const int left = corner.column + pixel.column;
    const int top = corner.row + pixel.row;
    GLOBAL const uchar* lines[4];
    int columns[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        lines[i] =
            isInside ? (i == 0 ? pixels + (uint)top * p.image.step + (uint)left * (depth == SAMPLE_8U ? 1 : 4)
                               : lines[max(i - 1, 0)] + p.image.step)
                     : pixels + clamp(top + i, 0, p.image.height - 1) * p.image.step;
        columns[i] = isInside ? i : clamp(left + i, 0, p.image.width - 1);
    }
    Differences found;
    UNROLL
    for (int i = 0; i < 8; ++i)
        found.along[i / 4][i % 4] = sampleDifference(lines, columns, depth, 1 + i % 4 / 2, 1 + i % 2, i / 4);
    return found;
}

DEVICE float interpolated(const float* four, WindowCorner corner) {
    return between(between(four[0], four[1], corner.across), between(four[2], four[3], corner.across),
                   corner.down);
}

DEVICE void addGradient(SubpixelParams p, WindowCorner corner, WindowPixel pixel,
                        const Differences* differences, float* sums) {
    const float gx = interpolated(differences->along[1], corner);
    const float gy = interpolated(differences->along[0], corner);
    const float along = fma(gx, (float)(pixel.column - p.halfWidth), gy * (float)(pixel.row - p.halfHeight));
    sums[XX] = fma(pixel.weight * gx, gx, sums[XX]);
    sums[XY] = fma(pixel.weight * gx, gy, sums[XY]);
    sums[YY] = fma(pixel.weight * gy, gy, sums[YY]);
    sums[ALONG_X] = fma(pixel.weight * gx, along, sums[ALONG_X]);
    sums[ALONG_Y] = fma(pixel.weight * gy, along, sums[ALONG_Y]);
}

/// A thread's first pixels, which are all of them for the usual window. Their differences hold for as long as
/// the point stays between the same pixels of the image.
typedef struct {
    WindowPixel pixels[KEPT_PIXELS];
    Differences differences[KEPT_PIXELS];
    int column, row;
} KeptPixels;

/// Adds the thread's share of the window around (x, y).
DEVICE void addGradients(GLOBAL const uchar* pixels, SubpixelParams p, int depth, float x, float y,
                         KeptPixels* kept, float* sums) {
    const float left = x - (float)(p.halfWidth + 1);
    const float top = y - (float)(p.halfHeight + 1);
    WindowCorner corner = {(int)floor(left), (int)floor(top), left - floor(left), top - floor(top)};
    const int columns = 2 * p.halfWidth + 1;
    const int rows = 2 * p.halfHeight + 1;
    const bool isInside = corner.column >= 0 && corner.column + columns + 2 < p.image.width &&
                          corner.row >= 0 && corner.row + rows + 2 < p.image.height;
    const bool hasMoved = corner.column != kept->column || corner.row != kept->row;
    if (hasMoved && isInside) {
        UNROLL
        for (int i = 0; i < KEPT_PIXELS; ++i)
            kept->differences[i] = differencesAt(pixels, p, depth, corner, true, kept->pixels[i]);
    } else if (hasMoved) {
        UNROLL
        for (int i = 0; i < KEPT_PIXELS; ++i)
            kept->differences[i] = differencesAt(pixels, p, depth, corner, false, kept->pixels[i]);
    }
    kept->column = corner.column;
    kept->row = corner.row;
    // OpenCV's code for bytes divides by this share.
    corner.across = fmax(corner.across, isInside && depth == SAMPLE_8U ? 1e-4f : 0.0f);
    UNROLL
    for (int i = 0; i < KEPT_PIXELS; ++i)
        addGradient(p, corner, kept->pixels[i], &kept->differences[i], sums);
    for (int i = KEPT_PIXELS * SUBPIXEL_THREADS + threadIndex(); i < columns * rows; i += SUBPIXEL_THREADS) {
        const WindowPixel pixel = windowPixelAt(p, i);
        const Differences differences = differencesAt(pixels, p, depth, corner, false, pixel);
        addGradient(p, corner, pixel, &differences, sums);
    }
}

/// a * b - c * d, without the cancellation.
DEVICE float crossDifference(float a, float b, float c, float d) {
    return fma(a, b, -(c * d)) - fma(c, d, -(c * d));
}

DEVICE void refineCorner(GLOBAL const uchar* images, GLOBAL const uchar* mask, GLOBAL const uchar* points,
                         GLOBAL uchar* refined, SubpixelParams p, int depth, LOCAL int* scratch) {
    const int camera = p.firstCamera + groupY();
    refined += camera * p.refined.stride;
    GLOBAL const int* range = (GLOBAL const int*)(refined + p.range);
    GLOBAL const float* given =
        (GLOBAL const float*)(points + p.points.rows.offset + camera * p.points.stride +
                              groupX() * p.points.rows.step);
    const float start[2] = {given[0], given[1]};
    float x = start[0];
    float y = start[1];
    bool goesOn = isInImage(x, y, p.image) && (!p.hasRange || (groupX() >= range[0] && groupX() < range[1]));
    KeptPixels kept;
    kept.column = kept.row = 1 << 30;
    UNROLL
    for (int i = 0; i < KEPT_PIXELS; ++i)
        kept.pixels[i] = windowPixelAt(p, i * SUBPIXEL_THREADS + threadIndex());
    for (int iteration = 0; goesOn && iteration < p.maxIterations; ++iteration) {
        float sums[CORNER_SUMS] = {0.0f, 0.0f, 0.0f, 0.0f, 0.0f};
        addGradients(images + p.image.offset + camera * p.imageStride, p, depth, x, y, &kept, sums);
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
    bool hasStrayed = fabs(x - start[0]) > fmin((float)p.halfWidth, p.farthest) ||
                      fabs(y - start[1]) > fmin((float)p.halfHeight, p.farthest);
    if (p.mask.step > 0 && isInImage(x, y, p.image))
        hasStrayed |= mask[p.mask.offset + min(convert_int_rte(y), p.image.height - 1) * p.mask.step +
                           min(convert_int_rte(x), p.image.width - 1)] == 0;
    syncGroupGlobally();
    if (threadIndex() == 0) {
        GLOBAL float* result =
            (GLOBAL float*)(refined + p.refined.rows.offset + groupX() * p.refined.rows.step);
        result[0] = hasStrayed ? start[0] : x;
        result[1] = hasStrayed ? start[1] : y;
    }
}

#define CORNER_KERNEL(name, depth)                                                                           \
    TUNED_KERNEL(name, SUBPIXEL_THREADS, 16)(GLOBAL const uchar* images, GLOBAL const uchar* mask,           \
                                             GLOBAL const uchar* points, GLOBAL uchar* refined,              \
                                             SubpixelParams p) {                                             \
        SHARED int scratch[SUBPIXEL_THREADS];                                                                \
        refineCorner(images, mask, points, refined, p, depth, scratch);                                      \
    }

CORNER_KERNEL(refineCornersInBytes, SAMPLE_8U)
CORNER_KERNEL(refineCornersInFloats, SAMPLE_32F)
