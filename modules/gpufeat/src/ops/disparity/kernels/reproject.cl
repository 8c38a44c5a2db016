// Disparities to points. Floats do nearly all the work, as most GPUs have few units for doubles; where they
// might be off by more than 2e-6, a pixel is redone in doubles, in stock OpenCV's order.

#include "ops/disparity/kernels/disparity_tiles.cl"
#include "primitives/image/kernels/source_samples.cl"
#include "primitives/numbers/kernels/doubles.cl"

#define DOUBLE_ONE ((Double)0x3FF << 52)

/// Each fma rounds once, after whatever cancels in it. So only a partial sum that a later term cancels can
/// spoil the result; `isSure` is cleared then, and for NaN.
DEVICE float quickCoordinate(ProjectionRow q, float x, float y, float disparity, bool* isSure) {
    const float ofRow = fma(q.high[1], y, q.high[3]);
    const float ofPixel = fma(q.high[0], x, ofRow);
    const float rest = fma(q.low[2], disparity, fma(q.low[0], x, fma(q.low[1], y, q.low[3])));
    const float sum = fma(q.high[2], disparity, ofPixel) + rest;
    *isSure &= fabs(sum) >= fma(q.xDoubt, fabs(ofPixel), fma(q.yDoubt, fabs(ofRow), q.constantDoubt));
    return sum;
}

DEVICE Double exactCoordinate(ProjectionRow q, int x, int y, float disparity) {
    Double sum = doubleSum(0, doubleProduct(q.exact[0], doubleOfLong(x)));
    sum = doubleSum(sum, doubleProduct(q.exact[1], doubleOfLong(y)));
    sum = doubleSum(sum, doubleProduct(q.exact[2], doubleOfFloat(disparity)));
    return doubleSum(sum, q.exact[3]);
}

DEVICE Double reciprocalOf(Double value) {
    const Double magnitude = value & ~SIGN_BIT;
    if (isZeroDouble(value) || isInfiniteDouble(value))
        return value ^ INFINITE_DOUBLE;
    return isNanDouble(value) ? value : doubleQuotient(DOUBLE_ONE, magnitude) | (value & SIGN_BIT);
}

DEVICE float4 pointOf(ReprojectParams params, int x, int y, float disparity, float missing) {
    // The products of a smaller disparity could underflow.
    bool isSure = !params.needsDoubles && (fabs(disparity) > 1e-15f || disparity == 0.0f);
    float coordinates[4];
    UNROLL
    for (int i = 0; i < 4; ++i)
        coordinates[i] = quickCoordinate(params.q[i], (float)x, (float)y, disparity, &isSure);
    const float size = fabs(coordinates[3]);
    const float scale = size == 0.0f ? INFINITY : 1.0f / coordinates[3];
    UNROLL
    for (int i = 0; i < 3; ++i)
        coordinates[i] *= scale;

    if (!(isSure && size < 1e30f && (size > 1e-30f || size == 0.0f))) {
        const Double exactScale = reciprocalOf(exactCoordinate(params.q[3], x, y, disparity));
        UNROLL
        for (int i = 0; i < 3; ++i) {
            const float unscaled = floatOfDouble(exactCoordinate(params.q[i], x, y, disparity));
            coordinates[i] = floatOfDouble(doubleProduct(doubleOfFloat(unscaled), exactScale));
        }
    }
    const float4 point = {coordinates[0], coordinates[1],
                          fabs(disparity - missing) <= 0x1p-23f ? 10000.0f : coordinates[2], 1.0f};
    return point;
}

/// Stock takes the largest float for missing unless asked to look for the lowest disparity.
DEVICE float missingDisparity(GLOBAL const uint* lowest, ReprojectParams params) {
    return params.marksMissing ? valueOfKey(*lowest) : 0x1.FFFFFEp127f;
}

KERNEL(forgetLowest, 1)(GLOBAL uint* lowest) { *lowest = 0xFFFFFFFFU; }

