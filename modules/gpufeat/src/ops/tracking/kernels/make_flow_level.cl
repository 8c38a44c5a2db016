// Makes a level of the pyramids for optical flow, with its margins and its derivatives. A group makes a tile.

#include "ops/tracking/kernels/flow.h"
#include "primitives/resampling/kernels/border.cl"

enum { STAGED_WORDS = FLOW_TILE_WORDS + 2, STAGED_ROWS = FLOW_TILE_ROWS + 2 };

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

DEVICE void makeFlowTile(GLOBAL const uchar* pixels, GLOBAL uchar* pyramids, FlowLevelParams p,
                         LOCAL uint* staged, bool isImported, int channels) {
    GLOBAL uchar* samples = pyramids + p.first + groupY() * p.stride;
    const int left = groupX() % p.tilesAcross * 4 * FLOW_TILE_WORDS - p.lead;
    const int top = groupX() / p.tilesAcross * FLOW_TILE_ROWS - p.top;
    const int end = p.level.pitch - p.lead;
    for (int i = threadIndex(); i < STAGED_WORDS * STAGED_ROWS; i += FLOW_LEVEL_THREADS) {
        const int first = left + 4 * (i % STAGED_WORDS - 1);
        const int y = top + i / STAGED_WORDS - 1;
        if (first < end && y < p.level.height + p.top)
            staged[i] = isImported ? importedWord(pixels, groupY() == 0 ? p.sources[0] : p.sources[1], first,
                                                  y, channels)
                                   : reducedWord(samples, p, first, y, channels);
    }
    syncGroup();
    for (int i = threadIndex(); i < FLOW_TILE_WORDS * FLOW_TILE_ROWS; i += FLOW_LEVEL_THREADS) {
        const int first = left + 4 * (i % FLOW_TILE_WORDS);
        const int y = top + i / FLOW_TILE_WORDS;
        if (first >= end || y >= p.level.height + p.top)
            continue;
        LOCAL const uint* own = staged + (i / FLOW_TILE_WORDS + 1) * STAGED_WORDS + i % FLOW_TILE_WORDS + 1;
        const int word = (p.level.origin + y * p.level.pitch + first) / 4;
        ((GLOBAL uint*)samples)[word] = *own;
        if (groupY() >= p.derivedPyramids)
            continue;
        uint pairs[4];
        UNROLL
        for (int k = 0; k < 4; ++k)
            pairs[k] = scharrPair((LOCAL const uchar*)own + k, p.level, first + k, y, channels);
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
