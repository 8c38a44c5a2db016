// Filtered matching, batches, enqueue-only calls, and behaviour over many calls and threads.

#include "matcher_support.hpp"
#include "threads.hpp"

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

TEST(MatcherAsync, ShortListsArePaddedAndCountsAreTrue) {
    const Mat query = orbKind.random(30, 1);
    const Mat train = orbKind.random(400, 2);
    const gpufeat::BFMatcher matcher(NORM_HAMMING);
    const UserQueue queue;
    forEachContainer([&](auto indices) {
        auto distances = indices;
        auto counts = indices;
        for (const int k : {2, 300})
            for (const int rows : {0, 1}) {
                matcher.knnMatchAsync(query, train.rowRange(0, rows), indices, distances, k, noArray(),
                                      queue.get());
                EXPECT_EQ(countNonZero(copyToMat(indices) == -1), 30 * (k - rows));
                EXPECT_EQ(countNonZero(copyToMat(distances) == FLT_MAX), 30 * (k - rows));
            }
        matcher.radiusMatchAsync(query, train, indices, distances, counts, 110, 5, noArray(), queue.get());
        MatchLists expected = stockWithin(query, train, NORM_HAMMING, 110);
        Mat_<int> expectedCounts;
        for (Matches& list : expected) {
            expectedCounts.push_back(static_cast<int>(list.size()));
            list.resize(std::min<size_t>(list.size(), 5));
        }
        ASSERT_TRUE(countNonZero(expectedCounts > 5) > 0 && countNonZero(expectedCounts < 5) > 0);
        EXPECT_SAME_MATCHES(listsOfRows(copyToMat(indices), copyToMat(distances)), expected);
        EXPECT_TRUE(areEqual(copyToMat(counts), expectedCounts));
        matcher.knnMatchAsync(Mat(), train, indices, distances, 2);
        EXPECT_TRUE(indices.empty() && distances.empty());
    });
}

std::vector<Point2f> pointsOf(const Features& features) {
    std::vector<Point2f> points;
    KeyPoint::convert(features.keypoints, points);
    return points;
}

void expectMatchesOfFeatures(const gpufeat::DeviceFeatures& features, int norm, const gpufeat::Queue& queue) {
    const std::vector<Vec2i> pairs{{0, 1}, {1, 0}, {0, 2}, {2, 1}};
    gpufeat::DeviceMatches matches;
    for (const MatchFilter& filter : {MatchFilter(0.8F, true), MatchFilter(0.9F, true, FLT_MAX, 160.3F)}) {
        gpufeat::BFMatcher(norm).matchFeaturesAsync(features, features, pairs, matches, filter, noArray(),
                                                    queue);
        for (int i = 0; i < 4; ++i) {
            const Matches actual = downloaded(matches, i);
            const Features query = downloaded(features, pairs[i][0]);
            const Features train = downloaded(features, pairs[i][1]);
            const Mat mask = filter.searchRadius > 0
                                 ? windowMask(pointsOf(query), pointsOf(train), filter.searchRadius)
                                 : Mat();
            EXPECT_SAME_MATCHES(actual,
                                stockFiltered(query.descriptors, train.descriptors, norm, filter, mask));
            EXPECT_EQ(actual.size() > 10, i < 2);
        }
    }
}

std::vector<Mat> twoViewsAndABlank() {
    return {sampleImage("box.png"), sampleImage("box_in_scene.png"), Mat::zeros(80, 80, CV_8U)};
}

TEST(MatcherFeatures, OrbToMatchesOnEachQueue) {
    const UserQueue own;
    for (const gpufeat::Queue& queue : {gpufeat::Queue(), own.get()})
        for (const int pointsCompared : {2, 4}) {
            const auto orb = gpufeat::ORB::create(600, 1.2F, 8, 31, 0, pointsCompared);
            gpufeat::DeviceFeatures features;
            orb->detectAndComputeAsync(twoViewsAndABlank(), noArray(), features, queue);
            expectMatchesOfFeatures(features, orb->defaultNorm(), queue);
        }
}

