#pragma once

// Optical flow and sub-pixel corners, judged by OpenCV's own.

#include "support/sample_images.hpp"
#include "support/trial.hpp"

#include <opencv2/gpufeat.hpp>

#include <opencv2/opencv_modules.hpp>
#include <optional>
#ifdef HAVE_OPENCV_VIDEO
#include <opencv2/video/tracking.hpp>
#endif

namespace opencv_test {

/// The image, turned about its centre and then moved.
inline cv::Mat movedImage(const cv::Mat& image, double degrees, cv::Point2d shift) {
    cv::Mat1d motion = cv::getRotationMatrix2D(cv::Point2f(cv::Size2f(image.size())) / 2, degrees, 1);
    motion(0, 2) += shift.x;
    motion(1, 2) += shift.y;
    cv::Mat moved;
    cv::warpAffine(image, moved, motion, image.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return moved;
}

inline cv::Mat cornersOf(const cv::Mat& grey, int count, double distance = 3) {
    cv::Mat corners;
    cv::goodFeaturesToTrack(grey, corners, count, 0.001, distance);
    return corners;
}

inline void copyAny(cv::InputArray from, cv::OutputArray to) {
    if (to.isGpuMat())
        to.getGpuMatRef().upload(copyToMat(from));
    else
        copyToMat(from).copyTo(to);
}

#ifdef HAVE_OPENCV_VIDEO
struct FlowOptions {
    cv::Size window{21, 21};
    int maxLevel = 3;
    cv::TermCriteria criteria{cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 30, 0.01};
    int flags = 0;
    double minEigenvalue = 1e-4;
};

/// The outputs are the points, the status and perhaps the errors.
inline std::string faultInFlow(const Mats& found, Mats expected) {
    std::string fault = mismatch(found[0], expected[0]) + mismatch(found[1], expected[1]);
    if (!fault.empty() || found.size() < 3 || expected[2].empty())
        return fault;
    // OpenCV leaves the errors of most lost points undefined.
    found[2].copyTo(expected[2], expected[1] == 0);
    return mismatch(found[2], expected[2], 1e-5 * cv::norm(expected[2], cv::NORM_INF));
}

/// The inputs are two images, the points and perhaps their guesses.
inline Trial flowTrial(const Mats& inputs, const FlowOptions& o, bool hasErrors = true) {
    const int flags = o.flags | (inputs.size() > 3 ? cv::OPTFLOW_USE_INITIAL_FLOW : 0);
    const auto run = [=](const Inputs& given, const Outputs& out, const cv::gpufeat::Queue* queue) {
        // The guesses cannot start in the first output, since that may be one of the inputs.
        const cv::_InputOutputArray found(out[0].getFlags(), out[0].getObj());
        cv::Mat guesses = given.size() > 3 ? copyToMat(given[3]) : cv::Mat();
        std::optional<cv::gpufeat::EnqueueScope> scope;
        if (queue)
            scope.emplace(*queue);
        cv::gpufeat::calcOpticalFlowPyrLK(given[0], given[1], given[2], guesses.empty() ? found : guesses,
                                          out[1], hasErrors ? out[2] : cv::_OutputArray(), o.window,
                                          o.maxLevel, o.criteria, flags, o.minEigenvalue);
        if (!guesses.empty())
            copyAny(guesses, out[0]);
    };
    const auto judge = [=](const Mats& in, const Mats& out) {
        Mats expected{in.size() > 3 ? in[3].clone() : cv::Mat(), {}, {}};
        cv::calcOpticalFlowPyrLK(in[0], in[1], in[2].clone(), expected[0], expected[1],
                                 hasErrors ? cv::_OutputArray(expected[2]) : cv::_OutputArray(), o.window,
                                 o.maxLevel, o.criteria, flags, o.minEigenvalue);
        return faultInFlow(out, expected);
    };
    return {cv::format("%s, window %dx%d, level %d, flags %d", cv::typeToString(inputs[0].type()).c_str(),
                       o.window.width, o.window.height, o.maxLevel, flags),
            inputs, hasErrors ? 3 : 2, run, judge};
}
#endif

/// The share of the points that are within a hundredth of a pixel.
inline double shareAgreeing(const cv::Mat& found, const cv::Mat& expected) {
    const cv::Mat2f apart = found - expected;
    const auto isNear = [](const cv::Vec2f& offset) { return cv::norm(offset) <= 0.01; };
    return static_cast<double>(std::count_if(apart.begin(), apart.end(), isNear)) /
           static_cast<double>(apart.total());
}

} // namespace opencv_test
