// Reading ORB's pyramid.

#include "orb/orb_support.hpp"
#include "support/operation_checks.hpp"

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

/// `output` takes that level's place in a list of its own kind. The call blocks, as the list must outlive it.
template <class Container>
void readLevel(gpufeat::ORB& orb, InputArray image, int level, Container& output) {
    std::vector<Container> levels(level + 1);
    levels[level] = output;
    orb.readLevels(image, levels);
    output = levels.at(level);
}

Trial drawLevel(Size size, RNG& rng) {
    const bool isHuge = size.area() > 1e7;
    const OrbParams params{500, oneOf(rng, {1.05F, 1.2F, 1.5F, 2.0F}), rng.uniform(1, 9), oneOf(rng, {0, 31}),
                           isHuge ? 0 : rng.uniform(0, 3)};
    const Ptr<gpufeat::ORB> orb = params.gpu();
    orb->setInputRange(0, 255);
    std::vector<float> scales = orb->getLevelScales();
    scales.resize(rng.uniform(0, params.nlevels) + 1);
    while (Size(Size2f(size) * (1 / scales.back())).empty())
        scales.pop_back();
    const int level = static_cast<int>(scales.size()) - 1;
    const int type = isHuge ? CV_8UC1 : oneOf(rng, {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1});
    Mat image = noiseImage(size, rng.uniform(1, 1000), CV_8UC(CV_MAT_CN(type)));
    image.convertTo(image, type);
    return {params.text() + format(", level %d", level),
            {image},
            1,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue*) {
                if (out[0].isGpuMat())
                    readLevel(*orb, in[0], level, out[0].getGpuMatRef());
                else if (out[0].isUMat())
                    readLevel(*orb, in[0], level, out[0].getUMatRef());
                else
                    readLevel(*orb, in[0], level, out[0].getMatRef());
            },
            [=](const Mats& in, const Mats& out) {
                Mat gray;
                in[0].convertTo(gray, CV_8U);
                if (gray.channels() > 1)
                    cvtColor(gray, gray, COLOR_BGR2GRAY);
                return mismatch(out[0], stockLevels(gray, scales).back());
            }};
}

GPUFEAT_TEST_OPERATION(OrbLevels, drawLevel)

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
