#pragma once

// Sums over each window of a tile, in single precision. I is a sample of the image, T one of the template, M
// its mask and W the square of that.

#include "primitives/correlation/kernels/template_samples.cl"
#include "primitives/numbers/kernels/doubles.cl"

// A thread has a column of windows, and the template passes through local memory in pieces.
enum {
    THREAD_WINDOWS = DIRECT_TILE_WIDTH * DIRECT_TILE_HEIGHT / DIRECT_THREADS,
    RUN_COLUMNS = 4, // summed plainly, which loses less than a millionth
    PIECE_AREA = PIECE_WIDTH * PIECE_HEIGHT,
    PATCH_WIDTH = DIRECT_TILE_WIDTH + PIECE_WIDTH,
    PATCH_HEIGHT = DIRECT_TILE_HEIGHT + PIECE_HEIGHT
};

/// What a sweep over the template adds to the products, and to the energies.
enum {
    SWEEP_PLAIN_DIFFERENCES, // (M I - T)^2, for M of 0 and 1
    SWEEP_DIFFERENCES,       // W (I - T)^2, and W I^2
    SWEEP_PRODUCTS,          // W T (I - level), with one level for the thread
    SWEEP_WEIGHTS,           // T I
    SWEEP_NORMED_PRODUCTS,   // W T I, and W I^2
    SWEEP_MEANS,             // M (I - level)
    SWEEP_CENTRED            // W (T - mean) (I - level), and W (I - level)^2
};

DEVICE bool hasEnergies(int kind) {
    return kind == SWEEP_DIFFERENCES || kind == SWEEP_NORMED_PRODUCTS || kind == SWEEP_CENTRED;
}

typedef struct {
    float sum;
    float excess;
} KahanSum;

DEVICE KahanSum addCompensated(KahanSum total, float term) {
    const float corrected = term - total.excess;
    const float sum = total.sum + corrected;
    const KahanSum next = {sum, (sum - total.sum) - corrected};
    return next;
}

typedef struct {
    KahanSum product;
    KahanSum energy;
    float level;
    float levelRest; // what a float cannot hold of it
} Window;

/// The same for every sweep of a group.
typedef struct {
    GLOBAL const uchar* image;
    GLOBAL const uchar* templ;
    GLOBAL const uchar* mask;
    LOCAL float* patch;
    LOCAL float* factors; // of the piece, by column
    LOCAL float* weights;
    LOCAL Double* exactFactors; // for SWEEP_PRODUCTS; the last is their sum over the pieces so far
    int left;                   // of the tile's first window, in the image
    int top;
    Double mean; // of the template's channel, for SWEEP_CENTRED
} Sweep;

DEVICE int columnInTile(void) { return threadIndex() % DIRECT_TILE_WIDTH; }
DEVICE int firstRowInTile(void) { return threadIndex() / DIRECT_TILE_WIDTH * THREAD_WINDOWS; }

/// Down from (x, y) of the thread's first window.
DEVICE void loadFromWindows(float* samples, int count, Sweep s, WindowParams p, int x, int y, int step,
                            int channel) {
    loadSamples(samples, count, s.image, p.image, s.left + columnInTile() + x, s.top + firstRowInTile() + y,
                0, step, channel);
}

