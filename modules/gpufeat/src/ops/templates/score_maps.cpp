#include "ops/templates/score_paths.hpp"
#include "primitives/correlation/kernels/strips.h"
#include "runtime/require.hpp"

#include <map>

namespace cv::gpufeat::impl {
namespace {

static_assert(TM_SQDIFF == 2 * MEASURE_SQDIFF && TM_CCORR == 2 * MEASURE_CCORR &&
              TM_CCOEFF == 2 * MEASURE_CCOEFF);

enum Way { asBytes, inOnePass, asFloats, inStrips, wayCount };

Way quickestWay(const Scoring& scoring, const ScoreTask& task) {
    std::array<double, wayCount> costs{costAsBytes(scoring, task), impossible, impossible, impossible};
    if (!scoring.mustTransform())
        costs[inOnePass] = costInOnePass(scoring, task);
    // Bytes are exact, and floats never much quicker.
    if (!scoring.mustTransform() && costs[asBytes] == impossible)
        costs[asFloats] = costAsFloats(scoring, task);
    if (scoring.settings.path != SCORE_PATH_DIRECT)
        costs[inStrips] = costInStrips(scoring, task);
    const auto* const least = std::min_element(costs.data(), costs.data() + costs.size());
    GPUFEAT_REQUIRE(*least != impossible,
                    "path is %s, which %s cannot take for a template of %dx%d, because the spectra do not "
                    "fit in its memory",
                    scoring.settings.path == SCORE_PATH_FFT ? "SCORE_PATH_FFT" : "SCORE_PATH_FFT_FLOATS",
                    scoring.job.device().description().c_str(), task.templ.size.width,
                    task.templ.size.height);
    return static_cast<Way>(least - costs.data());
}

/// Templates that are scored together are cut as if each had the greatest width and height among them, so a
/// long side is grouped only with sides of up to four times its length.
int classOfSide(int side) {
    return side <= FFT_LENGTH ? 0 : 1 + std::ilogb((side - 1) / int{FFT_LENGTH}) / 2;
}

} // namespace

Size Scoring::largestMap(const ScoreTasks& tasks) const {
    Size largest;
    for (const ScoreTask* task : tasks)
        largest = largerSides(largest, mapSize(*task));
    return largest;
}

FloatMap Scoring::mapOf(const ScoreTask& task) const {
    const Size size = mapSize(task);
    return {task.scores.layout(), size.width, size.height};
}

ScoreRules Scoring::rulesOf(const ScoreTask& task) const {
    const bool hasWholeSamples = CV_MAT_DEPTH(image.type) != CV_32F;
    return {measure(), isNormed(), hasWholeSamples, hasWholeSamples && !hasWeights(task), hasMask(task), 0};
}

WindowParams Scoring::directParamsOf(const ScoreTask& task, int tileWidth) const {
    return windowParamsOf(image, sourceTemplateOf(task), task.scores, settings.sameSize, tileWidth);
}

Size largestTemplate(const ScoreTasks& tasks) {
    Size largest;
    for (const ScoreTask* task : tasks)
        largest = largerSides(largest, task->templ.size);
    return largest;
}

void enqueueScoreMaps(Job& job, const ScoreSettings& settings, const DeviceImage& image,
                      const std::vector<ScoreTask>& tasks) {
    constexpr size_t bytesForSample = 40;
    const size_t budget = std::clamp(bytesForSample * image.size.area() * CV_MAT_CN(image.type),
                                     size_t{32} << 20, size_t{1} << 30);
    const Scoring scoring{job, settings, image, job.device().computeUnits(), budget};
    std::map<std::tuple<Way, int, int>, ScoreTasks> groups;
    for (const ScoreTask& task : tasks) {
        const Size templ = task.templ.size;
        groups[{quickestWay(scoring, task), classOfSide(templ.width), classOfSide(templ.height)}].push_back(
            &task);
    }
    constexpr std::array scorers{scoreAsBytes, scoreInOnePass, scoreAsFloats, scoreInStrips};
    for (const auto& [kind, group] : groups)
        scorers.at(std::get<Way>(kind))(scoring, group);
}

} // namespace cv::gpufeat::impl
