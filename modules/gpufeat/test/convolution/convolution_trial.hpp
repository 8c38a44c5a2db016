#pragma once

#include "support/trial.hpp"

#include <opencv2/gpufeat/convolution.hpp>
#include <opencv2/imgproc.hpp>

namespace opencv_test {

/// One channel through cv::filter2D in double precision.
inline cv::Mat referenceConvolution(const cv::Mat& image, const cv::Mat& templ, int channel, bool ccorr,
                                    bool sameSize) {
    const auto inDoubles = [&](const cv::Mat& matrix) {
        cv::Mat plane;
        cv::extractChannel(matrix, plane, std::min(channel, matrix.channels() - 1));
        plane.convertTo(plane, CV_64F);
        return plane;
    };
    cv::Mat weights = inDoubles(templ);
    if (!ccorr)
        cv::flip(weights, weights, -1);
    cv::Mat sums;
    cv::filter2D(inDoubles(image), sums, CV_64F, weights, {-1, -1}, 0, cv::BORDER_CONSTANT);
    return sameSize ? sums : sums(cv::Rect(templ.size() / 2, image.size() - templ.size() + cv::Size(1, 1)));
}

/// Allows a millionth of the largest sum that such inputs could give.
inline Trial convolutionTrial(const cv::Mat& image, const cv::Mat& templ, bool ccorr, bool sameSize) {
    Trial trial;
    trial.description =
        cv::format("%s with %dx%d %s, ccorr %d, sameSize %d", cv::typeToString(image.type()).c_str(),
                   templ.cols, templ.rows, cv::typeToString(templ.type()).c_str(), ccorr, sameSize);
    trial.inputs = {image, templ};
    trial.run = [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
        if (queue)
            cv::gpufeat::convolve(in[0], in[1], out[0], ccorr, sameSize, *queue);
        else
            cv::gpufeat::convolve(in[0], in[1], out[0], ccorr, sameSize);
    };
    trial.judge = [=](const Mats& in, const Mats& out) {
        Mats channels(in[0].channels());
        for (int channel = 0; channel < in[0].channels(); ++channel)
            referenceConvolution(in[0], in[1], channel, ccorr, sameSize).convertTo(channels[channel], CV_32F);
        cv::Mat expected;
        cv::merge(channels, expected);
        return mismatch(out[0], expected,
                        1e-6 * cv::norm(in[0], cv::NORM_INF) * cv::norm(in[1], cv::NORM_L1) /
                            in[1].channels());
    };
    return trial;
}

} // namespace opencv_test