/// The piece's corner is at (left, top) of the template.
DEVICE void loadPiece(Sweep s, WindowParams p, int kind, int channel, int left, int top, int columns) {
    enum { SUBGROUPS = DIRECT_THREADS / 32, LOADS = PATCH_HEIGHT / SUBGROUPS };
    const int lane = threadIndex() % 32;
    const int subgroup = threadIndex() / 32;
    SourceImage needed = p.image;
    needed.width = clamp(s.left + left + DIRECT_TILE_WIDTH + columns - 1, 0, needed.width);
    float samples[PATCH_WIDTH / 32][LOADS];
    UNROLL
    for (int part = 0; part < PATCH_WIDTH / 32; ++part)
        loadSamples(samples[part], LOADS, s.image, needed, s.left + left + 32 * part + lane,
                    s.top + top + subgroup, 0, SUBGROUPS, channel);
    if (threadIndex() < columns * PIECE_HEIGHT) {
        const int x = left + threadIndex() / PIECE_HEIGHT;
        const int y = top + threadIndex() % PIECE_HEIGHT;
        float sample;
        loadTemplate(&sample, 1, s.templ, p.templ, x, y, 0, channel);
        const float mask = kind == SWEEP_WEIGHTS ? 1.0f : maskAt(s.mask, p.templ, x, y, channel);
        if (kind == SWEEP_CENTRED) {
            const Double mean = s.mean;
            const float roughMean = floatOfDouble(mean);
            sample = (sample - roughMean) - floatOfDouble(doubleDifference(mean, doubleOfFloat(roughMean)));
        }
        if (kind == SWEEP_PRODUCTS)
            s.exactFactors[threadIndex()] =
                mask == 0.0f ? 0
                             : doubleProduct(doubleProduct(doubleOfFloat(mask), doubleOfFloat(mask)),
                                             doubleOfFloat(sample));
        s.weights[threadIndex()] = mask * mask;
        s.factors[threadIndex()] = kind == SWEEP_MEANS || mask == 0.0f ? mask
                                   : kind <= SWEEP_DIFFERENCES         ? sample
                                                                       : mask * mask * sample;
    }
    UNROLL
    for (int i = 0; i < PATCH_WIDTH / 32 * LOADS; ++i)
        s.patch[(subgroup + i % LOADS * SUBGROUPS) * PATCH_WIDTH + i / LOADS * 32 + lane] =
            samples[i / LOADS][i % LOADS];
}

DEVICE LOCAL const float* patchOfThread(Sweep s) {
    return s.patch + firstRowInTile() * PATCH_WIDTH + columnInTile();
}

/// Of two samples of each of the thread's windows the nearest to zero, or zero if their signs differ.
DEVICE float commonLevel(Sweep s, WindowParams p, int columns, int rows) {
    const int windows = p.map.height - (s.top + p.top + firstRowInTile());
    float lowest = INFINITY;
    float highest = -INFINITY;
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        const float first = patchOfThread(s)[i * PATCH_WIDTH];
        const float last = patchOfThread(s)[(i + rows - 1) * PATCH_WIDTH + columns - 1];
        if (i < windows) {
            lowest = fmin(lowest, fmin(first, last));
            highest = fmax(highest, fmax(first, last));
        }
    }
    const float level = fmin(fmax(0.0f, lowest), highest);
    return isfinite(level) ? level : 0.0f;
}

DEVICE void addColumn(Sweep s, int kind, int column, int rows, const Window* windows, float* products,
                      float* energies) {
    float samples[THREAD_WINDOWS + PIECE_HEIGHT - 1];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS + PIECE_HEIGHT - 1; ++i)
        samples[i] =
            patchOfThread(s)[i * PATCH_WIDTH + column] - (kind == SWEEP_PRODUCTS ? windows[0].level : 0.0f);
    UNROLL
    for (int row = 0; row < PIECE_HEIGHT; ++row) {
        if (row >= rows)
            break;
        const float factor = s.factors[column * PIECE_HEIGHT + row];
        const float weight = s.weights[column * PIECE_HEIGHT + row];
        UNROLL
        for (int i = 0; i < THREAD_WINDOWS; ++i) {
            float sample = samples[row + i];
            if (kind == SWEEP_MEANS || kind == SWEEP_CENTRED)
                sample -= windows[i].level;
            if (kind == SWEEP_CENTRED)
                sample -= windows[i].levelRest;
            if (kind == SWEEP_PLAIN_DIFFERENCES)
                sample = fma(weight, sample, -factor);
            products[i] = kind == SWEEP_PLAIN_DIFFERENCES ? fma(sample, sample, products[i])
                          : kind == SWEEP_DIFFERENCES
                              ? fma(weight * (sample - factor), sample - factor, products[i])
                              : fma(factor, sample, products[i]);
            energies[i] = fma(weight, sample * sample, energies[i]);
        }
    }
}

