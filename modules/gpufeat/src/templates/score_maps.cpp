#include "image/import.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {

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
    const Scoring scoring{job, settings, image};
    for (const ScoreTask& task : tasks)
        scoreAsFloats(scoring, task, termsOf(job, task), Windows::all);
}

} // namespace cv::gpufeat::impl
