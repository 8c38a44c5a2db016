// A group for each keypoint sums its 4 x 4 x 8 histogram in fixed point, so the order of sums is of no
// account.
//
// A pixel adds to an even and an odd direction of 2 x 2 cells. Even and odd have banks of their own, two
// neighbouring threads visit them in opposite orders, and each such pair in a subgroup has its own copy. So
// no two threads of a subgroup ever meet on a bank.

#include "ops/sift/kernels/descriptor_window.cl"
#include "primitives/numbers/kernels/rounding.cl"

// In bytes. The cells have a ring of discarded ones around them.
enum {
    COPY_STRIDE = 4,
    DIRECTION_STRIDE = 16 * COPY_STRIDE,
    COLUMN_STRIDE = 8 * DIRECTION_STRIDE,
    ROW_STRIDE = 6 * COLUMN_STRIDE,
    HISTOGRAM_WORDS = 6 * ROW_STRIDE / 4,
    ROW_LANES = 8, // threads on each row of the window
};

/// `down` and `across` are 0 halfway between the first two cells of the ring. `pairs` is half of the
/// direction less the thread's parity. `starts` are the addresses of direction 0 or 1, the thread's parity
/// first.
DEVICE void spreadOverBins(float value, float down, float across, float pairs, const uint* starts,
                           LOCAL uint* histogram) {
    const float row = down + ROUNDING_BIAS;
    const float column = across + ROUNDING_BIAS;
    const float nearestPairs[2] = {pairs + ROUNDING_BIAS,
                                   pairs + ((float)(threadIndex() % 2) - 0.5f) + ROUNDING_BIAS};
    const float inLowerRow = value * (down - (row - ROUNDING_BIAS) + 0.5f);
    const float rightShare = across - (column - ROUNDING_BIAS) + 0.5f;
    const float otherShare = fabs(pairs - (nearestPairs[0] - ROUNDING_BIAS)) * (2.0f * FIXED_SECOND_SCALE);
    const uint cell = as_uint(row) * ROW_STRIDE + as_uint(column) * COLUMN_STRIDE;
    UNROLL
    for (int i = 0; i < 2; ++i) {
        const uint address = opaque(cell + as_uint(nearestPairs[i]) % 4 * (2 * DIRECTION_STRIDE) + starts[i]);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            const float inRow = k / 2 ? inLowerRow : value - inLowerRow;
            const float inCell = k % 2 ? inRow * rightShare : fma(-inRow, rightShare, inRow);
            addAtAddress(histogram, address + (k / 2 * ROW_STRIDE + k % 2 * COLUMN_STRIDE),
                         fixedPoint(inCell, i ? otherShare : FIXED_SECOND_SCALE - otherShare));
        }
    }
}

DEVICE void gatherDescriptor(GLOBAL const float* level, LevelPoint point, float degrees,
                             LOCAL uint* histogram) {
    const DescriptorWindow window = descriptorWindowOf(point, degrees);
    const int x = window.x;
    const int y = window.y;
    const float reach = window.reach;
    // A gradient is below 2^9, and a bin gathers at most a cell's area of them.
    const float area =
        fmin((window.cell + 1.0f) * (window.cell + 1.0f), (float)point.width * (float)point.height);
    const int areaExponent = (int)(as_uint(area) >> 23) - 126;
    const float exponent = (float)min(23 - areaExponent, 14) + FIXED_FIRST_EXPONENT;
    const float falloff = -window.fade * window.fade;
    const float firstDirection =
        4.0f * (window.turns - floor(window.turns)) + 0.5f * (float)(threadIndex() % 2);
    const uint copy = localAddress(histogram) + threadIndex() % 32 / 2 * COPY_STRIDE -
                      ROUNDING_BITS * (ROW_STRIDE + COLUMN_STRIDE);
    const uint starts[2] = {opaque(copy + threadIndex() % 2 * DIRECTION_STRIDE),
                            opaque(copy + (1 - threadIndex() % 2) * DIRECTION_STRIDE)};
    GLOBAL const float* middle = opaqueGlobal(level + (x + threadIndex() % ROW_LANES));
    GLOBAL const float* above = opaqueGlobal(middle - point.pitch);
    GLOBAL const float* below = opaqueGlobal(middle + point.pitch);

    const int bottom = min(y + (int)reach, point.height - 2);
    for (int top = max(y - (int)reach, 1) + threadIndex() / 32 * (32 / ROW_LANES); top <= bottom;
         top += SIFT_DESCRIBE_THREADS / ROW_LANES) {
        const int row = top + threadIndex() % 32 / ROW_LANES;
        const float v = (float)(row - y);
        float begin = fmax(-reach, (float)(1 - x));
        float end = row <= bottom ? fmin(reach, (float)(point.width - 2 - x)) : -1e8f;
        narrowToWindow(&window, v, &begin, &end);
        const float acrossAtCentre = fma(-v, window.sine, 2.0f);
        const float downAtCentre = fma(v, window.cosine, 2.0f);
        const float rowExponent = fma(v * v, falloff, exponent);
        begin = ceil(fmin(begin, 1e8f));
        int index = min(row, bottom) * point.pitch + (int)begin;
        for (float u = begin + (float)(threadIndex() % ROW_LANES); u <= end;
             u += ROW_LANES, index += ROW_LANES) {
            index = opaque(index);
            GLOBAL const float* pixel = middle + index;
            const Gradient gradient = gradientOf(pixel[1] - pixel[-1], above[index] - below[index], 4.0f);
            spreadOverBins(gradient.magnitude * native_exp2(fma(u * u, falloff, rowExponent)),
                           fma(u, window.sine, downAtCentre), fma(u, window.cosine, acrossAtCentre),
                           gradient.angle - firstDirection, starts, histogram);
        }
        rejoinSubgroup();
    }
}