TEST(MatcherFeatures, SiftToMatchesAsFloatsAndBytes) {
    const UserQueue queue;
    for (const int depth : {CV_32F, CV_8U}) {
        gpufeat::DeviceFeatures features;
        gpufeat::SIFT::create(0, 3, 0.04, 10, 1.6, depth)
            ->detectAndComputeAsync(twoViewsAndABlank(), noArray(), features, queue.get());
        expectMatchesOfFeatures(features, NORM_L2, queue.get());
        gpufeat::DeviceMatches matches;
        gpufeat::BFMatcher().matchFeaturesAsync(features, features, {{1, 0}}, matches);
        EXPECT_SAME_MATCHES(downloaded(matches),
                            stockFiltered(downloaded(features, 1).descriptors,
                                          downloaded(features, 0).descriptors, NORM_L2, MatchFilter()));
    }
}

TEST(MatcherFeatures, PredictionsAndViews) {
    const UserQueue queue;
    gpufeat::DeviceFeatures features;
    gpufeat::ORB::create()->detectAndComputeAsync(twoViewsAndABlank(), noArray(), features, queue.get());
    const Features query = downloaded(features, 1);
    const Features train = downloaded(features, 0);
    std::vector<Point2f> predicted = pointsOf(query);
    for (Point2f& point : predicted)
        point -= Point2f(30, 110);
    const MatchFilter filter(0, false, FLT_MAX, 20.3F);
    const Matches expected = stockFiltered(query.descriptors, train.descriptors, NORM_HAMMING, filter,
                                           windowMask(predicted, pointsOf(train), filter.searchRadius));
    gpufeat::DeviceMatches matches;
    const auto enqueue = [&] {
        gpufeat::BFMatcher(NORM_HAMMING)
            .matchFeaturesAsync(features, features, {{1, 0}}, matches, filter, predicted, queue.get());
    };
    EXPECT_TRUE(refuses(enqueue, {"predictedPoints is", std::to_string(features.capacity())}));
    predicted.resize(features.capacity());
    enqueue();
    EXPECT_SAME_MATCHES(downloaded(matches), expected);

    const auto expectViews = [&](auto rows) {
        auto summary = rows;
        matches.view(rows, summary);
        const int count = static_cast<int>(expected.size());
        EXPECT_EQ(Vec2i(copyToMat(summary)), Vec2i(count, gpufeat::FEATURES_COMPLETE));
        const Mat fetched = copyToMat(rows.rowRange(0, count));
        EXPECT_SAME_MATCHES(Matches(fetched.ptr<DMatch>(), fetched.ptr<DMatch>() + count), expected);
    };
    if (queue.get().backend() == gpufeat::BACKEND_CUDA)
        expectViews(cuda::GpuMat());
    if (queue.get().backend() == gpufeat::BACKEND_OPENCL)
        expectViews(UMat());
}

TEST(MatcherFeatures, PredictionsInAUMatAreReadAfterOpenCvHasWrittenThem) {
    const UMat image = copyAs(UMat(), sampleImage("box.png"));
    gpufeat::DeviceFeatures features;
    gpufeat::ORB::create()->detectAndComputeAsync(image, noArray(), features);
    std::vector<Point2f> points = pointsOf(downloaded(features));
    const size_t count = points.size();
    points.resize(features.capacity());
    const UMat right = copyAs(UMat(), Mat(points));
    const UMat large = copyAs(UMat(), noiseImage({4000, 4000}));
    UMat predicted = copyAs(UMat(), Mat::zeros(right.size(), right.type()));
    UMat delay;
    for (int i = 0; i < 20; ++i)
        large.copyTo(delay);
    right.copyTo(predicted);
    gpufeat::DeviceMatches matches;
    gpufeat::BFMatcher(NORM_HAMMING)
        .matchFeaturesAsync(features, features, {{0, 0}}, matches, MatchFilter(0, false, FLT_MAX, 1),
                            predicted);
    EXPECT_EQ(downloaded(matches).size(), count);
}

