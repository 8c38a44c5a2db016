#pragma once

// A group refines one of the best candidates by Levenberg-Marquardt, in three stages. The first lets in
// points from well beyond the threshold, to gather those that a minimal model misses. The second fits the
// inliers. The last weighs them by Cauchy's loss, as far as their own errors call for it.

#include "ops/geometry/kernels/sampling.cl"

enum { FIT_SUMS = SUMS_FOR(PARAMETERS) };
enum { STAGE_WIDE, STAGE_INLIERS, STAGE_WEIGHTED, STAGE_DONE };

#define WIDE_THRESHOLDS 3.0f
#define PARALLAX_WEIGHT 3.0f
#define LEAST_DAMPING 1e-5f

typedef struct {
    Model trial;
    Model accepted;
    float sums[FIT_SUMS]; // of the accepted model
    float damping;
    float squaredScale;
    int stage;
    int steps;
} Fit;

typedef struct {
    float table[SUM_TABLE_FLOATS(FIT_SUMS, GEOMETRY_THREADS)];
    float costs[CANDIDATE_SLOTS];
    int bestInliers;
    Fit fit;
} RefiningSpace;

DEVICE void sumResiduals(GLOBAL const float4* points, Problem problem, int kind, LOCAL const Fit* fit,
                         float* sums) {
    const Model model = fit->trial;
    const bool isWeighted = fit->stage == STAGE_WEIGHTED;
    const float perScale = isWeighted ? 1.0f / fit->squaredScale : 0.0f;
    const float thresholds = fit->stage != STAGE_WIDE ? 1.0f
                             : isScant(problem, kind) ? SCANT_THRESHOLDS
                                                      : WIDE_THRESHOLDS;
    const float reach = problem.squaredThreshold * thresholds * thresholds;
    UNROLL_BY(2)
    for (int i = threadIndex(); i < problem.count; i += GEOMETRY_THREADS) {
        const Correspondence c = pointOf(points, problem, i);
        const float error = truncatedError(model, c, problem, reach);
        const float precision = isWeighted && error < reach ? precisionOf(model, c, problem) : 1.0f;
        const float growth = fma(precision * error, perScale, 1.0f);
        // Without a threshold, the loss of one NaN would swamp the sum.
        if (isfinite(c.a.x + c.a.y + c.a.z + c.a.w))
            sums[OF_LOSS] += isWeighted ? log(growth) : error;
        if (error < reach) {
            const float weight = precision * native_recip(growth);
            sums[OF_SQUARES] = fma(weight, error, sums[OF_SQUARES]);
            sums[OF_INLIERS] += 1.0f;
            sums[OF_DISTANCES] += native_sqrt(error);
            addResidual(model, c, problem, weight, sums);
        }
    }
}

/// Takes the inliers' errors to follow Student's t distribution, whose likelihood is Cauchy's loss. The more
/// their spread exceeds that of normal noise, the fewer degrees of freedom it has, and the narrower the loss.
DEVICE float squaredScaleOfLoss(const float* sums, float inliers) {
    const float mean = sums[OF_DISTANCES] / inliers;
    const float ifNormal = (RESIDUALS == 1 ? 1.5708f : 1.2732f) * mean * mean;
    const float byChance = 0.5f * rsqrt(inliers);
    // Wrong matches often lie near an epipolar line, and seldom near a point.
    const float excess =
        fmax(sums[OF_SQUARES] / inliers / ifNormal - 1.0f - byChance, RESIDUALS == 1 ? 0.04f : 1e-3f);
    return ifNormal / RESIDUALS * (1.0f + 0.5f / excess);
}

/// Takes the sums of the trial, and chooses the next one.
DEVICE void advance(LOCAL Fit* fit, float* sums, Problem problem, EstimateParams p) {
    const bool isBetter = fit->steps == 0 || sums[OF_LOSS] < fit->sums[OF_LOSS];
    const Model from = isBetter ? fit->trial : fit->accepted;
    fit->accepted = from;
    UNROLL
    for (int i = 0; i < FIT_SUMS; ++i) {
        if (isBetter)
            fit->sums[i] = sums[i];
        else
            sums[i] = fit->sums[i];
    }
    fit->damping = isBetter ? fmax(0.1f * fit->damping, LEAST_DAMPING) : fmax(30.0f * fit->damping, 1e-3f);
    constrain(from, p.kind, sums);
    Matrix step = {{0.0f}};
    const float gain = solveForStep(sums, PARAMETERS, fit->damping, step.at);
    fit->trial = moved(from, p.kind, step);

    const int lastStage = p.isLeastSquares ? STAGE_INLIERS : STAGE_WEIGHTED;
    const float inliers = fmax(sums[OF_INLIERS], 1.0f);
    // In the end, a step must be small beside the uncertainty that the noise leaves.
    const float share = p.isLeastSquares          ? 1e-6f
                        : fit->stage == lastStage ? fmin(0.3f / inliers, 0.01f)
                                                  : 0.03f;
    const bool hasSettled = gain < fma(share, sums[OF_SQUARES], 1e-13f * inliers);
    if (++fit->steps < (p.isLeastSquares ? 50 : fit->stage == lastStage ? 8 : 5) && !hasSettled)
        return;
    if (!(isBetter && hasSettled))
        fit->trial = from;
    fit->squaredScale =
        fmax(squaredScaleOfLoss(sums, inliers), fmax(1e-6f * problem.squaredThreshold, 1e-12f));
    fit->stage = fit->stage == lastStage ? STAGE_DONE : fit->stage + 1;
    fit->steps = 0;
    fit->damping = LEAST_DAMPING;
}

