#pragma once

#include "mean_shift/mean_shift_reference.hpp"
#include "support/trial.hpp"

#include <opencv2/gpufeat/mean_shift.hpp>

namespace opencv_test {

inline std::string describe(const cv::Mat& image, const ShiftSettings& settings) {
    return cv::format("%d channels, sp %d, sr %d, minsize %d, %d steps, eps %g, tight %d", image.channels(),
                      settings.sp, settings.sr, settings.minsize, settings.steps, settings.eps,
                      settings.tightJoins);
}

inline size_t visitsOfAStep(const cv::Mat& image, const ShiftSettings& settings) {
    return image.total() * (2 * settings.sp + 1) * (2 * settings.sp + 1);
}

inline cv::Point positionAt(const cv::Mat& positions, cv::Point at) {
    return cv::Vec2i(positions.at<cv::Vec2s>(at));
}

/// Where the reference would take too long, these are the library's, which faultInModes() judges elsewhere.
inline std::vector<Mode> modesOf(const cv::Mat& image, const ShiftSettings& settings) {
    cv::Mat colours;
    cv::Mat positions;
    if (visitsOfAStep(image, settings) > 20'000'000 && image.rows < 30000 && image.cols < 30000)
        cv::gpufeat::meanShiftProc(image, colours, positions, settings.sp, settings.sr, settings.criteria());
    std::vector<Mode> modes;
    for (cv::Point at; at.y < image.rows; ++at.y)
        for (at.x = 0; at.x < image.cols; ++at.x)
            modes.push_back(colours.empty() ? referenceMode(image, at, settings)
                                            : Mode{positionAt(positions, at), colourAt(colours, at)});
    return modes;
}

/// Judges every pixel, or where that would take seconds an even spread of them. Positions may be empty.
inline std::string faultInModes(const cv::Mat& image, const ShiftSettings& settings, const cv::Mat& colours,
                                const cv::Mat& positions) {
    if (colours.size() != image.size() || colours.type() != image.type())
        return "the colours are not of the image's size and type";
    const size_t stride = visitsOfAStep(image, settings) / 10'000'000 | 1;
    for (size_t pixel = 0; pixel < image.total(); pixel += stride) {
        const cv::Point at(static_cast<int>(pixel % image.cols), static_cast<int>(pixel / image.cols));
        const Mode mode = referenceMode(image, at, settings);
        if (colourAt(colours, at) != mode.colour)
            return cv::format("the colour at (%d, %d) is wrong", at.x, at.y);
        if (image.channels() == 4 && colours.at<cv::Vec4b>(at)[3] != image.at<cv::Vec4b>(at)[3])
            return cv::format("the alpha at (%d, %d) is wrong", at.x, at.y);
        if (!positions.empty() && positionAt(positions, at) != mode.position)
            return cv::format("the position at (%d, %d) is wrong", at.x, at.y);
    }
    return {};
}

inline Trial filterTrial(const cv::Mat& image, const ShiftSettings& settings) {
    return {describe(image, settings),
            {image},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (queue)
                    cv::gpufeat::meanShiftFiltering(in[0], out[0], settings.sp, settings.sr,
                                                    settings.criteria(), *queue);
                else
                    cv::gpufeat::meanShiftFiltering(in[0], out[0], settings.sp, settings.sr,
                                                    settings.criteria());
            },
            [=](const Mats& in, const Mats& out) { return faultInModes(in[0], settings, out[0], {}); }};
}

inline Trial modesTrial(const cv::Mat& image, const ShiftSettings& settings) {
    return {describe(image, settings),
            {image},
            2,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (queue)
                    cv::gpufeat::meanShiftProc(in[0], out[0], out[1], settings.sp, settings.sr,
                                               settings.criteria(), *queue);
                else
                    cv::gpufeat::meanShiftProc(in[0], out[0], out[1], settings.sp, settings.sr,
                                               settings.criteria());
            },
            [=](const Mats& in, const Mats& out) {
                return out[1].type() == CV_16SC2 ? faultInModes(in[0], settings, out[0], out[1])
                                                 : "no positions";
            }};
}

inline Trial segmentationTrial(const cv::Mat& image, const ShiftSettings& settings) {
    const auto seeker =
        cv::gpufeat::MeanShift::create(settings.sp, settings.sr, settings.minsize, settings.criteria());
    seeker->setTightJoins(settings.tightJoins);
    return {describe(image, settings),
            {image},
            2,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (queue)
                    seeker->segmentAsync(in[0], out[0], out[1], *queue);
                else
                    seeker->segment(in[0], out[0], out[1]);
            },
            [=](const Mats& in, const Mats& out) {
                ReferenceRegions regions(in[0], modesOf(in[0], settings), settings);
                return mismatch(out[0], regions.colours()) + mismatch(out[1], regions.labels());
            }};
}

} // namespace opencv_test
