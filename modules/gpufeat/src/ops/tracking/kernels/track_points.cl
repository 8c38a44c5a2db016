// Pyramidal Lucas-Kanade, with every rounding of OpenCV's x86-64 code. A group follows one point down all
// levels. All of its threads hold the same Track, and each pass over the window moves that on by one stage.

#include "ops/tracking/kernels/flow_patches.cl"
#include "ops/tracking/kernels/window_sums.cl"
#include "primitives/numbers/kernels/doubles.cl"

enum { STAGE_PATCH, STAGE_STEP, STAGE_ERROR, STAGE_DONE };

typedef struct {
    int stage;
    int level;
    int iteration;
    bool isFound;
    float error;
    float2 start;  // in the first image
    float2 place;  // in the second, at this level
    float2 corner; // of the window that the next pass reads
    float2 lastStep;
    float xx, xy, yy, inverse; // the structure tensor, and 1 over its determinant
} Track;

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

/// Goes on to the next level whose window touches the first image.
DEVICE Track onNextLevel(Track track, LOCAL const FlowLevel* levels, FlowParams p) {
    track.stage = STAGE_DONE;
    while (track.stage == STAGE_DONE && track.level > 0) {
        if (--track.level < p.topLevel)
            track.place = pointOf(2.0f * track.place.x, 2.0f * track.place.y);
        track.corner = cornerAround(scaledToLevel(track.start, track.level), p);
        if (touchesLevel(track.corner, levels[track.level], p)) {
            track.stage = STAGE_PATCH;
        } else if (track.level == 0) {
            track.isFound = false;
            track.error = 0.0f;
        }
    }
    return track;
}

DEVICE Track withLevelEnded(Track track, bool isLost, LOCAL const FlowLevel* levels, FlowParams p) {
    if (track.level > 0)
        return onNextLevel(track, levels, p);
    track.corner = cornerAround(track.place, p);
    const bool wantsError = p.errorKind == FLOW_MEAN_DIFFERENCE;
    track.isFound = !isLost && (!wantsError || touchesLevel(track.corner, levels[0], p));
    track.stage = track.isFound && wantsError ? STAGE_ERROR : STAGE_DONE;
    return track;
}

DEVICE Track beforeStep(Track track, LOCAL const FlowLevel* levels, FlowParams p) {
    const bool goesOn = track.iteration < p.maxIterations;
    track.stage = STAGE_STEP;
    if (goesOn && touchesLevel(track.corner, levels[track.level], p))
        return track;
    return withLevelEnded(track, goesOn, levels, p);
}