KERNEL(findLowestDisparity, DISPARITY_THREADS)(GLOBAL const uchar* disparities, DisparityMap map, int tiles,
                                               GLOBAL uint* lowest) {
    SHARED Extremes merged;
    float least = INFINITY;
    for (int tile = groupX(); tile < tiles; tile += groupsInX()) {
        float values[PAINTED_TURNS];
        readDisparities(disparities, map, placeInTile(map, tile, PAINTED_TURNS), PAINTED_TURNS, values);
        UNROLL
        for (int turn = 0; turn < PAINTED_TURNS; ++turn)
            least = fmin(least, values[turn]);
    }
    const Extremes own = {orderedKey(least), 0};
    const uint key = groupExtremes(own, &merged).lowest;
    if (threadIndex() == 0)
        atomic_min(lowest, key);
}

/// For four channels at multiples of 16 bytes.
KERNEL(reprojectToQuads, DISPARITY_THREADS)(GLOBAL const uchar* disparities, GLOBAL const uint* lowest,
                                            GLOBAL uchar* points, ReprojectParams params) {
    const TilePlace place = placeInTile(params.map, groupX(), REPROJECTED_TURNS);
    if (place.y >= params.map.height)
        return;
    float values[REPROJECTED_TURNS];
    readDisparities(disparities, params.map, place, REPROJECTED_TURNS, values);
    const float missing = missingDisparity(lowest, params);
    GLOBAL float4* row = (GLOBAL float4*)(points + params.points.offset + place.y * params.points.step);
    UNROLL
    for (int turn = 0; turn < REPROJECTED_TURNS; ++turn) {
        const int x = place.x + 32 * turn;
        if (x < params.map.width)
            row[x] = pointOf(params, x, place.y, values[turn], missing);
    }
}

/// As cvRound on x86-64.
DEVICE int wholeNumberOf(float value) {
    return fabs(value) < 0x1p31f ? convert_int_rte(value) : -0x7FFFFFFF - 1;
}

/// For any output. A subgroup's points pass through local memory, so that its stores are consecutive.
KERNEL(reproject, DISPARITY_THREADS)(GLOBAL const uchar* disparities, GLOBAL const uint* lowest,
                                     GLOBAL uchar* points, ReprojectParams params) {
    SHARED float staged[DISPARITY_TILE_ROWS][32 * REPROJECTED_TURNS * 4];
    LOCAL float* ofSubgroup = staged[threadIndex() / 32];
    const int lane = threadIndex() % 32;
    const TilePlace place = placeInTile(params.map, groupX(), REPROJECTED_TURNS);
    const int left = place.x - lane;
    const int pixels = place.y < params.map.height ? params.map.width - left : 0;
    float values[REPROJECTED_TURNS];
    readDisparities(disparities, params.map, place, REPROJECTED_TURNS, values);
    const float missing = missingDisparity(lowest, params);
    UNROLL
    for (int turn = 0; turn < REPROJECTED_TURNS; ++turn)
        if (lane + 32 * turn < pixels) {
            const float4 point = pointOf(params, place.x + 32 * turn, place.y, values[turn], missing);
            LOCAL float* to = ofSubgroup + (lane + 32 * turn) * params.channels;
            to[0] = point.x;
            to[1] = point.y;
            to[2] = point.z;
            if (params.channels == 4)
                to[3] = point.w;
        }
    syncSubgroups();

    GLOBAL uchar* row = points + params.points.offset + place.y * params.points.step;
    const Offset first = (Offset)left * params.channels;
    const int count = min(pixels, 32 * REPROJECTED_TURNS) * params.channels;
    if (params.depth == SAMPLE_32F) {
        GLOBAL float* to = (GLOBAL float*)row + first + lane;
        UNROLL
        for (int i = 0; i < 32 * REPROJECTED_TURNS * 4; i += 32)
            if (i < count - lane)
                to[i] = ofSubgroup[lane + i];
        return;
    }
    for (int i = lane; i < count; i += 32)
        if (params.depth == SAMPLE_32S)
            ((GLOBAL int*)row)[first + i] = wholeNumberOf(ofSubgroup[i]);
        else
            ((GLOBAL short*)row)[first + i] = (short)clamp(wholeNumberOf(ofSubgroup[i]), -32768, 32767);
}
