// OpenCV's own levels: each is blurred from the one before, with OpenCV's order of operations, and so with
// its rounding. A level is one launch, and the extrema are marked when all are made.

#include "ops/sift/kernels/blur_launch.cl"
#include "ops/sift/kernels/chain.h"
#include "ops/sift/kernels/mark_extrema.cl"
#include "ops/sift/kernels/sources.cl"

enum {
    ROUND_TAPS = 32,
    ROW_THREADS = BLUR_TILE_WIDTH / 4, // in the first pass
    ROWS_AT_ONCE = BLUR_THREADS / ROW_THREADS,
    BATCH_ROWS = (BLUR_SOURCE_ROWS + ROUND_TAPS) / ROWS_AT_ONCE, // for each thread
};

/// A thread's run is down a column of its tile.
DEVICE int runColumn(void) { return threadIndex() % BLUR_TILE_WIDTH; }
DEVICE int runTop(void) { return threadIndex() / BLUR_TILE_WIDTH * BLUR_RUN; }
DEVICE int tileLeft(int tile, int pitch) { return tile % (pitch / BLUR_TILE_WIDTH) * BLUR_TILE_WIDTH; }
DEVICE int tileTop(int tile, int pitch) { return tile / (pitch / BLUR_TILE_WIDTH) * BLUR_SOURCE_ROWS; }

/// Writes the image at twice its size, which is exact in floats.
KERNEL(doubleImage, BLUR_THREADS)(GLOBAL const uchar* images, GrayImages layout, GLOBAL float* spaces,
                                  ChainParams p) {
    const int x = tileLeft(groupX(), p.pitch) + runColumn();
    const int top = tileTop(groupX(), p.pitch) + runTop();
    GLOBAL const uchar* image = imageOf(images, &layout);
    GLOBAL float* to = spaces + groupY() * p.spaceStride + p.to + x;
    const Between across = betweenAt(2 * x - p.isCentred, 2, p.width / 2);
    for (int y = top; y < min(top + BLUR_RUN, p.height); ++y) {
        const Between down = betweenAt(2 * y - p.isCentred, 2, p.height / 2);
        GLOBAL const uchar* above = image + down.first * layout.level.pitch;
        GLOBAL const uchar* below = image + down.second * layout.level.pitch;
        to[y * p.pitch] = blend(blend(above[across.first], above[across.second], across.share),
                                blend(below[across.first], below[across.second], across.share), down.share);
    }
}

/// From left to right, for the four columns from `x` on. The weights of 0 beyond the radius change no sum.
DEVICE void addRows(GLOBAL const float* level, const int* rows, GLOBAL const float* weights,
                    const ChainParams* p, int x, float (*sums)[4]) {
    UNROLL_BY(1)
    for (int first = -p->reach; first <= p->reach; first += 4) {
        float4 quads[BATCH_ROWS];
        if (x + first >= 0 && x + first + 4 <= p->width) {
            UNROLL
            for (int i = 0; i < BATCH_ROWS; ++i)
                quads[i] = *(GLOBAL const float4*)(level + (rows[i] + x + first));
        } else {
            MirroredWalk walk = mirroredWalkFrom(x + first, p->width);
            int at[4];
            UNROLL
            for (int k = 0; k < 4; ++k)
                at[k] = nextIndex(&walk);
            UNROLL
            for (int i = 0; i < BATCH_ROWS; ++i) {
                GLOBAL const float* row = level + rows[i];
                const float4 quad = {row[at[0]], row[at[1]], row[at[2]], row[at[3]]};
                quads[i] = quad;
            }
        }
        const float4 left = *(GLOBAL const float4*)(weights + first - 4);
        const float4 right = *(GLOBAL const float4*)(weights + first);
        const float taps[7] = {left.y, left.z, left.w, right.x, right.y, right.z, right.w};
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i) {
            const float samples[4] = {quads[i].x, quads[i].y, quads[i].z, quads[i].w};
            UNROLL
            for (int k = 0; k < 16; ++k)
                sums[i][k % 4] = fma(taps[3 + k / 4 - k % 4], samples[k / 4], sums[i][k % 4]);
        }
    }
}

