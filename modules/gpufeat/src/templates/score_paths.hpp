#pragma once

// The ways to compute maps of scores. Costs are microseconds, fitted to an H100 and scaled by the device's
// compute units.

#include "kernels/score_maps.h"
#include "templates/derived_buffers.hpp"
#include "templates/score_maps.hpp"

namespace cv::gpufeat::impl {

/// What the tasks of a call have in common.
struct Scoring {
    Job& job;
    ScoreSettings settings;
    DeviceImage image;

    int measure() const { return settings.method / 2; }
    bool isNormed() const { return settings.method % 2 != 0; }
    /// Whether scores depend on the sums of the windows' squares.
    bool needsEnergy() const { return isNormed() || measure() == MEASURE_SQDIFF; }
    int channels() const { return CV_MAT_CN(image.type); }

    /// The zeros before the image.
    Point margin(Size templ) const { return settings.sameSize ? Point(templ / 2) : Point(); }
    Size mapSize(const ScoreTask& task) const { return scoreMapSize(settings, image.size, task.templ.size); }
    ScoreMap mapOf(const ScoreTask& task) const;
};

SourceImage sourceImageOf(const DeviceImage& image);
SourceTemplate sourceTemplateOf(const ScoreTask& task);

/// Holds the task's TemplateTerms.
Buffer termsOf(Job& job, const ScoreTask& task);

enum class Windows { all, scoredNan };
void scoreAsFloats(const Scoring& scoring, const ScoreTask& task, const Buffer& terms, Windows windows);

} // namespace cv::gpufeat::impl
