// Which corners are chosen: exactly the greedy ones, and nearly always stock's.

#include "corners/corner_trials.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

Features foundByFunction(const Mat& image, const CornerOptions& o, const Mat& mask = {},
                         InputArray points = noArray()) {
    std::vector<Point2f> corners;
    std::vector<float> qualities;
    gpufeat::goodFeaturesAwayFrom(image, points, corners, o.maxCorners, o.quality, o.minDistance, mask,
                                  qualities, o.response.blockSize, o.response.ksize, o.response.isHarris,
                                  o.response.k);
    Features features;
    for (size_t i = 0; i < corners.size(); ++i)
        features.keypoints.emplace_back(corners[i], o.response.blockSize, -1, qualities.at(i));
    return features;
}

size_t expectGreedy(const Mat& image, const CornerOptions& options, const Mat& mask = {}) {
    const Features expected = greedyCorners(image, options, mask);
    EXPECT_SAME_FEATURES(foundByFunction(image, options, mask), expected) << options.text();
    return expected.keypoints.size();
}

Mat withoutDiscs(Size size, const Mat& mask, const Mat& points, double distance) {
    Mat drawn = mask.empty() ? Mat(size, CV_8U, 255) : mask.clone();
    for (int i = 0; i < points.rows; ++i)
        clearDisc(drawn, points.at<Point2f>(i), distance);
    return drawn;
}

Trial drawCorners(Size size, RNG& rng) {
    const int seed = rng.uniform(0, 1000);
    const int kind = size.area() > 1e8 ? 0 : rng.uniform(0, 7);
    const Mat image = kind == 1   ? dotGrid(size, rng.uniform(3, 8))
                      : kind == 2 ? plateauPattern(size)
                      : kind == 3 ? windingRamp(size, 6)
                                  : noiseImage(size, seed,
                                               kind == 4   ? CV_8UC3
                                               : kind == 5 ? CV_32FC1
                                                           : CV_8UC1);
    const Mat mask = rng.uniform(0, 3) == 0 ? Mat(noiseImage(size, seed + 1) / 200) : Mat();
    Mat points(oneOf(rng, {0, 0, 1, 20}), 1, CV_32FC2);
    if (!points.empty())
        rng.fill(points, RNG::UNIFORM, Scalar::all(-5), Scalar(size.width + 5, size.height + 5));
    const CornerOptions o{oneOf(rng, {0, 0, 1, 30, 1000}),
                          oneOf(rng, {0.001, 0.01, 0.3}),
                          oneOf(rng, {0.0, 1.0, 1.2, 1.5, 2.0, 3.0, rng.uniform(1.0, 12.0), 10.0, 40.0}),
                          {rng.uniform(0, 3) == 0, oneOf(rng, {2, 3, 3, 5}), oneOf(rng, {3, 3, 5, -1})}};
    return {format("image kind %d, %d points, ", kind, points.rows) + o.text(),
            {image, mask, points},
            2,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* /*queue*/) {
                gpufeat::goodFeaturesAwayFrom(in[0], in[2], out[0], o.maxCorners, o.quality, o.minDistance,
                                              in[1], out[1], o.response.blockSize, o.response.ksize,
                                              o.response.isHarris, o.response.k);
            },
            [=](const Mats& in, const Mats& out) {
                Features actual;
                for (int i = 0; i < out[0].rows; ++i)
                    actual.keypoints.emplace_back(out[0].at<Point2f>(i), o.response.blockSize, -1,
                                                  out[1].at<float>(i));
                return difference(actual,
                                  greedyCorners(in[0], o, withoutDiscs(size, in[1], in[2], o.minDistance)));
            }};
}

/// One object serves all of a trial's calls, so threads share it.
Trial drawDetection(Size size, RNG& rng) {
    const int seed = rng.uniform(0, 1000);
    const Mat image = noiseImage(size, seed, size.area() > 1e8 ? CV_8UC1 : CV_8UC(oneOf(rng, {1, 1, 3, 4})));
    const Mat mask = rng.uniform(0, 2) == 0 ? Mat(noiseImage(size, seed + 1) / 200) : Mat();
    const CornerOptions o{oneOf(rng, {0, 30}), 0.01, oneOf(rng, {1.0, 4.5}), {rng.uniform(0, 2) == 0}};
    const auto detector = o.create();
    detector->setInputRange(0, 255);
    return {o.text(),
            {image, mask},
            1,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* /*queue*/) {
                detector->detectArrays(in[0], in[1], out[0]);
            },
            [=](const Mats& in, const Mats& out) {
                return difference({keypointsOfRows(out[0]), {}}, greedyCorners(in[0], o, in[1]));
            }};
}

