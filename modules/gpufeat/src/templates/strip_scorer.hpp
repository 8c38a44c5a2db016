#pragma once

#include "kernels/templates/byte_scores.h"
#include "strips/strip_plan.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {

/// Launches the stages of kernels/strips.h, in a way that suits all the tasks. Successive calls for one batch
/// share its image's rows.
class StripScorer {
public:
    struct Template {
        const ScoreTask* task;
        Pieces pieces;
        Buffer terms;
        Buffer spectra;
    };

    StripScorer(const Scoring& scoring, const ScoreTasks& tasks);

    int batchCount() const { return plan_.batchCount(); }
    Template transformTemplate(const ScoreTask& task);
    void score(const Template& templ, int batch);
    /// After the last batch.
    void repair(const Template& templ);
    /// For bytes under TM_CCORR: the low words of all the exact sums, then their high words if `mapCount`
    /// is 2.
    void storeProducts(const Template& templ, BufferHandle maps, Planes planes, int mapCount);

private:
    Strips correlate(const Template& templ, int batch);

    Scoring scoring_;
    Job& job_;
    ScorePlanes planes_;
    StripPlan plan_;
    std::shared_ptr<const StripRoots> roots_;
    BufferHandle imageRows_ = nullptr;
    BufferHandle results_ = nullptr;
    BufferHandle rowEnergies_ = nullptr;
    BufferHandle needsRepair_ = nullptr;
    int transformedBatch_ = -1;
};

} // namespace cv::gpufeat::impl
