// Reading ORB's pyramid.

#include "orb_support.hpp"

namespace opencv_test {
namespace {

Mats stockLevels(const Mat& gray, const std::vector<float>& scales) {
    Mats levels;
    for (const float scale : scales) {
        const Mat source = scale > 1 ? levels.back() : gray;
        resize(source, levels.emplace_back(), Size2f(gray.size()) * (1 / scale), 0, 0, INTER_LINEAR_EXACT);
    }
    return levels;
}

void expectSameLevels(const Mats& actual, const Mats& expected) {
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
        EXPECT_EQ(mismatch(actual[i], expected[i]), "") << "level " << i;
}

TEST(OrbLevels, AreStocksInAnyContainer) {
    const Mat colour = sampleImage("home.jpg", IMREAD_COLOR);
    const Rect view(3, 5, 301, 203);
    Mat gray;
    cvtColor(colour(view), gray, COLOR_BGR2GRAY);
    for (const OrbParams& params : {OrbParams(), {500, 1.5F, 5, 31, 2}}) {
        const Ptr<gpufeat::ORB> orb = params.gpu();
        const Mats expected = stockLevels(gray, orb->getLevelScales());
        ASSERT_EQ(expected.size(), static_cast<size_t>(params.nlevels));
        forEachContainer([&](auto imageKind) {
            const auto image = copyAs(imageKind, colour)(view);
            forEachContainer([&](auto levelKind) {
                std::vector<decltype(levelKind)> levels(11);
                orb->readLevels(image, levels);
                expectSameLevels(copyEachToMat(levels), expected);
                levels.clear();
                const UserQueue queue;
                orb->readLevelsAsync(image, levels, queue.get());
                queue.wait();
                expectSameLevels(copyEachToMat(levels), expected);
            });
        });
    }
}

TEST(OrbLevels, HoldTheKeypointsWhereTheScalesSay) {
    const Mat image = sampleImage("home.jpg");
    const Ptr<gpufeat::ORB> orb = OrbParams{300, 1.3F, 5, 31, 1, 2, cv::ORB::FAST_SCORE}.gpu();
    Mats levels;
    orb->readLevels(image, levels);
    const std::vector<KeyPoint> keypoints = detectWith(*orb, image).keypoints;
    EXPECT_GE(keypoints.size(), 300U);
    for (const KeyPoint& keypoint : keypoints) {
        const Point pixel = keypoint.pt / orb->getLevelScales()[keypoint.octave];
        std::vector<KeyPoint> corners;
        cv::FAST(levels[keypoint.octave](Rect(pixel.x - 3, pixel.y - 3, 7, 7)), corners, 20);
        ASSERT_EQ(corners.size(), 1U);
        EXPECT_EQ(corners[0].response, keypoint.response);
    }
}

TEST(OrbLevels, ComeWholeWhenThreadsShareTheCopy) {
    const Mat image = sampleImage("building.jpg");
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    Mats levels;
    orb->readLevels(image, levels);
    expectSameLevels(levels, stockLevels(image, orb->getLevelScales()));
}

TEST(OrbLevels, MayReplaceTheImage) {
    const Mat image = sampleImage("box.png");
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    forEachContainer([&](auto kind) {
        auto levels = copyEachAs(kind, {image, image});
        orb->readLevels(levels[1], levels);
        expectSameLevels(copyEachToMat(levels), stockLevels(image, orb->getLevelScales()));
    });
}

TEST(OrbLevels, EndWhereNoPixelIsLeft) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    Mats levels;
    orb->readLevels(noiseImage({200, 1}), levels);
    EXPECT_EQ(levels.size(), 4U);
    Mat one;
    EXPECT_TRUE(refuses([&] { orb->readLevels(noiseImage({9, 9}), one); }, {"levels is not a list"}));
    EXPECT_TRUE(refuses([&] { orb->readLevels(Mat::zeros(9, 9, CV_16U), levels); }, {"setInputRange"}));
    EXPECT_EQ(levels.size(), 4U);
    orb->readLevels(Mat(), levels);
    EXPECT_TRUE(levels.empty());
}

} // namespace
} // namespace opencv_test