DEVICE Track afterPatch(Track track, const float* sums, LOCAL const FlowLevel* levels, FlowParams p) {
    const float xx = track.xx = sums[0] * 0x1p-20f;
    const float xy = track.xy = sums[1] * 0x1p-20f;
    const float yy = track.yy = sums[2] * 0x1p-20f;
    const float determinant = xx * yy - xy * xy;
    const float twiceLeast = yy + xx - sqrtRounded((xx - yy) * (xx - yy) + 4.0f * xy * xy);
    const float least =
        copysign(divideRounded(fabs(twiceLeast), (float)(2 * p.windowWidth * p.windowHeight)), twiceLeast);
    if (p.errorKind == FLOW_MIN_EIGENVALUE)
        track.error = least;
    if (least < p.minEigenvalue || determinant < 0x1p-23f)
        return withLevelEnded(track, true, levels, p);
    track.inverse = divideRounded(1.0f, determinant);
    track.corner = cornerAround(track.place, p);
    track.iteration = 0;
    return beforeStep(track, levels, p);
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

DEVICE Track afterStep(Track track, const float* sums, LOCAL const FlowLevel* levels, FlowParams p) {
    const float bx = sums[0] * 0x1p-20f;
    const float by = sums[1] * 0x1p-20f;
    const float2 step = {(track.xy * by - track.yy * bx) * track.inverse,
                         (track.xy * bx - track.xx * by) * track.inverse};
    track.corner = pointOf(track.corner.x + step.x, track.corner.y + step.y);
    track.place = pointOf(track.corner.x + (float)(p.windowWidth - 1) * 0.5f,
                          track.corner.y + (float)(p.windowHeight - 1) * 0.5f);
    const bool hasConverged = isWithinEpsilon(step, p);
    const bool oscillates = !hasConverged && track.iteration > 0 &&
                            fabs(step.x + track.lastStep.x) <= 0.01f &&
                            fabs(step.y + track.lastStep.y) <= 0.01f;
    if (oscillates)
        track.place = pointOf(track.place.x - step.x * 0.5f, track.place.y - step.y * 0.5f);
    track.lastStep = step;
    track.iteration = hasConverged || oscillates ? p.maxIterations : track.iteration + 1;
    return beforeStep(track, levels, p);
}

typedef struct {
    GLOBAL const uchar* samples;
    Offset derivatives;
    LOCAL const FlowLevel* levels;
} Pyramid;

DEVICE void storeStageTerms(Track track, Runs runs, const PatchRun* patch, Pyramid to, int row, int channels,
                            LOCAL float* terms) {
    int first[FLOW_RUN];
    int second[FLOW_RUN];
    if (track.stage == STAGE_PATCH) {
        int third[FLOW_RUN];
        UNROLL
        for (int i = 0; i < FLOW_RUN; ++i) {
            first[i] = patch->dx[i] * patch->dx[i];
            second[i] = patch->dx[i] * patch->dy[i];
            third[i] = patch->dy[i] * patch->dy[i];
        }
        storeTerms(runs, 0, first, false, terms);
        storeTerms(runs, 1, second, false, terms);
        storeTerms(runs, 2, third, false, terms);
        return;
    }
    const FlowLevel level = to.levels[track.level];
    int differences[FLOW_RUN];
    interpolateRun(to.samples, windowPlaceOf(track.corner, level, channels),
                   row * level.pitch + runs.run * FLOW_RUN, level.pitch, channels, differences);
    UNROLL
    for (int i = 0; i < FLOW_RUN; ++i) {
        differences[i] -= patch->values[i];
        first[i] = differences[i] * patch->dx[i];
        second[i] = differences[i] * patch->dy[i];
    }
    if (track.stage == STAGE_ERROR) {
        UNROLL
        for (int i = 0; i < FLOW_RUN; ++i)
            first[i] = max(differences[i], -differences[i]);
    }
    storeTerms(runs, 0, first, true, terms);
    storeTerms(runs, 1, second, true, terms);
}

/// @param isOneBand Whether the threads cover the window at once. They then keep their runs of its patch.
DEVICE Track followed(float2 start, float2 guess, Pyramid from, Pyramid to, FlowParams p, int threads,
                      int channels, bool isOneBand, bool isUsual, LOCAL float* terms, LOCAL float* totals) {
    const Runs runs = runsOf(p.windowWidth * channels, p.windowHeight, threads);
    Track track = {STAGE_DONE, p.topLevel + 1, 0, false, 0.0f};
    track.start = start;
    track.place = scaledToLevel(guess, p.topLevel);
    track = onNextLevel(track, from.levels, p);
    PatchRun patch = {{0}, {0}, {0}};
    while (track.stage != STAGE_DONE) {
        const bool isPatch = track.stage == STAGE_PATCH;
        float total = 0.0f;
        for (int top = 0; top < (isOneBand ? 1 : p.windowHeight); top += isOneBand ? 1 : runs.bandRows) {
            const int rows = min(runs.bandRows, p.windowHeight - top);
            if (runs.row < rows) {
                if (isPatch || !isOneBand) {
                    const FlowLevel level = from.levels[track.level];
                    const float2 corner = cornerAround(scaledToLevel(track.start, track.level), p);
                    patch = patchRunAt(from.samples, from.derivatives, windowPlaceOf(corner, level, channels),
                                       (top + runs.row) * level.pitch + runs.run * FLOW_RUN, level.pitch,
                                       channels);
                }
                storeStageTerms(track, runs, &patch, to, top + runs.row, channels, terms);
            }
            syncGroup();
            total = extendedChain(total, runs, rows, !isPatch, isUsual ? KNOWN_CHAIN_STEP : CHAIN_STEP, terms,
                                  totals);
            syncGroup();
        }
        const float sums[MOST_SUMS] = {joinedChains(totals, 0), joinedChains(totals, 1),
                                       isPatch ? joinedChains(totals, 2) : 0.0f};
        if (isPatch) {
            track = afterPatch(track, sums, from.levels, p);
        } else if (track.stage == STAGE_STEP) {
            track = afterStep(track, sums, from.levels, p);
        } else {
            track.error = divideRounded(sums[0], (float)(32 * p.windowWidth * channels * p.windowHeight));
            track.stage = STAGE_DONE;
        }
    }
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

DEVICE void trackPoint(FLOW_ARGUMENTS, int threads, int channels, bool isOneBand, bool isUsual,
                       LOCAL float* terms, LOCAL float* totals, LOCAL FlowLevel* levels) {
    if (isUsual)
        p.windowWidth = p.windowHeight = FLOW_USUAL_WINDOW;
    // An index that is not a constant would move the arguments to slow memory.
    UNROLL
    for (int level = 0; level < FLOW_LEVELS; ++level)
        if (level <= p.topLevel && threadIndex() == 0) {
            levels[level] = p.from.levels[level];
            levels[FLOW_LEVELS + level] = p.to.levels[level];
        }
    syncGroup();
    const Pyramid first = {fromPyramids + p.from.first + groupY() * p.from.stride, p.from.derivatives,
                           levels};
    const Pyramid second = {toPyramids + p.to.first + groupY() * p.to.stride, p.to.derivatives,
                            levels + FLOW_LEVELS};
    const float2 start = pointAt(points + placeOfPoint(p.points));
    float2 place = p.hasGuesses ? pointAt(guesses + p.guesses.offset + groupX() * p.guesses.step) : start;
    bool isFound = true;
    float error = 0.0f;
    for (int leg = 0; isFound && leg < (p.maxBackwardError > 0.0f ? 2 : 1); ++leg) {
        const Track track =
            followed(leg == 0 ? start : place, place, leg == 0 ? first : second, leg == 0 ? second : first, p,
                     threads, channels, isOneBand, isUsual, terms, totals);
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

#define FLOW_KERNEL(name, threads, channels, isOneBand, isUsual, resident)                                   \
    TUNED_KERNEL(name, threads, resident)(FLOW_ARGUMENTS) {                                                  \
        SHARED float terms[TERM_FLOATS(threads)];                                                            \
        SHARED float totals[MOST_SUMS * CHAINS];                                                             \
        SHARED FlowLevel levels[2 * FLOW_LEVELS];                                                            \
        trackPoint(fromPyramids, toPyramids, points, guesses, found, status, errors, p, threads, channels,   \
                   isOneBand, isUsual, terms, totals, levels);                                               \
    }

FLOW_KERNEL(trackUsualWindows, 64, 1, true, true, 12)
FLOW_KERNEL(trackSmallGreyWindows, 64, 1, true, false, 10)
FLOW_KERNEL(trackGreyWindows, 128, 1, true, false, 5)
FLOW_KERNEL(trackAnyWindows, FLOW_MOST_THREADS, p.channels, false, false, 2)
