#pragma once

// Pyramidal Lucas-Kanade, with every rounding of OpenCV's x86-64 code. A group follows one point down all
// levels. Its threads share each pass over the window, and all of them then take the same step.

#include "ops/tracking/kernels/flow_patches.cl"
#include "ops/tracking/kernels/window_sums.cl"
#include "primitives/numbers/kernels/doubles.cl"

enum { PASS_PATCH, PASS_STEP, PASS_ERROR };
enum { MOST_KEPT_RUNS = 2 };

DEVICE float2 pointOf(float x, float y) {
    const float2 point = {x, y};
    return point;
}

DEVICE float2 cornerAround(float2 centre, FlowParams p) {
    return pointOf(centre.x - (float)(p.windowWidth - 1) * 0.5f,
                   centre.y - (float)(p.windowHeight - 1) * 0.5f);
}

DEVICE float2 scaledToLevel(float2 point, int level) {
    const float scale = as_float((uint)(127 - level) << 23);
    return pointOf(point.x * scale, point.y * scale);
}

/// OpenCV compares in doubles, which only matters very near the limit.
DEVICE bool isWithinEpsilon(float2 step, FlowParams p) {
    const float square = step.x * step.x + step.y * step.y;
    if (!(fabs(square - p.roughSquaredEpsilon) <= 1e-6f * p.roughSquaredEpsilon))
        return square < p.roughSquaredEpsilon;
    const Double x = doubleOfFloat(step.x);
    const Double y = doubleOfFloat(step.y);
    return doubleSum(doubleProduct(x, x), doubleProduct(y, y)) <= p.squaredEpsilon;
}

/// What is constant in a kernel.
typedef struct {
    int threads;
    int turns; // the runs that a thread takes in each band
    int channels;
    int bands; // that cover the window, whose runs of the patch a thread keeps; or 0 for any number
    bool isUsual;
} FlowForm;

/// A window in one level of a pyramid.
typedef struct {
    GLOBAL const uchar* samples;
    Offset derivatives;
    FlowLevel level;
    float2 corner;
} Window;

DEVICE Runs runsIn(FlowParams p, FlowForm form, int number) {
    return runsOf(p.windowWidth * form.channels, p.windowHeight, form.threads * form.turns, number);
}

DEVICE void storePatchTerms(Runs runs, const PatchRun* patch, LOCAL float* terms) {
    int products[MOST_SUMS][FLOW_RUN];
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i) {
        products[0][i] = patch->dx[i] * patch->dx[i];
        products[1][i] = patch->dx[i] * patch->dy[i];
        products[2][i] = patch->dy[i] * patch->dy[i];
    }
    UNROLL
    for (int sum = 0; sum < MOST_SUMS; ++sum)
        storeTerms(runs, sum, products[sum], false, terms);
}

DEVICE void storeDifferenceTerms(int pass, Runs runs, const PatchRun* patch, const int* seen,
                                 LOCAL float* terms) {
    int first[FLOW_RUN];
    int second[FLOW_RUN];
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i) {
        const int difference = seen[i] - patch->values[i];
        first[i] = pass == PASS_ERROR ? max(difference, -difference) : difference * patch->dx[i];
        second[i] = difference * patch->dy[i];
    }
    storeTerms(runs, 0, first, true, terms);
    if (pass == PASS_STEP)
        storeTerms(runs, 1, second, true, terms);
}

/// Adds the band of rows from `top` on to the thread's chain, whose total it returns.
/// @param isWanted Otherwise it only passes its barriers, which must not stand in a branch.
DEVICE float withBandAdded(float total, int top, int pass, bool isWanted, Window first, Window second,
                           PatchRun* patches, FlowParams p, FlowForm form, LOCAL float* terms,
                           LOCAL float* totals) {
    const Runs band = runsIn(p, form, 0);
    const int rows = min(band.bandRows, p.windowHeight - top);
    UNROLL
    for (int turn = 0; turn < form.turns; ++turn) {
        const Runs own = runsIn(p, form, turn * form.threads + threadIndex());
        if (!isWanted || own.row >= rows)
            continue;
        if (pass == PASS_PATCH || form.bands == 0)
            patches[turn] = patchRunAt(
                first.samples, first.derivatives, windowPlaceOf(first.corner, first.level, form.channels),
                (top + own.row) * first.level.pitch + own.run * FLOW_RUN, first.level.pitch, form.channels);
        if (pass == PASS_PATCH) {
            storePatchTerms(own, patches + turn, terms);
        } else {
            int seen[FLOW_RUN];
            interpolateRun(second.samples, windowPlaceOf(second.corner, second.level, form.channels),
                           (top + own.row) * second.level.pitch + own.run * FLOW_RUN, second.level.pitch,
                           form.channels, seen);
            storeDifferenceTerms(pass, own, patches + turn, seen, terms);
        }
    }
    syncGroup();
    const int sums = pass == PASS_PATCH ? MOST_SUMS : pass == PASS_STEP ? 2 : 1;
    if (isWanted)
        total = extendedChain(total, band, rows, sums, form.threads, form.isUsual, terms, totals);
    syncGroup();
    return total;
}

