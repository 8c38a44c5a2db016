// A group for each keypoint sums its 4 x 4 x 8 histogram in fixed point, so the order of sums is of no
// account.
//
// A pixel adds to 2 x 2 x 2 neighbouring bins, one of each combination of even and odd indices. Each
// combination has banks of its own, eight neighbouring threads visit them in different orders, and a team's
// four sets of eight have a copy each. So no two threads of a team ever meet on a bank.

#include "kernels/gradient.cl"
#include "kernels/rounding.cl"
#include "kernels/sift_access.cl"

BEGIN_SHARED_TYPES

// In bytes. Cells have a ring of discarded ones around them, which makes 3 x 3 pairs.
enum {
    COPY_STRIDE = 4,
    ODD_DIRECTION = 4 * COPY_STRIDE,
    ODD_COLUMN = 2 * ODD_DIRECTION,
    ODD_ROW = 2 * ODD_COLUMN,
    DIRECTION_PAIR = 2 * ODD_ROW,
    COLUMN_PAIR = 4 * DIRECTION_PAIR,
    ROW_PAIR = 3 * COLUMN_PAIR,
    HISTOGRAM_WORDS = 3 * ROW_PAIR / 4,
    ROW_LANES = 8, // threads on each row of the window
};

/// The two bins that a coordinate falls between: first the one of the thread's parity.
typedef struct {
    uint pairs[2]; // the index / 2, plus ROUNDING_BITS
    float halfSecondWeight;
} Between;

/// `pairs` is half of the coordinate less the parity; `toOther` is 0.5 for parity 1 and -0.5 for parity 0.
DEVICE Between between(float pairs, float toOther) {
    const float nearest = pairs + ROUNDING_BIAS;
    const Between bins = {{as_uint(nearest), as_uint(pairs + toOther + ROUNDING_BIAS)},
                          fabs(pairs - (nearest - ROUNDING_BIAS))};
    return bins;
}

/// Narrows a span to the columns at which |column * slope + offset| is below 2.5 cells, by enough that
/// rounding takes none outside. What is left out has no weight to speak of.
DEVICE void narrowSpan(float inverseSlope, float offset, float* begin, float* end) {
    const float reach = 2.4999f / 2 * fabs(inverseSlope);
    *begin = fmax(*begin, fma(-offset, inverseSlope, -reach));
    *end = fmin(*end, fma(-offset, inverseSlope, reach));
}

DEVICE float safeInverse(float value) { return native_recip(copysign(fmax(fabs(value), 1e-20f), value)); }

/// Where a thread's bins lie for each axis: the first and second of a Between, less their pairs' offsets.
typedef struct {
    uint rows[2];
    uint columns[2];
    uint directions[2];
} BinBases;

DEVICE int parityOf(int axis) { return (threadIndex() >> axis) & 1; }

DEVICE BinBases binBases(LOCAL const uint* histogram) {
    BinBases bases;
    UNROLL
    for (int i = 0; i < 2; ++i) {
        bases.rows[i] =
            opaque(localAddress(histogram) + (parityOf(2) ^ i) * ODD_ROW - ROUNDING_BITS * ROW_PAIR);
        bases.columns[i] = opaque((parityOf(1) ^ i) * ODD_COLUMN - ROUNDING_BITS * COLUMN_PAIR);
        bases.directions[i] =
            opaque((parityOf(0) ^ i) * ODD_DIRECTION + threadIndex() % 32 / 8 * COPY_STRIDE);
    }
    return bases;
}

DEVICE void spreadOverBins(float value, Between rows, Between columns, Between directions,
                           const BinBases* bases, LOCAL uint* histogram) {
    uint rowOffsets[2];
    uint columnOffsets[2];
    uint directionOffsets[2];
    UNROLL
    for (int i = 0; i < 2; ++i) {
        rowOffsets[i] = opaque(rows.pairs[i] * ROW_PAIR + bases->rows[i]);
        columnOffsets[i] = opaque(columns.pairs[i] * COLUMN_PAIR + bases->columns[i]);
        directionOffsets[i] = opaque(directions.pairs[i] % 4 * DIRECTION_PAIR + bases->directions[i]);
    }
    // All three weights are halves, which only scales the histogram.
    const float directionWeights[2] = {
        fma(directions.halfSecondWeight, -FIXED_SECOND_SCALE, 0.5f * FIXED_SECOND_SCALE),
        directions.halfSecondWeight * FIXED_SECOND_SCALE};
    UNROLL
    for (int i = 0; i < 8; ++i) {
        const float inRow = value * (i / 4 ? rows.halfSecondWeight : 0.5f - rows.halfSecondWeight);
        const float inCell = inRow * (i / 2 % 2 ? columns.halfSecondWeight : 0.5f - columns.halfSecondWeight);
        const uint offset = rowOffsets[i / 4] + columnOffsets[i / 2 % 2] + directionOffsets[i % 2];
        addAtAddress(histogram, offset, fixedPoint(inCell, directionWeights[i % 2]));
    }
}

