#pragma once

// remap, warpAffine, warpPerspective and resize, judged by OpenCV's own.

#include "support/trial.hpp"

#include <opencv2/gpufeat.hpp>

#include <optional>

namespace opencv_test {

using ArrayCall = std::function<void(const Inputs&, const Outputs&)>;

/// @param tolerance For an image whose values span 256.
inline Trial trialBeside(const std::string& description, const Mats& inputs, const ArrayCall& own,
                         const ArrayCall& stock, double tolerance) {
    const auto run = [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
        std::optional<cv::gpufeat::EnqueueScope> scope;
        if (queue)
            scope.emplace(*queue);
        own(in, out);
    };
    const auto judge = [=](const Mats& in, const Mats& out) {
        Mats expected(1);
        stock(inputsOf(in), outputsOf(expected));
        return mismatch(out[0], expected[0], tolerance);
    };
    return {cv::typeToString(inputs[0].type()) + ", " + description, inputs, 1, run, judge};
}

struct ImageWarp {
    int flags = cv::INTER_LINEAR;
    int border = cv::BORDER_CONSTANT;
    cv::Scalar fill = {};

    std::string description() const { return cv::format("flags %d, border %d", flags, border); }
    double toleranceFor(const cv::Mat& image) const {
        return (flags & cv::INTER_MAX) == cv::INTER_NEAREST ? 0 : image.depth() >= CV_32F ? 0.01 : 1;
    }

    ArrayCall stockTransform(const cv::Mat& matrix, cv::Size size) const {
        return [*this, matrix, size](const Inputs& in, const Outputs& out) {
            if (matrix.rows == 2)
                cv::warpAffine(in[0], out[0], matrix, size, flags, border, fill);
            else
                cv::warpPerspective(in[0], out[0], matrix, size, flags, border, fill);
        };
    }

    Trial transformTrial(const cv::Mat& image, const cv::Mat& matrix, cv::Size size) const {
        const auto own = [*this, matrix, size](const Inputs& in, const Outputs& out) {
            (matrix.rows == 2 ? cv::gpufeat::warpAffine : cv::gpufeat::warpPerspective)(
                in[0], out[0], matrix, size, flags, border, fill);
        };
        return trialBeside(description() + cv::format(", %d rows", matrix.rows), {image}, own,
                           stockTransform(matrix, size), toleranceFor(image));
    }

    ArrayCall stockRemap() const {
        return [*this](const Inputs& in, const Outputs& out) {
            cv::remap(in[0], out[0], in[1], in[2], flags, border, fill);
        };
    }

    Trial remapTrial(const cv::Mat& image, const cv::Mat& first, const cv::Mat& second) const {
        const auto own = [*this](const Inputs& in, const Outputs& out) {
            cv::gpufeat::remap(in[0], out[0], in[1], in[2], flags, border, fill);
        };
        return trialBeside(description() + ", maps of " + cv::typeToString(first.type()),
                           {image, first, second}, own, stockRemap(), toleranceFor(image));
    }
};

/// The maps that undo a wide lens's distortion.
inline Mats lensMaps(cv::Size size, float bend = -0.2F) {
    Mats maps{cv::Mat1f(size), cv::Mat1f(size)};
    const cv::Point2f centre = cv::Point2f(cv::Size2f(size)) / 2;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const cv::Point2f offset = cv::Point2f(cv::Point(x, y)) - centre;
            const cv::Point2f from =
                centre + offset * (1.05F + bend * offset.dot(offset) / centre.dot(centre));
            maps[0].at<float>(y, x) = from.x;
            maps[1].at<float>(y, x) = from.y;
        }
    return maps;
}

} // namespace opencv_test
