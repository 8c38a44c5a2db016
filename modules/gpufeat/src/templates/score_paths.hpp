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
    int computeUnits;

    int measure() const { return settings.method / 2; }
    bool isNormed() const { return settings.method % 2 != 0; }
    /// Whether scores depend on the sums of the windows' squares.
    bool needsEnergy() const { return isNormed() || measure() == MEASURE_SQDIFF; }
    int channels() const { return CV_MAT_CN(image.type); }

    /// The time for so many groups of which a compute unit runs each in `each`.
    double timeOfGroups(double groups, double each) const { return std::ceil(groups / computeUnits) * each; }
    /// The time to write so many bytes and read them back.
    double timeOfTraffic(double bytes) const { return bytes / (11e3 * computeUnits); }
    /// What working memory should stay within.
    size_t memoryBudget() const {
        return std::max(size_t{36} * image.size.area() * channels(), size_t{16} << 20);
    }

    /// The zeros before the image.
    Point margin(Size templ) const { return settings.sameSize ? Point(templ / 2) : Point(); }
    Size mapSize(const ScoreTask& task) const { return scoreMapSize(settings, image.size, task.templ.size); }
    ScoreMap mapOf(const ScoreTask& task) const;
};

SourceImage sourceImageOf(const DeviceImage& image);
SourceTemplate sourceTemplateOf(const ScoreTask& task);

/// Holds the task's TemplateTerms.
Buffer termsOf(Job& job, const ScoreTask& task);

using ScoreTasks = std::vector<const ScoreTask*>;
/// The cost of a way that cannot take the task.
constexpr double impossible = std::numeric_limits<double>::infinity();

/// Exact sums of bytes, for 8-bit images with no mask or a plain one.
double costAsBytes(const Scoring& scoring, const ScoreTask& task);
void scoreAsBytes(const Scoring& scoring, ScoreTasks tasks);

/// Sums of floats, for any task.
enum class Windows { all, scoredNan };
double costAsFloats(const Scoring& scoring, const ScoreTask& task);
void scoreAsFloats(const Scoring& scoring, const ScoreTask& task, const Buffer& terms, Windows windows);

/// Products of spectra. The device must have an FFT, though the cost does not ask.
double costAsSpectra(const Scoring& scoring, const ScoreTask& task);
void scoreAsSpectra(const Scoring& scoring, const ScoreTasks& tasks);

} // namespace cv::gpufeat::impl