TEST(MatcherFeatures, OverflowAndUnusableFeaturesAreReported) {
    const Mat image = sampleImage("box.png");
    const auto orb = gpufeat::ORB::create();
    gpufeat::DeviceFeatures all;
    gpufeat::DeviceFeatures few(50);
    gpufeat::DeviceMatches matches;
    gpufeat::BFMatcher matcher(NORM_HAMMING);
    const auto enqueue = [&] { matcher.matchFeaturesAsync(all, few, {{0, 0}}, matches); };
    EXPECT_TRUE(refuses(enqueue, {"queryFeatures holds no images"}));
    orb->detectAndComputeAsync(image, noArray(), all);
    orb->detectAsync(image, noArray(), few);
    EXPECT_TRUE(refuses(enqueue, {"trainFeatures has no descriptors"}));
    orb->detectAndComputeAsync(image, noArray(), few);
    enqueue();
    EXPECT_TRUE(refuses([&] { downloaded(matches); }, {"pair 0", "capacity"}));
    EXPECT_TRUE(refuses([&] { matches.count(); }, {"pair 0", "capacity"}));
    const bool isCuda = testedBackend() == gpufeat::BACKEND_CUDA;
    matcher.setBackend(isCuda ? gpufeat::BACKEND_OPENCL : gpufeat::BACKEND_CUDA);
    EXPECT_TRUE(
        refuses(enqueue, {gpufeat::available(matcher.getBackend()) ? "must be the same" : "no device"}));
}

TEST(MatcherFeatures, RefillingOnAnotherThreadsQueueWaitsForTheMatcher) {
    const std::vector<Mat> frames{sampleImage("box.png"), sampleImage("box_in_scene.png")};
    const auto orb = gpufeat::ORB::create();
    gpufeat::DeviceFeatures fixed;
    gpufeat::DeviceFeatures changing;
    orb->detectAndComputeAsync(frames[0], noArray(), fixed);
    std::vector<gpufeat::DeviceMatches> results(10);
    for (size_t i = 0; i < results.size(); ++i) {
        orb->detectAndComputeAsync(frames[i % 2], noArray(), changing);
        std::thread([&] {
            gpufeat::BFMatcher(NORM_HAMMING).matchFeaturesAsync(changing, fixed, {{0, 0}}, results[i]);
        }).join();
    }
    for (size_t i = 0; i < results.size(); ++i)
        EXPECT_SAME_MATCHES(downloaded(results[i]),
                            stockFiltered(detectWith(*orb, frames[i % 2]).descriptors,
                                          downloaded(fixed).descriptors, NORM_HAMMING, MatchFilter()));
}

TEST(MatcherLoad, HundredCallsGiveTheSameBytesInTheSameMemory) {
    const Mat query = floatKind.random(40, 1);
    const Mat train = floatKind.random(500, 2);
    const auto both = [&] {
        return std::pair(nearestOf(NORM_L2, query, train, 2), withinOf(NORM_L2, query, train, 4.4F));
    };
    const auto expected = both();
    both();
    const size_t held = gpufeat::deviceMemoryInUse();
    for (int i = 0; i < 100; ++i) {
        const auto actual = both();
        ASSERT_EQ(difference(actual.first, expected.first) + difference(actual.second, expected.second), "");
    }
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), held);
}

TEST(MatcherLoad, ThreadsSharingOneObject) {
    const Mat train = siftKind.random(400, 9);
    gpufeat::BFMatcher matcher;
    matcher.add(train);
    onEightThreads([&](int thread) {
        const Mat query = siftKind.random(40 + 9 * thread, thread + 1);
        const UserQueue queue;
        gpufeat::DeviceMatches onDevice;
        MatchLists lists;
        for (int k = 1; k < 4; ++k)
            forEachContainer([&](auto kind) {
                const auto own = copyAs(kind, query);
                matcher.matchFilteredAsync(own, train, {{0, 0}}, onDevice, MatchFilter(0, true), noArray(),
                                           noArray(), queue.get());
                matcher.knnMatch(own, lists, k);
                EXPECT_SAME_MATCHES(lists, stockNearest(query, train, NORM_L2, k));
                EXPECT_SAME_MATCHES(downloaded(onDevice),
                                    stockFiltered(query, train, NORM_L2, MatchFilter(0, true)));
            });
    });
}

} // namespace
} // namespace opencv_test
