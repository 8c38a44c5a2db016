// The ways of asking for good features.

#include "corners/corner_trials.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

Features detected(Feature2D& detector, InputArray image, InputArray mask = noArray()) {
    Features features;
    detector.detect(image, features.keypoints, mask);
    return features;
}

std::vector<Point2f> pointsOf(const Features& features) {
    std::vector<Point2f> points;
    KeyPoint::convert(features.keypoints, points);
    return points;
}

TEST(GoodFeaturesCalls, GiveStocksKeypoints) {
    const Mat colour = sampleImage("home.jpg", IMREAD_COLOR);
    const Mat gray = grayOf(colour);
    // Stock reads the parent's pixels around the grey view alone.
    for (const Mat& image : {colour, gray(Rect(151, 101, 200, 150)), colour(Rect(151, 101, 200, 150))}) {
        const CornerOptions options{40, 0.01, 5, {true, 4, 5, 0.05}};
        Features actual = detected(*options.create(), image);
        const Features stock = detected(*options.create<cv::GFTTDetector>(), image);
        ASSERT_EQ(actual.keypoints.size(), stock.keypoints.size());
        for (size_t i = 0; i < stock.keypoints.size(); ++i) {
            EXPECT_NEAR(actual.keypoints[i].response, stock.keypoints[i].response,
                        1e-5 * stock.keypoints[0].response);
            actual.keypoints[i].response = stock.keypoints[i].response;
        }
        EXPECT_SAME_FEATURES(actual, stock);
    }
}

TEST(GoodFeaturesCalls, AgreeInEveryContainerAndForm) {
    const Mat image = sampleImage("box_in_scene.png");
    const Mat mask = patternedMask(image.size());
    const Features expected = greedyCorners(image, {}, mask);
    const auto detector = CornerOptions().create();
    const UserQueue queue;
    forEachContainer([&](auto kind) {
        const auto placed = copyAs(kind, image);
        const auto placedMask = copyAs(kind, mask);
        EXPECT_SAME_FEATURES(detected(*detector, placed, placedMask), expected);
        detector->detectArrays(placed, placedMask, kind);
        EXPECT_SAME_FEATURES((Features{keypointsOfRows(copyToMat(kind)), {}}), expected);
        gpufeat::goodFeaturesToTrack(placed, kind, 1000, 0.01, 10, placedMask, 3, 3);
        EXPECT_TRUE(areEqual(copyToMat(kind), Mat(pointsOf(expected), true).reshape(2, kind.rows)));
        gpufeat::DeviceFeatures features;
        detector->detectAsync(placed, placedMask, features, queue.get());
        EXPECT_SAME_FEATURES(downloaded(features), expected);
        gpufeat::DeviceFeatures corners;
        gpufeat::goodFeaturesToTrack(placed, corners, 1000, 0.01, 10, placedMask, 3, 3, false, 0.04,
                                     queue.get());
        EXPECT_SAME_FEATURES(downloaded(corners), expected);
    });
    std::vector<Point> whole;
    gpufeat::goodFeaturesToTrack(image, whole, 1000, 0.01, 10, mask);
    EXPECT_TRUE(std::vector<Point2f>(whole.begin(), whole.end()) == pointsOf(expected));
}

TEST(GoodFeaturesCalls, TakeBatches) {
    const Mat photo = mosaic("small");
    const Mats images = {photo.colRange(0, 300), photo.colRange(301, 601), dotGrid({300, 480}), Mat(),
                         noiseImage({90, 70}),   noiseImage({90, 70}, 2)};
    const Mats masks = {Mat(), Mat(), Mat(), Mat(), patternedMask({90, 70}), Mat(70, 90, CV_8U, 1)};
    const auto detector = CornerOptions().create();
    std::vector<std::vector<KeyPoint>> lists;
    detector->detect(images, lists, masks);
    gpufeat::DeviceFeatures features;
    detector->detectAsync(images, masks, features);
    for (int i = 0; i < static_cast<int>(images.size()); ++i) {
        const Features expected = images[i].empty() ? Features() : greedyCorners(images[i], {}, masks[i]);
        EXPECT_SAME_FEATURES((Features{lists.at(i), {}}), expected) << i;
        EXPECT_SAME_FEATURES(downloaded(features, i), expected) << i;
    }
}

TEST(GoodFeaturesCalls, TakeExistingPointsInEveryForm) {
    const Mat image = sampleImage("box_in_scene.png");
    const auto detector = CornerOptions{50}.create();
    const std::vector<Point2f> tracked = pointsOf(detected(*detector, image));
    Mat drawn(image.size(), CV_8U, 255);
    for (const Point2f& point : tracked)
        clearDisc(drawn, point, 10);
    const Features expected = detected(*detector, image, drawn);
    const auto check = [&](InputArray points) {
        Features actual;
        detector->detectAwayFrom(image, points, actual.keypoints);
        EXPECT_SAME_FEATURES(actual, expected);
        gpufeat::DeviceFeatures features;
        detector->detectAwayFromAsync(image, points, noArray(), features);
        EXPECT_SAME_FEATURES(downloaded(features), expected);
    };
    check(tracked);
    check(std::vector<Point>(tracked.begin(), tracked.end()));
    check(std::vector<Point2d>(tracked.begin(), tracked.end()));
    forEachContainer([&](auto kind) {
        check(copyAs(kind, Mat(tracked).reshape(1, 50)));
        check(copyAs(kind, Mat(tracked).reshape(2, 1)));
        detector->detectArrays(image, noArray(), kind);
        check(kind);
        check(kind.colRange(0, 2));
    });
}