DEVICE void gatherDescriptor(GLOBAL const float* level, LevelPoint point, float degrees,
                             LOCAL uint* histogram) {
    const int x = convert_int_rte(point.x);
    const int y = convert_int_rte(point.y);
    const float cell = 3.0f * point.sigma;
    const float pairsPerPixel = 0.5f * native_recip(cell);
    const float turns = degrees * (-1.0f / 360);
    const float cosine = cospi(2.0f * turns) * pairsPerPixel;
    const float sine = sinpi(2.0f * turns) * pairsPerPixel;
    const float inverseCosine = safeInverse(cosine);
    const float inverseSine = safeInverse(sine);
    const float width = (float)point.width;
    const float height = (float)point.height;
    // Stock SIFT looks no further than the image's diagonal.
    const float reach = floor(
        fmin(5.0f * cell * cell * (fabs(cosine) + fabs(sine)), native_sqrt(width * width + height * height)));
    // A gradient is below 2^9, a bin gathers at most a cell's area of them, and the weights sum to 2^-3.
    const float area = fmin((cell + 1.0f) * (cell + 1.0f), width * height);
    const int areaExponent = (int)(as_uint(area) >> 23) - 126;
    const float exponent = (float)min(26 - areaExponent, 17) + FIXED_FIRST_EXPONENT;
    const float falloff = -1.442695041f / 2 * pairsPerPixel * pairsPerPixel;
    const float firstDirection = 4.0f * (turns - floor(turns)) + 0.5f * (float)parityOf(0);
    const BinBases bases = binBases(histogram);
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
        narrowSpan(inverseCosine, -v * sine, &begin, &end);
        narrowSpan(inverseSine, v * cosine, &begin, &end);
        const float acrossAtCentre = fma(-v, sine, 1.25f - 0.5f * (float)parityOf(1));
        const float downAtCentre = fma(v, cosine, 1.25f - 0.5f * (float)parityOf(2));
        const float rowExponent = fma(v * v, falloff, exponent);
        begin = ceil(fmin(begin, 1e8f));
        int index = min(row, bottom) * point.pitch + (int)begin;
        for (float u = begin + (float)(threadIndex() % ROW_LANES); u <= end;
             u += ROW_LANES, index += ROW_LANES) {
            index = opaque(index);
            GLOBAL const float* pixel = middle + index;
            const Gradient gradient = gradientOf(pixel[1] - pixel[-1], above[index] - below[index], 4.0f);
            spreadOverBins(gradient.magnitude * native_exp2(fma(u * u, falloff, rowExponent)),
                           between(fma(u, sine, downAtCentre), (float)parityOf(2) - 0.5f),
                           between(fma(u, cosine, acrossAtCentre), (float)parityOf(1) - 0.5f),
                           between(gradient.angle - firstDirection, (float)parityOf(0) - 0.5f), &bases,
                           histogram);
        }
        rejoinTeam();
    }
}

DEVICE float descriptorElement(LOCAL const uint* histogram, int index) {
    const int row = index / 32 + 1;
    const int column = index / 8 % 4 + 1;
    const int direction = index % 8;
    const int offset = row / 2 * ROW_PAIR + row % 2 * ODD_ROW + column / 2 * COLUMN_PAIR +
                       column % 2 * ODD_COLUMN + direction / 2 * DIRECTION_PAIR +
                       direction % 2 * ODD_DIRECTION;
    const uint4 copies = ((LOCAL const uint4*)histogram)[offset / 16];
    return (float)(copies.x + copies.y + copies.z + copies.w);
}

/// Over a team that holds four elements in each lane.
DEVICE float lengthOf(const float* elements, LOCAL int* scratch) {
    float squares = 0.0f;
    UNROLL
    for (int i = 0; i < 4; ++i)
        squares = fma(elements[i], elements[i], squares);
    return native_sqrt(teamFloatSum(squares, scratch));
}

TUNED_KERNEL(describeKeypoints, SIFT_DESCRIBE_THREADS, 16)(GLOBAL const float* spaces,
                                                           GLOBAL const Octave* octaves,
                                                           GLOBAL uchar* features, SiftParams p) {
    SHARED uint histogram[HISTOGRAM_WORDS];
    SHARED int scratch[SIFT_DESCRIBE_THREADS];
    GLOBAL uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results, p.features.capacity);

    for (int index = groupX(); index < count; index += groupsInX()) {
        const KeypointRow keypoint = ((GLOBAL const KeypointRow*)(results + p.features.keypoints))[index];
        const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
        const uint4 zeros = {0, 0, 0, 0};
        syncGroup();
        for (int i = threadIndex(); i < HISTOGRAM_WORDS / 4; i += SIFT_DESCRIBE_THREADS)
            ((LOCAL uint4*)histogram)[i] = zeros;
        syncGroup();
        gatherDescriptor(spaces + groupY() * p.spaceStride + point.level, point, keypoint.angle, histogram);
        syncGroup();

        float elements[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            elements[i] = descriptorElement(histogram, threadIndex() % 32 * 4 + i);
        const float ceiling = 0.2f * lengthOf(elements, scratch);
        UNROLL
        for (int i = 0; i < 4; ++i) {
            elements[i] = fmin(elements[i], ceiling);
            // Square roots have unit length once the elements sum to 1.
            elements[i] = p.rootDescriptors ? native_sqrt(elements[i]) : elements[i];
        }
        const float gain = 512.0f * native_recip(fmax(lengthOf(elements, scratch), 1e-6f));
        if (threadIndex() >= 32)
            continue;
        uint bytes = 0;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            elements[i] = rint(fmin(elements[i] * gain, 255.0f));
            bytes |= (uint)elements[i] << (8 * i);
        }
        GLOBAL uchar* descriptor =
            results + p.features.descriptors + (Offset)index * p.features.descriptorBytes;
        const float4 floats = {elements[0], elements[1], elements[2], elements[3]};
        if (p.features.descriptorBytes == SIFT_DESCRIPTOR_LENGTH)
            ((GLOBAL uint*)descriptor)[threadIndex()] = bytes;
        else
            ((GLOBAL float4*)descriptor)[threadIndex()] = floats;
    }
}

END_SHARED_TYPES