GPUFEAT_TEST_OPERATION(GoodFeatures, drawCorners)
GPUFEAT_TEST_OPERATION(GoodFeaturesDetector, drawDetection)

/// How many corners the two lists share.
size_t commonCount(const std::vector<Point2f>& some, const std::vector<Point2f>& others) {
    return std::count_if(some.begin(), some.end(), [&](Point2f point) {
        return std::find(others.begin(), others.end(), point) != others.end();
    });
}

TEST(GoodFeatures, AreStocksOnPhotographs) {
    double lowestShare = 1;
    size_t all = 0;
    size_t allCommon = 0;
    for (const std::string& name : photographNames())
        for (const bool isHarris : {false, true}) {
            const Mat image = sampleImage(name);
            std::vector<Point2f> actual;
            std::vector<Point2f> stock;
            gpufeat::goodFeaturesToTrack(image, actual, 1000, 0.01, 10, noArray(), 3, isHarris);
            cv::goodFeaturesToTrack(image, stock, 1000, 0.01, 10, noArray(), 3, isHarris);
            const size_t common = commonCount(stock, actual);
            const double share =
                static_cast<double>(common) / static_cast<double>(std::max(stock.size(), actual.size()));
            EXPECT_GE(share, 0.99) << name << (isHarris ? ", Harris" : "");
            lowestShare = std::min(lowestShare, share);
            all += stock.size();
            allCommon += common;
        }
    std::cout << allCommon << " of stock's " << all << " corners; the lowest share is " << lowestShare
              << "\n";
}

TEST(GoodFeatures, AreStocksOnViewsWithMasksAndEverySetting) {
    const Mat bytes = sampleImage("building.jpg");
    const Rect part(301, 103, 333, 251);
    const Mat mask = patternedMask(bytes.size())(part);
    for (const Mat& image : {bytes(part), Mat(Mat_<float>(bytes) / 255)(part)})
        for (const bool isHarris : {false, true})
            for (const int blockSize : {2, 3, 4, 7})
                for (const int aperture : {1, 3, 5, 7, -1}) {
                    SCOPED_TRACE(ResponseOptions({isHarris, blockSize, aperture}).text());
                    std::vector<Point2f> actual;
                    std::vector<Point2f> stock;
                    gpufeat::goodFeaturesToTrack(image, actual, 0, 1e-3, 4.5, mask, blockSize, aperture,
                                                 isHarris);
                    cv::goodFeaturesToTrack(image, stock, 0, 1e-3, 4.5, mask, blockSize, aperture, isHarris);
                    EXPECT_GT(stock.size(), 50U);
                    EXPECT_GE(100 * commonCount(stock, actual), 99 * std::max(stock.size(), actual.size()));
                }
}

TEST(GoodFeatures, AreGreedyAtEveryDistance) {
    const Mat image = mosaic("small");
    for (const double distance :
         {0.0, 1.0, 1.01, 1.4142, 1.4143, 2.0, 2.83, 5.0, 9.9, 10.0, 30.0, 300.0, 1e4, 1e300})
        for (const int count : {0, 150})
            EXPECT_GT(expectGreedy(image, {count, 0.001, distance}), 0U);
}

TEST(GoodFeatures, AreGreedyOnLongChainsOfConflicts) {
    for (const int rowSpacing : {5, 12})
        for (const double distance : {6.0, 11.0})
            EXPECT_GT(expectGreedy(windingRamp({640, 480}, rowSpacing), {0, 0.01, distance}), 1000U);
}

TEST(GoodFeatures, BreakTiesAsStockDoes) {
    const Mat dots = dotGrid({640, 480}, 5);
    for (const int count : {0, 500}) {
        std::vector<Point2f> actual;
        std::vector<Point2f> stock;
        gpufeat::goodFeaturesToTrack(dots, actual, count, 0.01, 12);
        cv::goodFeaturesToTrack(dots, stock, count, 0.01, 12);
        EXPECT_GE(stock.size(), 500U);
        EXPECT_TRUE(actual == stock);
    }
}

TEST(GoodFeatures, AreGreedyOnCheckerboardsAroundTheDistance) {
    for (const int square : {8, 10, 11, 12})
        EXPECT_GT(expectGreedy(checkerboard({320, 240}, square), {0}), 200U);
}

