// Sums and extremes of each channel.

#include "kernels/merge_tallies.cl"

BEGIN_SHARED_TYPES

/// A thread's place as all the threads stride through rows of `length` items.
typedef struct {
    int x;
    int y;
    int stepX;
    int stepY;
} Stride;

DEVICE Stride firstStride(int groups, int length) {
    const uint index = groupX() * STATISTICS_THREADS + threadIndex();
    const uint step = groups * STATISTICS_THREADS;
    const Stride stride = {(int)(index % length), (int)(index / length), (int)(step % length),
                           (int)(step / length)};
    return stride;
}

DEVICE Stride nextStride(Stride at, int length) {
    const bool wraps = at.x + at.stepX >= length;
    at.x += at.stepX - (wraps ? length : 0);
    at.y += at.stepY + wraps;
    return at;
}

DEVICE Tally withSample(Tally own, StatisticsParams p, Offset bits, int bytes) {
    const bool isDouble = bytes > 2;
    const int kind = isDouble ? SUM_DOUBLE : SUM_LONG;
    const Sum value = sumOfSample(bits, bytes, p.source.number, false);
    const Sum size = isDouble ? value & ~SIGN_BIT : (Sum)abs((int)value);
    own.of[TALLY_COUNT] += 1;
    own.of[TALLY_SUM] = addSums(own.of[TALLY_SUM], value, kind);
    own.of[TALLY_ABS_SUM] = addSums(own.of[TALLY_ABS_SUM], size, kind);
    own.of[TALLY_SQR_SUM] =
        addSums(own.of[TALLY_SQR_SUM], sumOfSample(bits, bytes, p.source.number, true), kind);
    if (p.tallied >> TALLY_MIN != 0 && !(isDouble && isNanDouble(value))) {
        const Offset keys[] = {~keyOfSum(value, isDouble), keyOfSum(value, isDouble),
                               ~keyOfSum(size, isDouble), keyOfSum(size, isDouble)};
        UNROLL
        for (int tally = TALLY_MIN; tally < TALLY_KINDS; ++tally)
            own.of[tally] = mergeTally(own.of[tally], keys[tally - TALLY_MIN], tally, isDouble);
    }
    return own;
}

DEVICE Tally tallySamples(GLOBAL const uchar* source, GLOBAL const uchar* mask, StatisticsParams p,
                          int bytes) {
    enum { AHEAD = 8 };
    const Samples image = p.source;
    const int pixelShift = image.channels / 2;
    Tally own = {{0}};
    for (Stride at = firstStride(p.groups, image.samples); at.y < image.height;) {
        Offset bits[AHEAD];
        uint counts[AHEAD];
        UNROLL
        for (int i = 0; i < AHEAD; ++i, at = nextStride(at, image.samples)) {
            const int y = min(at.y, image.height - 1);
            bits[i] =
                bitsAt(source + (image.rows.offset + y * image.rows.step + (uint)(at.x * bytes)), bytes);
            counts[i] = at.y < image.height;
            if (p.hasMask)
                counts[i] *= mask[p.mask.offset + y * p.mask.step +
                                  (image.channels == 3 ? (uint)at.x / 3 : at.x >> pixelShift)];
        }
        UNROLL
        for (int i = 0; i < AHEAD; ++i)
            if (counts[i] != 0)
                own = withSample(own, p, bits[i], bytes);
    }
    return own;
}

/// Unsigned bytes of one channel with no mask, 16 at a time from aligned addresses.
DEVICE Tally tallyQuads(GLOBAL const uchar* source, StatisticsParams p) {
    enum { AHEAD = 4 };
    const Samples image = p.source;
    const int length = (image.samples + 15) / 16 + ((image.rows.offset | image.rows.step) % 16 != 0);
    Tally own = {{0}};
    Pair lowest = asPair(0xFFFFFFFFU);
    Pair highest = asPair(0);
    for (Stride at = firstStride(p.groups, length); at.y < image.height;) {
        uint4 quads[AHEAD];
        bool isWhole[AHEAD];
        UNROLL
        for (int i = 0; i < AHEAD; ++i, at = nextStride(at, length)) {
            const Offset row = image.rows.offset + at.y * image.rows.step;
            const int first = 16 * at.x - (int)(row % 16);
            const int end = at.y < image.height ? min(first + 16, image.samples) : 0;
            isWhole[i] = first >= 0 && end == first + 16;
            if (isWhole[i]) {
                quads[i] = *(GLOBAL const uint4*)(source + (row + first));
            } else {
                UNROLL_BY(1)
                for (int x = max(first, 0); x < end; ++x)
                    own = withSample(own, p, source[row + x], 1);
            }
        }
        uint count = 0;
        uint sum = 0;
        uint squares = 0;
        UNROLL
        for (int i = 0; i < AHEAD; ++i) {
            if (!isWhole[i])
                continue;
            const uint words[] = {quads[i].x, quads[i].y, quads[i].z, quads[i].w};
            count += 16;
            UNROLL
            for (int k = 0; k < 4; ++k) {
                sum = addDotOfBytes(words[k], 0x01010101U, sum);
                squares = addDotOfBytes(words[k], words[k], squares);
                // A lane is ordered by its high byte.
                lowest = pairMin3(lowest, asPair(words[k]), asPair(words[k] << 8));
                highest = pairMax3(highest, asPair(words[k]), asPair(words[k] << 8));
            }
        }
        own.of[TALLY_COUNT] += count;
        own.of[TALLY_SUM] += sum;
        own.of[TALLY_SQR_SUM] += squares;
    }
    if (own.of[TALLY_COUNT] > 0) {
        const uint low = min(pairBits(lowest) >> 24, pairBits(lowest) >> 8 & 255);
        const uint high = max(pairBits(highest) >> 24, pairBits(highest) >> 8 & 255);
        own.of[TALLY_MIN] = mergeTally(own.of[TALLY_MIN], ~keyOfSum(low, false), TALLY_MIN, false);
        own.of[TALLY_MAX] = mergeTally(own.of[TALLY_MAX], keyOfSum(high, false), TALLY_MAX, false);
    }
    own.of[TALLY_ABS_SUM] = own.of[TALLY_SUM];
    own.of[TALLY_ABS_MIN] = own.of[TALLY_MIN];
    own.of[TALLY_ABS_MAX] = own.of[TALLY_MAX];
    return own;
}

#define TALLY_KERNEL(name, tally, sumsDoubles)                                                               \
    KERNEL(name, STATISTICS_THREADS)(GLOBAL const uchar* source, GLOBAL const uchar* mask,                   \
                                     GLOBAL uchar* scratch, GLOBAL uchar* target, StatisticsParams p) {      \
        SHARED Sum cells[TALLY_CELLS];                                                                       \
        handOverTallies(tally, scratch, target, p, cells, sumsDoubles);                                      \
    }

TALLY_KERNEL(tallyGrayBytes, tallyQuads(source, p), false)
TALLY_KERNEL(tally8Bits, tallySamples(source, mask, p, 1), false)
TALLY_KERNEL(tally16Bits, tallySamples(source, mask, p, 2), false)
TALLY_KERNEL(tally32Bits, tallySamples(source, mask, p, 4), true)
TALLY_KERNEL(tally64Bits, tallySamples(source, mask, p, 8), true)

KERNEL(finishStatistics, STATISTICS_THREADS)(GLOBAL uchar* scratch, GLOBAL uchar* target,
                                             StatisticsParams p) {
    SHARED Sum cells[TALLY_CELLS];
    finishTallies(scratch, target, p, cells, p.sumsDoubles);
}

END_SHARED_TYPES
