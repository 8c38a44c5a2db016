#pragma once

#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/score_paths.hpp"
#include "primitives/correlation/strip_plan.hpp"

namespace cv::gpufeat::impl {

/// Launches the stages of strips.h, in a way that suits all the tasks. Successive calls for one batch
/// share its image's rows.
class StripScorer {
public:
    struct Template {
        const ScoreTask* task;
        Pieces pieces;
        DevicePointer<TemplateTerms> terms;
        DevicePointer<WideComplex> spectra;
    };

    StripScorer(const Scoring& scoring, const ScoreTasks& tasks);

    int batchCount() const { return plan_.batchCount(); }
    Template transformTemplate(const ScoreTask& task);
    void score(const Template& templ, int batch);
    /// After the last batch.
    void repair(const Template& templ);
    /// For bytes under TM_CCORR: the low words of all the exact sums, then their high words if `mapCount`
    /// is 2.
    void storeProducts(const Template& templ, DevicePointer<uint> maps, Planes planes, int mapCount);

private:
    Strips correlate(const Template& templ, int batch);

    bool usesPairs() const { return plan_.task().precision == StripPrecision::floatPairs; }

    Scoring scoring_;
    Job& job_;
    ScorePlanes planes_;
    StripPlan plan_;
    StripBuffers<WideComplex> buffers_;
    DevicePointer<float> rowEnergies_;
    int transformedBatch_ = -1;
};

} // namespace cv::gpufeat::impl