DEVICE void addPiece(Sweep s, int kind, int columns, int rows, Window* windows) {
    UNROLL_BY(1)
    for (int first = 0; first < columns; first += RUN_COLUMNS) {
        float products[THREAD_WINDOWS] = {0.0f};
        float energies[THREAD_WINDOWS] = {0.0f};
        // Where a row is little work, each count of rows has a loop with no branch or load to spare.
        const bool isLight = !hasEnergies(kind) && kind != SWEEP_MEANS;
        UNROLL
        for (int known = 1; known <= (isLight ? PIECE_HEIGHT : 1); ++known) {
            if (isLight && known != rows)
                continue;
            UNROLL_BY(1)
            for (int column = first; column < min(first + RUN_COLUMNS, columns); ++column)
                addColumn(s, kind, column, isLight ? known : rows, windows, products, energies);
        }
        UNROLL
        for (int i = 0; i < THREAD_WINDOWS; ++i) {
            windows[i].product = addCompensated(windows[i].product, products[i]);
            if (hasEnergies(kind))
                windows[i].energy = addCompensated(windows[i].energy, energies[i]);
        }
    }
}

/// The level is multiplied by this sum, so its terms must cancel without loss.
DEVICE void sumFactors(Sweep s, int columns, bool isFirstPiece) {
    Double sum = isFirstPiece ? 0 : s.exactFactors[PIECE_AREA];
    UNROLL_BY(8)
    for (int i = 0; i < columns * PIECE_HEIGHT; ++i)
        sum = doubleSum(sum, s.exactFactors[i]);
    s.exactFactors[PIECE_AREA] = sum;
}

DEVICE void sweep(Sweep s, WindowParams p, int kind, int channel, Window* windows) {
    int left = 0;
    int top = 0;
    do {
        const int rows = min((int)PIECE_HEIGHT, p.templ.pixels.height - top);
        const int columns = min((int)PIECE_WIDTH, p.templ.pixels.width - left);
        loadPiece(s, p, kind, channel, left, top, columns);
        syncGroup();
        if (kind == SWEEP_PRODUCTS && left + top == 0)
            windows[0].level = commonLevel(s, p, columns, rows);
        if (kind == SWEEP_PRODUCTS && threadIndex() == 0)
            sumFactors(s, columns, left + top == 0);
        addPiece(s, kind, columns, rows, windows);
        syncGroup();
        left = left + columns < p.templ.pixels.width ? left + columns : 0;
        top += left == 0 ? rows : 0;
    } while (top < p.templ.pixels.height);
}

/// Stores those of a thread's results that have a bit in `wanted`, from (x, y) down.
DEVICE void storeColumn(const float* values, uint wanted, GLOBAL uchar* results, FloatMap map, int x, int y) {
    GLOBAL uchar* target = (GLOBAL uchar*)resultAt(results, map, x, y);
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i, target = opaqueGlobal(target + map.rows.step))
        if (wanted >> i & 1)
            *(GLOBAL float*)target = values[i];
}

/// A bit for each of the thread's windows.
DEVICE uint windowsInMap(FloatMap map, int x, int y) {
    return x < map.width ? (1U << clamp(map.height - y, 0, (int)THREAD_WINDOWS)) - 1 : 0;
}

/// Declares `s`, for the group's tile.
#define DECLARE_SWEEP(image, templ, mask, p)                                                                 \
    SHARED float patch[PATCH_WIDTH * PATCH_HEIGHT];                                                          \
    SHARED float factors[PIECE_AREA];                                                                        \
    SHARED float weights[PIECE_AREA];                                                                        \
    SHARED Double exactFactors[PIECE_AREA + 1];                                                              \
    const uint tile = (p).firstTile + groupX();                                                              \
    const int left = tile % (p).tilesAcross * DIRECT_TILE_WIDTH - (p).left;                                  \
    const int top = tile / (p).tilesAcross * DIRECT_TILE_HEIGHT - (p).top;                                   \
    const Sweep s = {image, templ, mask, patch, factors, weights, exactFactors, left, top, 0}
