#pragma once

// Descriptors to match, and how the tests and the benchmark judge the matches.

#include <opencv2/gpufeat.hpp>

#include <algorithm>
#include <tuple>

namespace opencv_test {

using Matches = std::vector<cv::DMatch>;
using MatchLists = std::vector<Matches>;

enum class Values { bytes, wholeFloats, floats };

struct DescriptorKind {
    int norm;
    Values values;
    int length;

    /// @param levels Whole values are below this. With few, distances often tie.
    cv::Mat random(int rows, int seed, int levels = 256) const {
        cv::Mat descriptors(rows, length, values == Values::floats ? CV_32F : CV_8U);
        if (rows > 0)
            cv::RNG(seed).fill(descriptors, cv::RNG::UNIFORM, 0, values == Values::floats ? 1 : levels);
        if (rows > 0 && values == Values::wholeFloats)
            descriptors.convertTo(descriptors, CV_32F);
        return descriptors;
    }

    std::string name() const {
        return cv::format("norm %d, values %d, length %d", norm, static_cast<int>(values), length);
    }
};

constexpr DescriptorKind orbKind{cv::NORM_HAMMING, Values::bytes, 32};
constexpr DescriptorKind siftKind{cv::NORM_L2, Values::wholeFloats, 128};
constexpr DescriptorKind siftBytesKind{cv::NORM_L2, Values::bytes, 128};
constexpr DescriptorKind floatKind{cv::NORM_L2, Values::floats, 128};

inline std::string textOf(const cv::DMatch& match) {
    return cv::format("(query %d, train %d, image %d, distance %.9g)", match.queryIdx, match.trainIdx,
                      match.imgIdx, match.distance);
}

/// The first difference in any field or in the order; empty if there is none.
inline std::string difference(const Matches& actual, const Matches& expected) {
    const auto fieldsOf = [](const cv::DMatch& m) {
        return std::tie(m.queryIdx, m.trainIdx, m.imgIdx, m.distance);
    };
    for (size_t i = 0; i < std::min(actual.size(), expected.size()); ++i)
        if (fieldsOf(actual[i]) != fieldsOf(expected[i]))
            return cv::format("match %zu is ", i) + textOf(actual[i]) + " instead of " + textOf(expected[i]);
    return actual.size() == expected.size()
               ? ""
               : cv::format("%zu matches instead of %zu", actual.size(), expected.size());
}

inline std::string difference(const MatchLists& actual, const MatchLists& expected) {
    if (actual.size() != expected.size())
        return cv::format("%zu lists instead of %zu", actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
        if (const std::string fault = difference(actual[i], expected[i]); !fault.empty())
            return cv::format("list %zu: ", i) + fault;
    return "";
}

inline Matches downloaded(const cv::gpufeat::DeviceMatches& onDevice, int pair = 0) {
    Matches matches;
    onDevice.download(matches, pair);
    return matches;
}

/// The lists in a matrix of indices, padded with -1, and one of distances.
inline MatchLists listsOfRows(const cv::Mat_<int>& indices, const cv::Mat_<float>& distances) {
    MatchLists lists(indices.rows);
    for (int query = 0; query < indices.rows; ++query)
        for (int i = 0; i < indices.cols && indices(query, i) >= 0; ++i)
            lists[query].emplace_back(query, indices(query, i), 0, distances(query, i));
    return lists;
}

/// From the function behind stock's matcher, which has no limit on the train rows.
inline MatchLists stockNearest(const cv::Mat& query, const cv::Mat& train, int norm, int k,
                               const cv::Mat& mask = cv::Mat()) {
    if (query.empty() || train.empty())
        return MatchLists(query.rows);
    cv::Mat distances;
    cv::Mat indices;
    cv::batchDistance(query, train, distances, -1, indices, norm, k, mask);
    return listsOfRows(indices, distances);
}

inline std::vector<cv::Point2f> pointsOf(const std::vector<cv::KeyPoint>& keypoints) {
    std::vector<cv::Point2f> points;
    cv::KeyPoint::convert(keypoints, points);
    return points;
}

inline cv::Mat windowMask(const std::vector<cv::Point2f>& predicted, const std::vector<cv::Point2f>& train,
                          float radius) {
    cv::Mat_<uchar> mask(static_cast<int>(predicted.size()), static_cast<int>(train.size()));
    for (int q = 0; q < mask.rows; ++q)
        for (int t = 0; t < mask.cols; ++t)
            mask(q, t) = cv::norm(predicted[q] - train[t]) <= radius;
    return std::move(mask);
}

/// What the filter keeps, worked out from stock's neighbours.
inline Matches stockFiltered(const cv::Mat& query, const cv::Mat& train, int norm,
                             const cv::gpufeat::MatchFilter& filter, const cv::Mat& mask = cv::Mat()) {
    const MatchLists backward = stockNearest(train, query, norm, 2, mask.empty() ? mask : cv::Mat(mask.t()));
    const auto passesRatio = [&](const Matches& two) {
        return filter.ratio == 0 || two.size() < 2 || two[0].distance < filter.ratio * two[1].distance;
    };
    Matches kept;
    for (const Matches& two : stockNearest(query, train, norm, 2, mask)) {
        if (two.empty() || two[0].distance > filter.maxDistance || !passesRatio(two))
            continue;
        const Matches& back = backward[two[0].trainIdx];
        if (!filter.mutual || (back[0].trainIdx == two[0].queryIdx && passesRatio(back)))
            kept.push_back(two[0]);
    }
    return kept;
}

inline double trueDistance(const cv::Mat_<float>& query, const cv::Mat_<float>& train, int norm, int q,
                           int t) {
    double sum = 0;
    for (int i = 0; i < query.cols; ++i) {
        const double apart = std::abs(double{query(q, i)} - train(t, i));
        sum += norm == cv::NORM_L1 ? apart : apart * apart;
    }
    return norm == cv::NORM_L2 ? std::sqrt(sum) : sum;
}

/// For floats: each neighbour must be as near as the expected one, and its distance true, both to within
/// what rounding a float32 sum of that length can do.
inline std::string differenceBeyondRounding(const MatchLists& actual, const MatchLists& expected,
                                            const cv::Mat_<float>& query, const cv::Mat_<float>& train,
                                            int norm) {
    const double tolerance = (query.cols + 4) * (FLT_EPSILON / 2.0);
    if (actual.size() != expected.size())
        return difference(actual, expected);
    for (int q = 0; q < query.rows; ++q) {
        bool isRight = actual[q].size() == expected[q].size();
        for (size_t i = 0; isRight && i < actual[q].size(); ++i) {
            const cv::DMatch& match = actual[q][i];
            const double own = trueDistance(query, train, norm, q, match.trainIdx);
            const double best = trueDistance(query, train, norm, q, expected[q][i].trainIdx);
            isRight = std::abs(match.distance - own) <= tolerance * own &&
                      std::abs(own - best) <= 2 * tolerance * best &&
                      (i == 0 || std::tie(actual[q][i - 1].distance, actual[q][i - 1].trainIdx) <
                                     std::tie(match.distance, match.trainIdx));
        }
        if (!isRight)
            return cv::format("query %d is wrong; ", q) + difference(actual[q], expected[q]);
    }
    return "";
}

} // namespace opencv_test
