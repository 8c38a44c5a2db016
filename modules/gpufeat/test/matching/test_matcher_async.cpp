// Enqueue-only calls, the matching of DeviceFeatures, and behaviour over many calls and threads.

#include "matching/matcher_support.hpp"
#include "support/threads.hpp"

namespace opencv_test {
namespace {

using gpufeat::MatchFilter;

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
            const Mat mask =
                filter.searchRadius > 0
                    ? windowMask(pointsOf(query.keypoints), pointsOf(train.keypoints), filter.searchRadius)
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
    std::vector<Point2f> predicted = pointsOf(query.keypoints);
    for (Point2f& point : predicted)
        point -= Point2f(30, 110);
    const MatchFilter filter(0, false, FLT_MAX, 20.3F);
    const Matches expected =
        stockFiltered(query.descriptors, train.descriptors, NORM_HAMMING, filter,
                      windowMask(predicted, pointsOf(train.keypoints), filter.searchRadius));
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
    std::vector<Point2f> points = pointsOf(downloaded(features).keypoints);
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
