#pragma once

#include "matching/matches.hpp"
#include "test_precomp.hpp"

namespace opencv_test {

#define EXPECT_SAME_MATCHES(actual, expected) EXPECT_EQ(difference(actual, expected), "")

// The lists start with a stray match, which every call must replace.
inline MatchLists strayLists() { return {{DMatch(7, 7, 7, 7)}}; }

template <class Matcher>
Matches matchWith(const Matcher& matcher, InputArray query, InputArray train, InputArray mask = noArray()) {
    Matches matches = strayLists()[0];
    matcher.match(query, train, matches, mask);
    return matches;
}

inline MatchLists nearestOf(int norm, InputArray query, InputArray train, int k,
                            InputArray mask = noArray()) {
    MatchLists lists = strayLists();
    gpufeat::BFMatcher(norm).knnMatch(query, train, lists, k, mask);
    return lists;
}

inline MatchLists nearestWith(const cv::BFMatcher& matcher, InputArray query, InputArray train, int k,
                              InputArray mask = noArray(), bool compact = false) {
    MatchLists lists;
    matcher.knnMatch(query, train, lists, k, mask, compact);
    return lists;
}

inline MatchLists withinOf(int norm, InputArray query, InputArray train, float maxDistance,
                           InputArray mask = noArray()) {
    MatchLists lists = strayLists();
    gpufeat::BFMatcher(norm).radiusMatch(query, train, lists, maxDistance, mask);
    return lists;
}

inline Matches filteredOf(int norm, InputArray query, InputArray train, const gpufeat::MatchFilter& filter,
                          InputArray predicted = noArray(), InputArray trainPoints = noArray()) {
    Matches matches = strayLists()[0];
    gpufeat::BFMatcher(norm).matchFiltered(query, train, matches, filter, predicted, trainPoints);
    return matches;
}

/// Stock leaves equal distances in no particular order.
inline MatchLists inDocumentedOrder(MatchLists lists) {
    for (Matches& list : lists)
        std::sort(list.begin(), list.end(), [](const DMatch& a, const DMatch& b) {
            return std::tie(a.distance, a.imgIdx, a.trainIdx) < std::tie(b.distance, b.imgIdx, b.trainIdx);
        });
    return lists;
}

inline MatchLists stockWithin(const Mat& query, const Mat& train, int norm, float maxDistance,
                              const Mat& mask = Mat()) {
    MatchLists lists;
    cv::BFMatcher(norm).radiusMatch(query, train, lists, maxDistance, mask);
    return inDocumentedOrder(lists);
}

/// In double precision.
inline MatchLists trueNearest(const Mat_<float>& query, const Mat_<float>& train, int norm, int k) {
    MatchLists lists(query.rows);
    parallel_for_(Range(0, query.rows), [&](const Range& range) {
        std::vector<std::pair<double, int>> all;
        for (int q = range.start; q < range.end; ++q) {
            all.clear();
            for (int t = 0; t < train.rows; ++t)
                if (const double distance = trueDistance(query, train, norm, q, t); std::isfinite(distance))
                    all.emplace_back(distance, t);
            const int count = std::min(k, static_cast<int>(all.size()));
            std::partial_sort(all.begin(), all.begin() + count, all.end());
            for (int i = 0; i < count; ++i)
                lists[q].emplace_back(q, all[i].second, 0, static_cast<float>(all[i].first));
        }
    });
    return lists;
}

/// Whole numbers must give stock's bits, and other floats the true neighbours.
inline std::string faultOfNearest(const DescriptorKind& kind, const Mat& query, const Mat& train, int k) {
    const MatchLists actual = nearestOf(kind.norm, query, train, k);
    const std::string fault = kind.values == Values::floats
                                  ? differenceBeyondRounding(actual, trueNearest(query, train, kind.norm, k),
                                                             query, train, kind.norm)
                                  : difference(actual, stockNearest(query, train, kind.norm, k));
    return fault.empty() ? fault : kind.name() + format(", %dx%d, k %d: ", query.rows, train.rows, k) + fault;
}

inline std::string faultOfNearest(const DescriptorKind& kind, int queries, int trainRows, int k,
                                  int levels = 256) {
    return faultOfNearest(kind, kind.random(queries, 1, levels), kind.random(trainRows, 2, levels), k);
}

/// Every norm with every kind of value that it takes.
inline std::vector<DescriptorKind> kindsOfLength(int length) {
    std::vector<DescriptorKind> kinds{{NORM_HAMMING, Values::bytes, length},
                                      {NORM_HAMMING2, Values::bytes, length}};
    for (const int norm : {NORM_L1, NORM_L2, NORM_L2SQR})
        for (const Values values : {Values::bytes, Values::wholeFloats, Values::floats})
            kinds.push_back({norm, values, length});
    return kinds;
}

/// Allows about half of the pairs, with any value but 0, and none of the first query's.
inline Mat randomMask(int queries, int trainRows, int seed = 3) {
    Mat mask = noiseImage({trainRows, queries}, seed) - 128;
    mask.row(0) = 0;
    return mask;
}

inline std::vector<Point2f> randomPoints(int count, int seed) {
    std::vector<Point2f> points(count);
    RNG random(seed);
    // On whole coordinates, some are exactly at a search radius.
    for (Point2f& point : points)
        point = Point(random.uniform(0, 40), random.uniform(0, 40));
    return points;
}

} // namespace opencv_test