/// One of the four quads of copies of the thread's element of the descriptor. Neighbouring elements start at
/// different ones, to be on different banks.
DEVICE LOCAL uint4* copiesOf(LOCAL uint* histogram, int quad) {
    const int element = threadIndex();
    const int offset = (element / 32 + 1) * ROW_STRIDE + COLUMN_STRIDE + element % 32 * DIRECTION_STRIDE;
    return (LOCAL uint4*)histogram + offset / 16 + (quad ^ (element / 2 % 4));
}

TUNED_KERNEL(describeKeypoints, SIFT_DESCRIBE_THREADS,
             8)(GLOBAL const float* spaces, GLOBAL const Octave* octaves, GLOBAL uchar* features,
                GLOBAL uchar* described, GLOBAL uint* tickets, SiftParams p) {
    SHARED uint histogram[HISTOGRAM_WORDS];
    SHARED float sums[SIFT_DESCRIPTOR_LENGTH];
    SHARED int scratch[SIFT_DESCRIBE_THREADS];
    SHARED int nextKeypoint;
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results);
    GLOBAL uchar* target = resultsOf(described, p.features);
    const int listQuads = p.copiesList ? (p.features.keypoints + count * sizeof(KeypointRow) + 15) / 16 : 0;
    for (int i = groupX() * SIFT_DESCRIBE_THREADS + threadIndex(); i < listQuads;
         i += groupsInX() * SIFT_DESCRIBE_THREADS)
        ((GLOBAL uint4*)target)[i] = ((GLOBAL const uint4*)results)[i];

    // Keypoints differ in size, so a group takes the next one that is free. Each draws one ticket.
    const int first = firstRowOfShare(p.share, p.shareCount, count);
    const int end = firstRowOfShare(p.share + 1, p.shareCount, count);
    for (int index = first + groupX(); index < end; index = nextKeypoint) {
        const int ticket = threadIndex() == 0 ? (int)atomic_inc(tickets + groupY()) : -1;
        const KeypointRow keypoint = keypointsOf(results, p.features)[index];
        const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
        const uint4 zeros = {0, 0, 0, 0};
        UNROLL
        for (int quad = 0; quad < 4; ++quad)
            *copiesOf(histogram, quad) = zeros;
        syncGroup();
        gatherDescriptor(levelOf(spaces, point, &p), point, keypoint.angle, histogram);
        syncGroup();

        uint sum = 0;
        UNROLL
        for (int quad = 0; quad < 4; ++quad) {
            const uint4 copies = *copiesOf(histogram, quad);
            sum += copies.x + copies.y + copies.z + copies.w;
        }
        sums[threadIndex()] = (float)sum;
        if (threadIndex() == 0)
            nextKeypoint = first + groupsInX() + ticket;
        if (ticket == end - first - 1)
            atomic_min(tickets + groupY(), 0U); // for the next launch
        syncGroup();
        float elements[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            elements[i] = sums[threadIndex() % 32 * 4 + i];
        normalizeDescriptor(elements, p.rootDescriptors, scratch);
        if (threadIndex() < 32)
            storeDescriptor(elements, target, p.features, index);
    }
}