/// Leaves the pass's sums in `totals`.
DEVICE void sumWindow(int pass, bool isWanted, Window first, Window second, PatchRun* patches, FlowParams p,
                      FlowForm form, LOCAL float* terms, LOCAL float* totals) {
    const int bandRows = runsIn(p, form, 0).bandRows;
    float total = 0.0f;
    UNROLL
    for (int band = 0; band < form.bands; ++band)
        total = withBandAdded(total, band * bandRows, pass, isWanted, first, second,
                              patches + band * form.turns, p, form, terms, totals);
    for (int top = 0; form.bands == 0 && top < p.windowHeight; top += bandRows)
        total = withBandAdded(total, top, pass, isWanted, first, second, patches, p, form, terms, totals);
}

typedef struct {
    float xx, xy, yy;
    float determinant;
    float least; // its smaller eigenvalue, divided by the window's area
} StructureTensor;

DEVICE StructureTensor tensorOf(LOCAL const float* totals, FlowParams p) {
    const float xx = joinedChains(totals, 0) * 0x1p-20f;
    const float xy = joinedChains(totals, 1) * 0x1p-20f;
    const float yy = joinedChains(totals, 2) * 0x1p-20f;
    const float twiceLeast = yy + xx - sqrtRounded((xx - yy) * (xx - yy) + 4.0f * xy * xy);
    const StructureTensor tensor = {
        xx, xy, yy, xx * yy - xy * xy,
        copysign(divideRounded(fabs(twiceLeast), (float)(2 * p.windowWidth * p.windowHeight)), twiceLeast)};
    return tensor;
}

typedef struct {
    float2 place;
    bool isFound;
    float error;
} Track;

/// Moves the track on one level until its steps are small.
DEVICE Track refined(Track track, StructureTensor tensor, Window first, Window second, PatchRun* patches,
                     FlowParams p, FlowForm form, LOCAL float* terms, LOCAL float* totals) {
    const float inverse = divideRounded(1.0f, tensor.determinant);
    second.corner = cornerAround(track.place, p);
    float2 lastStep = pointOf(NAN, NAN);
    int stepsLeft = track.isFound ? p.maxIterations : 0;
    while ((stepsLeft > 0) & touchesLevel(second.corner, second.level, p)) {
        sumWindow(PASS_STEP, true, first, second, patches, p, form, terms, totals);
        const float bx = joinedChains(totals, 0) * 0x1p-20f;
        const float by = joinedChains(totals, 1) * 0x1p-20f;
        const float2 step = {(tensor.xy * by - tensor.yy * bx) * inverse,
                             (tensor.xy * bx - tensor.xx * by) * inverse};
        second.corner = pointOf(second.corner.x + step.x, second.corner.y + step.y);
        track.place = pointOf(second.corner.x + (float)(p.windowWidth - 1) * 0.5f,
                              second.corner.y + (float)(p.windowHeight - 1) * 0.5f);
        const bool hasConverged = isWithinEpsilon(step, p);
        const bool oscillates =
            !hasConverged & (fabs(step.x + lastStep.x) <= 0.01f) & (fabs(step.y + lastStep.y) <= 0.01f);
        if (oscillates)
            track.place = pointOf(track.place.x - step.x * 0.5f, track.place.y - step.y * 0.5f);
        lastStep = step;
        stepsLeft = hasConverged | oscillates ? 0 : stepsLeft - 1;
    }
    track.isFound &= stepsLeft == 0;
    return track;
}

/// @param levels Those of the first pyramid and then of the second, unless it goes back.
DEVICE Track followed(float2 start, float2 guess, Window first, Window second, LOCAL const FlowLevel* levels,
                      bool goesBack, FlowParams p, FlowForm form, LOCAL float* terms, LOCAL float* totals) {
    Track track = {scaledToLevel(guess, p.topLevel), false, 0.0f};
    PatchRun patches[MOST_KEPT_RUNS] = {{{0}, {0}, {0}}, {{0}, {0}, {0}}};
    int level = p.topLevel;
    do {
        if (level < p.topLevel)
            track.place = pointOf(2.0f * track.place.x, 2.0f * track.place.y);
        first.level = levels[goesBack * FLOW_LEVELS + level];
        second.level = levels[!goesBack * FLOW_LEVELS + level];
        first.corner = cornerAround(scaledToLevel(start, level), p);
        const bool hasPatch = touchesLevel(first.corner, first.level, p);
        sumWindow(PASS_PATCH, hasPatch, first, second, patches, p, form, terms, totals);
        const StructureTensor tensor = tensorOf(totals, p);
        track.error = hasPatch && p.errorKind == FLOW_MIN_EIGENVALUE ? tensor.least : 0.0f;
        track.isFound = hasPatch && !(tensor.least < p.minEigenvalue || tensor.determinant < 0x1p-23f);
        track = refined(track, tensor, first, second, patches, p, form, terms, totals);
    } while (--level >= 0);
    second.corner = cornerAround(track.place, p);
    const bool wantsError = p.errorKind == FLOW_MEAN_DIFFERENCE;
    track.isFound &= !wantsError || touchesLevel(second.corner, second.level, p);
    sumWindow(PASS_ERROR, track.isFound && wantsError, first, second, patches, p, form, terms, totals);
    if (track.isFound && wantsError)
        track.error = divideRounded(joinedChains(totals, 0),
                                    (float)(32 * p.windowWidth * form.channels * p.windowHeight));
    return track;
}

