// Makes a level of the pyramids for optical flow, with its margins and its derivatives. A group makes a tile.

#include "ops/tracking/kernels/flow.h"
#include "primitives/resampling/kernels/border.cl"

enum { STAGED_WORDS = FLOW_TILE_WORDS + 2, STAGED_ROWS = FLOW_MOST_TURNS * FLOW_TURN_ROWS };

DEVICE int mirrored(int index, int length) {
    return borderIndex(reflectedOnce(index, length, EDGE_REFLECT_101), length, EDGE_REFLECT_101);
}

/// Rounds down, also in the left margin.
DEVICE int pixelOfSample(int sample, int channels) {
    return (sample - (sample < 0 ? channels - 1 : 0)) / channels;
}

/// The four samples from `first` on.
DEVICE uint importedWord(GLOBAL const uchar* pixels, FlowSource source, int first, int y, int channels) {
    GLOBAL const uchar* row =
        pixels + source.image.offset + mirrored(y + source.top, source.image.height) * source.image.step;
    first += source.left * channels;
    if (first >= 0 && first + 4 <= source.image.width * channels)
        return row[first] | row[first + 1] << 8 | row[first + 2] << 16 | (uint)row[first + 3] << 24;
    uint word = 0;
    for (int i = 0; i < 4; ++i) {
        const int x = pixelOfSample(first + i, channels);
        word |= (uint)row[first + i + (mirrored(x, source.image.width) - x) * channels] << 8 * i;
    }
    return word;
}

DEVICE uint binomialWeight(int tap) { return 0x14641 >> 4 * tap & 15; }

/// In the two halves of a word.
DEVICE uint everySecondByte(uint word, int first) { return pickBytes(word, 0, 0x4240 + first * 0x0101); }

/// The same for cv::pyrDown of the level before.
DEVICE uint reducedWord(GLOBAL const uchar* samples, FlowLevelParams p, int first, int y, int channels) {
    const int centre = 2 * mirrored(y, p.level.height);
    uint sums[4] = {128, 128, 128, 128};
    GLOBAL const uchar* rows[5];
    UNROLL
    for (int j = 0; j < 5; ++j)
        rows[j] = samples + p.finer.origin + mirrored(centre + j - 2, p.finer.height) * p.finer.pitch;
    if (channels == 1 && first > 0 && 2 * first + 8 < p.finer.width) {
        UNROLL
        for (int j = 0; j < 5; ++j) {
            GLOBAL const uint* at = (GLOBAL const uint*)(rows[j] + 2 * first);
            const uint words[4] = {at[-1], at[0], at[1], at[2]};
            const uint weight = binomialWeight(j);
            UNROLL
            for (int i = 0; i < 2; ++i) {
                sums[2 * i] = addDotOfBytes(words[i], weight * 0x04010000,
                                            addDotOfBytes(words[i + 1], weight * 0x010406, sums[2 * i]));
                sums[2 * i + 1] = addDotOfBytes(words[i + 1], weight * 0x04060401,
                                                addDotOfBytes(words[i + 2], weight, sums[2 * i + 1]));
            }
        }
    } else if (channels == 1) {
        UNROLL
        for (int i = 0; i < 4; ++i) {
            // Even where they are mirrored, a pixel's five taps lie in two words.
            const int middle = 2 * mirrored(first + i, p.level.width);
            const int start = max(middle - 2, 0) & ~3;
            Offset weights = (Offset)0x0104060401 << 8 * ((middle - 2) & 3);
            if (middle < 2 || middle + 2 >= p.finer.width) {
                weights = 0;
                for (int tap = 0; tap < 5; ++tap)
                    weights += (Offset)binomialWeight(tap)
                               << 8 * (mirrored(middle + tap - 2, p.finer.width) - start);
            }
            UNROLL
            for (int j = 0; j < 5; ++j) {
                GLOBAL const uint* at = (GLOBAL const uint*)(rows[j] + start);
                sums[i] += binomialWeight(j) *
                           addDotOfBytes(at[0], (uint)weights, dotOfBytes(at[1], (uint)(weights >> 32)));
            }
        }
    } else if (channels == 4) {
        const int middle = 2 * mirrored(first / 4, p.level.width);
        // Two channels in each word, whose sums stay below 2^16.
        uint even = 0x800080;
        uint odd = 0x800080;
        UNROLL
        for (int tap = 0; tap < 5; ++tap) {
            const int x = mirrored(middle + tap - 2, p.finer.width);
            UNROLL
            for (int j = 0; j < 5; ++j) {
                const uint pixel = ((GLOBAL const uint*)rows[j])[x];
                even += binomialWeight(tap) * binomialWeight(j) * everySecondByte(pixel, 0);
                odd += binomialWeight(tap) * binomialWeight(j) * everySecondByte(pixel, 1);
            }
        }
        return pickBytes(even, odd, 0x7351);
    } else {
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const int x = pixelOfSample(first + i, channels);
            const int middle = 2 * mirrored(x, p.level.width);
            UNROLL
            for (int tap = 0; tap < 5; ++tap) {
                const int at = first + i + (mirrored(middle + tap - 2, p.finer.width) - x) * channels;
                sums[i] += binomialWeight(tap) *
                           (rows[0][at] + rows[4][at] + 4 * (rows[1][at] + rows[3][at]) + 6 * rows[2][at]);
            }
        }
    }
    return sums[0] >> 8 | (sums[1] & 0xFF00) | sums[2] >> 8 << 16 | sums[3] >> 8 << 24;
}

