#include "ops/geometry/estimator.hpp"

#include "ops/geometry/kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

/// More would keep a GPU busy for seconds on points that have no model.
constexpr double mostIterations = 1 << 20;

struct ModelKernels {
    decltype(kernel::samplePlanarMaps)& sample;
    decltype(kernel::refinePlanarMaps)& refine;
    decltype(kernel::choosePlanarMaps)& choose;
};

ModelKernels kernelsFor(int kind) {
    if (kind == KIND_FUNDAMENTAL)
        return {kernel::sampleFundamentalMatrices, kernel::refineFundamentalMatrices,
                kernel::chooseFundamentalMatrices};
    if (kind == KIND_ESSENTIAL)
        return {kernel::sampleEssentialMatrices, kernel::refineEssentialMatrices,
                kernel::chooseEssentialMatrices};
    if (kind == KIND_POSE)
        return {kernel::sampleCameraPoses, kernel::refineCameraPoses, kernel::chooseCameraPoses};
    return {kernel::samplePlanarMaps, kernel::refinePlanarMaps, kernel::choosePlanarMaps};
}

} // namespace

int sampleSizeFor(int kind) {
    // A fourth point chooses among the poses of three.
    constexpr int sizes[] = {4, 4, 3, 2, 7, 5, 4};
    return sizes[kind];
}

Estimator::Estimator(Job& job, int kind, const Effort& effort, int pairs, size_t points)
    : job_(job), kind_(kind), effort_(effort), conclusionStride_(pairs * sizeof(Conclusion)),
      maskStride_(points), points_(job.scratch<Vec4f>(points * (kind == KIND_POSE ? 2 : 1) + 1)),
      problems_(job.scratch<Problem>(pairs)),
      candidates_(job.scratch<Estimate>(size_t{1} * pairs * CANDIDATE_SLOTS)),
      refined_(job.scratch<Estimate>(size_t{1} * pairs * REFINED_SLOTS)) {}

void Estimator::gather(int kind, const PairBuffers& pairs) {
    const GatherParams p{pairs.layout,
                         kind,
                         effort_.fewestPoints,
                         static_cast<float>(effort_.threshold),
                         effort_.largestThreshold,
                         effort_.isLeastSquares};
    job_.launch(kernel::gatherPoints, {1, pairs.pairs}, pairs.tables, pairs.points[0], pairs.points[1],
                pairs.matches, p, points_, problems_);
    refinedPlanes_ = 0;
}

EstimateParams Estimator::paramsFor(int kind) const {
    EstimateParams p{};
    p.kind = kind;
    // A plane gives two poses that fit about equally well, and the right one must be among those refined.
    p.refinedSlots = kind >= KIND_ESSENTIAL ? REFINED_SLOTS : kind == KIND_FUNDAMENTAL ? 12 : 4;
    p.logOfRisk = static_cast<float>(std::log(std::max(1 - effort_.confidence, 1e-30)));
    p.isLeastSquares = effort_.isLeastSquares;
    return p;
}

void Estimator::sample(EstimateParams& p, int pairs, bool goesOn) {
    const auto round = [&](int groups, int endBlock) {
        p.firstSlot = p.firstBlock = p.slots;
        p.endBlock = endBlock;
        job_.launch(kernelsFor(p.kind).sample, {groups, pairs}, points_, problems_, candidates_, p);
        p.slots += groups;
    };
    round(FIRST_BLOCKS, FIRST_BLOCKS);
    const int blocks = cvCeil(std::min(effort_.maxIterations, mostIterations) / TRIALS_IN_BLOCK);
    if (goesOn && blocks > FIRST_BLOCKS)
        round(std::min<int>(blocks - FIRST_BLOCKS, LATER_GROUPS), blocks);
}

void Estimator::refine(const EstimateParams& p, int pairs) {
    job_.launch(kernelsFor(p.kind).refine, {p.refinedSlots, pairs}, points_, problems_, candidates_, refined_,
                p);
    refinedPlanes_ = p.kind == KIND_HOMOGRAPHY ? p.refinedSlots : 0;
}

void Estimator::fit(int kind, int pairs, const EstimatePlace& place) {
    // A plane that could mislead the seven-point method is easy to find.
    if (kind == KIND_FUNDAMENTAL && refinedPlanes_ == 0) {
        EstimateParams ofPlane = paramsFor(KIND_HOMOGRAPHY);
        ofPlane.refinedSlots = 1;
        sample(ofPlane, pairs, false);
        refine(ofPlane, pairs);
    }
    EstimateParams p = paramsFor(kind);
    sample(p, pairs, true);
    if (kind == KIND_FUNDAMENTAL) {
        EstimateParams ofParallax = p;
        ofParallax.firstSlot = p.slots;
        ofParallax.refinedSlots = refinedPlanes_;
        job_.launch(kernel::samplePlaneAndParallax, {PARALLAX_GROUPS, pairs}, points_, problems_, refined_,
                    candidates_, ofParallax);
        p.slots += PARALLAX_GROUPS;
    }
    refine(p, pairs);
    p.isJudged = rivals_ && kind != KIND_POSE;
    p.firstConclusion = place.conclusions;
    p.firstMask = place.masks;
    job_.launch(kernelsFor(kind).choose, {1, pairs}, points_, problems_, refined_, place.buffer, p);
}

void Estimator::estimate(const PairBuffers& pairs, const EstimatePlace& place) {
    gather(kind_, pairs);
    fit(kind_, pairs.pairs, place);
}

void Estimator::judge(const PairBuffers& pairs, DeviceBytes results) {
    if (!rivals_)
        rivals_ = job_.scratch(RIVAL_MODELS * (conclusionStride_ + maskStride_));
    const auto placeOf = [&](int rival) {
        return EstimatePlace{rivals_, rival * conclusionStride_,
                             RIVAL_MODELS * conclusionStride_ + rival * maskStride_};
    };
    if (kind_ == KIND_AUTO) {
        gather(KIND_HOMOGRAPHY, pairs);
        fit(KIND_HOMOGRAPHY, pairs.pairs, placeOf(OF_HOMOGRAPHY));
        fit(KIND_FUNDAMENTAL, pairs.pairs, placeOf(OF_FUNDAMENTAL));
        gather(KIND_ESSENTIAL, pairs);
        fit(KIND_ESSENTIAL, pairs.pairs, placeOf(OF_ESSENTIAL));
    } else {
        estimate(pairs, placeOf(RIVAL_OF(kind_)));
    }
    const VerdictParams p{pairs.layout, conclusionStride_, maskStride_, kind_, effort_.fewestPoints};
    job_.launch(kernel::judgePairs, {1, pairs.pairs}, pairs.tables, pairs.points[0], pairs.points[1],
                pairs.matches, rivals_, p, results);
}

} // namespace cv::gpufeat::impl