TEST(GoodFeatures, LoseNoneWhenEveryPixelIsAPeak) {
    const Mat plateau = plateauPattern({300, 200});
    EXPECT_GT(expectGreedy(plateau, {0, 0.01, 0}), plateau.total() * 9 / 10);
    expectGreedy(plateau, {0, 0.01, 2});
    expectGreedy(plateau, {100, 0.01, 10});
}

TEST(GoodFeatures, AreStocksOnPlateausOfSeveralHeightsAmongNoise) {
    // So large that it takes two merges.
    Mat image = plateauPattern({333, 217});
    image(Rect(40, 30, 150, 100)) *= 0.5;
    noiseImage({60, 217}).copyTo(image.colRange(200, 260));
    for (const double distance : {0.0, 1.5, 5.0, 10.0, 41.5, 1e4})
        for (const int count : {0, 150}) {
            std::vector<Point2f> actual;
            std::vector<Point2f> stock;
            gpufeat::goodFeaturesToTrack(image, actual, count, 0.01, distance);
            cv::goodFeaturesToTrack(image, stock, count, 0.01, distance);
            EXPECT_TRUE(actual == stock) << count << " at " << distance;
            EXPECT_GT(stock.size(), distance + count == 0 ? image.total() / 2 : 0);
        }
}

TEST(GoodFeatures, AreGreedyOnNoiseThatNeedsEveryMerge) {
    EXPECT_GT(expectGreedy(noiseImage({2400, 1700}), {0, 1e-4, 0}), 16U * 16 * 1024);
    expectGreedy(noiseImage({1280, 900}), {0, 1e-4, 7});
}

TEST(GoodFeaturesKernels, ReachMergesAndLongChains) {
    expectGreedy(plateauPattern({52, 50}), {0, 0.01, 4});
    expectGreedy(dotGrid({140, 130}), {0, 0.01, 5});
    const Mat image = noiseImage({40, 30});
    const Mat points = Mat_<Point2f>({2, 1}, {{3, 4}, {20, 20}});
    EXPECT_SAME_FEATURES(foundByFunction(image, {}, {}, points),
                         greedyCorners(image, {}, withoutDiscs(image.size(), {}, points, 10)));
}

TEST(GoodFeatures, TakeTheirThresholdFromInsideTheMask) {
    Mat image = Mat::zeros(100, 200, CV_8U);
    image(Rect(20, 20, 40, 40)) = 255;
    image(Rect(120, 20, 40, 40)) = 10;
    Mat mask = Mat::zeros(image.size(), CV_8U);
    mask.colRange(100, 200) = 1;
    const CornerOptions options{0, 0.5, 10};
    const Features masked = foundByFunction(image, options, mask);
    ASSERT_EQ(masked.keypoints.size(), 4U);
    EXPECT_GT(masked.keypoints[0].pt.x, 100);
    std::vector<Point2f> strong;
    KeyPoint::convert(foundByFunction(image, options).keypoints, strong);
    EXPECT_SAME_FEATURES(foundByFunction(image, options, {}, strong), masked);
}

TEST(GoodFeatures, TakeTheirThresholdFromTheLastColumns) {
    for (int width = 40; width < 44; ++width) {
        Mat image = noiseImage({width, 30}) / 8;
        image.at<uchar>(15, width - 1) = 255;
        Mat mask(image.size(), CV_8U, 255);
        mask(Rect(width - 4, 12, 3, 7)) = 0;
        const CornerOptions options{0, 0.01, 1, {}};
        const size_t count = expectGreedy(image, options, mask);
        mask.col(width - 1) = 0;
        EXPECT_GT(expectGreedy(image, options, mask), count) << width;
    }
}

TEST(GoodFeatures, KeepAwayFromManyPoints) {
    const Mat image = mosaic("small");
    Mat points(2500, 1, CV_32FC2);
    RNG(1).fill(points, RNG::UNIFORM, Scalar::all(-20), Scalar(770, 500));
    const Mat mask = patternedMask(image.size());
    const Features expected = greedyCorners(image, {}, withoutDiscs(image.size(), mask, points, 10));
    EXPECT_GT(expected.keypoints.size(), 100U);
    for (const float senseless : {NAN, INFINITY, -3e38F})
        points.push_back(Point2f(senseless, 100));
    EXPECT_SAME_FEATURES(foundByFunction(image, {}, mask, points), expected);
}

TEST(GoodFeatures, IgnoreResponsesThatAreNotFinite) {
    Mat_<float> image = mosaic("small");
    const Features clean = foundByFunction(image, {20});
    image(470, 5) = NAN;
    image(5, 740) = 1e30F;
    EXPECT_SAME_FEATURES(foundByFunction(image, {20}), clean);
}

} // namespace
} // namespace opencv_test
