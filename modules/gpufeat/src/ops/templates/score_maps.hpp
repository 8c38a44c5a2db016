#pragma once

// Maps of scores from device memory to device memory.

#include "primitives/correlation/windows.hpp"

#include <opencv2/gpufeat/template_matcher.hpp>

namespace cv::gpufeat::impl {

class DerivedBuffers;

struct ScoreSettings {
    int method = TM_CCOEFF_NORMED;
    bool sameSize = false;
    int path = SCORE_PATH_AUTO;
};

struct ScoreTask {
    DeviceImage templ;
    /// Of no size if there is none.
    DeviceImage mask;
    /// Floats, of mapSizeOf().
    DeviceRows scores;
    /// For a template that never changes: where what is derived from it stays for later calls.
    DerivedBuffers* kept = nullptr;
};

/// The arguments must pass score_checks.hpp, and no map may be empty. The tasks share the work on
/// the image and their working memory.
void enqueueScoreMaps(Job& job, const ScoreSettings& settings, const DeviceImage& image,
                      const std::vector<ScoreTask>& tasks);

} // namespace cv::gpufeat::impl