/// The level's own pixels are mirrored at its edges, even where a parent's surround them.
DEVICE uint scharrPair(LOCAL const uchar* centre, FlowLevel level, int sample, int y, int channels) {
    if ((uint)sample >= (uint)(level.width * channels) || (uint)y >= (uint)level.height)
        return 0;
    const int across = level.width > 1 ? channels : 0;
    const int down = level.height > 1 ? 4 * STAGED_WORDS : 0;
    const int left = sample < channels ? across : -across;
    const int right = sample + channels < level.width * channels ? across : -across;
    LOCAL const uchar* above = centre + (y > 0 ? -down : down);
    LOCAL const uchar* below = centre + (y + 1 < level.height ? down : -down);
    const int falling = below[right] - above[left];
    const int rising = above[right] - below[left];
    const int dx = 3 * (falling + rising) + 10 * (centre[right] - centre[left]);
    const int dy = 3 * (falling - rising) + 10 * (below[0] - above[0]);
    return (uint)dx & 0xFFFF | (uint)dy << 16;
}

/// Scharr's weights on the differences of three pairs of words, for their even or their odd bytes.
DEVICE uint scharrHalves(const uint* after, const uint* before, int parity) {
    uint sum = 0x80008000; // so that no half borrows from the other
    UNROLL
    for (int i = 0; i < 3; ++i)
        sum += (i == 1 ? 10 : 3) * (everySecondByte(after[i], parity) - everySecondByte(before[i], parity));
    return sum ^ 0x80008000;
}

/// scharrPair() for the samples of a word whose neighbours are all in the level.
DEVICE void innerScharrPairs(LOCAL const uint* centre, int channels, uint* pairs) {
    uint left[3];
    uint right[3];
    UNROLL
    for (int j = 0; j < 3; ++j) {
        LOCAL const uint* row = centre + (j - 1) * STAGED_WORDS;
        left[j] = bytesAcross(row[-1], row[0], 4 - channels);
        right[j] = channels == 4 ? row[1] : bytesAcross(row[0], row[1], channels);
    }
    const uint above[3] = {left[0], centre[-STAGED_WORDS], right[0]};
    const uint below[3] = {left[2], centre[STAGED_WORDS], right[2]};
    UNROLL
    for (int parity = 0; parity < 2; ++parity) {
        const uint dx = scharrHalves(right, left, parity);
        const uint dy = scharrHalves(below, above, parity);
        pairs[parity] = pickBytes(dx, dy, 0x5410);
        pairs[parity + 2] = pickBytes(dx, dy, 0x7632);
    }
}

