#pragma once

// Each thread draws minimal samples, and scores their models on a few of the points. Only the group's best
// model is scored on all of them, so a trial's cost does not grow with their number. Trial t always draws the
// same sample, whatever else is in the batch.

#include "primitives/group/kernels/float_sums.cl"

enum { PREVIEW_POINTS = 128, DRAWS_IN_TRIAL = 1024 };

typedef struct {
    float4 preview[PREVIEW_POINTS * POINT_QUADS];
    Model models[TRIALS_IN_BLOCK]; // the best of each thread
    float table[SUM_TABLE_FLOATS(2, TRIALS_IN_BLOCK)];
    uint winner;
} SamplingSpace;

#define CORRESPONDENCE_AT(quads, i)                                                                          \
    { (quads)[(i)*POINT_QUADS], (quads)[((i) + 1) * POINT_QUADS - 1] }

DEVICE Correspondence pointOf(GLOBAL const float4* points, Problem problem, int i) {
    const Correspondence c = CORRESPONDENCE_AT(points, (Offset)problem.firstPoint + i);
    return c;
}

/// Errors are truncated, as in MSAC. NaN counts as an outlier.
DEVICE float truncatedError(Model model, Correspondence c, Problem problem, float squaredReach) {
    const float error = errorOf(model, c, problem);
    return error < squaredReach && !isImplausible(model, c, squaredReach) ? error : squaredReach;
}

/// With hardly more points than a sample has, noise alone can take all the others far beyond the threshold.
#define SCANT_THRESHOLDS 30.0f

DEVICE bool isScant(Problem problem, int kind) { return problem.count < 2 * sampleSizeOf(kind); }

/// Tells such models apart. It is less than the cost of one outlier.
DEVICE float costOfFarPoints(GLOBAL const float4* points, Problem problem, Model model, int kind) {
    float cost = 0.0f;
    for (int i = 0; i < (isScant(problem, kind) ? problem.count : 0); ++i)
        cost +=
            fmin(errorOf(model, pointOf(points, problem, i), problem) / (SCANT_THRESHOLDS * SCANT_THRESHOLDS),
                 problem.squaredThreshold);
    return cost / (2 * LARGEST_SAMPLE);
}

DEVICE float previewCost(Model model, LOCAL const float4* preview, int count, Problem problem) {
    float cost = 0.0f;
    UNROLL_BY(4)
    for (int i = 0; i < count; ++i) {
        const Correspondence c = CORRESPONDENCE_AT(preview, i);
        cost += fmin(errorOf(model, c, problem), problem.squaredThreshold);
    }
    return cost;
}

/// Scores the model of the thread with the lowest cost on all points, and stores it.
DEVICE void storeWinner(GLOBAL const float4* points, Problem problem, float ownCost,
                        LOCAL SamplingSpace* space, GLOBAL Estimate* to) {
    if (threadIndex() == 0)
        space->winner = ~0U;
    syncGroup();
    if (ownCost < INFINITY)
        atomic_min(&space->winner, as_uint(ownCost) / TRIALS_IN_BLOCK * TRIALS_IN_BLOCK + threadIndex());
    syncGroup();
    const bool exists = space->winner != ~0U;
    const Matrix zero = {{0.0f}};
    Model model = modelOfMatrix(zero);
    if (exists)
        model = space->models[space->winner % TRIALS_IN_BLOCK];
    float sums[2] = {0.0f, 0.0f};
    UNROLL_BY(8)
    for (int i = threadIndex(); i < (exists ? problem.count : 0); i += TRIALS_IN_BLOCK) {
        const float error =
            truncatedError(model, pointOf(points, problem, i), problem, problem.squaredThreshold);
        sums[0] += error;
        sums[1] += error < problem.squaredThreshold ? 1.0f : 0.0f;
    }
    sumOverGroup(sums, 2, TRIALS_IN_BLOCK, space->table);
    if (threadIndex() == 0)
        storeEstimate(to, model, exists ? sums[0] : INFINITY, (int)sums[1]);
}

/// The usual rule for stopping, with twice the trials, since a sample of inliers can still be a poor one.
DEVICE int endOfNeededBlocks(GLOBAL const Estimate* candidates, Problem problem, EstimateParams p) {
    if (p.slots == 0)
        return p.endBlock;
    const int inliers = bestOf(candidates, p.slots)->inliers;
    float chance = 1.0f;
    for (int i = 0; i < sampleSizeOf(p.kind); ++i)
        chance *= fmax((float)(inliers - i) / (problem.count - i), 0.0f);
    return (int)fmin(ceil(-2.0f * p.logOfRisk / fmax(chance, 1e-20f) / TRIALS_IN_BLOCK), (float)p.endBlock);
}

DEVICE void drawSample(GLOBAL const float4* points, Problem problem, int trial, int size,
                       Correspondence* sample) {
    int indices[LARGEST_SAMPLE];
    UNROLL
    for (int i = 0; i < LARGEST_SAMPLE; ++i) {
        // The index counts those that are left. The earlier ones are kept in order, to step over them.
        int index = i < size ? drawnIndex((uint)trial * DRAWS_IN_TRIAL + i, problem.count - i) : 0;
        UNROLL
        for (int j = 0; j < i; ++j)
            index += i < size && index >= indices[j];
        sample[i] = pointOf(points, problem, index);
        UNROLL
        for (int j = 0; j < i; ++j) {
            const int lower = min(index, indices[j]);
            index = max(index, indices[j]);
            indices[j] = lower;
        }
        indices[i] = index;
    }
}

DEVICE void sampleModels(GLOBAL const float4* points, Problem problem, GLOBAL Estimate* candidates,
                         EstimateParams p, LOCAL SamplingSpace* space) {
    const int size = sampleSizeOf(p.kind);
    const int firstBlock = p.firstBlock + groupX();
    const int endBlock = problem.count >= size ? endOfNeededBlocks(candidates, problem, p) : 0;
    const int previewed = firstBlock < endBlock ? min(problem.count, (int)PREVIEW_POINTS) : 0;
    for (int i = threadIndex(); i < previewed * POINT_QUADS; i += TRIALS_IN_BLOCK) {
        // Evenly spaced, and different ones for each group.
        const Offset place =
            (Offset)(i / POINT_QUADS) * problem.count + drawnIndex(~firstBlock, problem.count);
        space->preview[i] = points[(problem.firstPoint + place / previewed) * POINT_QUADS + i % POINT_QUADS];
    }
    syncGroup();

    float least = INFINITY;
    for (int block = firstBlock; block < endBlock; block += groupsInX()) {
        Correspondence sample[LARGEST_SAMPLE];
        drawSample(points, problem, block * TRIALS_IN_BLOCK + threadIndex(), size, sample);
        Solver solver;
        solve(sample, p.kind, problem, &solver);
        while (hasModel(&solver)) {
            // Threads pass over their impossible models first, so that they score together.
            Model model;
            bool isPossible = false;
            while (!isPossible && hasModel(&solver))
                isPossible = takeModel(&solver, sample, p.kind, problem, &model);
            const float cost = isPossible ? previewCost(model, space->preview, previewed, problem) +
                                                costOfFarPoints(points, problem, model, p.kind)
                                          : INFINITY;
            if (cost < least) {
                least = cost;
                space->models[threadIndex()] = model;
            }
        }
    }
    storeWinner(points, problem, least, space, candidates + p.firstSlot + groupX());
}
