// Containers, views, collections, and what the matcher refuses.

#include "matching/matcher_support.hpp"

namespace opencv_test {
namespace {

/// A view with odd offsets, into a parent that is full of other values.
template <class Container>
Container viewAs(const Container& kind, const Mat& from, int left = 3) {
    Mat parent;
    cv::copyMakeBorder(from, parent, 1, 2, left, 16 - left, BORDER_CONSTANT, Scalar(77));
    return copyAs(kind, parent)(Rect(left, 1, from.cols, from.rows));
}

TEST(MatcherContainers, AnyMixOfViews) {
    for (const DescriptorKind& kind : {orbKind, siftKind, {NORM_HAMMING2, Values::bytes, 61}}) {
        const Mat query = kind.random(50, 1);
        const Mat train = kind.random(130, 2);
        const Mat mask = randomMask(50, 130);
        const MatchLists expected = stockNearest(query, train, kind.norm, 2);
        forEachContainer([&](auto first) {
            forEachContainer([&](auto second) {
                EXPECT_SAME_MATCHES(nearestOf(kind.norm, viewAs(first, query), viewAs(second, train, 16), 2),
                                    expected);
                EXPECT_SAME_MATCHES(nearestWith(gpufeat::BFMatcher(kind.norm), copyAs(first, query),
                                                viewAs(second, train), 2),
                                    expected);
                EXPECT_SAME_MATCHES(
                    nearestOf(kind.norm, copyAs(first, query), train, 2, viewAs(second, mask)),
                    stockNearest(query, train, kind.norm, 2, mask));
            });
        });
    }
}

TEST(MatcherContainers, OutputViewsChangeNothingAroundThem) {
    const Mat query = orbKind.random(50, 1);
    const Mat train = orbKind.random(300, 2);
    const UserQueue queue;
    for (const int k : {1, 2, 5})
        forEachContainer([&](auto kind) {
            const Rect place(1, 2, k, 50);
            Mat indices(54, 8, CV_32S, Scalar(9));
            Mat distances(54, 8, CV_32F, Scalar(9));
            const auto indexParent = copyAs(kind, indices);
            const auto distanceParent = copyAs(kind, distances);
            auto indexView = indexParent(place);
            auto distanceView = distanceParent(place);
            gpufeat::BFMatcher(NORM_HAMMING)
                .knnMatchAsync(query, train, indexView, distanceView, k, noArray(), queue.get());
            indices = copyToMat(indexParent);
            distances = copyToMat(distanceParent);
            EXPECT_SAME_MATCHES(listsOfRows(indices(place), distances(place)),
                                stockNearest(query, train, NORM_HAMMING, k));
            indices(place) = 9;
            distances(place) = 9;
            EXPECT_EQ(countNonZero(indices != 9) + countNonZero(distances != 9), 0);
        });
}

TEST(MatcherContainers, AnOutputMayBeAnInput) {
    const DescriptorKind kind{NORM_L1, Values::wholeFloats, 4};
    const Mat rows = kind.random(3000, 1);
    const UserQueue queue;
    forEachContainer([&](auto container) {
        auto both = copyAs(container, rows);
        auto indices = container;
        gpufeat::BFMatcher(NORM_L1).knnMatchAsync(both, both, indices, both, 4, noArray(), queue.get());
        EXPECT_SAME_MATCHES(listsOfRows(copyToMat(indices), copyToMat(both)),
                            stockNearest(rows, rows, NORM_L1, 4));
    });
}

/// Images of 40, 0, 100 and 1 rows, with many ties between them.
class MatcherCollection : public testing::Test {
protected:
    MatchLists byImage(MatchLists lists) const {
        for (Matches& list : lists)
            for (DMatch& match : list)
                while (match.trainIdx >= images[match.imgIdx].rows)
                    match.trainIdx -= images[match.imgIdx++].rows;
        return lists;
    }

    void expectStockAnswers(gpufeat::BFMatcher& matcher, InputArrayOfArrays masks,
                            const Mat& joinedMask) const {
        MatchLists lists = strayLists();
        for (const int k : {1, 2, 7, 200}) {
            matcher.knnMatch(query, lists, k, masks);
            EXPECT_SAME_MATCHES(lists, byImage(stockNearest(query, joined, NORM_HAMMING, k, joinedMask)));
        }
        matcher.radiusMatch(query, lists, 13, masks);
        EXPECT_SAME_MATCHES(lists, byImage(stockWithin(query, joined, NORM_HAMMING, 13, joinedMask)));
    }