DEVICE Offset placeOfPoint(PointSets sets) {
    return sets.rows.offset + groupY() * sets.stride + groupX() * sets.rows.step;
}

DEVICE float2 pointAt(GLOBAL const uchar* row) {
    return pointOf(((GLOBAL const float*)row)[0], ((GLOBAL const float*)row)[1]);
}

#define FLOW_ARGUMENTS                                                                                       \
    GLOBAL const uchar *fromPyramids, GLOBAL const uchar *toPyramids, GLOBAL const uchar *points,            \
        GLOBAL const uchar *guesses, GLOBAL uchar *found, GLOBAL uchar *status, GLOBAL uchar *errors,        \
        FlowParams p

DEVICE void trackPoint(FLOW_ARGUMENTS, FlowForm form, LOCAL float* terms, LOCAL float* totals,
                       LOCAL FlowLevel* levels) {
    if (form.isUsual)
        p.windowWidth = p.windowHeight = FLOW_USUAL_WINDOW;
    // An index that is not a constant would move the arguments to slow memory.
    if (threadIndex() == 0) {
        UNROLL
        for (int level = 0; level < FLOW_LEVELS; ++level) {
            if (level > p.topLevel)
                break;
            levels[level] = p.from.levels[level];
            levels[FLOW_LEVELS + level] = p.to.levels[level];
        }
    }
    const float2 start = pointAt(points + placeOfPoint(p.points));
    float2 place = p.hasGuesses ? pointAt(guesses + p.guesses.offset + groupX() * p.guesses.step) : start;
    syncGroup();
    fromPyramids += p.from.first + groupY() * p.from.stride;
    toPyramids += p.to.first + groupY() * p.to.stride;
    bool isFound = true;
    float error = 0.0f;
    for (int leg = 0; isFound && leg < (p.maxBackwardError > 0.0f ? 2 : 1); ++leg) {
        const Window first = {opaqueGlobal(leg == 0 ? fromPyramids : toPyramids),
                              leg == 0 ? p.from.derivatives : p.to.derivatives,
                              {0, 0, 0, 0},
                              {0.0f, 0.0f}};
        const Window second = {
            opaqueGlobal(leg == 0 ? toPyramids : fromPyramids), 0, {0, 0, 0, 0}, {0.0f, 0.0f}};
        const Track track = followed(leg == 0 ? start : place, place, first, second, levels, leg == 1, p,
                                     form, terms, totals);
        const float2 miss = {track.place.x - start.x, track.place.y - start.y};
        isFound = track.isFound &&
                  (leg == 0 || miss.x * miss.x + miss.y * miss.y <= p.maxBackwardError * p.maxBackwardError);
        place = leg == 0 ? track.place : place;
        error = track.error;
    }
    if (threadIndex() > 0)
        return;
    const bool isInside = place.x >= 0.0f && place.x <= (float)(levels[0].width - 1) && place.y >= 0.0f &&
                          place.y <= (float)(levels[0].height - 1);
    GLOBAL float* result = (GLOBAL float*)(found + placeOfPoint(p.found));
    result[0] = p.hasStatus || (isFound && isInside) ? place.x : NAN;
    result[1] = p.hasStatus || (isFound && isInside) ? place.y : NAN;
    if (p.hasStatus)
        status[p.status.offset + groupX() * p.status.step] = isFound;
    if (p.errorKind != FLOW_NO_ERROR)
        *(GLOBAL float*)(errors + p.errors.offset + groupX() * p.errors.step) = error;
}

#define FLOW_KERNEL(name, threads, turns, channels, bands, isUsual, resident)                                \
    TUNED_KERNEL(name, threads, resident)(FLOW_ARGUMENTS) {                                                  \
        SHARED float terms[TERM_FLOATS((threads) * (turns))];                                                \
        SHARED float totals[MOST_SUMS * CHAINS];                                                             \
        SHARED FlowLevel levels[2 * FLOW_LEVELS];                                                            \
        const FlowForm form = {threads, turns, channels, bands, isUsual};                                    \
        trackPoint(fromPyramids, toPyramids, points, guesses, found, status, errors, p, form, terms, totals, \
                   levels);                                                                                  \
    }