/// Where a plane has nearly all inliers, its points' noise would drown the few others, which alone tell the
/// models apart. So an outlier then counts for more. Only in that case does the last slot have a fundamental
/// matrix.
DEVICE float weightOfOutliers(GLOBAL const Estimate* candidates, Problem problem, EstimateParams p) {
    // A sample fits itself exactly, and that must not outweigh one more inlier.
    if (isScant(problem, p.kind))
        return 2.0f * LARGEST_SAMPLE;
    return p.kind == KIND_FUNDAMENTAL && candidates[p.slots - 1].cost < INFINITY ? PARALLAX_WEIGHT : 1.0f;
}

/// The wide stage can also lead a model astray, so some groups skip it. The first two both take the best.
DEVICE void chooseCandidate(GLOBAL const Estimate* candidates, Problem problem, EstimateParams p,
                            LOCAL RefiningSpace* space) {
    const bool hasSlot = threadIndex() < p.slots;
    const float extra = (weightOfOutliers(candidates, problem, p) - 1.0f) * problem.squaredThreshold;
    const float cost = hasSlot ? fma(extra, (float)(problem.count - candidates[threadIndex()].inliers),
                                     candidates[threadIndex()].cost)
                               : INFINITY;
    if (hasSlot)
        space->costs[threadIndex()] = cost;
    if (threadIndex() == 0)
        space->fit.stage = STAGE_DONE;
    syncGroup();
    int rank = cost < INFINITY ? 0 : -1;
    UNROLL_BY(8)
    for (int other = 0; other < (cost < INFINITY ? p.slots : 0); ++other)
        rank += space->costs[other] < cost || (space->costs[other] == cost && other < threadIndex());
    if (rank == 0)
        space->bestInliers = candidates[threadIndex()].inliers;
    syncGroup();
    if (rank == max(groupX() - 1, 0) && 2 * candidates[threadIndex()].inliers >= space->bestInliers) {
        space->fit.trial = modelOf(candidates + threadIndex());
        space->fit.stage = groupX() % 4 == 1 || p.isLeastSquares ? STAGE_INLIERS : STAGE_WIDE;
        space->fit.steps = 0;
        space->fit.damping = LEAST_DAMPING;
    }
    syncGroup();
}

DEVICE void refineModel(GLOBAL const float4* points, Problem problem, GLOBAL const Estimate* candidates,
                        GLOBAL Estimate* to, EstimateParams p, LOCAL RefiningSpace* space) {
    chooseCandidate(candidates, problem, p, space);
    LOCAL Fit* fit = &space->fit;
    const bool exists = fit->stage != STAGE_DONE;
    while (fit->stage != STAGE_DONE) {
        float sums[FIT_SUMS] = {0.0f};
        sumResiduals(points, problem, p.kind, fit, sums);
        sumOverGroup(sums, FIT_SUMS, GEOMETRY_THREADS, space->table);
        if (threadIndex() == 0)
            advance(fit, sums, problem, p);
        syncGroup();
    }
    if (threadIndex() == 0 && exists) {
        // Distances tell good fits apart better than squares do, when the threshold is generous.
        const float outliers =
            weightOfOutliers(candidates, problem, p) * (problem.count - fit->sums[OF_INLIERS]);
        const float cost = p.isLeastSquares
                               ? fit->sums[OF_LOSS]
                               : fma(outliers, sqrt(problem.squaredThreshold), fit->sums[OF_DISTANCES]);
        storeEstimate(to, fit->trial, cost, (int)fit->sums[OF_INLIERS]);
    } else if (threadIndex() == 0) {
        const Matrix zero = {{0.0f}};
        storeEstimate(to, modelOfMatrix(zero), INFINITY, 0);
    }
}
