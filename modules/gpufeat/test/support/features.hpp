#pragma once

// Results of a detector, and how the tests and the benchmark compare them.

#include <opencv2/gpufeat.hpp>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace opencv_test {

struct Features {
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
};

inline Features detectWith(cv::Feature2D& detector, cv::InputArray image,
                           cv::InputArray mask = cv::noArray()) {
    Features features;
    detector.detectAndCompute(image, mask, features.keypoints, features.descriptors);
    return features;
}

inline Features computeWith(cv::Feature2D& extractor, cv::InputArray image,
                            const std::vector<cv::KeyPoint>& keypoints) {
    Features features{keypoints, cv::Mat()};
    extractor.compute(image, features.keypoints, features.descriptors);
    return features;
}

inline Features downloaded(const cv::gpufeat::DeviceFeatures& onDevice, int image = 0) {
    Features features;
    onDevice.download(features.keypoints, features.descriptors, image);
    return features;
}

inline std::vector<cv::KeyPoint> keypointsOfRows(const cv::Mat_<float>& rows) {
    using namespace cv::gpufeat;
    std::vector<cv::KeyPoint> keypoints;
    keypoints.reserve(rows.rows);
    for (int i = 0; i < rows.rows; ++i)
        keypoints.emplace_back(rows(i, KEYPOINT_X), rows(i, KEYPOINT_Y), rows(i, KEYPOINT_SIZE),
                               rows(i, KEYPOINT_ANGLE), rows(i, KEYPOINT_RESPONSE),
                               cvRound(rows(i, KEYPOINT_OCTAVE)));
    return keypoints;
}

/// In gpufeat's order: by octave, then row, then column.
inline Features inRasterOrder(const Features& features) {
    std::vector<int> order(features.keypoints.size());
    std::iota(order.begin(), order.end(), 0);
    const auto keyOf = [&](int i) {
        const cv::KeyPoint& keypoint = features.keypoints[i];
        return std::make_tuple(keypoint.octave, keypoint.pt.y, keypoint.pt.x);
    };
    std::sort(order.begin(), order.end(), [&](int a, int b) { return keyOf(a) < keyOf(b); });
    Features sorted;
    for (const int i : order) {
        sorted.keypoints.push_back(features.keypoints[i]);
        if (!features.descriptors.empty())
            sorted.descriptors.push_back(features.descriptors.row(i));
    }
    return sorted;
}

inline std::string textOf(const cv::KeyPoint& k) {
    return cv::format("(%.9g, %.9g) size %.9g angle %.9g response %.9g octave %d class %d", k.pt.x, k.pt.y,
                      k.size, k.angle, k.response, k.octave, k.class_id);
}

/// The first difference in any field, byte or order; empty if there is none.
inline std::string difference(const Features& actual, const Features& expected) {
    const auto fieldsOf = [](const cv::KeyPoint& k) {
        return std::make_tuple(k.pt.x, k.pt.y, k.size, k.angle, k.response, k.octave, k.class_id);
    };
    if (actual.keypoints.size() != expected.keypoints.size())
        return cv::format("%zu keypoints instead of %zu", actual.keypoints.size(), expected.keypoints.size());
    if (actual.descriptors.empty() != expected.descriptors.empty() ||
        (!actual.descriptors.empty() && (actual.descriptors.size() != expected.descriptors.size() ||
                                         actual.descriptors.type() != expected.descriptors.type())))
        return cv::format("descriptors of %dx%d instead of %dx%d, or of another type",
                          actual.descriptors.cols, actual.descriptors.rows, expected.descriptors.cols,
                          expected.descriptors.rows);
    for (int i = 0; i < static_cast<int>(actual.keypoints.size()); ++i) {
        if (fieldsOf(actual.keypoints[i]) != fieldsOf(expected.keypoints[i]))
            return cv::format("keypoint %d is ", i) + textOf(actual.keypoints[i]) + " instead of " +
                   textOf(expected.keypoints[i]);
        if (!actual.descriptors.empty() &&
            cv::norm(actual.descriptors.row(i), expected.descriptors.row(i), cv::NORM_INF) != 0)
            return cv::format("descriptor %d differs, at ", i) + textOf(actual.keypoints[i]);
    }
    return "";
}

} // namespace opencv_test