    const Mat joined = orbKind.random(141, 2, 2);
    const Mat query = joined.rowRange(100, 141);
    const std::vector<Mat> images{joined.rowRange(0, 40), Mat(), joined.rowRange(40, 140), joined.row(140)};
};

TEST_F(MatcherCollection, InEachContainerWithMasks) {
    Mat mask = randomMask(41, 141);
    mask.colRange(0, 40) = 1;
    const std::vector<Mat> masks{Mat(), Mat(), mask.colRange(40, 140), mask.col(140)};
    forEachContainer([&](auto kind) {
        gpufeat::BFMatcher matcher(NORM_HAMMING);
        matcher.add(copyEachAs(kind, images));
        expectStockAnswers(matcher, noArray(), Mat());
        expectStockAnswers(matcher, copyEachAs(kind, masks), mask);
        MatchLists lists = strayLists();
        static_cast<DescriptorMatcher&>(matcher).knnMatch(query, lists, 2, masks);
        EXPECT_SAME_MATCHES(lists, byImage(stockNearest(query, joined, NORM_HAMMING, 2, mask)));

        gpufeat::BFMatcher mutual(NORM_HAMMING, true);
        mutual.add(copyEachAs(kind, images));
        EXPECT_TRUE(refuses([&] { mutual.knnMatch(query, lists, 2); }, {"k is 2", "crossCheck"}));
        Matches matches = strayLists()[0];
        mutual.match(query, matches, masks);
        EXPECT_SAME_MATCHES(matches, byImage({stockFiltered(query, joined, NORM_HAMMING,
                                                            gpufeat::MatchFilter(0, true), mask)})[0]);
    });
}

TEST_F(MatcherCollection, MixedContainersKeepTheirOrderAndCloneDeeply) {
    forEachContainer([&](auto kind) {
        gpufeat::BFMatcher matcher(NORM_HAMMING);
        matcher.setBackend(testedBackend());
        auto first = copyAs(kind, images[0]);
        matcher.add(first);
        matcher.add(std::vector<Mat>{images[1], images[2]});
        matcher.add(copyAs(UMat(), images[3]));
        expectStockAnswers(matcher, noArray(), Mat());

        const auto copy = matcher.clone().dynamicCast<gpufeat::BFMatcher>();
        EXPECT_TRUE(matcher.clone(true)->empty());
        first.setTo(Scalar(255));
        matcher.clear();
        EXPECT_TRUE(matcher.empty());
        EXPECT_EQ(copy->getBackend(), testedBackend());
        expectStockAnswers(*copy, noArray(), Mat());
        MatchLists lists = strayLists();
        matcher.knnMatch(query, lists, 2);
        EXPECT_TRUE(lists.empty());
    });
}

TEST_F(MatcherCollection, BaseClassCallsReplaceTheirOutputs) {
    const Ptr<DescriptorMatcher> matcher = gpufeat::BFMatcher::create(NORM_HAMMING);
    MatchLists lists = strayLists();
    matcher->knnMatch(query, joined, lists, 2);
    EXPECT_SAME_MATCHES(lists, stockNearest(query, joined, NORM_HAMMING, 2));
    matcher->radiusMatch(query, joined, lists, 13);
    EXPECT_SAME_MATCHES(lists, stockWithin(query, joined, NORM_HAMMING, 13));
    matcher->add(images);
    matcher->knnMatch(query, lists, 3);
    EXPECT_SAME_MATCHES(lists, byImage(stockNearest(query, joined, NORM_HAMMING, 3)));
    matcher->radiusMatch(query, lists, 13);
    EXPECT_SAME_MATCHES(lists, byImage(stockWithin(query, joined, NORM_HAMMING, 13)));
}

TEST(MatcherRefusals, Descriptors) {
    const Mat bytes = orbKind.random(5, 1);
    const Mat floats = siftKind.random(5, 1);
    const auto refusesToMatch = [](int norm, const Mat& query, const Mat& train,
                                   const std::vector<std::string>& words) {
        return refuses([&] { nearestOf(norm, query, train, 2); }, words);
    };
    EXPECT_TRUE(refuses([] { gpufeat::BFMatcher::create(NORM_INF); }, {"normType is 1", "NORM_HAMMING2"}));
    EXPECT_TRUE(
        refusesToMatch(NORM_L2, bytes, floats, {"trainDescriptors has rows of 128 CV_32FC1", "32 CV_8UC1"}));
    EXPECT_TRUE(refusesToMatch(NORM_L2, bytes, bytes.colRange(0, 31), {"rows of 31", "rows of 32"}));
    EXPECT_TRUE(refusesToMatch(NORM_HAMMING, floats, floats, {"queryDescriptors is CV_32FC1", "Hamming"}));
    EXPECT_TRUE(refusesToMatch(NORM_L2, Mat_<double>(floats), floats, {"CV_64FC1", "CV_8UC1 or CV_32FC1"}));
    EXPECT_TRUE(refusesToMatch(NORM_L2, bytes, bytes.reshape(2), {"trainDescriptors is CV_8UC2"}));
    EXPECT_TRUE(refusesToMatch(NORM_L2, Mat::zeros(1, 65537, CV_8U), bytes, {"65537", "65536"}));

    gpufeat::BFMatcher matcher(NORM_HAMMING);
    matcher.add(std::vector<Mat>{bytes, bytes.colRange(0, 16)});
    Matches matches;
    EXPECT_TRUE(refuses([&] { matcher.match(bytes, matches); }, {"trainDescriptors[1]", "16"}));
    EXPECT_TRUE(refuses([&] { matcher.setBackend(static_cast<gpufeat::Backend>(3)); }, {"backend is 3"}));
    EXPECT_EQ(matchWith(matcher, bytes, bytes).size(), 5U);
}

TEST(MatcherRefusals, CountsAndMasks) {
    const Mat rows = orbKind.random(5, 1);
    const gpufeat::BFMatcher mutual(NORM_HAMMING, true);
    gpufeat::BFMatcher matcher(NORM_HAMMING);
    Mat a;
    Mat b;
    EXPECT_TRUE(refuses([&] { nearestOf(NORM_L1, rows, rows, 0); }, {"k is 0"}));
    EXPECT_TRUE(refuses([&] { nearestWith(mutual, rows, rows, 2); }, {"k is 2", "crossCheck"}));
    EXPECT_TRUE(refuses([&] { mutual.knnMatchAsync(rows, rows, a, b, 1); }, {"crossCheck"}));
    EXPECT_TRUE(refuses([&] { matcher.knnMatchAsync(rows, rows, a, a, 1); }, {"the same matrix"}));
    EXPECT_TRUE(refuses([&] { matcher.radiusMatchAsync(rows, rows, a, b, a, 1, 1); }, {"the same matrix"}));
    EXPECT_TRUE(
        refuses([&] { matcher.radiusMatchAsync(rows, rows, a, b, noArray(), 1, 0); }, {"capacity is 0"}));
    for (const float radius : {-1.0F, NAN})
        EXPECT_TRUE(refuses([&] { withinOf(NORM_L1, rows, rows, radius); }, {"maxDistance is"}));
    EXPECT_TRUE(refuses([&] { nearestOf(NORM_L1, rows, rows, 1, randomMask(5, 4)); },
                        {"mask is 5 rows of 4", "of 5"}));
    EXPECT_TRUE(refuses([&] { nearestOf(NORM_L1, rows, rows, 1, Mat::ones(5, 5, CV_32F)); },
                        {"CV_32FC1", "CV_8UC1"}));
    matcher.add(std::vector<Mat>(2, rows));
    Matches matches;
    EXPECT_TRUE(
        refuses([&] { matcher.match(rows, matches, randomMask(5, 5)); }, {"masks has 1", "2 train images"}));
}

TEST(MatcherRefusals, FiltersPointsAndPairs) {
    using gpufeat::MatchFilter;
    const Mat rows = orbKind.random(5, 1);
    const std::vector<Point2f> points = randomPoints(5, 1);
    const MatchFilter window(0, false, FLT_MAX, 3);
    const auto refusesFilter = [&](const MatchFilter& filter, InputArray predicted, InputArray train,
                                   const std::vector<std::string>& words) {
        return refuses([&] { filteredOf(NORM_HAMMING, rows, rows, filter, predicted, train); }, words);
    };
    EXPECT_TRUE(refusesFilter(MatchFilter(1.5F), noArray(), noArray(), {"ratio is 1.5"}));
    EXPECT_TRUE(refusesFilter(MatchFilter(NAN), noArray(), noArray(), {"ratio is"}));
    EXPECT_TRUE(refusesFilter(MatchFilter(0, false, -1), noArray(), noArray(), {"maxDistance is -1"}));
    EXPECT_TRUE(refusesFilter(MatchFilter(0, false, 1, -2), points, points, {"searchRadius is -2"}));
    EXPECT_TRUE(
        refusesFilter(MatchFilter(), points, points, {"predictedPoints is given", "searchRadius is 0"}));
    EXPECT_TRUE(refusesFilter(window, points, noArray(), {"trainPoints has 0"}));
    EXPECT_TRUE(refusesFilter(window, randomPoints(4, 1), points, {"predictedPoints is", "5 points"}));
    EXPECT_TRUE(refusesFilter(window, points, Mat::zeros(5, 2, CV_32FC3), {"trainPoints is", "CV_32FC3"}));

    const auto refusesPairs = [&](const std::vector<Vec2i>& pairs, const std::vector<std::string>& words) {
        MatchLists lists;
        return refuses(
            [&] {
                gpufeat::BFMatcher().matchFilteredBatch(std::vector<Mat>(2, rows), std::vector<Mat>(3, rows),
                                                        pairs, lists, MatchFilter());
            },
            words);
    };
    EXPECT_TRUE(refusesPairs({{0, -1}}, {"pairs[0] is (0, -1)", "2 query images and 3 train images"}));
    EXPECT_TRUE(refusesPairs(std::vector<Vec2i>{{0, 2}, {2, 0}}, {"pairs[1] is (2, 0)"}));

    EXPECT_TRUE(refusesPairs(std::vector<Vec2i>(65536), {"65536 pairs", "65535"}));
}

} // namespace
} // namespace opencv_test
