// A caller's image or mask to 8-bit grey in a pyramid. As the first stage of a call it also zeroes the
// counters of later ones, which saves a launch.

#include "primitives/image/kernels/source_samples.cl"
#include "primitives/numbers/kernels/bytes.cl"

/// value -> (value / 2 - halfLow) * gain. Halving is exact, and keeps the widest ranges finite.
typedef struct {
    float halfLow;
    float gain;
} RangeMap;

DEVICE RangeMap rangeMap(float low, float high) {
    const float halfSpan = 0.5f * high - 0.5f * low;
    const RangeMap map = {0.5f * low, halfSpan > 0.0f ? divideRounded(255.0f, halfSpan) : 0.0f};
    return map;
}

DEVICE uint sampleAt(GLOBAL const uchar* row, int sampleType, RangeMap map, int index) {
    if (sampleType == SAMPLE_8U)
        return row[index];
    const float scaled = (0.5f * wideSample(row, sampleType, index) - map.halfLow) * map.gain;
    return convert_int_rte(fmin(fmax(scaled, 0.0f), 255.0f));
}

/// COLOR_BGR2GRAY's weights, in 15 bits.
DEVICE uint grayOf(uint blue, uint green, uint red) {
    return (3735 * blue + 19235 * green + 9798 * red + 16384) >> 15;
}

DEVICE uint grayAt(GLOBAL const uchar* row, SourceImage source, RangeMap map, int x) {
    const int first = x * source.channels;
    const uint blue = sampleAt(row, source.sampleType, map, first);
    if (source.channels == 1)
        return blue;
    return grayOf(blue, sampleAt(row, source.sampleType, map, first + 1),
                  sampleAt(row, source.sampleType, map, first + 2));
}

KERNEL(importGray, IMPORT_THREADS)(GLOBAL const uchar* image, GLOBAL const Extremes* extremes,
                                   GLOBAL uchar* pyramid, GLOBAL uint* cleared, ImportParams p) {
    SHARED Extremes merged;
    for (int i = groupX() * IMPORT_THREADS + threadIndex(); i < p.clearedWords;
         i += groupsInX() * IMPORT_THREADS)
        cleared[i] = 0;

    const SourceImage source = p.source;
    RangeMap map = {0.0f, 0.0f};
    if (p.useExtremes) {
        const Extremes all = groupExtremes(extremes[threadIndex()], &merged);
        if (all.lowest < all.highest)
            map = rangeMap(valueOfKey(all.lowest), valueOfKey(all.highest));
    } else if (source.sampleType != SAMPLE_8U) {
        map = rangeMap(p.low, p.high);
    }

    enum { ROW_STEP = IMPORT_THREADS / IMPORT_TILE_WORDS, ROWS = IMPORT_TILE_ROWS / ROW_STEP };
    const int word = groupX() % p.tilesAcross * IMPORT_TILE_WORDS + threadIndex() % IMPORT_TILE_WORDS;
    const int top = groupX() / p.tilesAcross * IMPORT_TILE_ROWS + threadIndex() / IMPORT_TILE_WORDS;
    const int x = 4 * word - p.lead;
    if (x >= source.width)
        return;
    const bool isWholeWord = source.sampleType == SAMPLE_8U && source.channels == 1 && x >= 0 &&
                             x + 4 <= source.width && ((source.offset + x) | source.step) % 4 == 0;
    // All loads come before the stores, so that they overlap.
    uint words[ROWS];
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
        GLOBAL const uchar* row =
            image + source.offset + min(top + i * ROW_STEP, source.height - 1) * source.step;
        if (isWholeWord) {
            words[i] = *(GLOBAL const uint*)(row + x);
        } else {
            words[i] = 0;
            UNROLL
            for (int k = 0; k < 4; ++k)
                words[i] |= grayAt(row, source, map, clamp(x + k, 0, source.width - 1)) << (8 * k);
        }
    }
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
        const int y = top + i * ROW_STEP;
        if (y < source.height)
            ((GLOBAL uint*)(pyramid + p.target + y * p.targetPitch))[word] =
                p.isMask ? nonzeroBytes(words[i]) : words[i];
    }
}
