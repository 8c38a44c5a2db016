#pragma once

// The ways to compute maps of scores. Costs are estimates in microseconds.

#include "ops/templates/derived_buffers.hpp"
#include "ops/templates/kernels/score_maps.h"
#include "ops/templates/score_maps.hpp"
#include "ops/templates/tuning.hpp"

namespace cv::gpufeat::impl {

using ScoreTasks = std::vector<const ScoreTask*>;

/// The cost of a way that cannot take the task.
constexpr double impossible = std::numeric_limits<double>::infinity();

/// What the tasks of a call have in common.
struct Scoring {
    Job& job;
    ScoreSettings settings;
    DeviceImage image;
    int computeUnits;
    /// What working memory should stay within.
    size_t memoryBudget;

    int measure() const { return settings.method / 2; }
    bool isNormed() const { return settings.method % 2 != 0; }
    /// Whether scores depend on the sums of the windows' squares.
    bool needsEnergy() const { return isNormed() || measure() == MEASURE_SQDIFF; }
    bool mustTransform() const {
        return settings.path == SCORE_PATH_FFT || settings.path == SCORE_PATH_FFT_FLOATS;
    }
    int channels() const { return CV_MAT_CN(image.type); }
    /// Whether transforms may leave some scores to repairScores().
    bool mayNeedRepair(const ScoreTask& task) const { return needsEnergy() || !rulesOf(task).isWhole; }

    /// The time for so many groups, of which a compute unit runs one in `each`.
    double timeOfGroups(double groups, double each) const { return std::ceil(groups / computeUnits) * each; }
    /// The time to write so many bytes and read them back.
    double timeOfTraffic(double bytes) const {
        return bytes / (tuning::trafficBytesPerMicrosecond * computeUnits);
    }

    /// The zeros before the image.
    Point margin(Size templ) const { return marginOf(templ, settings.sameSize); }
    /// How far a template moves in when the image has a larger one's margin.
    Point inset(const ScoreTask& task, Size larger) const { return margin(larger) - margin(task.templ.size); }
    Size mapSize(const ScoreTask& task) const {
        return mapSizeOf(image.size, task.templ.size, settings.sameSize);
    }
    Size largestMap(const ScoreTasks& tasks) const;
    FloatMap mapOf(const ScoreTask& task) const;
    ScoreRules rulesOf(const ScoreTask& task) const;
    WindowParams directParamsOf(const ScoreTask& task, int tileWidth) const;
};

inline Size largerSides(Size a, Size b) { return {std::max(a.width, b.width), std::max(a.height, b.height)}; }
Size largestTemplate(const ScoreTasks& tasks);

inline bool hasMask(const ScoreTask& task) { return !task.mask.size.empty(); }
inline bool hasWeights(const ScoreTask& task) {
    return hasMask(task) && CV_MAT_DEPTH(task.mask.type) == CV_32F;
}
/// None counts too.
inline bool hasPlainMask(const ScoreTask& task) { return !hasMask(task) || task.mask.type == CV_8UC1; }

inline SourceTemplate sourceTemplateOf(const ScoreTask& task) {
    return sourceTemplateOf(task.templ, task.mask);
}

/// Null under TM_CCORR, which needs none.
DevicePointer<TemplateTerms> termsOf(const Scoring& scoring, const ScoreTask& task);

/// Exact sums of bytes under a plain mask. The products come directly or from strips, as the path allows.
double costAsBytes(const Scoring& scoring, const ScoreTask& task);
void scoreAsBytes(const Scoring& scoring, const ScoreTasks& tasks);

/// The same in one launch, for a small grey template with no mask.
double costInOnePass(const Scoring& scoring, const ScoreTask& task);
void scoreInOnePass(const Scoring& scoring, const ScoreTasks& tasks);

/// Direct sums of floats, for any task.
double costAsFloats(const Scoring& scoring, const ScoreTask& task);
void scoreAsFloats(const Scoring& scoring, const ScoreTasks& tasks);
/// The same for the scores that are NaN, if the word in `needsRepair` is not 0.
void repairScores(const Scoring& scoring, const ScoreTask& task, DevicePointer<TemplateTerms> terms,
                  DevicePointer<uint> needsRepair);

/// Transforms in doubles, or in pairs of floats.
double costInStrips(const Scoring& scoring, const ScoreTask& task);
void scoreInStrips(const Scoring& scoring, const ScoreTasks& tasks);

} // namespace cv::gpufeat::impl
