#include "image/import.hpp"
#include "runtime/require.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

bool takesSpectra(const Scoring& scoring, const ScoreTask& task, double directCost) {
    // No transform is this quick, and to ask about one takes time or loads a library.
    constexpr double leastCost = 70;
    const int path = scoring.settings.path;
    if (path == SCORE_PATH_DIRECT || (path == SCORE_PATH_AUTO && directCost < leastCost))
        return false;
    const Device& device = scoring.job.device();
    const double cost = costAsSpectra(scoring, task);
    if (path == SCORE_PATH_AUTO)
        return cost < directCost && device.hasFft();
    GPUFEAT_REQUIRE(device.hasFft() && device.longestDoubleFft() > 0,
                    "path is SCORE_PATH_FFT, but %s has no FFT of doubles; it needs cuFFT or clFFT, and "
                    "double precision",
                    device.description().c_str());
    GPUFEAT_REQUIRE(cost != impossible,
                    "the template is %dx%d; with SCORE_PATH_FFT a side can have %d pixels",
                    task.templ.size.width, task.templ.size.height, device.longestDoubleFft());
    return true;
}

} // namespace

static_assert(TM_SQDIFF == 2 * MEASURE_SQDIFF && TM_CCORR == 2 * MEASURE_CCORR &&
              TM_CCOEFF == 2 * MEASURE_CCOEFF);

ScoreMap Scoring::mapOf(const ScoreTask& task) const {
    const Size size = mapSize(task);
    return {task.scores.layout(), size.width, size.height, measure(), isNormed()};
}

SourceImage sourceImageOf(const DeviceImage& image) {
    return sourceImageOf(image.rows, image.size, image.type);
}

SourceTemplate sourceTemplateOf(const ScoreTask& task) {
    return {sourceImageOf(task.templ), task.mask.size.empty() ? SourceImage{} : sourceImageOf(task.mask)};
}

void enqueueScoreMaps(Job& job, const ScoreSettings& settings, const DeviceImage& image,
                      const std::vector<ScoreTask>& tasks) {
    const Scoring scoring{job, settings, image, job.device().computeUnits()};
    ScoreTasks byteTasks;
    ScoreTasks spectralTasks;
    for (const ScoreTask& task : tasks) {
        const double asBytes = costAsBytes(scoring, task);
        if (takesSpectra(scoring, task, asBytes != impossible ? asBytes : costAsFloats(scoring, task)))
            spectralTasks.push_back(&task);
        else if (asBytes != impossible)
            byteTasks.push_back(&task);
        else
            scoreAsFloats(scoring, task, termsOf(job, task), Windows::all);
    }
    if (!byteTasks.empty())
        scoreAsBytes(scoring, std::move(byteTasks));
    if (!spectralTasks.empty())
        scoreAsSpectra(scoring, spectralTasks);
}

} // namespace cv::gpufeat::impl