/// For 3 or 5 taps, OpenCV adds the inner pair, the centre and then the outer pair.
DEVICE void addShortRows(GLOBAL const float* level, const int* rows, GLOBAL const float* weights,
                         const ChainParams* p, int x, float (*sums)[4]) {
    UNROLL_BY(1)
    for (int turn = 0; turn <= p->radius; ++turn) {
        const int k = turn < 2 ? 1 - turn : turn;
        // The centre pairs with itself, which rounds as it does alone.
        const float weight = k > 0 ? weights[k] : 0.5f * weights[0];
        UNROLL
        for (int column = 0; column < 4; ++column) {
            const int left = mirrored(x + column - k, 0, p->width);
            const int right = mirrored(x + column + k, 0, p->width);
            UNROLL
            for (int i = 0; i < BATCH_ROWS; ++i)
                sums[i][column] =
                    fma(weight, level[rows[i] + left] + level[rows[i] + right], sums[i][column]);
        }
    }
}

/// The first pass for `count` rows: half from row `first` on, and half before row `end`.
DEVICE void sumRowsInOrder(GLOBAL const float* level, GLOBAL const float* weights, const ChainParams* p,
                           int left, int first, int end, int count, LOCAL float* rowSums) {
    const int column = threadIndex() % ROW_THREADS * 4;
    UNROLL_BY(1)
    for (int slot = threadIndex() / ROW_THREADS; slot < count; slot += BATCH_ROWS * ROWS_AT_ONCE) {
        int rows[BATCH_ROWS];
        float sums[BATCH_ROWS][4] = {{0.0f}};
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i) {
            const int own = min(slot + i * ROWS_AT_ONCE, count - 1);
            rows[i] = mirrored((own < count / 2 ? first : end - count) + own, 0, p->height) * p->pitch;
        }
        if (p->radius == 1 || p->radius == 2)
            addShortRows(level, rows, weights, p, left + column, sums);
        else
            addRows(level, rows, weights, p, left + column, sums);
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i) {
            const float4 quad = {sums[i][0], sums[i][1], sums[i][2], sums[i][3]};
            *(LOCAL float4*)(rowSums + (slot + i * ROWS_AT_ONCE) * BLUR_TILE_WIDTH + column) = quad;
        }
    }
}

/// Adds four pairs of rows to each pixel of a run. `above` and `below` are the first pixel's nearest pair.
DEVICE void addPairs(LOCAL const float* above, LOCAL const float* below, GLOBAL const float* weights,
                     float* sums) {
    float upper[BLUR_RUN + 3];
    float lower[BLUR_RUN + 3];
    UNROLL
    for (int i = 0; i < BLUR_RUN + 3; ++i) {
        upper[i] = above[(i - 3) * BLUR_TILE_WIDTH];
        lower[i] = below[i * BLUR_TILE_WIDTH];
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i)
            sums[i] = fma(weights[k], upper[i + 3 - k] + lower[i + k], sums[i]);
    }
}

