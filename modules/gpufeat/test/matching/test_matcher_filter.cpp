// Filtered matching, of one pair and of batches.

#include "matching/matcher_support.hpp"

namespace opencv_test {
namespace {

using gpufeat::MatchFilter;

TEST(MatcherFilter, EachTestAloneAndAllTogether) {
    const Mat query = detectWith(*cv::ORB::create(2500), sampleImage("graf1.png")).descriptors;
    const Mat train = detectWith(*cv::ORB::create(900), sampleImage("graf3.png")).descriptors;
    for (const MatchFilter& filter : {MatchFilter(), MatchFilter(0), MatchFilter(1), MatchFilter(0, true),
                                      MatchFilter(0, false, 50), MatchFilter(0.9F, true, 60)}) {
        const Matches expected = stockFiltered(query, train, NORM_HAMMING, filter);
        ASSERT_GT(expected.size(), 30U);
        EXPECT_SAME_MATCHES(filteredOf(NORM_HAMMING, query, train, filter), expected);
    }
    Matches matches;
    gpufeat::BFMatcher(NORM_HAMMING, true).matchFiltered(query, train, matches);
    EXPECT_SAME_MATCHES(matches, stockFiltered(query, train, NORM_HAMMING, MatchFilter(0.8F, true)));
}

TEST(MatcherFilter, MutualTestsTheRatioBothWays) {
    // The first train row is distinct for the first query, but the second query is almost as near to it.
    const Mat query = (Mat1f(3, 1) << 10, 12.1F, 200);
    const Mat train = (Mat1f(3, 1) << 11, 100, 201);
    EXPECT_EQ(filteredOf(NORM_L2, query, train, MatchFilter(0.8F)).size(), 3U);
    EXPECT_SAME_MATCHES(filteredOf(NORM_L2, query, train, MatchFilter(0.8F, true)),
                        Matches{DMatch(2, 2, 0, 1)});
    EXPECT_SAME_MATCHES(filteredOf(NORM_L2, train, query, MatchFilter(0.8F, true)),
                        Matches{DMatch(2, 2, 0, 1)});
}

TEST(MatcherFilter, PointsMayBeDoubles) {
    const std::vector<Point2f> predicted = randomPoints(150, 3);
    const std::vector<Point2f> positions = randomPoints(300, 4);
    const Mat query = orbKind.random(150, 1);
    const Mat train = orbKind.random(300, 2);
    const MatchFilter filter(0, false, FLT_MAX, 5);
    const Matches expected = filteredOf(NORM_HAMMING, query, train, filter, predicted, positions);
    ASSERT_GT(expected.size(), 30U);
    const std::vector<Point2d> doubles(predicted.begin(), predicted.end());
    forEachContainer([&](auto kind) {
        const auto columns = copyAs(kind, Mat1d(Mat(positions).reshape(1)));
        EXPECT_SAME_MATCHES(filteredOf(NORM_HAMMING, query, train, filter, doubles, columns), expected);
    });
}

TEST(MatcherFilter, WindowsAroundPredictedPoints) {
    std::vector<Point2f> predicted = randomPoints(150, 3);
    predicted[7].x = NAN;
    const std::vector<Point2f> positions = randomPoints(300, 4);
    // Further columns, as a matrix of keypoints has.
    Mat wide;
    cv::copyMakeBorder(Mat(positions).reshape(1, 300), wide, 0, 0, 0, 3, BORDER_CONSTANT);
    for (const DescriptorKind& kind : {orbKind, siftKind})
        for (const MatchFilter& filter :
             {MatchFilter(0.95F, false, FLT_MAX, 1), MatchFilter(0, true, FLT_MAX, 5)}) {
            const Mat query = kind.random(150, 1);
            const Mat train = kind.random(300, 2);
            const Matches expected = stockFiltered(query, train, kind.norm, filter,
                                                   windowMask(predicted, positions, filter.searchRadius));
            ASSERT_GT(expected.size(), 30U);
            EXPECT_SAME_MATCHES(filteredOf(kind.norm, query, train, filter, predicted, positions), expected);
            forEachContainer([&](auto container) {
                EXPECT_SAME_MATCHES(filteredOf(kind.norm, query, train, filter,
                                               copyAs(container, Mat(predicted)), copyAs(container, wide)),
                                    expected);
            });
        }
}

TEST(MatcherBatch, ListedPairsOfUnequalImages) {
    const std::vector<Vec2i> pairs{{0, 2}, {2, 0}, {1, 0}, {0, 1}, {3, 2}, {2, 3}, {2, 2}};
    const MatchFilter filter(0.99F, true);
    const UserQueue queue;
    for (const DescriptorKind& kind : {orbKind, siftKind, {NORM_HAMMING2, Values::bytes, 17}}) {
        const std::vector<Mat> images{kind.random(70, 1), Mat(), kind.random(300, 2), kind.random(1, 3)};
        MatchLists expected;
        for (const Vec2i& pair : pairs)
            expected.push_back(stockFiltered(images[pair[0]], images[pair[1]], kind.norm, filter));
        const gpufeat::BFMatcher matcher(kind.norm);
        forEachContainer([&](auto container) {
            const auto inputs = copyEachAs(container, images);
            MatchLists lists = strayLists();
            matcher.matchFilteredBatch(inputs, images, pairs, lists, filter);
            EXPECT_SAME_MATCHES(lists, expected);
            matcher.matchFilteredBatch(inputs, inputs, {pairs[4]}, lists, filter);
            EXPECT_SAME_MATCHES(lists, MatchLists{expected[4]});
            matcher.matchFilteredBatch(inputs, inputs, {}, lists, filter);
            EXPECT_TRUE(lists.empty());

            gpufeat::DeviceMatches onDevice;
            matcher.matchFilteredAsync(inputs, inputs, pairs, onDevice, filter, noArray(), noArray(),
                                       queue.get());
            ASSERT_EQ(onDevice.pairCount(), 7);
            for (int pair = 0; pair < 7; ++pair) {
                EXPECT_SAME_MATCHES(downloaded(onDevice, pair), expected[pair]);
                EXPECT_EQ(onDevice.count(pair), static_cast<int>(expected[pair].size()));
            }
            EXPECT_TRUE(refuses([&] { onDevice.count(7); }, {"pair is 7", "7 pairs"}));
        });
    }
}

TEST(MatcherBatch, WholeAndOtherFloatsInOneBatch) {
    const std::vector<Mat> images{siftKind.random(90, 1), floatKind.random(70, 2) * 255,
                                  siftKind.random(50, 3)};
    const std::vector<Vec2i> pairs{{0, 1}, {0, 2}, {1, 2}};
    MatchLists lists;
    gpufeat::BFMatcher().matchFilteredBatch(images, images, pairs, lists, MatchFilter(0, true));
    for (size_t i = 0; i < pairs.size(); ++i)
        EXPECT_SAME_MATCHES(
            lists.at(i), filteredOf(NORM_L2, images[pairs[i][0]], images[pairs[i][1]], MatchFilter(0, true)));
}

TEST(MatcherBatch, EachPairHasItsOwnPredictions) {
    const std::vector<Mat> queries{orbKind.random(40, 1), orbKind.random(90, 2)};
    const std::vector<Mat> trains{orbKind.random(200, 3), orbKind.random(70, 4)};
    const std::vector<Mat> positions{Mat(randomPoints(200, 5), true), Mat(randomPoints(70, 6), true).t()};
    const std::vector<Vec2i> pairs{{1, 0}, {1, 1}, {0, 1}};
    const MatchFilter filter(0.95F, true, FLT_MAX, 6);
    std::vector<Mat> predicted;
    MatchLists expected;
    for (const Vec2i& pair : pairs) {
        predicted.emplace_back(randomPoints(queries[pair[0]].rows, 7 + pair[1]), true);
        expected.push_back(stockFiltered(queries[pair[0]], trains[pair[1]], NORM_HAMMING, filter,
                                         windowMask(predicted.back(), positions[pair[1]], 6)));
    }
    forEachContainer([&](auto kind) {
        MatchLists lists;
        gpufeat::BFMatcher(NORM_HAMMING)
            .matchFilteredBatch(queries, trains, pairs, lists, filter, copyEachAs(kind, predicted),
                                copyEachAs(kind, positions));
        EXPECT_SAME_MATCHES(lists, expected);
    });
}

TEST(MatcherBatch, VectorsOfPointsAndABlankFrame) {
    const std::vector<Mat> images{Mat(), orbKind.random(40, 1)};
    const std::vector<std::vector<Point2f>> points{{}, randomPoints(40, 2)};
    const gpufeat::BFMatcher matcher(NORM_HAMMING);
    const MatchFilter filter(0, false, FLT_MAX, 1);
    MatchLists lists;
    matcher.matchFilteredBatch(images, images, {{0, 1}, {1, 1}}, lists, filter, points, points);
    EXPECT_EQ(lists.at(1).size(), 40U);
    matcher.matchFilteredBatch(images, images, {{0, 1}}, lists, filter, std::vector<Mat>(1), points);
    EXPECT_TRUE(lists.at(0).empty());
}

TEST(MatcherBatch, UMatOverUnalignedHostMemory) {
    const Mat rows = orbKind.random(100, 1);
    const Mat shifted = Mat(1, 8 + 100 * 32, CV_8U).colRange(8, 8 + 100 * 32);
    const Mat wrapped(rows.size(), CV_8U, shifted.data);
    rows.copyTo(wrapped);
    EXPECT_SAME_MATCHES(filteredOf(NORM_HAMMING, wrapped.getUMat(ACCESS_READ), rows, MatchFilter()),
                        stockFiltered(rows, rows, NORM_HAMMING, MatchFilter()));
}

} // namespace
} // namespace opencv_test
