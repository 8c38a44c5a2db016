// The sources that no level has been made for yet: the image as floats, and reduced copies of it or of
// another source.

#include "ops/sift/kernels/sources.cl"

/// Enlarges the image by 2^shift, so that its pixels keep their places.
KERNEL(convertImage, SOURCE_THREADS)(GLOBAL const uchar* images, GLOBAL float* spaces, SourceParams p) {
    enum { RUN = CONVERTED_TILE_WIDTH * SOURCE_BAND / SOURCE_THREADS };
    const int tilesAcross = (p.width + CONVERTED_TILE_WIDTH - 1) / CONVERTED_TILE_WIDTH;
    const int left = groupX() % tilesAcross * CONVERTED_TILE_WIDTH + threadIndex() / SOURCE_BAND * RUN;
    const int y = groupX() / tilesAcross * SOURCE_BAND + threadIndex() % SOURCE_BAND;
    if (y >= p.height)
        return;
    GLOBAL float* to = spaces + groupY() * p.spaceStride + p.to + sourceRow(y, p.width) + left * SOURCE_BAND;
    const Between down = betweenAt(y, p.shift, p.fromHeight);
    GLOBAL const uchar* above = imageOf(images, &p.images) + down.first * p.images.level.pitch;
    GLOBAL const uchar* below = imageOf(images, &p.images) + down.second * p.images.level.pitch;
    if (p.shift == 0 && left + RUN <= p.width) {
        uint words[RUN / 4];
        UNROLL
        for (int i = 0; i < RUN / 4; ++i)
            words[i] = ((GLOBAL const uint*)(above + left))[i];
        UNROLL
        for (int i = 0; i < RUN; ++i)
            to[i * SOURCE_BAND] = (float)(words[i / 4] >> i % 4 * 8 & 255);
        return;
    }
    for (int i = 0; i < min((int)RUN, p.width - left); ++i) {
        const Between across = betweenAt(left + i, p.shift, p.fromWidth);
        to[i * SOURCE_BAND] =
            blend(blend(above[across.first], above[across.second], across.share),
                  blend(below[across.first], below[across.second], across.share), down.share);
    }
}

/// A run's sums along a column of the image or a row of a source. `readsImage` is a constant.
DEVICE void reduceLine(bool readsImage, GLOBAL const uchar* column, GLOBAL const float* row,
                       MirroredWalk walk, GLOBAL const float4* weights, const SourceParams* p, float* sums) {
    UNROLL_BY(1)
    for (int first = 0; first < p->sampleCount; first += REDUCTION_BATCH) {
        float samples[REDUCTION_BATCH];
        UNROLL
        for (int k = 0; k < REDUCTION_BATCH; ++k)
            samples[k] = readsImage ? (float)column[nextIndex(&walk) * p->images.level.pitch]
                                    : row[nextIndex(&walk) * SOURCE_BAND];
        UNROLL
        for (int k = 0; k < REDUCTION_BATCH; ++k) {
            const float4 shares = weights[first + k];
            sums[0] = fma(shares.x, samples[k], sums[0]);
            sums[1] = fma(shares.y, samples[k], sums[1]);
            sums[2] = fma(shares.z, samples[k], sums[2]);
            sums[3] = fma(shares.w, samples[k], sums[3]);
        }
    }
}

/// Blurs at every 2^shift-th row and column. The small octaves wait for a chain of these launches, so a
/// thread has little to do. The first pass is along lines whose neighbours are next to them in memory: the
/// image's columns, or a source's rows.
TUNED_KERNEL(reduceSource, SOURCE_THREADS, 4)(GLOBAL const uchar* images, GLOBAL float* spaces,
                                              GLOBAL const float* weightTable, SourceParams p) {
    enum { SIDE = REDUCED_TILE_SIDE, LINES = SOURCE_THREADS * REDUCED_RUN / SIDE, PITCH = LINES + 1 };
    SHARED float lineSums[SIDE * PITCH];
    GLOBAL float* space = spaces + groupY() * p.spaceStride;
    GLOBAL const float* weights = weightTable + p.weights;
    const int tilesAcross = (p.width + SIDE - 1) / SIDE;
    const int left = groupX() % tilesAcross * SIDE;
    const int top = groupX() / tilesAcross * SIDE;

    const int run = threadIndex() / LINES * REDUCED_RUN;
    const MirroredWalk walk = mirroredWalkFrom((((p.readsImage ? top : left) + run) << p.shift) - p.radius,
                                               p.readsImage ? p.fromHeight : p.fromWidth);
    const int firstLine = ((p.readsImage ? left : top) << p.shift) - p.radius;
    const int x = threadIndex() / SIDE;
    const int y = threadIndex() % SIDE;
    const int ownLine = (p.readsImage ? x : y) << p.shift;
    LOCAL const float* ownSums = lineSums + (p.readsImage ? y : x) * PITCH;
    const int taps = 2 * p.radius + 1;
    float value = 0.0f;
    int done = 0;
    do {
        const int line =
            mirrored(firstLine + done + threadIndex() % LINES, 0, p.readsImage ? p.fromWidth : p.fromHeight);
        float sums[REDUCED_RUN] = {0.0f};
        if (p.readsImage)
            reduceLine(true, imageOf(images, &p.images) + line, 0, walk, (GLOBAL const float4*)weights, &p,
                       sums);
        else
            reduceLine(false, 0, space + p.from + sourceRow(line, p.fromWidth), walk,
                       (GLOBAL const float4*)weights, &p, sums);
        UNROLL
        for (int i = 0; i < REDUCED_RUN; ++i)
            lineSums[(run + i) * PITCH + threadIndex() % LINES] = sums[i];
        syncGroup();
        UNROLL_BY(8)
        for (int k = max(done - ownLine, 0); k < min(done + LINES - ownLine, taps); ++k)
            value = fma(weights[k * REDUCED_RUN], ownSums[ownLine + k - done], value);
        syncGroup();
        done += LINES;
    } while (done < ((SIDE - 1) << p.shift) + taps);
    if (left + x < p.width && top + y < p.height)
        space[p.to + sourceRow(top + y, p.width) + (left + x) * SOURCE_BAND] = value;
}
