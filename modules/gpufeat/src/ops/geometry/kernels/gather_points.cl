// A group gathers one pair's points and normalises them, so that floats are enough for all that follows.

#include "ops/geometry/kernels/cameras.cl"
#include "ops/geometry/kernels/pair_sources.cl"

// The centre and the scale are quantiles of this many points, so that wild ones do not matter.
enum { GAUGE_POINTS = GEOMETRY_THREADS / 4 };

typedef struct {
    float values[4][GAUGE_POINTS];
    float centres[4];
    float radii[4];
    float largest[4];
} Gauge;

/// Each quarter of the group finds a quantile and the largest of its threads' finite values. They are 0 if it
/// has none.
DEVICE void findQuantiles(float value, int quarters, LOCAL Gauge* gauge, LOCAL float* quantiles) {
    const int row = threadIndex() / GAUGE_POINTS;
    const int own = threadIndex() % GAUGE_POINTS;
    gauge->values[row][own] = isfinite(value) ? value : INFINITY;
    if (own == 0)
        quantiles[row] = gauge->largest[row] = 0.0f;
    syncGroup();
    int rank = 0;
    int count = 0;
    UNROLL_BY(16)
    for (int i = 0; i < GAUGE_POINTS; ++i) {
        const float other = gauge->values[row][i];
        rank += other < value || (other == value && i < own);
        count += other < INFINITY;
    }
    if (isfinite(value) && rank == count * quarters / 4)
        quantiles[row] = value;
    if (isfinite(value) && rank == count - 1)
        gauge->largest[row] = value;
    syncGroup();
}

DEVICE float scaleOf(LOCAL const Gauge* gauge, int row) {
    return gauge->radii[row] > 0.0f     ? gauge->radii[row]
           : gauge->largest[row] > 0.0f ? gauge->largest[row]
                                        : 1.0f;
}

KERNEL(gatherPoints, GEOMETRY_THREADS)(GLOBAL const uchar* tables, GLOBAL const uchar* firstPoints,
                                       GLOBAL const uchar* secondPoints, GLOBAL const uchar* matches,
                                       GatherParams p, GLOBAL float4* points, GLOBAL Problem* problems) {
    SHARED Gauge gauge;
    const PairSource source = sourceOfPair(tables, p.layout);
    const bool isPose = p.kind == KIND_POSE;
    const bool usesCamera[2] = {p.kind == KIND_ESSENTIAL, p.kind == KIND_ESSENTIAL || isPose};
    Camera cameras[2] = {{{0.0f}}};
    int count = source.rows[0];
    if (matches)
        count = ((GLOBAL const ListSummary*)(matches + source.matches))->count;
    UNROLL
    for (int side = 0; side < 2; ++side) {
        if (usesCamera[side])
            cameras[side] = *cameraOf(tables, p.layout, source, side);
        count = count < p.fewestPoints || (usesCamera[side] && cameras[side].focalX == 0.0f) ? 0 : count;
    }

    // The four rows are x and y of both sides; or for a pose, the first three are those of a point in space.
    const int row = threadIndex() / GAUGE_POINTS;
    const int own = threadIndex() % GAUGE_POINTS;
    const int gauged = usesCamera[0] ? 0 : min(count, (int)GAUGE_POINTS);
    Vector sides[2] = {{NAN, NAN, NAN}, {NAN, NAN, NAN}};
    if (own < gauged)
        readMatch(firstPoints, secondPoints, matches, p.layout, source, isPose,
                  (int)(((Offset)own * count + drawnIndex(own, count - gauged + 1)) / gauged), sides);
    findQuantiles(row == 0   ? sides[0].x
                  : row == 1 ? sides[0].y
                  : row == 3 ? sides[1].y
                  : isPose   ? sides[0].z
                             : sides[1].x,
                  2, &gauge, gauge.centres);
    const Vector centres[2] = {{gauge.centres[0], gauge.centres[1], isPose ? gauge.centres[2] : 0.0f},
                               {gauge.centres[2], gauge.centres[3], 0.0f}};
    const Vector apart = row == 0 ? plus(sides[0], -1.0f, centres[0]) : plus(sides[1], -1.0f, centres[1]);
    findQuantiles(sqrt(inner(apart, apart)), 3, &gauge, gauge.radii);

    Problem problem = {source.firstPoint,
                       count,
                       {{centres[0].x, centres[0].y, centres[0].z}, {centres[1].x, centres[1].y, 0.0f}},
                       {0.0f},
                       0.0f,
                       0.0f,
                       p.isLeastSquares || count == 4};
    UNROLL
    for (int side = 0; side < 2; ++side)
        problem.scales[side] =
            usesCamera[side] ? 0.5f * (cameras[side].focalX + cameras[side].focalY) : scaleOf(&gauge, side);
    const float threshold = fmin(p.threshold / problem.scales[1], p.largestThreshold);
    const float ratio = problem.scales[1] / problem.scales[0];
    // Below this, the rounding of floats would decide what an inlier is.
    problem.squaredThreshold = fmax(threshold * threshold, 1e-11f);
    problem.squaredRatio = ratio * ratio;
    if (threadIndex() == 0)
        problems[groupY()] = problem;

    // Reading several first hides the time that each takes to come from the host.
    enum { AT_ONCE = 4 };
    for (int first = threadIndex(); first < count; first += AT_ONCE * GEOMETRY_THREADS) {
        Vector read[AT_ONCE][2];
        UNROLL
        for (int k = 0; k < AT_ONCE; ++k)
            readMatch(firstPoints, secondPoints, matches, p.layout, source, isPose,
                      min(first + k * GEOMETRY_THREADS, count - 1), read[k]);
        UNROLL
        for (int k = 0; k < AT_ONCE; ++k) {
            const Offset place = (Offset)source.firstPoint + first + k * GEOMETRY_THREADS;
            if (first + k * GEOMETRY_THREADS >= count)
                continue;
            Vector slopes[2] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}};
            UNROLL
            for (int side = 0; side < 2; ++side)
                sides[side] = usesCamera[side] ? idealPlaceOf(read[k][side], &cameras[side], slopes)
                                               : scaled(plus(read[k][side], -1.0f, centres[side]),
                                                        1.0f / problem.scales[side]);
            if (isPose) {
                const Vector focals =
                    scaled(vectorOf(cameras[1].focalX, cameras[1].focalY, 0.0f), 1.0f / problem.scales[1]);
                const Vector ofX = vectorOf(slopes[0].x * focals.x, slopes[0].y * focals.y, 0.0f);
                const Vector ofY = vectorOf(slopes[1].x * focals.x, slopes[1].y * focals.y, 0.0f);
                const float4 a = {sides[0].x, sides[0].y, sides[0].z, sides[1].x};
                const float4 b = {sides[1].y, inner(ofX, unit(ofX)), inner(ofY, unit(ofX)),
                                  crossed(unit(ofX), ofY).z};
                points[2 * place] = a;
                points[2 * place + 1] = b;
            } else {
                const float4 a = {sides[0].x, sides[0].y, sides[1].x, sides[1].y};
                points[place] = a;
            }
        }
    }
}
