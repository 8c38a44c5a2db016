#include "ops/geometry/kernels/fundamental_model.cl"

#include "ops/geometry/kernels/estimator.cl"

ESTIMATOR_KERNELS(sampleFundamentalMatrices, refineFundamentalMatrices, chooseFundamentalMatrices)

enum { MOST_PARALLAX_POINTS = 4096, MOST_PROBES = 128, EPIPOLES_IN_THREAD = 4 };

DEVICE bool isOffPlane(Matrix plane, Correspondence c, Problem problem) {
    return transferError(plane, c) > 4.0f * problem.squaredThreshold;
}

/// The line through a point off the plane and the place where the plane would put it. It meets the epipole.
DEVICE Vector parallaxLine(GLOBAL const float4* points, Problem problem, Matrix plane, uint firstDraw) {
    Correspondence c = pointOf(points, problem, drawnIndex(firstDraw, problem.count));
    for (int probe = 1; probe < MOST_PROBES && !isOffPlane(plane, c, problem); ++probe)
        c = pointOf(points, problem, drawnIndex(firstDraw + probe, problem.count));
    return crossed(times(plane, firstOf(c)), secondOf(c));
}

/// When most inliers lie on a plane, most samples fit that plane with any epipole. So each thread here takes
/// the plane's homography, and epipoles from pairs of other points, as in DEGENSAC.
KERNEL(samplePlaneAndParallax, TRIALS_IN_BLOCK)(GLOBAL const float4* points, GLOBAL const Problem* problems,
                                                GLOBAL const Estimate* planes, GLOBAL Estimate* allCandidates,
                                                EstimateParams p) {
    SHARED SamplingSpace space;
    const Problem problem = problems[groupY()];
    GLOBAL Estimate* candidates = allCandidates + groupY() * CANDIDATE_SLOTS;
    GLOBAL const Estimate* best = bestOf(planes + groupY() * REFINED_SLOTS, p.refinedSlots);
    const Matrix plane = modelOf(best).matrix;
    // The last group asks for more, and so tells weightOfOutliers() whether the plane has nearly all inliers.
    const float share = groupX() == PARALLAX_GROUPS - 1 ? 0.8f : 0.5f;
    const bool dominates =
        best->inliers > LARGEST_SAMPLE && best->inliers > share * bestOf(candidates, p.firstSlot)->inliers;
    Matrix matrices[EPIPOLES_IN_THREAD] = {{{0.0f}}};
    if (dominates) {
        const uint firstDraw = (groupX() * TRIALS_IN_BLOCK + threadIndex()) * DRAWS_IN_TRIAL;
        const Vector line = parallaxLine(points, problem, plane, firstDraw);
        UNROLL
        for (int k = 0; k < EPIPOLES_IN_THREAD; ++k) {
            const Vector epipole =
                crossed(line, parallaxLine(points, problem, plane, firstDraw + (k + 1) * MOST_PROBES));
            // Where all points lie exactly on the plane, any epipole is right.
            const Vector chosen =
                inner(epipole, epipole) > 1e-30f ? unit(epipole) : vectorOf(1.0f, 0.0f, 0.0f);
            matrices[k] = withNorm(crossedColumns(chosen, plane), 1.0f);
        }
    }

    // Only the few points off the plane tell these models apart, so all of those are scored.
    const int scored = dominates ? min(problem.count, (int)MOST_PARALLAX_POINTS) : 0;
    LOCAL uint* listed = &space.winner;
    uint outliers[EPIPOLES_IN_THREAD] = {0};
    for (int first = 0; first < scored; first += PREVIEW_POINTS) {
        if (threadIndex() == 0)
            *listed = 0;
        syncGroup();
        for (int i = first + threadIndex(); i < min(first + PREVIEW_POINTS, scored); i += TRIALS_IN_BLOCK) {
            const Correspondence c = pointOf(points, problem, (int)((Offset)i * problem.count / scored));
            if (isOffPlane(plane, c, problem))
                space.preview[atomic_inc(listed)] = c.a;
        }
        syncGroup();
        // A count does not depend on the order of that list.
        for (uint i = 0; i < *listed; ++i) {
            const Correspondence c = CORRESPONDENCE_AT(space.preview, i);
            const float reach = 2.0f * problem.squaredThreshold;
            UNROLL
            for (int k = 0; k < EPIPOLES_IN_THREAD; ++k)
                outliers[k] += truncatedError(modelOfMatrix(matrices[k]), c, problem, reach) == reach;
        }
        syncGroup();
    }
    float least = INFINITY;
    UNROLL
    for (int k = 0; k < EPIPOLES_IN_THREAD; ++k)
        if (dominates && outliers[k] < least) {
            least = outliers[k];
            space.models[threadIndex()] = modelOfMatrix(matrices[k]);
        }
    storeWinner(points, problem, least, &space, candidates + p.firstSlot + groupX());
}
