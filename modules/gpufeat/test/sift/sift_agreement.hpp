#pragma once

// How closely two SIFT results agree, for the tests and the benchmark.

#include "support/features.hpp"

namespace opencv_test {

/// Within 0.01 pixels, 0.1% in size and 0.1 degrees.
inline bool areSameKeypoint(const cv::KeyPoint& a, const cv::KeyPoint& b) {
    return cv::norm(a.pt - b.pt) <= 0.01 && std::abs(a.size - b.size) <= 0.001 * b.size &&
           std::abs(std::remainder(a.angle - b.angle, 360.F)) <= 0.1;
}

/// For each of `from`, the index of the same keypoint in `to`, or -1.
inline std::vector<int> counterparts(const std::vector<cv::KeyPoint>& from,
                                     const std::vector<cv::KeyPoint>& to) {
    std::vector<int> byX(to.size());
    std::iota(byX.begin(), byX.end(), 0);
    std::sort(byX.begin(), byX.end(), [&](int a, int b) { return to[a].pt.x < to[b].pt.x; });
    std::vector<int> found(from.size(), -1);
    for (size_t i = 0; i < from.size(); ++i) {
        auto near = std::partition_point(byX.begin(), byX.end(),
                                         [&](int k) { return to[k].pt.x < from[i].pt.x - 0.02F; });
        for (; found[i] < 0 && near != byX.end() && to[*near].pt.x <= from[i].pt.x + 0.02F; ++near)
            if (areSameKeypoint(from[i], to[*near]))
                found[i] = *near;
    }
    return found;
}

/// Counts, pooled over any number of images.
struct SiftAgreement {
    double actualCount = 0;
    double expectedCount = 0;
    double actualFound = 0;
    double expectedFound = 0;
    double closeDescriptors = 0; // within 1 in every element
    double equalDescriptors = 0;
    double sameOtherFields = 0; // the response to 0.1%, the octave and the layer

    SiftAgreement& add(const Features& actual, const Features& expected) {
        actualCount += static_cast<double>(actual.keypoints.size());
        expectedCount += static_cast<double>(expected.keypoints.size());
        for (const int found : counterparts(expected.keypoints, actual.keypoints))
            expectedFound += found >= 0;
        const std::vector<int> found = counterparts(actual.keypoints, expected.keypoints);
        for (int i = 0; i < static_cast<int>(found.size()); ++i) {
            if (found[i] < 0)
                continue;
            ++actualFound;
            const double apart =
                cv::norm(actual.descriptors.row(i), expected.descriptors.row(found[i]), cv::NORM_INF);
            closeDescriptors += apart <= 1;
            equalDescriptors += apart == 0;
            const cv::KeyPoint& a = actual.keypoints[i];
            const cv::KeyPoint& b = expected.keypoints[found[i]];
            // The top byte of the octave is a rounded fraction of a layer.
            sameOtherFields += std::abs(a.response - b.response) <= 0.001 * b.response &&
                               a.class_id == b.class_id && (a.octave & 0xFFFF) == (b.octave & 0xFFFF) &&
                               std::abs(a.octave - b.octave) <= 1 << 16;
        }
        return *this;
    }

    bool meetsContract() const {
        return expectedCount > 0 && actualFound >= 0.995 * actualCount &&
               expectedFound >= 0.995 * expectedCount && closeDescriptors >= 0.99 * actualFound &&
               sameOtherFields >= 0.999 * actualFound;
    }

    std::string text() const {
        return cv::format("%.3f%% of OpenCV's %.0f keypoints found, %.3f%% of ours in OpenCV's; of those, "
                          "%.3f%% have close "
                          "descriptors, %.2f%% equal ones and %.3f%% the same other fields",
                          100 * expectedFound / expectedCount, expectedCount, 100 * actualFound / actualCount,
                          100 * closeDescriptors / actualFound, 100 * equalDescriptors / actualFound,
                          100 * sameOtherFields / actualFound);
    }
};

} // namespace opencv_test
