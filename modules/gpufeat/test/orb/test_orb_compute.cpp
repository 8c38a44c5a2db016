// Describing keypoints that the caller supplies.

#include "orb/orb_support.hpp"

namespace opencv_test {
namespace {

void expectComputesAsStock(const OrbParams& params, const Mat& image,
                           const std::vector<KeyPoint>& keypoints) {
    const Features expected = computeWith(*params.stock(), image, keypoints);
    ASSERT_GT(expected.keypoints.size(), 20U);
    EXPECT_SAME_FEATURES(computeWith(*params.gpu(), image, keypoints), expected) << params.text();
}

/// Anywhere in the image, at any angle, with their octaves out of order.
std::vector<KeyPoint> scatteredKeypoints(Size size, int octaves) {
    RNG random(3);
    std::vector<KeyPoint> keypoints(1500);
    int classId = 0;
    for (KeyPoint& keypoint : keypoints)
        keypoint = {random.uniform(0.F, static_cast<float>(size.width)),
                    random.uniform(0.F, static_cast<float>(size.height)),
                    9.F,
                    random.uniform(-800.F, 800.F),
                    random.uniform(0.F, 1.F),
                    random.uniform(0, octaves),
                    classId++};
    return keypoints;
}

TEST(OrbCompute, KeypointsOfOrbAndFast) {
    const Mat image = sampleImage("building.jpg");
    std::vector<KeyPoint> keypoints;
    cv::ORB::create(1500)->detect(image, keypoints);
    expectComputesAsStock({}, image, keypoints);
    expectComputesAsStock({500, 1.2F, 2}, image, keypoints);
    cv::FAST(image, keypoints, 40);
    expectComputesAsStock({}, image, keypoints);
}

TEST(OrbCompute, KeypointsNearTheBorderInAnyOrder) {
    const Mat image = sampleImage("baboon.jpg")(Rect(20, 30, 203, 151)).clone();
    expectComputesAsStock({}, image, scatteredKeypoints(image.size(), 12));
    expectComputesAsStock({500, 1.2F, 8, 0}, image, scatteredKeypoints(image.size(), 30));
    expectComputesAsStock({500, 1.4F, 8, 2, 2, 4, cv::ORB::HARRIS_SCORE, 51}, image,
                          scatteredKeypoints(image.size(), 6));
}

TEST(OrbCompute, ViewReadsItsParent) {
    const Mat view = sampleImage("baboon.jpg")(Rect(7, 101, 203, 151));
    expectComputesAsStock({500, 1.2F, 8, 1}, view, scatteredKeypoints(view.size(), 2));
}

TEST(OrbCompute, SenselessKeypointsAreDropped) {
    const Mat image = sampleImage("box.png");
    const KeyPoint good(100, 100, -5, 1e30F, -1);
    std::vector<KeyPoint> keypoints{good};
    for (const float bad : {NAN, INFINITY, -INFINITY, 1e30F, 3e9F, -50.F}) {
        keypoints.emplace_back(bad, 100.F, 31.F);
        keypoints.emplace_back(100.F, bad, 31.F);
    }
    keypoints.emplace_back(100.F, 100.F, 31.F, NAN);
    keypoints.emplace_back(100.F, 100.F, 31.F, INFINITY);
    for (const OrbParams& params : {OrbParams{}, borderless()})
        EXPECT_SAME_FEATURES(computeWith(*params.gpu(), image, keypoints),
                             computeWith(*params.stock(), image, {good}));
    EXPECT_SAME_FEATURES(computeWith(*gpufeat::ORB::create(), image, {}), Features());
    EXPECT_SAME_FEATURES(computeWith(*gpufeat::ORB::create(), image, {keypoints[1]}), Features());
}

TEST(OrbCompute, SizeAndResponseAreNotRead) {
    const Mat image = sampleImage("box.png");
    const Mat expected = computeWith(*cv::ORB::create(), image, {{100, 100, 31, 40}}).descriptors;
    ASSERT_EQ(expected.rows, 1);
    for (const float bad : {NAN, INFINITY, 1e30F, -3e9F, 0.F})
        EXPECT_TRUE(areEqual(
            computeWith(*gpufeat::ORB::create(), image, {{100, 100, bad, 40, bad}}).descriptors, expected))
            << bad;
}

TEST(OrbCompute, OctaveThatNamesNoLevelIsRefused) {
    const Mat image = sampleImage("box.png");
    std::vector<KeyPoint> fromSift;
    cv::SIFT::create()->detect(image, fromSift);
    const auto orb = gpufeat::ORB::create();
    const auto withOctave = [](int octave) {
        return std::vector<KeyPoint>{{99, 99, 31, 0, 0, octave}, {0, 0, 31}};
    };
    for (std::vector<KeyPoint> keypoints : {fromSift, withOctave(-1), withOctave(40), withOctave(INT_MAX)}) {
        const size_t count = keypoints.size();
        Mat descriptors;
        EXPECT_TRUE(refuses([&] { orb->compute(image, keypoints, descriptors); }, {"octave is"}));
        EXPECT_EQ(keypoints.size(), count);
    }
}

TEST(OrbCompute, ListsOfImages) {
    const std::vector<Mat> images{sampleImage("left01.jpg"), sampleImage("right07.jpg"), Mat(),
                                  sampleImage("box.png"), sampleImage("home.jpg")};
    const std::vector<std::vector<KeyPoint>> supplied{scatteredKeypoints(images[0].size(), 2),
                                                      scatteredKeypoints(images[1].size(), 9),
                                                      {},
                                                      {},
                                                      scatteredKeypoints(images[4].size(), 1)};
    forEachContainer([&](auto kind) {
        std::vector<decltype(kind)> descriptors;
        std::vector<std::vector<KeyPoint>> keypoints = supplied;
        gpufeat::ORB::create()->compute(copyEachAs(kind, images), keypoints, descriptors);
        ASSERT_EQ(descriptors.size(), images.size());
        for (size_t i = 0; i < images.size(); ++i)
            EXPECT_SAME_FEATURES((Features{keypoints[i], copyToMat(descriptors[i])}),
                                 computeWith(*cv::ORB::create(), images[i], supplied[i]));
    });
}

} // namespace
} // namespace opencv_test