/// Stages a thread's words with all loads in flight at once, unless one of them is near the image's edge.
DEVICE bool stageInnerWords(GLOBAL const uchar* pixels, FlowSource source, int first, int y, int turns,
                            int channels, LOCAL uint* own) {
    first += source.left * channels;
    y += source.top;
    if (first < 4 || first + 8 > source.image.width * channels || y < 0 ||
        y + (turns - 1) * FLOW_TURN_ROWS >= source.image.height)
        return false;
    uint words[FLOW_MOST_TURNS];
    UNROLL
    for (int turn = 0; turn < FLOW_MOST_TURNS; ++turn) {
        const Offset at =
            source.image.offset + (y + min(turn, turns - 1) * FLOW_TURN_ROWS) * source.image.step + first;
        GLOBAL const uint* from = (GLOBAL const uint*)pixels + at / 4;
        words[turn] = bytesAcross(from[0], from[1], at % 4);
    }
    UNROLL
    for (int turn = 0; turn < FLOW_MOST_TURNS; ++turn)
        own[turn * FLOW_LEVEL_THREADS] = words[turn];
    return true;
}

DEVICE void makeFlowTile(GLOBAL const uchar* pixels, GLOBAL uchar* pyramids, FlowLevelParams p,
                         LOCAL uint* staged, bool isImported, int channels) {
    GLOBAL uchar* samples = pyramids + p.first + groupY() * p.stride;
    const FlowSource source = groupY() == 0 ? p.sources[0] : p.sources[1];
    const int tileRows = p.turns * FLOW_TURN_ROWS - 2;
    const int column = threadIndex() % STAGED_WORDS - 1;
    const int firstRow = threadIndex() / STAGED_WORDS - 1;
    const int first = 4 * (groupX() % p.tilesAcross * FLOW_TILE_WORDS + column) - p.lead;
    const int top = groupX() / p.tilesAcross * tileRows - p.top;
    const int endRow = first < p.level.pitch - p.lead ? min(tileRows + 1, p.level.height + p.top - top) : -1;
    staged += threadIndex();
    if (!isImported || !stageInnerWords(pixels, source, first, top + firstRow, p.turns, channels, staged))
        for (int row = firstRow; row < endRow; row += FLOW_TURN_ROWS)
            staged[(row - firstRow) * STAGED_WORDS] =
                isImported ? importedWord(pixels, source, first, top + row, channels)
                           : reducedWord(samples, p, first, top + row, channels);
    syncGroup();
    if (column < 0 || column >= FLOW_TILE_WORDS)
        return;
    const bool isInnerColumn = first >= channels && first + 4 + channels <= p.level.width * channels;
    for (int row = firstRow < 0 ? FLOW_TURN_ROWS - 1 : firstRow; row < min(endRow, tileRows);
         row += FLOW_TURN_ROWS) {
        const int y = top + row;
        LOCAL const uint* own = staged + (row - firstRow) * STAGED_WORDS;
        const int word = (p.level.origin + y * p.level.pitch + first) / 4;
        ((GLOBAL uint*)samples)[word] = *own;
        if (groupY() >= p.derivedPyramids)
            continue;
        uint pairs[4];
        if (isInnerColumn && y > 0 && y + 1 < p.level.height) {
            innerScharrPairs(own, channels, pairs);
        } else {
            UNROLL
            for (int k = 0; k < 4; ++k)
                pairs[k] = scharrPair((LOCAL const uchar*)own + k, p.level, first + k, y, channels);
        }
        const uint4 quad = {pairs[0], pairs[1], pairs[2], pairs[3]};
        ((GLOBAL uint4*)(samples + p.derivatives))[word] = quad;
    }
}

#define FLOW_LEVEL_KERNEL(name, isImported, channels)                                                        \
    KERNEL(name, FLOW_LEVEL_THREADS)(GLOBAL const uchar* first, GLOBAL const uchar* second,                  \
                                     GLOBAL uchar* pyramids, FlowLevelParams p) {                            \
        SHARED uint staged[STAGED_WORDS * STAGED_ROWS];                                                      \
        makeFlowTile(groupY() == 0 ? first : second, pyramids, p, staged, isImported, channels);             \
    }

FLOW_LEVEL_KERNEL(importGreyFlowLevel, true, 1)
FLOW_LEVEL_KERNEL(importFlowLevel, true, p.channels)
FLOW_LEVEL_KERNEL(reduceGreyFlowLevel, false, 1)
FLOW_LEVEL_KERNEL(reduceFlowLevel, false, p.channels)
