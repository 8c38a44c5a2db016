#pragma once

// Sums over each window of a tile, in single precision.

#include "kernels/doubles.cl"
#include "kernels/score_rules.cl"

BEGIN_SHARED_TYPES

// A thread has a column of windows, and the template passes through local memory in pieces.
enum {
    THREAD_WINDOWS = DIRECT_TILE_WIDTH * DIRECT_TILE_HEIGHT / DIRECT_THREADS,
    PIECE_WIDTH = 32,
    PIECE_HEIGHT = 16,
    PATCH_WIDTH = DIRECT_TILE_WIDTH + PIECE_WIDTH,
    PATCH_HEIGHT = DIRECT_TILE_HEIGHT + PIECE_HEIGHT
};

/// What a sweep over the template adds to the scores, and to the energies.
enum {
    SWEEP_PLAIN_DIFFERENCES, // (M I - T)^2, for M of 0 and 1
    SWEEP_DIFFERENCES,       // W (I - T)^2, and W I^2
    SWEEP_PRODUCTS,          // W T (I - level), with one level for the thread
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
    KahanSum score;
    KahanSum energy;
    float level;
    float levelRest; // what a float cannot hold of it
} Window;

/// The same for every sweep of a group.
typedef struct {
    GLOBAL const uchar* image;
    GLOBAL const uchar* templ;
    GLOBAL const uchar* mask;
    GLOBAL const TemplateTerms* terms;
    LOCAL float* patch;
    LOCAL float* factors; // of the piece, by column
    LOCAL float* weights;
    int left; // of the tile's first window, in the image
    int top;
} Sweep;

DEVICE int columnInTile(void) { return threadIndex() % DIRECT_TILE_WIDTH; }
DEVICE int firstRowInTile(void) { return threadIndex() / DIRECT_TILE_WIDTH * THREAD_WINDOWS; }

/// Down from (x, y) of the thread's first window.
DEVICE void loadFromWindows(float* samples, int count, Sweep s, DirectParams p, int x, int y, int step,
                            int channel) {
    loadSamples(samples, count, s.image, p.image, s.left + columnInTile() + x, s.top + firstRowInTile() + y,
                0, step, channel);
}

DEVICE void loadPiece(Sweep s, DirectParams p, int kind, int channel, int left, int top, int columns) {
    enum { TEAMS = DIRECT_THREADS / 32, LOADS = PATCH_HEIGHT / TEAMS };
    const int lane = threadIndex() % 32;
    const int team = threadIndex() / 32;
    float samples[PATCH_WIDTH / 32][LOADS];
    UNROLL
    for (int part = 0; part < PATCH_WIDTH / 32; ++part)
        loadSamples(samples[part], LOADS, s.image, p.image, s.left + left + 32 * part + lane,
                    s.top + top + team, 0, TEAMS, channel);
    const Double mean = kind == SWEEP_CENTRED ? s.terms->channels[channel].mean : 0;
    const float roughMean = floatOfDouble(mean);
    const float meanRest = floatOfDouble(doubleDifference(mean, doubleOfFloat(roughMean)));
    for (int i = threadIndex(); i < columns * PIECE_HEIGHT; i += DIRECT_THREADS) {
        const int x = left + i / PIECE_HEIGHT;
        const int y = top + i % PIECE_HEIGHT;
        const float mask = maskAt(s.mask, p.templ, x, y, channel);
        const float sample = mask == 0.0f ? 0.0f : sampleAt(s.templ, p.templ.pixels, x, y, channel);
        s.weights[i] = mask * mask;
        s.factors[i] = kind <= SWEEP_DIFFERENCES ? sample
                       : kind == SWEEP_MEANS     ? mask
                       : kind == SWEEP_CENTRED   ? mask * mask * ((sample - roughMean) - meanRest)
                                                 : mask * mask * sample;
    }
    UNROLL
    for (int i = 0; i < PATCH_WIDTH / 32 * LOADS; ++i)
        s.patch[(team + i % LOADS * TEAMS) * PATCH_WIDTH + i / LOADS * 32 + lane] =
            samples[i / LOADS][i % LOADS];
}

DEVICE void addColumn(Sweep s, int kind, int column, int rows, Window* windows) {
    float samples[THREAD_WINDOWS + PIECE_HEIGHT - 1];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS + PIECE_HEIGHT - 1; ++i)
        samples[i] = s.patch[(firstRowInTile() + i) * PATCH_WIDTH + columnInTile() + column] -
                     (kind == SWEEP_PRODUCTS ? windows[0].level : 0.0f);
    float scores[THREAD_WINDOWS] = {0.0f};
    float energies[THREAD_WINDOWS] = {0.0f};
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
            scores[i] = kind == SWEEP_PLAIN_DIFFERENCES ? fma(sample, sample, scores[i])
                        : kind == SWEEP_DIFFERENCES
                            ? fma(weight * (sample - factor), sample - factor, scores[i])
                            : fma(factor, sample, scores[i]);
            energies[i] = fma(weight, sample * sample, energies[i]);
        }
    }
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        windows[i].score = addCompensated(windows[i].score, scores[i]);
        if (hasEnergies(kind))
            windows[i].energy = addCompensated(windows[i].energy, energies[i]);
    }
}

DEVICE void sweep(Sweep s, DirectParams p, int kind, int channel, Window* windows) {
    const int piecesAcross = (p.templ.pixels.width + PIECE_WIDTH - 1) / PIECE_WIDTH;
    const int piecesDown = (p.templ.pixels.height + PIECE_HEIGHT - 1) / PIECE_HEIGHT;
    for (int piece = 0; piece < piecesAcross * piecesDown; ++piece) {
        const int left = piece % piecesAcross * PIECE_WIDTH;
        const int top = piece / piecesAcross * PIECE_HEIGHT;
        const int rows = min((int)PIECE_HEIGHT, p.templ.pixels.height - top);
        const int columns = min((int)PIECE_WIDTH, p.templ.pixels.width - left);
        loadPiece(s, p, kind, channel, left, top, columns);
        syncGroup();
        if (rows == PIECE_HEIGHT) {
            for (int column = 0; column < columns; ++column)
                addColumn(s, kind, column, PIECE_HEIGHT, windows);
        } else {
            for (int column = 0; column < columns; ++column)
                addColumn(s, kind, column, rows, windows);
        }
        syncGroup();
    }
}

END_SHARED_TYPES