/// The second pass adds pairs of rows, from the centre out. A wide blur takes several rounds, each of which
/// holds the rows that its taps reach above the tile's and below.
TUNED_KERNEL(blurLevel, BLUR_THREADS, 6)(GLOBAL float* spaces, GLOBAL const float* weightTable,
                                         ChainParams p) {
    SHARED float rowSums[2 * (BLUR_SOURCE_ROWS + ROUND_TAPS) * BLUR_TILE_WIDTH];
    GLOBAL float* space = spaces + groupY() * p.spaceStride;
    GLOBAL const float* weights = weightTable + p.weights;
    const int left = tileLeft(groupX(), p.pitch);
    const int x = left + runColumn();
    const int top = tileTop(groupX(), p.pitch);
    float sums[BLUR_RUN] = {0.0f};
    int done = 0;
    do {
        const int reach = min(done + ROUND_TAPS, p.reach);
        const int count = BLUR_SOURCE_ROWS + 2 * (reach - done) + (done > 0 ? BLUR_SOURCE_ROWS : 0);
        sumRowsInOrder(space + p.from, weights, &p, left, top - reach, top + BLUR_SOURCE_ROWS + reach, count,
                       rowSums);
        syncGroup();
        LOCAL const float* above = rowSums + (runTop() + reach) * BLUR_TILE_WIDTH + runColumn();
        LOCAL const float* below = above + (count - BLUR_SOURCE_ROWS - 2 * reach) * BLUR_TILE_WIDTH;
        if (done == 0) {
            UNROLL
            for (int i = 0; i < BLUR_RUN; ++i)
                sums[i] = weights[0] * above[i * BLUR_TILE_WIDTH];
        }
        UNROLL_BY(1)
        for (int k = done + 1; k <= reach; k += 4)
            addPairs(above - k * BLUR_TILE_WIDTH, below + k * BLUR_TILE_WIDTH, weights + k, sums);
        syncGroup();
        done += ROUND_TAPS;
    } while (done < p.reach);

    const int y = top + runTop();
    if (y >= p.height)
        return;
    UNROLL
    for (int i = 0; i < BLUR_RUN; ++i)
        space[p.to + ((y + i) * p.pitch + x)] = sums[i];
    UNROLL
    for (int i = 0; i < BLUR_RUN; i += 2)
        if (x % 2 == 0 && x / 2 < p.nextPitch && (y + i) / 2 < p.height / 2)
            space[p.next + ((y + i) / 2 * p.nextPitch + x / 2)] = sums[i];
}

KERNEL(markLevels, BLUR_THREADS)(GLOBAL const float* spaces, GLOBAL ushort* marks, GLOBAL ushort* settled,
                                 GLOBAL uint* counters, GLOBAL const Octave* octaves, BlurParams p) {
    SHARED uint differences[2 * differenceWords(1)];
    clearCounters(counters, p.clearedWords, BLUR_THREADS);
    for (int i = threadIndex(); i < 2 * differenceWords(1); i += BLUR_THREADS)
        differences[i] = 0;

    const Octave octave = *octaveOfTile(octaves, &p);
    const int x = tileLeft(groupX() - octave.firstTile, octave.pitch) + runColumn();
    const int y = tileTop(groupX() - octave.firstTile, octave.pitch) + runTop();
    const uint searched = searchedRows(octave.width, octave.height, x, y);
    GLOBAL const float* column =
        spaces + groupY() * p.spaceStride + octave.firstLevel + min(x, octave.width - 1);
    const Offset firstMark = groupY() * p.markStride + octave.firstMark + x;
    const int pitch = differencePitch(1);
    LOCAL uint* runs = differences + ((runColumn() + 1) * pitch + DIFFERENCE_GAP + runTop() / 2);
    // The largest differences still fit fp16, and the faintest do not vanish.
    const float gain = 256.0f;

    float before[BLUR_RUN] = {0.0f};
    uint candidates = 0;
    UNROLL_BY(1)
    for (int level = 0; level <= p.layers + 2; ++level, column += octave.levelStride) {
        LOCAL uint* run = runs + level % 2 * differenceWords(1);
        LOCAL const uint* runBefore = runs + (1 - level % 2) * differenceWords(1);
        float values[BLUR_RUN];
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i)
            values[i] = gain * column[min(y + i, octave.height - 1) * octave.pitch];
        syncGroup();
        storeDifferences(values, before, run);
        UNROLL
        for (int i = 0; i < BLUR_RUN; ++i)
            before[i] = values[i];
        syncGroup();
        // This level less the one before is the difference of layer `level` - 1.
        if (level >= 3 && y < octave.height && x < octave.markColumns) {
            const Offset mark = firstMark + (y / BLUR_RUN * p.layers + level - 3) * octave.markColumns;
            marks[mark] = unbeatenIn(run, candidates, runBefore, pitch);
            settled[mark] = 0;
        }
        if (level >= 2 && level <= p.layers + 1)
            candidates =
                unbeatenIn(runBefore, extremeInPlane(run, pitch, gain * p.threshold) & searched, run, pitch);
    }
}
