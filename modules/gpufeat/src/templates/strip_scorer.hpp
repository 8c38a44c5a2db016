#pragma once

#include "kernels/byte_scores.h"
#include "kernels/strip_scores.h"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {

/// The strips that suit all the tasks, and their batches.
struct StripPlan {
    StripPlan(const Scoring& scoring, const ScoreTasks& tasks);

    int imagePlanes() const { return strips.channels + strips.hasSquares; }
    int resultPlanes() const { return 1 + strips.hasSquares + strips.sumPlanes; }
    int tiles() const { return divUp(strips.halfRows, strips.stepY); }

    Size templ;
    /// Of the first batch.
    Strips strips{};
    int batches = 0;
    double cost = impossible;
};

/// Launches the stages of kernels/strip_scores.h. Successive calls for one batch share its image's rows.
class StripScorer {
public:
    struct Template {
        const ScoreTask* task;
        Buffer terms;
        Buffer spectra;
    };

    StripScorer(const Scoring& scoring, const ScoreTasks& tasks);

    int batches() const { return plan_.batches; }
    Template transformTemplate(const ScoreTask& task);
    void score(const Template& templ, int batch);
    /// After the last batch.
    void repair(const Template& templ);
    /// For bytes under TM_CCORR: all the exact sums, each shared out among `mapCount` maps.
    void storeProducts(const Template& templ, BufferHandle maps, Planes planes, int mapCount);

private:
    struct Roots;

    Strips correlate(const Template& templ, int batch);

    Scoring scoring_;
    Job& job_;
    StripPlan plan_;
    std::shared_ptr<const Roots> roots_;
    BufferHandle imageRows_;
    BufferHandle results_;
    BufferHandle tileEnergies_;
    BufferHandle needsRepair_;
    int transformedBatch_ = -1;
};

} // namespace cv::gpufeat::impl
