// OpenCV's own levels: each is blurred from the one before, with OpenCV's order of operations, and so with
// its rounding. A level is one launch, and the extrema are marked when all are made.

#include "ops/sift/kernels/blur_launch.cl"
#include "ops/sift/kernels/chain.h"
#include "ops/sift/kernels/mark_extrema.cl"
#include "ops/sift/kernels/sources.cl"

enum { ROUND_TAPS = 32, BATCH_ROWS = 8 };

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

/// For the taps `k` to either side. The centre pairs with itself, which rounds as it does alone.
DEVICE float weightOfPair(GLOBAL const float* weights, int k) {
    return k > 0 ? weights[k] : 0.5f * weights[0];
}

/// From left to right.
DEVICE void addRows(GLOBAL const float* level, const int* rows, GLOBAL const float* weights,
                    const ChainParams* p, int x, float* sums) {
    MirroredWalk walk = mirroredWalkFrom(x - p->radius, p->width);
    for (int k = -p->radius; k <= p->radius; ++k) {
        const float weight = weights[k];
        const int index = nextIndex(&walk);
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i)
            sums[i] = fma(weight, level[rows[i] + index], sums[i]);
    }
}

/// For 3 or 5 taps, OpenCV adds the inner pair, the centre and then the outer pair.
DEVICE void addShortRows(GLOBAL const float* level, const int* rows, GLOBAL const float* weights,
                         const ChainParams* p, int x, float* sums) {
    for (int turn = 0; turn <= p->radius; ++turn) {
        const int k = turn < 2 ? 1 - turn : turn;
        const int left = mirrored(x - k, 0, p->width);
        const int right = mirrored(x + k, 0, p->width);
        const float weight = weightOfPair(weights, k);
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i)
            sums[i] = fma(weight, level[rows[i] + left] + level[rows[i] + right], sums[i]);
    }
}

/// The first pass for `count` rows: half from row `first` on, and half before row `end`.
DEVICE void sumRowsInOrder(GLOBAL const float* level, GLOBAL const float* weights, const ChainParams* p,
                           int x, int first, int end, int count, LOCAL float* column) {
    UNROLL_BY(1)
    for (int slot = runTop() / BLUR_RUN * BATCH_ROWS; slot < count;
         slot += BLUR_THREADS / BLUR_TILE_WIDTH * BATCH_ROWS) {
        int rows[BATCH_ROWS];
        float sums[BATCH_ROWS];
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i) {
            rows[i] =
                mirrored((slot + i < count / 2 ? first : end - count) + slot + i, 0, p->height) * p->pitch;
            sums[i] = 0.0f;
        }
        if (p->radius == 1 || p->radius == 2)
            addShortRows(level, rows, weights, p, x, sums);
        else
            addRows(level, rows, weights, p, x, sums);
        UNROLL
        for (int i = 0; i < BATCH_ROWS; ++i)
            column[(slot + i) * BLUR_TILE_WIDTH] = sums[i];
    }
}

/// The second pass adds pairs of rows, from the centre out. A wide blur takes several rounds, each of which
/// holds the rows that its taps reach above the tile's and below.
KERNEL(blurLevel, BLUR_THREADS)(GLOBAL float* spaces, GLOBAL const float* weightTable, ChainParams p) {
    SHARED float rowSums[2 * (BLUR_SOURCE_ROWS + ROUND_TAPS) * BLUR_TILE_WIDTH];
    GLOBAL float* space = spaces + groupY() * p.spaceStride;
    GLOBAL const float* weights = weightTable + p.weights + p.radius;
    const int x = tileLeft(groupX(), p.pitch) + runColumn();
    const int top = tileTop(groupX(), p.pitch);
    float sums[BLUR_RUN] = {0.0f};
    int done = 0;
    do {
        const int reach = min(done + ROUND_TAPS, p.radius);
        const int count = BLUR_SOURCE_ROWS + 2 * (reach - done) + (done > 0 ? BLUR_SOURCE_ROWS : 0);
        sumRowsInOrder(space + p.from, weights, &p, x, top - reach, top + BLUR_SOURCE_ROWS + reach, count,
                       rowSums + runColumn());
        syncGroup();
        const int above = (runTop() + reach) * BLUR_TILE_WIDTH + runColumn();
        const int below = (runTop() + count - BLUR_SOURCE_ROWS - reach) * BLUR_TILE_WIDTH + runColumn();
        for (int k = done > 0 ? done + 1 : 0; k <= reach; ++k) {
            const float weight = weightOfPair(weights, k);
            UNROLL
            for (int i = 0; i < BLUR_RUN; ++i)
                sums[i] = fma(weight,
                              rowSums[above + (i - k) * BLUR_TILE_WIDTH] +
                                  rowSums[below + (i + k) * BLUR_TILE_WIDTH],
                              sums[i]);
        }
        syncGroup();
        done += ROUND_TAPS;
    } while (done < p.radius);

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
