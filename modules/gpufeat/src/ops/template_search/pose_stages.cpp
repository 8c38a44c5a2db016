#include "ops/template_search/pose_stages.hpp"

#include "ops/template_search/kernels.hpp"
#include "ops/template_search/pose_plan.hpp"

namespace cv::gpufeat::impl {
namespace {

class PoseStages {
public:
    PoseStages(Job& job, const PosePlan& plan)
        : job_(job), plan_(plan), refinement_(plan.refinement),
          cells_(job.scratch<float>(size_t{1} * plan.passes[0].plane.width * plan.passes[0].plane.height)),
          samples_(job.scratch<Vec4f>(refinement_.templ.floats)),
          models_(job.scratch<LevelModel>(refinement_.firstLevel + 1)),
          turns_(job.scratch<CoarseTurn>(plan.turns.turns)),
          words_(
              job.scratch<CoarseWord>(size_t{1} * plan.turns.turns * TURN_LISTS * plan.turns.wordsPerList)),
          shortlist_(job.scratch<Candidate>(plan.earlyCandidates)),
          poses_(job.scratch<Pose>(plan.slots)), list_{job.scratch<Candidate>(plan.slots),
                                                       job.zeroedScratch<uint>(1), poses_.as<uchar>()} {}

    CandidateList run(const SearchedArrays& arrays) {
        const int levels = refinement_.firstLevel - refinement_.finestLevel + 1;
        const auto sliceSums =
            job_.scratch<float>(MODEL_SUMS * plan_.modelSlices * (refinement_.firstLevel + 1));
        const auto thinned = job_.scratch<Candidate>(plan_.earlyCandidates);
        const auto templ = buildFloatPyramid(job_, refinement_.templ, arrays.templ, &arrays.mask);
        job_.launch(kernel::turnTemplate, {plan_.turns.turns}, templ, refinement_.templ, plan_.turns, turns_,
                    words_);
        job_.launch(kernel::sampleTemplate, {plan_.modelSlices, levels}, templ, refinement_, samples_,
                    sliceSums);
        job_.launch(kernel::modelTemplate, {levels}, sliceSums, plan_.modelSlices, refinement_, models_);
        image_ = buildFloatPyramid(job_, refinement_.image, arrays.image);
        for (const CoarseParams& pass : plan_.passes)
            scoreCoarsely(pass);

        // Many candidates go through the coarse levels, and the best of them through the rest.
        const int earlyLevels = levels > 3 ? 2 : 1;
        refine(kernel::refineManyPoses, list_.entries, plan_.earlyCandidates, refinement_.firstLevel,
               earlyLevels);
        job_.launch(kernel::thinPoses, {divUp(plan_.earlyCandidates, THINNED_PER_GROUP)}, list_.entries,
                    list_.length, poses_, refinement_.templ.size, plan_.turns.spacing, thinned);
        refine(kernel::refineBestPoses, thinned, plan_.lateCandidates, refinement_.firstLevel - earlyLevels,
               levels);
        return list_;
    }

private:
    void scoreCoarsely(const CoarseParams& pass) {
        resamplePyramid(job_, image_, refinement_.image, cells_, pass.plane, pass.turns.spacing * pass.scale);
        job_.launch(kernel::scoreCoarsely, gridOf(pass), cells_, turns_, words_, pass, poses_, list_.entries,
                    list_.length);
    }

    /// Replaces the list by what lasts of the best `count` of `candidates`.
    void refine(decltype(kernel::refineBestPoses)& refiner, DevicePointer<Candidate> candidates, int count,
                int firstLevel, int levels) {
        RefineParams stage = refinement_;
        stage.firstLevel = firstLevel;
        stage.levels = levels;
        job_.launch(kernel::shortlistPoses, {1}, candidates, list_.length, shortlist_, count);
        job_.launch(refiner, {count}, image_, samples_, models_, stage, shortlist_, poses_, list_.entries,
                    list_.length);
    }

    Job& job_;
    const PosePlan& plan_;
    const RefineParams& refinement_;
    DevicePointer<float> image_;
    DevicePointer<float> cells_;
    DevicePointer<Vec4f> samples_;
    DevicePointer<LevelModel> models_;
    DevicePointer<CoarseTurn> turns_;
    DevicePointer<CoarseWord> words_;
    DevicePointer<Candidate> shortlist_;
    DevicePointer<Pose> poses_;
    CandidateList list_;
};

} // namespace

CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays) {
    const PosePlan plan(settings, arrays.image.size, arrays.templ.size);
    return PoseStages(job, plan).run(arrays);
}

} // namespace cv::gpufeat::impl
