// Describing and orienting keypoints that the caller supplies.

#include "sift/sift_support.hpp"

namespace opencv_test {
namespace {

void expectComputesAsStock(const Mat& image, const std::vector<KeyPoint>& keypoints) {
    const Features expected = computeWith(*cv::SIFT::create(), image, keypoints);
    const Features actual = computeWith(*gpufeat::SIFT::create(), image, keypoints);
    ASSERT_GT(expected.keypoints.size(), 100U);
    ASSERT_EQ(difference({actual.keypoints, Mat()}, {expected.keypoints, Mat()}), "");
    int close = 0;
    for (int i = 0; i < expected.descriptors.rows; ++i)
        close += cv::norm(actual.descriptors.row(i), expected.descriptors.row(i), NORM_INF) <= 1;
    EXPECT_GE(close, 0.99 * expected.descriptors.rows);
}

TEST(SiftCompute, KeypointsOfSiftOrbAndFast) {
    const Mat image = sampleImage("home.jpg");
    const Features fromSift = detectWith(*cv::SIFT::create(), image);
    expectComputesAsStock(image, fromSift.keypoints);
    // Stock does not enlarge the image for these.
    expectComputesAsStock(
        image, featuresWhere(fromSift, [](const KeyPoint& k) { return octaveOf(k) >= 0; }).keypoints);
    expectComputesAsStock(image, detectWith(*cv::ORB::create(300, 1.2F, 3), image).keypoints);
    // SIFT takes ORB's eighth level for an octave of 4x3 pixels.
    expectComputesAsStock(image, detectWith(*cv::ORB::create(), image).keypoints);
    std::vector<KeyPoint> fromFast;
    cv::FAST(image, fromFast, 40);
    expectComputesAsStock(image, fromFast);
}

TEST(SiftCompute, AnySizeLayerAndPlace) {
    const Mat image = sampleImage("baboon.jpg")(Rect(20, 30, 203, 151));
    RNG random(4);
    std::vector<KeyPoint> keypoints(400);
    for (KeyPoint& keypoint : keypoints)
        keypoint = {random.uniform(-30.F, 230.F),
                    random.uniform(-30.F, 180.F),
                    std::exp2(random.uniform(2.F, 8.F)),
                    static_cast<float>(random.uniform(0, 24) * 15),
                    0,
                    (random.uniform(-1, 3) & 255) | random.uniform(0, 6) << 8};
    expectComputesAsStock(image, keypoints);
}

TEST(SiftCompute, GivesWhatDetectionGave) {
    const Mat image = sampleImage("box.png");
    for (const int firstOctave : {-2, -1, 0, 1}) {
        const auto sift = siftWith([&](gpufeat::SIFT& changed) { changed.setFirstOctave(firstOctave); });
        const Features detected = detectWith(*sift, image);
        ASSERT_GT(detected.keypoints.size(), 30U);
        EXPECT_SAME_FEATURES(computeWith(*sift, image, detected.keypoints), detected) << firstOctave;
    }
}

TEST(SiftCompute, OrientationsAreTheStrongestOfDetection) {
    const Mat image = sampleImage("messi5.jpg");
    const auto sift = siftWith([](gpufeat::SIFT& changed) { changed.setMaxOrientations(1); });
    const Features detected = detectWith(*sift, image);
    Features oriented{detected.keypoints, Mat()};
    for (KeyPoint& keypoint : oriented.keypoints)
        keypoint.angle = NAN;
    std::vector<KeyPoint> anglesAlone = oriented.keypoints;
    sift->computeOrientations(image, oriented.keypoints, oriented.descriptors);
    sift->computeOrientations(image, anglesAlone);
    ASSERT_GT(detected.keypoints.size(), 300U);
    EXPECT_SAME_FEATURES(oriented, detected);
    EXPECT_SAME_FEATURES((Features{anglesAlone, detected.descriptors}), detected);
}

TEST(SiftCompute, OrientationOfARampAndOfNothing) {
    Mat_<uchar> ramp(64, 64);
    ramp.forEach([](uchar& value, const int* at) { value = static_cast<uchar>(3 * at[0]); });
    std::vector<KeyPoint> keypoints{{32, 32, 4, 7}, {500, 500, 4, 7}};
    gpufeat::SIFT::create()->computeOrientations(ramp, keypoints);
    EXPECT_NEAR(keypoints.at(0).angle, 90, 0.01) << "brighter downward, and angles run clockwise";
    EXPECT_EQ(keypoints.at(1).angle, 0);
}

TEST(SiftCompute, SenselessKeypointsAreDroppedOrRefused) {
    const Mat image = sampleImage("box.png");
    const auto sift = gpufeat::SIFT::create();
    const std::vector<KeyPoint> good{{100, 100, 8, 1e30F}, {8e6F, -8e6F, 8e6F}, {50, 50, 1e-5F}};
    std::vector<KeyPoint> keypoints = good;
    for (const float bad : {NAN, INFINITY, -INFINITY, 1e30F, -3e9F}) {
        keypoints.emplace_back(bad, 100.F, 8.F);
        keypoints.emplace_back(100.F, bad, 8.F);
        keypoints.emplace_back(100.F, 100.F, bad);
    }
    keypoints.emplace_back(100.F, 100.F, 0.F);
    keypoints.emplace_back(100.F, 100.F, 8.F, NAN);
    const Features kept = computeWith(*sift, image, keypoints);
    EXPECT_SAME_FEATURES((Features{kept.keypoints, Mat()}), (Features{good, Mat()}));
    EXPECT_TRUE(checkRange(kept.descriptors, true, nullptr, 0, 256));
    for (const int octave : {20, 127, 252, 6 << 8, INT_MAX})
        EXPECT_TRUE(refuses(
            [&] {
                computeWith(*sift, image, {{50, 50, 8, 0, 0, octave}});
            },
            {"octave is " + std::to_string(octave)}));
}

} // namespace
} // namespace opencv_test
