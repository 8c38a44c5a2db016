#pragma once

// The engine's kernels for one model, whose file must be included first. The grid's y is the pair.

#include "ops/geometry/kernels/refinement.cl"
#include "primitives/group/kernels/scan.cl"

enum { MISMATCHES = 16 * GEOMETRY_THREADS, MOST_COMPARED = 128 };

/// The best of all models through wrong matches beats chance by about this much, as a logarithm. It was 14
/// at most for 346 unrelated pairs, and above this for all but one of 583 related ones.
#define LUCK_OF_SEARCH 15.0f

/// How often a point fits the model with another match's partner.
DEVICE float chanceOfFit(GLOBAL const float4* points, Problem problem, Model model, LOCAL int* scratch) {
    int fits = 0;
    UNROLL_BY(4)
    for (int draw = threadIndex(); draw < MISMATCHES; draw += GEOMETRY_THREADS) {
        const int first = drawnIndex(2 * draw, problem.count);
        const int second = drawnIndex(2 * draw + 1, problem.count - 1);
        Correspondence c = pointOf(points, problem, first);
        const Correspondence other = pointOf(points, problem, second + (second >= first));
        c.a.z = other.a.z;
        c.a.w = other.a.w;
        fits += errorOf(model, c, problem) <= problem.squaredThreshold;
    }
    return (groupSum(fits, GEOMETRY_THREADS, scratch) + 1.0f) / (MISMATCHES + 2);
}

/// How many inliers repeat an earlier match, as those of a keypoint with two orientations do. That matters
/// only when there are few.
DEVICE int repeatedInliers(GLOBAL const float4* points, Problem problem, GLOBAL const uchar* mask,
                           int inliers, LOCAL int* scratch) {
    int repeated = 0;
    for (int i = threadIndex(); i < (inliers <= MOST_COMPARED ? problem.count : 0); i += GEOMETRY_THREADS) {
        const float4 own = pointOf(points, problem, i).a;
        const int earlier = mask[i] ? i : 0;
        bool repeats = false;
        UNROLL_BY(4)
        for (int j = 0; j < earlier; ++j) {
            const float4 other = pointOf(points, problem, j).a;
            repeats |= own.x == other.x && own.y == other.y && own.z == other.z && own.w == other.w;
        }
        repeated += repeats;
    }
    return groupSum(repeated, GEOMETRY_THREADS, scratch);
}

/// Among hundreds of wrong matches, some model always has dozens of inliers. This compares Chernoff's bound
/// on the probability of that many with the number of models that there were to choose from.
DEVICE bool beatsChance(int inliers, int count, int sampleSize, float chance) {
    float logOfModels = 3.0f;
    for (int i = 0; i < sampleSize; ++i)
        logOfModels += log((float)(count - i) / (i + 1));
    const float others = count - sampleSize;
    const float fitting = inliers - sampleSize;
    const float missing = count - inliers;
    const float surprise = fitting * log(fitting / (others * chance)) +
                           missing * log(fmax(missing, 1.0f) / (others * (1.0f - chance)));
    return fitting > others * chance && surprise > fmin(logOfModels, LUCK_OF_SEARCH);
}

/// Marks the inliers of the best refined model, and stores it for the caller's coordinates.
DEVICE void conclude(GLOBAL const float4* points, Problem problem, GLOBAL const Estimate* refined,
                     GLOBAL uchar* results, EstimateParams p, LOCAL int* scratch) {
    GLOBAL const Estimate* best = bestOf(refined, p.refinedSlots);
    const Model model = modelOf(best);
    const bool exists = best->cost < INFINITY;
    int inliers = 0;
    int plausible = 0;
    UNROLL_BY(4)
    for (int i = threadIndex(); i < problem.count; i += GEOMETRY_THREADS) {
        const Correspondence c = pointOf(points, problem, i);
        const bool fits = exists && errorOf(model, c, problem) <= problem.squaredThreshold;
        results[p.firstMask + problem.firstPoint + i] = fits;
        inliers += fits;
        plausible += fits && !isImplausible(model, c, 0.0f);
    }
    inliers = groupSum(inliers, GEOMETRY_THREADS, scratch);
    bool isSignificant = true;
    if (p.isJudged && exists) {
        plausible = groupSum(plausible, GEOMETRY_THREADS, scratch);
        const int repeated =
            repeatedInliers(points, problem, results + p.firstMask + problem.firstPoint, inliers, scratch);
        isSignificant = beatsChance(inliers - repeated, problem.count - repeated, sampleSizeOf(p.kind),
                                    chanceOfFit(points, problem, model, scratch));
    }
    if (threadIndex() == 0) {
        GLOBAL Conclusion* to = (GLOBAL Conclusion*)(results + p.firstConclusion) + groupY();
        *(GLOBAL Model*)&to->model = inPixels(model, problem);
        to->inliers = inliers;
        to->plausibleInliers = plausible;
        to->isSignificant = exists && isSignificant;
    }
}

#define ESTIMATOR_KERNELS(sample, refine, choose)                                                            \
    KERNEL(sample, TRIALS_IN_BLOCK)(GLOBAL const float4* points, GLOBAL const Problem* problems,             \
                                    GLOBAL Estimate* candidates, EstimateParams p) {                         \
        SHARED SamplingSpace space;                                                                          \
        sampleModels(points, problems[groupY()], candidates + groupY() * CANDIDATE_SLOTS, p, &space);        \
    }                                                                                                        \
    KERNEL(refine, GEOMETRY_THREADS)(GLOBAL const float4* points, GLOBAL const Problem* problems,            \
                                     GLOBAL const Estimate* candidates, GLOBAL Estimate* refined,            \
                                     EstimateParams p) {                                                     \
        SHARED RefiningSpace space;                                                                          \
        refineModel(points, problems[groupY()], candidates + groupY() * CANDIDATE_SLOTS,                     \
                    refined + groupY() * REFINED_SLOTS + groupX(), p, &space);                               \
    }                                                                                                        \
    KERNEL(choose, GEOMETRY_THREADS)(GLOBAL const float4* points, GLOBAL const Problem* problems,            \
                                     GLOBAL const Estimate* refined, GLOBAL uchar* results,                  \
                                     EstimateParams p) {                                                     \
        SHARED int scratch[GEOMETRY_THREADS];                                                                \
        conclude(points, problems[groupY()], refined + groupY() * REFINED_SLOTS, results, p, scratch);       \
    }
