// Scores of any samples under any mask, as sums over each window in single precision. A window's level is
// taken off before the products, so that faint detail on a bright ground keeps its digits.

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

/// Of 16 samples of the thread's windows the nearest to zero, or zero if their signs differ.
DEVICE float commonLevel(Sweep s, DirectParams p, int channel) {
    float lowest = INFINITY;
    float highest = -INFINITY;
    UNROLL_BY(1)
    for (int column = 0; column < 2; ++column) {
        float samples[8];
        loadFromWindows(samples, 8, s, p, column * (p.templ.pixels.width - 1), 0,
                        (p.templ.pixels.height + THREAD_WINDOWS - 2) / 7, channel);
        UNROLL
        for (int i = 0; i < 8; ++i) {
            lowest = fmin(lowest, samples[i]);
            highest = fmax(highest, samples[i]);
        }
    }
    const float level = fmin(fmax(0.0f, lowest), highest);
    return isfinite(level) ? level : 0.0f;
}

/// Sets each window's level to its mean. Starting from one of its own samples makes that exact if it is flat.
DEVICE void findMeans(Sweep s, DirectParams p, int channel, Window* windows) {
    const ChannelTerms terms = s.terms->channels[channel];
    float anchors[THREAD_WINDOWS];
    loadFromWindows(anchors, THREAD_WINDOWS, s, p, terms.anchorX, terms.anchorY, 1, channel);
    Window rough[THREAD_WINDOWS] = {{{0.0f}}};
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        rough[i].level = anchors[i];
    sweep(s, p, SWEEP_MEANS, channel, rough);
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        const float rest = rough[i].score.sum * floatOfDouble(terms.inverseMaskSum);
        windows[i].level = rough[i].level + rest;
        windows[i].levelRest = (rough[i].level - windows[i].level) + rest;
    }
}

DEVICE void addChannel(Sweep s, DirectParams p, int kind, int channel, Window* windows) {
    if (kind == SWEEP_CENTRED)
        findMeans(s, p, channel, windows);
    if (kind == SWEEP_PRODUCTS)
        windows[0].level = commonLevel(s, p, channel);
    sweep(s, p, kind, channel, windows);
    UNROLL
    for (int i = 0; i < (kind == SWEEP_PRODUCTS ? THREAD_WINDOWS : 0); ++i)
        windows[i].score =
            addCompensated(windows[i].score, windows[0].level * s.terms->channels[channel].productSum);
}

/// A bit for each of the thread's windows whose score is to be computed.
DEVICE uint wantedWindows(GLOBAL uchar* scores, DirectParams p, int x, int y) {
    uint wanted = 0;
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        if (x < p.map.width && y + i < p.map.height &&
            (!p.repairs || isnan(*scoreAt(scores, p.map, x, y + i))))
            wanted |= 1U << i;
    return wanted;
}

DEVICE void scoreTile(Sweep s, GLOBAL uchar* scores, DirectParams p, int kind, bool isIdle,
                      LOCAL uint* isTileWanted) {
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    const uint wanted = isIdle ? 0 : wantedWindows(scores, p, x, y);
    if (threadIndex() == 0)
        *isTileWanted = 0;
    syncGroup();
    if (wanted != 0)
        *isTileWanted = 1;
    syncGroup();
    const int channels = *isTileWanted * p.image.channels;
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    for (int channel = 0; channel < channels; ++channel)
        addChannel(s, p, kind, channel, windows);
    if (wanted == 0)
        return;
    const float norm =
        !hasEnergies(kind)
            ? 0.0f
            : floatOfDouble(doubleRoot(kind == SWEEP_CENTRED ? s.terms->spread : s.terms->energy));
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        float score = isfinite(windows[i].score.sum) ? windows[i].score.sum : noScore();
        if (hasEnergies(kind) && p.map.isNormed)
            score = normalisedScore(p.map.measure, score, sqrtRounded(windows[i].energy.sum) * norm,
                                    norm == 0.0f);
        if (wanted >> i & 1)
            *scoreAt(scores, p.map, x, y + i) = score;
    }
}

#define DIRECT_KERNEL(name, kind, resident)                                                                  \
    TUNED_KERNEL(name, DIRECT_THREADS, resident)                                                             \
    (GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL const uchar* mask,                         \
     GLOBAL const TemplateTerms* terms, GLOBAL uchar* scores, GLOBAL const uint* needsRepair,                \
     DirectParams p) {                                                                                       \
        SHARED float patch[PATCH_WIDTH * PATCH_HEIGHT];                                                      \
        SHARED float factors[PIECE_WIDTH * PIECE_HEIGHT];                                                    \
        SHARED float weights[PIECE_WIDTH * PIECE_HEIGHT];                                                    \
        SHARED uint isTileWanted;                                                                            \
        const int left = groupX() % p.tilesAcross * DIRECT_TILE_WIDTH - p.left;                              \
        const int top = groupX() / p.tilesAcross * DIRECT_TILE_HEIGHT - p.top;                               \
        const Sweep s = {image, templ, mask, terms, patch, factors, weights, left, top};                     \
        scoreTile(s, scores, p, kind, p.repairs&&* needsRepair == 0, &isTileWanted);                         \
    }

DIRECT_KERNEL(scorePlainDifferences, SWEEP_PLAIN_DIFFERENCES, 4)
DIRECT_KERNEL(scoreDifferences, SWEEP_DIFFERENCES, 2)
DIRECT_KERNEL(scoreProducts, SWEEP_PRODUCTS, 4)
DIRECT_KERNEL(scoreNormedProducts, SWEEP_NORMED_PRODUCTS, 2)
DIRECT_KERNEL(scoreCentredProducts, SWEEP_CENTRED, 2)

END_SHARED_TYPES