TEST(GoodFeaturesCalls, ChangeTheirCountWithoutMoreMemory) {
    const Mat image = mosaic("small");
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    const auto detector = CornerOptions{300}.create();
    const Features all = detected(*detector, image);
    const size_t held = gpufeat::deviceMemoryInUse();
    EXPECT_LT(held - before, 16 * image.total());
    for (const int count : {1, 299, 17, 150}) {
        detector->setMaxFeatures(count);
        EXPECT_SAME_FEATURES(detected(*detector, image),
                             (Features{{all.keypoints.begin(), all.keypoints.begin() + count}, {}}));
        EXPECT_EQ(gpufeat::deviceMemoryInUse(), held);
    }
}

TEST(GoodFeaturesCalls, HaveRoomByDefault) {
    const Mat strip = noiseImage({30000, 8});
    for (const CornerOptions& options : {CornerOptions{0, 0.01, 50},
                                         {INT_MAX, 0.01, 50},
                                         {0, 0.01, std::numeric_limits<double>::infinity()}}) {
        gpufeat::DeviceFeatures features;
        options.create()->detectAsync(strip, noArray(), features);
        EXPECT_SAME_FEATURES(downloaded(features), greedyCorners(strip, options)) << options.text();
    }
}

TEST(GoodFeaturesCalls, EmptyTheirOutputsWhenThereIsNoCorner) {
    const Mat noise = noiseImage({60, 50});
    const Mat blank = Mat::zeros(noise.size(), CV_8U);
    for (const auto& [image, mask, quality] : {std::tuple(Mat(), Mat(), 0.01),
                                               {blank, Mat(), 0.01},
                                               {noise, blank, 0.01},
                                               {noise, Mat(), 1.0},
                                               {noise.rowRange(0, 2), Mat(), 0.01}}) {
        std::vector<Point2f> corners(3);
        Mat qualities = noise.clone();
        gpufeat::goodFeaturesToTrack(image, corners, 10, quality, 5, mask, qualities);
        EXPECT_TRUE(corners.empty() && qualities.empty());
    }
}

TEST(GoodFeaturesCalls, TakeWideImagesOnceTheirRangeIsSet) {
    const Mat image = sampleImage("box.png");
    const auto detector = gpufeat::GFTTDetector::create();
    const Features expected = detected(*detector, image);
    const Mat wide = Mat_<ushort>(image) * 16;
    EXPECT_TRUE(refuses([&] { detected(*detector, wide); }, {"setInputRange"}));
    detector->setInputRange(0, 255 * 16);
    EXPECT_SAME_FEATURES(detected(*detector, wide), expected);
    EXPECT_SAME_FEATURES(detected(*detector, Mat_<float>(wide)), expected);
}

TEST(GoodFeaturesCalls, KeepTheirSettingsInAFile) {
    const auto written = gpufeat::GFTTDetector::create();
    written->setMaxFeatures(7);
    written->setQualityLevel(0.25);
    written->setMinDistance(2.5);
    written->setBlockSize(4);
    written->setGradientSize(5);
    written->setHarrisDetector(true);
    written->setK(0.125);
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    written->write(storage);
    const FileStorage file(storage.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY);
    const auto check = [&](const auto& read) {
        read->read(file.root());
        EXPECT_EQ(std::tuple(read->getMaxFeatures(), read->getQualityLevel(), read->getMinDistance(),
                             read->getBlockSize(), read->getGradientSize(), read->getHarrisDetector(),
                             read->getK()),
                  std::tuple(7, 0.25, 2.5, 4, 5, true, 0.125));
    };
    check(gpufeat::GFTTDetector::create());
#ifndef GPUFEAT_STOCK_GFTT_LACKS_GRADIENT_SIZE
    check(cv::GFTTDetector::create());
#endif
}

TEST(GoodFeaturesCalls, RefuseWhatTheyCannotDo) {
    const Mat image = noiseImage({30, 20});
    std::vector<Point2f> out(3);
    EXPECT_TRUE(
        refuses([&] { gpufeat::goodFeaturesToTrack(image, out, -1, 0.01, 1); }, {"maxCorners is -1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::goodFeaturesToTrack(image, out, 1, 0, 1); }, {"qualityLevel is 0"}));
    EXPECT_TRUE(refuses([&] { gpufeat::goodFeaturesToTrack(image, out, 1, 0.01, NAN); }, {"minDistance"}));
    EXPECT_TRUE(refuses([&] { gpufeat::goodFeaturesToTrack(image, out, 1, 0.01, 1, noArray(), 3, 2); },
                        {"gradientSize is 2"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::goodFeaturesToTrack(image, out, 1, 0.01, 1, image.t()); }, {"mask is 20x30"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::goodFeaturesToTrack(Mat_<short>(image), out, 1, 0.01, 1); }, {"CV_16S"}));
    EXPECT_TRUE(refuses([&] { gpufeat::goodFeaturesAwayFrom(image, image, out, 1, 0.01, 1); },
                        {"points has 20 rows"}));
    EXPECT_EQ(out.size(), 3U);
    const auto detector = gpufeat::GFTTDetector::create();
    EXPECT_TRUE(refuses([&] { detector->setMinDistance(-1); }, {"minDistance is -1"}));
    EXPECT_TRUE(refuses([&] { detectWith(*detector, image); }, {"no descriptors"}));
    EXPECT_SAME_FEATURES(detected(*detector, image), greedyCorners(image, {1000, 0.01, 1}));
}

} // namespace
} // namespace opencv_test
