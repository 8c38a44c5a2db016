#pragma once

#include "support/trial.hpp"

#include <opencv2/gpufeat/residuals.hpp>

namespace opencv_test {

struct ResidualSettings {
    std::vector<double> variances;
    int firstShell = 0;
    int lastShell = -1;
    int depth = 1;
    int stacked = 1;
};

inline cv::Mat referenceCounts(const cv::Mat& observed, const cv::Mat& reference,
                               const ResidualSettings& settings) {
    const int height = observed.rows / settings.depth / settings.stacked;
    const int lastShell = settings.lastShell < 0 ? observed.cols - 1 : settings.lastShell;
    const auto frequency = [](int index, int length) { return index <= length / 2 ? index : index - length; };
    cv::Mat counts = cv::Mat::zeros(settings.stacked, 102, CV_32S);
    cv::Mat_<cv::Vec2d> seen;
    cv::Mat_<cv::Vec2d> expected;
    for (int row = 0; row < observed.rows; ++row) {
        observed.row(row).convertTo(seen, CV_64F);
        reference.row(row).convertTo(expected, CV_64F);
        const double y = frequency(row % height, height);
        const double z = frequency(row / height % settings.depth, settings.depth);
        for (int x = 0; x < observed.cols; ++x) {
            const auto shell = std::lround(std::sqrt(1.0 * x * x + y * y + z * z));
            for (int part = 0; part < 2 && shell >= settings.firstShell && shell <= lastShell; ++part) {
                const double value =
                    (expected(x)[part] - seen(x)[part]) / std::sqrt(settings.variances[shell]);
                const double bin = std::clamp(std::round(5 * (value + 10)), 0.0, 100.0);
                ++counts.at<int>(row / height / settings.depth, static_cast<int>(bin));
            }
        }
    }
    return counts;
}

inline cv::Mat gaussianNoise(cv::Size size, int type, double deviation, cv::RNG& rng) {
    cv::Mat noise(size, type);
    rng.fill(noise.reshape(1), cv::RNG::NORMAL, 0, deviation);
    return noise;
}

inline Trial residualTrial(const cv::Mat& observed, const cv::Mat& reference,
                           const ResidualSettings& settings) {
    return {cv::format("%s, shells %d to %d, depth %d, %d stacked", cv::typeToString(observed.type()).c_str(),
                       settings.firstShell, settings.lastShell, settings.depth, settings.stacked),
            {observed, reference},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                const auto& [variances, first, last, depth, stacked] = settings;
                if (queue)
                    cv::gpufeat::countResiduals(in[0], in[1], variances, out[0], first, last, depth, stacked,
                                                *queue);
                else
                    cv::gpufeat::countResiduals(in[0], in[1], variances, out[0], first, last, depth, stacked);
            },
            [=](const Mats& in, const Mats& out) {
                return mismatch(out[0], referenceCounts(in[0], in[1], settings));
            }};
}

} // namespace opencv_test
