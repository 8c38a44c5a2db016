// The whole detector against stock ORB: every field and every byte.

#include "orb/orb_support.hpp"

namespace opencv_test {
namespace {

constexpr auto harris = cv::ORB::HARRIS_SCORE;
constexpr auto fastScore = cv::ORB::FAST_SCORE;

std::vector<OrbParams> parameterSweep() {
    return {{2000},
            {7},
            {1},
            {100000},
            {1000, 1.2F, 8, 31, 0, 2, fastScore},
            {800, 1.1F, 12},
            {800, 1.03F, 40},
            {800, 1.5F, 5},
            {800, 2.0F, 4},
            {800, 3.7F, 3, 9},
            {800, 1.0F, 1},
            {800, 1.2F, 8, 31, 1},
            {800, 1.3F, 5, 12, 3},
            {800, 1.2F, 2, 31, 3},
            {800, 1.2F, 8, 31, 0, 3},
            {800, 1.2F, 8, 31, 0, 4},
            {800, 1.2F, 8, 19},
            {800, 1.2F, 8, 0},
            {800, 1.2F, 8, 3, 0, 4, fastScore, 16},
            {800, 1.2F, 8, 5, 0, 2, harris, 2},
            {800, 1.2F, 8, 31, 0, 3, harris, 30},
            {800, 1.2F, 8, 20, 0, 2, harris, 63},
            {200, 1.2F, 4, 31, 0, 2, harris, 255},
            {800, 1.2F, 8, 31, 0, 2, harris, 31, 0},
            {800, 1.2F, 8, 31, 0, 2, harris, 31, 7},
            {800, 1.2F, 8, 31, 0, 2, harris, 31, 51}};
}

TEST(OrbAgreement, PhotographsAcrossParameters) {
    const std::vector<std::string> names = photographNames();
    const std::vector<OrbParams> sweep = parameterSweep();
    ASSERT_GE(names.size(), 30U);
    // Every pair takes minutes on a CPU device, so there each photograph meets a changing fifth of the sweep.
    const size_t stride = wantsLargeTests() ? 1 : 5;
    size_t compared = 0;
    for (size_t i = 0; i < names.size(); ++i) {
        SCOPED_TRACE(names[i]);
        const Mat image = sampleImage(names[i]);
        compared += expectSameAsStock({}, image);
        for (size_t k = i % stride; k < sweep.size(); k += stride)
            compared += expectSameAsStock(sweep[k], image);
    }
    EXPECT_GT(compared, 100000U);
    std::cout << compared << " features compared\n";
}

// One descriptor here depends on whether this OpenCV takes its sines in float or in double.
TEST(OrbAgreement, LastBitOfASine) {
    const OrbParams params{200, 1.2F, 4, 31, 0, 2, harris, 255};
    const Mat image = sampleImage("basketball1.png");
    const Features expected = params.expected(image);
    expectSameAsStock(params, image);
    EXPECT_SAME_FEATURES(computeWith(*params.gpu(), image, expected.keypoints), expected);
}

TEST(OrbAgreement, ColourAndAlpha) {
    const Mat colour = sampleImage("baboon.jpg", IMREAD_COLOR);
    Mat withAlpha;
    merge(std::vector<Mat>{colour, noiseImage(colour.size())}, withAlpha);
    EXPECT_GT(expectSameAsStock({}, colour), 400U);
    EXPECT_GT(expectSameAsStock({}, withAlpha), 400U);
}

TEST(OrbAgreement, Masks) {
    const Mat image = sampleImage("graf1.png");
    const Mat mask = patternedMask(image.size());
    for (const OrbParams& params : {OrbParams{}, OrbParams{900, 1.3F, 6, 10, 2}, OrbParams{900, 2.0F, 3}}) {
        EXPECT_GT(expectSameAsStock(params, image, mask), 100U);
        for (const int on : {1, 128})
            EXPECT_SAME_FEATURES(detectWith(*params.gpu(), image, mask & on), params.expected(image, mask));
    }
}

TEST(OrbAgreement, NothingToFind) {
    const Mat image = sampleImage("box.png");
    const auto expectNothing = [&](const Ptr<gpufeat::ORB>& orb, const Mat& input, const Mat& mask) {
        Features features = detectWith(*gpufeat::ORB::create(), image);
        ASSERT_FALSE(features.keypoints.empty());
        orb->detectAndCompute(input, mask, features.keypoints, features.descriptors);
        EXPECT_TRUE(features.keypoints.empty()) << input.size();
        EXPECT_TRUE(features.descriptors.empty()) << input.size();
    };
    expectNothing(gpufeat::ORB::create(), Mat(300, 300, CV_8UC1, Scalar(90)), Mat());
    expectNothing(gpufeat::ORB::create(), image, Mat::zeros(image.size(), CV_8UC1));
    expectNothing(gpufeat::ORB::create(), Mat(), Mat());
    expectNothing(gpufeat::ORB::create(0), image, Mat());
    expectNothing(gpufeat::ORB::create(500, 1.2F, 8, INT_MAX), image, Mat());
    expectNothing(gpufeat::ORB::create(500, 1.2F, 8, 31, 0, 2, harris, 31, 255), dotGrid({99, 99}), Mat());
    // Stock ORB throws here, as a level rounds to nothing.
    for (const Size size : {Size(1, 1), Size(200, 1), Size(1, 200)})
        expectNothing(borderless(8).gpu(), noiseImage(size), Mat());
}

TEST(OrbAgreement, HighThresholdsOnExtremePixels) {
    const Mat stark = noiseImage({200, 150}) > 200;
    Mat image = noiseImage(stark.size(), 2) / 6;
    image.setTo(255, stark);
    for (const int threshold : {126, 127, 128, 129, 200, 214}) {
        const OrbParams params{5000, 1.2F, 2, 5, 0, 2, harris, 31, threshold};
        EXPECT_GT(expectSameAsStock(params, image), 10U);
        EXPECT_GT(expectSameAsStock(params, 255 - image), 10U);
    }
}

TEST(OrbAgreement, SmallImagesWithEightLevels) {
    const Mat image = sampleImage("baboon.jpg");
    size_t compared = 0;
    for (int side = 4; side <= 250; side += side < 70 ? 3 : 20)
        compared += expectSameAsStock({}, image(Rect(100, 100, side, side)).clone());
    EXPECT_GT(compared, 500U);
}

TEST(OrbAgreement, EveryNarrowSizeAndAroundTiles) {
    std::vector<int> lengths(70);
    std::iota(lengths.begin(), lengths.end(), 1);
    for (const int edge : {90, 96, 124, 128, 134, 248, 254, 256})
        for (int length = edge - 1; length <= edge + 7; ++length)
            lengths.push_back(length);
    size_t compared = 0;
    for (const int length : lengths) {
        compared += expectSameAsStock(borderless(), noiseImage({length, 41}, length));
        compared += expectSameAsStock(borderless(), noiseImage({41, length}, length));
    }
    EXPECT_GT(compared, 20000U);
}

TEST(OrbAgreement, LongImages) {
    EXPECT_GT(expectSameAsStock({3000, 1.2F, 4, 8}, noiseImage({20000, 64})), 2900U);
    EXPECT_GT(expectSameAsStock({3000, 1.2F, 4, 8}, noiseImage({64, 70000})), 2900U);
}

TEST(OrbAgreement, TiesAreAllKept) {
    EXPECT_GT(expectSameAsStock({200}, dotGrid({640, 480})), 15000U);
    EXPECT_GT(expectSameAsStock({200, 1.2F, 8, 31, 0, 2, fastScore}, dotGrid({333, 257}, 5)), 2000U);
    Mat checkerboard;
    resize(repeat(Mat(Matx22d(0, 255, 255, 0)), 40, 50), checkerboard, Size(), 5, 5, INTER_NEAREST);
    checkerboard.convertTo(checkerboard, CV_8U);
    EXPECT_GT(expectSameAsStock({}, checkerboard), 300U);
    EXPECT_GE(expectSameAsStock({2000}, noiseImage({800, 600})), 2000U);
}

TEST(OrbAgreement, MoreFeaturesThanAnIntHolds) {
    const Mat image = sampleImage("box.png");
    EXPECT_SAME_FEATURES(detectWith(*gpufeat::ORB::create(INT_MAX), image),
                         OrbParams{1000000}.expected(image));
}

TEST(OrbAgreement, DetectAlone) {
    const Mat image = sampleImage("home.jpg");
    Features detected;
    gpufeat::ORB::create()->detect(image, detected.keypoints);
    EXPECT_SAME_FEATURES(detected, (Features{OrbParams().expected(image).keypoints, Mat()}));
}

// Every path of every kernel on inputs small enough for Oclgrind and compute-sanitizer.
TEST(OrbKernels, EveryPath) {
    const Mat colour = sampleImage("baboon.jpg", IMREAD_COLOR);
    const Mat gray = sampleImage("baboon.jpg");
    const Rect view(3, 2, 141, 83);
    EXPECT_GT(expectSameAsStock({40}, gray(Rect(0, 0, 170, 130)).clone()), 20U);
    EXPECT_GT(expectSameAsStock({40, 1.2F, 9, 0, 0, 3}, gray(view)), 20U);
    EXPECT_GT(expectSameAsStock({20, 1.5F, 3, 4, 1, 4, harris, 45}, colour(view), patternedMask(view.size())),
              10U);
    EXPECT_GT(expectSameAsStock({5, 1.2F, 1, 0, 0, 2, fastScore, 4}, dotGrid({200, 190})), 2048U);

    const auto orb = OrbParams{30, 1.2F, 2, 0}.gpu();
    orb->setAutoInputRange(true);
    const Mat noise = noiseImage({33, 67});
    Mat wide;
    noise.convertTo(wide, CV_16U, 257);
    std::vector<std::vector<KeyPoint>> keypoints;
    std::vector<Mat> descriptors;
    std::vector<Mat> described;
    const std::vector<Mat> batch{noise, wide};
    orb->detectAndComputeBatch(batch, noArray(), keypoints, descriptors);
    orb->compute(batch, keypoints, described);
    const Features expected = OrbParams{30, 1.2F, 2, 0}.expected(noise);
    for (size_t i = 0; i < batch.size(); ++i) {
        EXPECT_SAME_FEATURES((Features{keypoints[i], descriptors[i]}), expected);
        EXPECT_TRUE(areEqual(described[i], expected.descriptors));
    }
}

TEST(OrbLarge, TwoHundredMegapixels) {
    Mat image;
    copyMakeBorder(mosaic("hd"), image, 0, 12000 - 1080, 0, 16000 - 1920, BORDER_REFLECT_101);
    EXPECT_GE(expectSameAsStock({50000}, image), 50000U);
    gpufeat::releaseDeviceMemory();
}

TEST(OrbLarge, TiesOverAWholeFrame) {
    EXPECT_GT(expectSameAsStock({2000}, dotGrid({1920, 1080})), 100000U);
    EXPECT_GE(expectSameAsStock({8000}, noiseImage({3840, 2160})), 8000U);
}

} // namespace
} // namespace opencv_test
