// Scores of any samples under any mask, as sums over each window in single precision. A window's level is
// taken off before the products, so that faint detail on a bright ground keeps its digits.

#include "ops/templates/kernels/empty_windows.cl"

/// Sets each window's level to its mean. Starting from one of its own samples makes that exact if it is flat.
DEVICE void findMeans(Sweep s, WindowParams p, ChannelTerms terms, int channel, Window* windows) {
    float anchors[THREAD_WINDOWS];
    loadFromWindows(anchors, THREAD_WINDOWS, s, p, terms.anchorX, terms.anchorY, 1, channel);
    Window rough[THREAD_WINDOWS] = {{{0.0f}}};
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i)
        rough[i].level = anchors[i];
    sweep(s, p, SWEEP_MEANS, channel, rough);
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        const float rest = rough[i].product.sum * floatOfDouble(terms.inverseMaskSum);
        windows[i].level = rough[i].level + rest;
        windows[i].levelRest = (rough[i].level - windows[i].level) + rest;
    }
}

DEVICE void addChannel(Sweep s, WindowParams p, GLOBAL const TemplateTerms* terms, int kind, int channel,
                       Window* windows) {
    if (kind == SWEEP_CENTRED) {
        findMeans(s, p, terms->channels[channel], channel, windows);
        s.mean =
            doubleSum(doubleOfFloat(terms->channels[channel].pivot), terms->channels[channel].meanFromPivot);
    }
    sweep(s, p, kind, channel, windows);
    UNROLL
    for (int i = 0; i < (kind == SWEEP_PRODUCTS ? THREAD_WINDOWS : 0); ++i)
        windows[i].product =
            addCompensated(windows[i].product, windows[0].level * floatOfDouble(s.exactFactors[PIECE_AREA]));
}

/// A bit for each of the thread's windows whose score is to be computed.
DEVICE uint wantedWindows(GLOBAL uchar* scores, WindowParams p, ScoreRules rules, int x, int y) {
    uint wanted = windowsInMap(p.map, x, y);
    if (rules.repairs) {
        UNROLL
        for (int i = 0; i < THREAD_WINDOWS; ++i)
            if (wanted >> i & 1 && !isnan(*resultAt(scores, p.map, x, y + i)))
                wanted ^= 1U << i;
    }
    return wanted;
}

/// The words that a group shares, after the marks of its windows.
enum { SEEKS_EMPTY = ENERGY_MARKS, NEEDS_SWEEP, TILE_FLAGS };

/// Whether any of the group's wanted windows has to be summed. Sums of zero give an empty window its
/// normalised score.
DEVICE uint needsSweep(Sweep s, WindowParams p, ScoreRules rules, int kind, uint wanted, LOCAL uint* flags) {
    const bool skipsEmpty = hasEnergies(kind) && rules.isNormed;
    if (threadIndex() < TILE_FLAGS)
        flags[threadIndex()] = 0;
    syncGroup();
    if (skipsEmpty && wanted != 0)
        atomic_or(flags + SEEKS_EMPTY, 1U);
    syncGroup();
    if (skipsEmpty && flags[SEEKS_EMPTY] != 0)
        markWindowsWithEnergy(s, p, kind, flags);
    syncGroup();
    if ((skipsEmpty ? wanted & windowsWithEnergy(flags) : wanted) != 0)
        atomic_or(flags + NEEDS_SWEEP, 1U);
    syncGroup();
    return flags[NEEDS_SWEEP];
}

DEVICE void scoreTile(Sweep s, GLOBAL const TemplateTerms* terms, GLOBAL uchar* scores, WindowParams p,
                      ScoreRules rules, int kind, bool isIdle, LOCAL uint* flags) {
    const int x = s.left + p.left + columnInTile();
    const int y = s.top + p.top + firstRowInTile();
    const uint wanted = isIdle ? 0 : wantedWindows(scores, p, rules, x, y);
    int channels = isIdle ? 0 : p.image.channels;
    for (int turn = 0; turn < (isIdle ? 0 : rules.repairs);
         ++turn) // not a branch, in which PoCL mishandles barriers
        channels *= needsSweep(s, p, rules, kind, wanted, flags);
    Window windows[THREAD_WINDOWS] = {{{0.0f}}};
    for (int channel = 0; channel < channels; ++channel)
        addChannel(s, p, terms, kind, channel, windows);
    if (wanted == 0)
        return;
    const float norm = !hasEnergies(kind)
                           ? 0.0f
                           : floatOfDouble(doubleRoot(kind == SWEEP_CENTRED ? terms->spread : terms->energy));
    float values[THREAD_WINDOWS];
    UNROLL
    for (int i = 0; i < THREAD_WINDOWS; ++i) {
        values[i] = isfinite(windows[i].product.sum) ? windows[i].product.sum : noScore();
        if (hasEnergies(kind) && rules.isNormed)
            values[i] =
                normalisedScore(rules, values[i], sqrtRounded(windows[i].energy.sum) * norm, norm == 0.0f);
    }
    storeColumn(values, wanted, scores, p.map, x, y);
}

#define DIRECT_KERNEL(name, kind, resident)                                                                  \
    TUNED_KERNEL(name, DIRECT_THREADS, resident)                                                             \
    (GLOBAL const uchar* image, GLOBAL const uchar* templ, GLOBAL const uchar* mask,                         \
     GLOBAL const TemplateTerms* terms, GLOBAL uchar* scores, GLOBAL const uint* needsRepair,                \
     WindowParams p, ScoreRules rules) {                                                                     \
        SHARED uint flags[TILE_FLAGS];                                                                       \
        DECLARE_SWEEP(image, templ, mask, p);                                                                \
        scoreTile(s, guarded(terms), scores, p, rules, kind,                                                 \
                  rules.repairs != 0 && *guarded(needsRepair) == 0, flags);                                  \
    }

DIRECT_KERNEL(scorePlainDifferences, SWEEP_PLAIN_DIFFERENCES, 4)
DIRECT_KERNEL(scoreDifferences, SWEEP_DIFFERENCES, 2)
DIRECT_KERNEL(scoreProducts, SWEEP_PRODUCTS, 4)
DIRECT_KERNEL(scoreNormedProducts, SWEEP_NORMED_PRODUCTS, 2)
DIRECT_KERNEL(scoreCentredProducts, SWEEP_CENTRED, 2)
