#pragma once

#include "support/trial.hpp"

#include <opencv2/gpufeat/fourier.hpp>
#include <opencv2/gpufeat/scope.hpp>
#include <opencv2/imgproc.hpp>

#include <optional>

namespace opencv_test {

/// OpenCV's transform, of a continuous copy: it treats a column of a larger matrix differently.
inline cv::Mat referenceDft(const cv::Mat& src, int flags, int nonzeroRows) {
    cv::Mat input = src.clone();
    cv::Mat expected;
    // OpenCV leaves parts of the rows after nonzeroRows undefined, and refuses it for a column.
    const cv::Range zeroRows(nonzeroRows > 0 ? std::min(nonzeroRows, src.rows) : src.rows, src.rows);
    const bool givesReals =
        (flags & cv::DFT_INVERSE) && (src.channels() == 1 || (flags & cv::DFT_REAL_OUTPUT));
    if (!givesReals)
        input.rowRange(zeroRows).setTo(0);
    cv::dft(input, expected, flags);
    if (givesReals)
        expected.rowRange(zeroRows).setTo(0);
    return expected;
}

/// Floats must be within 1e-5 of the largest value, and doubles within 1e-11.
inline std::string spectrumMismatch(const cv::Mat& actual, const cv::Mat& expected) {
    return mismatch(actual, expected,
                    cv::norm(expected, cv::NORM_INF) * (expected.depth() == CV_32F ? 1e-5 : 1e-11));
}

inline Trial dftTrial(const cv::Mat& src, int flags, int nonzeroRows = 0) {
    return {cv::format("%dx%d %s, flags %d, nonzeroRows %d", src.cols, src.rows,
                       cv::typeToString(src.type()).c_str(), flags, nonzeroRows),
            {src},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                std::optional<cv::gpufeat::EnqueueScope> scope;
                if (queue)
                    scope.emplace(*queue);
                cv::gpufeat::dft(in[0], out[0], flags, nonzeroRows);
            },
            [=](const Mats& in, const Mats& out) {
                return spectrumMismatch(out[0], referenceDft(in[0], flags, nonzeroRows));
            }};
}

/// The textbook's method in doubles, with OpenCV's padding and centroid: the shift, then the response.
inline cv::Mat referencePhaseCorrelation(const cv::Mat& first, const cv::Mat& second, const cv::Mat& window) {
    const cv::Size size(cv::getOptimalDFTSize(first.cols), cv::getOptimalDFTSize(first.rows));
    const auto spectrumOf = [&](const cv::Mat& image) {
        cv::Mat padded = cv::Mat::zeros(size, CV_64F);
        (window.empty() ? image : cv::Mat(image.mul(window)))
            .convertTo(padded(cv::Rect({}, image.size())), CV_64F);
        cv::dft(padded, padded, cv::DFT_COMPLEX_OUTPUT);
        return padded;
    };
    cv::Mat_<cv::Vec2d> product;
    cv::mulSpectrums(spectrumOf(first), spectrumOf(second), product, 0, true);
    const double epsilon = first.depth() == CV_32F ? FLT_EPSILON : DBL_EPSILON;
    for (cv::Vec2d& value : product)
        value *= cv::norm(value) / (value.dot(value) + epsilon);
    cv::Mat correlation;
    cv::idft(product, correlation, cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
    const cv::Point corner(size.width - size.width / 2, size.height - size.height / 2);
    const cv::Mat centred = cv::repeat(correlation, 2, 2)(cv::Rect(corner, size));
    cv::Point peak;
    cv::minMaxLoc(centred, nullptr, nullptr, nullptr, &peak);
    const cv::Rect box = cv::Rect(peak.x - 2, peak.y - 2, 5, 5) & cv::Rect({}, size);
    const cv::Moments moments = cv::moments(centred(box));
    const cv::Point unshifted = cv::Point(size) - corner;
    return cv::Mat(cv::Matx13d(unshifted.x - box.x - moments.m10 / moments.m00,
                               unshifted.y - box.y - moments.m01 / moments.m00, moments.m00));
}

inline Trial phaseCorrelationTrial(const cv::Mat& first, const cv::Mat& second, const cv::Mat& window) {
    return {cv::format("%dx%d %s%s", first.cols, first.rows, cv::typeToString(first.type()).c_str(),
                       window.empty() ? "" : ", with a window"),
            {first, second, window},
            1,
            [](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                std::optional<cv::gpufeat::EnqueueScope> scope;
                if (queue)
                    scope.emplace(*queue);
                cv::gpufeat::calcPhaseCorrelation(in[0], in[1], out[0], in[2]);
            },
            [](const Mats& in, const Mats& out) {
                return mismatch(out[0], referencePhaseCorrelation(in[0], in[1], in[2]),
                                in[0].depth() == CV_32F ? 1e-3 : 1e-9);
            }};
}

} // namespace opencv_test
