#include "search/pose_stages.hpp"

#include "image/import.hpp"
#include "search/kernels.hpp"
#include "search/pose_plan.hpp"

namespace cv::gpufeat::impl {
namespace {

class PoseStages {
public:
    PoseStages(Job& job, const PosePlan& plan)
        : job_(job), plan_(plan), refinement_(plan.refinement),
          image_(job.scratch(sizeof(float) * refinement_.image.floats)),
          cells_(job.scratch(sizeof(float) * plan.passes[0].plane.width * plan.passes[0].plane.height)),
          templ_(job.scratch(2 * sizeof(float) * refinement_.templ.floats)),
          samples_(job.scratch(4 * sizeof(float) * refinement_.templ.floats)),
          sliceSums_(
              job.scratch(sizeof(float) * MODEL_SUMS * plan.modelSlices * (refinement_.firstLevel + 1))),
          models_(job.scratch(sizeof(LevelModel) * (refinement_.firstLevel + 1))),
          turns_(job.scratch(sizeof(CoarseTurn) * plan.turns.turns)),
          words_(job.scratch(sizeof(CoarseWord) * plan.turns.turns * TURN_LISTS * plan.turns.wordsPerList)),
          shortlist_(job.scratch(candidateBytes * plan.earlyCandidates)),
          thinned_(job.scratch(candidateBytes * plan.earlyCandidates)),
          list_{job.scratch(candidateBytes * plan.slots), job.countedScratch(sizeof(int)),
                job.scratch(sizeof(Pose) * plan.slots)} {}

    CandidateList run(const SearchedArrays& arrays) {
        const int levels = refinement_.firstLevel - refinement_.finestLevel + 1;
        buildPyramids(arrays.templ, arrays.mask, templ_, refinement_.templ, 2);
        job_.launch(kernel::turnTemplate, {plan_.turns.turns}, templ_, refinement_.templ, plan_.turns, turns_,
                    words_);
        job_.launch(kernel::sampleTemplate, {plan_.modelSlices, levels}, templ_, refinement_, samples_,
                    sliceSums_);
        job_.launch(kernel::modelTemplate, {levels}, sliceSums_, plan_.modelSlices, refinement_, models_);
        buildPyramids(arrays.image, {}, image_, refinement_.image, 1);
        for (const CoarseParams& pass : plan_.passes)
            scoreCoarsely(pass);

        // Many candidates go through the coarse levels, and the best of them through the rest.
        const int earlyLevels = levels > 3 ? 2 : 1;
        refine(kernel::refineManyPoses, list_.entries, plan_.earlyCandidates, refinement_.firstLevel,
               earlyLevels);
        job_.launch(kernel::thinPoses, {divUp(plan_.earlyCandidates, THINNED_PER_GROUP)}, list_.entries,
                    list_.length, list_.source, refinement_.templ.size, plan_.turns.spacing, thinned_);
        refine(kernel::refineBestPoses, thinned_, plan_.lateCandidates, refinement_.firstLevel - earlyLevels,
               levels);
        return list_;
    }

private:
    /// A template has a second pyramid, of its mask.
    void buildPyramids(const DeviceImage& source, const DeviceImage& mask, BufferHandle floats,
                       FloatPyramid pyramid, int count) {
        const Size size = source.size;
        job_.launch(kernel::importFloatGray, planeGrid(size.width, size.height), source.rows.buffer,
                    sourceImageOf(source.rows, size, source.type), mask.rows.buffer, mask.rows.layout(),
                    floats, count > 1 ? pyramid.floats : 0);
        for (int level = 1; level <= pyramid.topLevel; ++level)
            job_.launch(kernel::halveFloatPlane,
                        planeGrid(divUp(size.width, 1U << level), divUp(size.height, 1U << level), count),
                        floats, pyramid, level);
    }

    void scoreCoarsely(const CoarseParams& pass) {
        job_.launch(kernel::resampleFloatPlane, planeGrid(pass.plane.width, pass.plane.height), image_,
                    refinement_.image, cells_, pass.plane, pass.turns.spacing * pass.scale);
        job_.launch(kernel::scoreCoarsely, gridOf(pass), cells_, turns_, words_, pass, list_.source,
                    list_.entries, list_.length);
    }

    /// Replaces the list by what lasts of the best `count` of `candidates`.
    void refine(Kernel refiner, BufferHandle candidates, int count, int firstLevel, int levels) {
        RefineParams stage = refinement_;
        stage.firstLevel = firstLevel;
        stage.levels = levels;
        job_.launch(kernel::shortlistPoses, {1}, candidates, list_.length, shortlist_, count);
        job_.launch(refiner, {count}, image_, samples_, models_, stage, shortlist_, list_.source,
                    list_.entries, list_.length);
    }

    Job& job_;
    const PosePlan& plan_;
    const RefineParams& refinement_;
    BufferHandle image_;
    BufferHandle cells_;
    BufferHandle templ_;
    BufferHandle samples_;
    BufferHandle sliceSums_;
    BufferHandle models_;
    BufferHandle turns_;
    BufferHandle words_;
    BufferHandle shortlist_;
    BufferHandle thinned_;
    CandidateList list_;
};

} // namespace

CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays) {
    const PosePlan plan(settings, arrays.image.size, arrays.templ.size);
    return PoseStages(job, plan).run(arrays);
}

} // namespace cv::gpufeat::impl
