#include "support/operation_checks.hpp"
#include "support/threads.hpp"

namespace opencv_test {
namespace {

using StockFast = cv::FastFeatureDetector;
using Fast = gpufeat::FastFeatureDetector;

constexpr StockFast::DetectorType allTypes[] = {StockFast::TYPE_5_8, StockFast::TYPE_7_12,
                                                StockFast::TYPE_9_16};

struct FastParams {
    int threshold = 10;
    bool suppresses = true;
    StockFast::DetectorType type = StockFast::TYPE_9_16;

    Ptr<Fast> gpu() const { return Fast::create(threshold, suppresses, type); }
    std::string text() const { return format("FAST(%d, %d, %d)", threshold, suppresses, type); }

    Features expected(const Mat& image, const Mat& mask = Mat()) const {
        Features features;
        StockFast::create(threshold, suppresses, type)->detect(image, features.keypoints, mask);
        return features;
    }
};

FastParams paramsOf(const StockFast& fast) {
    return {fast.getThreshold(), fast.getNonmaxSuppression(), fast.getType()};
}

Features detected(Feature2D& detector, InputArray image, InputArray mask = noArray()) {
    Features features{{KeyPoint(1, 2, 3)}, {}};
    detector.detect(image, features.keypoints, mask);
    return features;
}

/// Returns how many there were to compare.
size_t expectSameAsStock(const FastParams& params, const Mat& image, const Mat& mask = Mat()) {
    const Features expected = params.expected(image, mask);
    EXPECT_SAME_FEATURES(detected(*params.gpu(), image, mask), expected)
        << params.text() << " on " << image.size();
    return expected.keypoints.size();
}

Trial drawFast(Size size, RNG& rng) {
    const bool isHuge = size.area() > 1e7;
    const FastParams params{isHuge ? 110 : oneOf(rng, {0, 1, 2, 10, 33, 70}), rng.uniform(0, 3) > 0,
                            allTypes[rng.uniform(0, 3)]};
    Mat image = noiseImage(size, rng.uniform(1, 1000), CV_8UC(oneOf(rng, {1, 1, 1, 3, 4})));
    // Few grey levels make ties, and contrasts of exactly the threshold.
    if (params.threshold < 3)
        image /= 64;
    const Mat mask = rng.uniform(0, 2) == 0 ? Mat(noiseImage(size, 1001) / 100) : Mat();
    const Ptr<Fast> fast = params.gpu();
    fast->setInputRange(0, 255);
    return {params.text(),
            {image, mask},
            1,
            [=](const Inputs& in, const Outputs& out, const gpufeat::Queue*) {
                fast->detectArrays(in[0], in[1], out[0]);
            },
            [=](const Mats& in, const Mats& out) {
                return difference({keypointsOfRows(out[0]), {}}, params.expected(in[0], in[1]));
            }};
}

GPUFEAT_TEST_OPERATION(Fast, drawFast)

TEST(FastKernels, RunOnEveryTypeAcrossTiles) {
    const Mat image = noiseImage({132, 38});
    for (const auto type : allTypes)
        EXPECT_GT(expectSameAsStock({40, type != StockFast::TYPE_7_12, type}, image, image > 20), 100U);
    EXPECT_GT(expectSameAsStock({90}, noiseImage({12, 300})), 0U);
}

TEST(Fast, EqualsStockOnPhotographs) {
    size_t compared = 0;
    for (const std::string& name : photographNames()) {
        const Mat image = sampleImage(name);
        compared += expectSameAsStock({}, image);
        for (const auto type : allTypes)
            for (const bool suppresses : {true, false})
                if (wantsLargeTests() || name == "box_in_scene.png" || name == "baboon.jpg")
                    compared += expectSameAsStock({7, suppresses, type}, image, patternedMask(image.size()));
    }
    EXPECT_GT(compared, 200000U);
    std::cout << compared << " keypoints compared\n";
}

TEST(Fast, EqualsStockAtEveryThreshold) {
    // Black and white give the highest scores that there are.
    Mat image = noiseImage({150, 40});
    image.colRange(0, 50) = image.colRange(0, 50) > 200;
    for (int threshold = 0; threshold < 256; ++threshold)
        for (const auto type : allTypes)
            EXPECT_EQ(expectSameAsStock({threshold, threshold % 3 != 0, type}, image) > 0, threshold < 255);
}

TEST(Fast, EqualsStockAroundTileSizes) {
    for (const int width : {6, 7, 127, 128, 129, 130, 131, 251, 252, 253, 254})
        for (const int height : {6, 7, 35, 36, 37, 66, 67})
            expectSameAsStock({15, height % 2 == 0}, noiseImage({width, height}, width));
}

TEST(Fast, FindsNothingWhereThereIsNothing) {
    const Ptr<Fast> fast = Fast::create();
    const Mat photograph = sampleImage("box.png");
    for (const Mat& image :
         {Mat(), noiseImage({1, 1}), noiseImage({200, 1}), Mat(300, 300, CV_8U, Scalar(77))})
        EXPECT_TRUE(detected(*fast, image).keypoints.empty());
    EXPECT_TRUE(detected(*fast, photograph, Mat::zeros(photograph.size(), CV_8U)).keypoints.empty());
}

TEST(Fast, LosesNoneOfADensePattern) {
    const Mat dots = dotGrid({640, 480}, 2);
    EXPECT_GT(expectSameAsStock({10, true, StockFast::TYPE_5_8}, dots), dots.total() / 5);
    EXPECT_GT(expectSameAsStock({0, false}, noiseImage(dots.size())), dots.total() / 3);
}

TEST(Fast, FollowsACountThatJumpsBetweenCalls) {
    const Mat image = sampleImage("baboon.jpg");
    const Ptr<Fast> fast = Fast::create();
    for (const int threshold : {90, 30, 255, 90, 0, 60}) {
        fast->setThreshold(threshold);
        EXPECT_SAME_FEATURES(detected(*fast, image), FastParams{threshold}.expected(image)) << threshold;
    }
}

TEST(Fast, TakesWideSamplesOnceTheirRangeIsSet) {
    const Mat image = sampleImage("box.png");
    const Ptr<Fast> fast = Fast::create();
    fast->setInputRange(0, 255 * 16);
    EXPECT_SAME_FEATURES(detected(*fast, image), FastParams().expected(image));
    for (const int depth : {CV_16U, CV_16S, CV_32F}) {
        Mat wide;
        image.convertTo(wide, depth, 16);
        EXPECT_SAME_FEATURES(detected(*fast, wide), FastParams().expected(image));
    }
}

TEST(Fast, TakesNanAsBlack) {
    Mat image = sampleImage("box.png");
    const Mat holes = dotGrid(image.size(), 9);
    Mat floats;
    image.convertTo(floats, CV_32F);
    floats.setTo(NAN, holes);
    const Ptr<Fast> fast = Fast::create();
    fast->setInputRange(0, 255);
    EXPECT_SAME_FEATURES(detected(*fast, floats), FastParams().expected(image.setTo(0, holes)));
}

TEST(Fast, FunctionFollowsItsArgumentsOnEachThread) {
    const Mat image = sampleImage("box.png");
    onEightThreads([&](int thread) {
        const UserQueue queue;
        gpufeat::DeviceFeatures onDevice;
        Features features;
        for (const auto type : allTypes) {
            const FastParams params{5 + thread, (thread + type) % 2 == 0, type};
            gpufeat::FAST(image, features.keypoints, params.threshold, params.suppresses, type);
            EXPECT_SAME_FEATURES(features, params.expected(image));
            gpufeat::FAST(image, onDevice, params.threshold, params.suppresses, type, queue.get());
            EXPECT_SAME_FEATURES(downloaded(onDevice), features);
        }
        gpufeat::FAST(image, features.keypoints, 30);
        EXPECT_SAME_FEATURES(features, FastParams{30}.expected(image));
    });
}

TEST(Fast, DetectsAListInAnyContainer) {
    const Mat first = sampleImage("graf1.png")(Rect(1, 1, 301, 200));
    const Mat second = sampleImage("graf3.png", IMREAD_COLOR)(Rect(0, 0, 301, 200));
    const Mat mask = patternedMask(first.size());
    const Mats images{first, second, first, second, Mat(), sampleImage("box.png")};
    const Mats masks{Mat(), Mat(), mask, ~mask, Mat(), Mat()};
    forEachContainer([&](auto kind) {
        const auto placedImages = copyEachAs(kind, images);
        const auto placedMasks = copyEachAs(kind, masks);
        std::vector<std::vector<KeyPoint>> lists;
        Fast::create()->detect(placedImages, lists, placedMasks);
        gpufeat::DeviceFeatures onDevice;
        Fast::create()->detectAsync(placedImages, placedMasks, onDevice);
        ASSERT_EQ(lists.size(), images.size());
        for (int i = 0; i < static_cast<int>(images.size()); ++i) {
            const Features expected = FastParams().expected(images[i], masks[i]);
            EXPECT_SAME_FEATURES((Features{lists[i], {}}), expected) << i;
            EXPECT_SAME_FEATURES(downloaded(onDevice, i), expected) << i;
        }
    });
}

TEST(Fast, FillsAViewWithThousandsOfRows) {
    const Mat image = sampleImage("baboon.jpg");
    const Features expected = FastParams().expected(image, Mat());
    const Rect rows(1, 2, gpufeat::KEYPOINT_COLUMNS, static_cast<int>(expected.keypoints.size()));
    ASSERT_GT(rows.height, 5000);
    forEachContainer([&](auto kind) {
        const auto parent = copyAs(kind, Mat(rows.br().y + 1, rows.br().x + 2, CV_32F, Scalar(-7)));
        auto view = parent(rows);
        Fast::create()->detectArrays(copyAs(kind, image), noArray(), view);
        Mat all = copyToMat(parent);
        EXPECT_SAME_FEATURES((Features{keypointsOfRows(all(rows).clone()), {}}), expected);
        all(rows) = -7;
        EXPECT_EQ(countNonZero(all != -7), 0);
    });
}

TEST(Fast, DefaultCapacityHoldsFurAndNoise) {
    for (const Mat& image : {sampleImage("baboon.jpg"), noiseImage({400, 300})})
        for (const auto type : allTypes)
            for (const FastParams params : {FastParams{0, true, type}, FastParams{0, false, type}}) {
                gpufeat::DeviceFeatures onDevice;
                params.gpu()->detectAsync(image, noArray(), onDevice);
                EXPECT_EQ(onDevice.status(), gpufeat::FEATURES_COMPLETE) << params.text();
            }
}

TEST(Fast, StaysWithinItsMemory) {
    const Mat image = mosaic("hd");
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    expectSameAsStock({}, image);
    EXPECT_LT(gpufeat::deviceMemoryInUse() - before, 6 * image.total());
}

TEST(FastLarge, EqualsStockAtTheLongestSide) {
    EXPECT_GT(expectSameAsStock({100}, noiseImage({8, 1 << 22})), 0U);
    EXPECT_GT(expectSameAsStock({100}, noiseImage({1 << 22, 8})), 0U);
}

TEST(FastSettings, DefaultsAreStockAndSettersTakeEffect) {
    const Ptr<Fast> fast = Fast::create();
    const Ptr<StockFast> stock = StockFast::create();
    EXPECT_EQ(paramsOf(*fast).text(), paramsOf(*stock).text());
    EXPECT_EQ(fast->getDefaultName(), stock->getDefaultName());
    EXPECT_EQ(fast->descriptorSize(), stock->descriptorSize());
    fast->setThreshold(23);
    fast->setNonmaxSuppression(false);
    fast->setType(StockFast::TYPE_7_12);
    const Mat image = sampleImage("box.png");
    EXPECT_SAME_FEATURES(detected(*fast, image),
                         (FastParams{23, false, StockFast::TYPE_7_12}.expected(image)));
}

TEST(FastSettings, FilesRestoreEverything) {
    const FastParams unusual{23, false, StockFast::TYPE_7_12};
    const Ptr<Fast> written = unusual.gpu();
    written->setInputRange(5, 4095);
    FileStorage storage(".json", FileStorage::WRITE | FileStorage::MEMORY);
    written->write(storage);
    // What users have stored must always open: never edit this text.
    const std::string format1 = "%YAML:1.0\n---\nname: \"Feature2D.FastFeatureDetector\"\nthreshold: 23\n"
                                "nonmaxSuppression: 0\ntype: 1\ninputLow: 5.\ninputHigh: 4095.\n"
                                "autoInputRange: 0\nbackend: 0\ngpufeatFormat: 1\n";
    for (const std::string& text : {storage.releaseAndGetString(), format1}) {
        const Ptr<Fast> fast = Fast::create();
        fast->read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
        EXPECT_EQ(paramsOf(*fast).text(), unusual.text());
        EXPECT_EQ(fast->getInputRange(), Vec2d(5, 4095));
    }
}

TEST(FastRefusals, NameTheirCauseAndChangeNothing) {
    const Ptr<Fast> fast = Fast::create();
    const Mat image = sampleImage("box.png");
    std::vector<KeyPoint> keypoints;
    EXPECT_TRUE(refuses([&] { fast->setThreshold(-1); }, {"threshold is -1", "0 to 255"}));
    EXPECT_TRUE(refuses([&] { gpufeat::FAST(image, keypoints, 256); }, {"threshold is 256"}));
    EXPECT_TRUE(
        refuses([&] { fast->setType(static_cast<StockFast::DetectorType>(3)); }, {"type is 3", "TYPE_9_16"}));
    EXPECT_TRUE(refuses([&] { detected(*fast, Mat::zeros(9, 9, CV_16UC1)); }, {"CV_16UC1", "setInputRange"}));
    EXPECT_TRUE(refuses([&] { detected(*fast, image, Mat::ones(5, 7, CV_8U)); }, {"mask is 7x5"}));
    EXPECT_TRUE(refuses([&] { detected(*fast, Mat(1, (1 << 22) + 1, CV_8U)); }, {"4194305x1", "limits"}));
    EXPECT_TRUE(refuses([&] { detectWith(*fast, image); }, {"no descriptors"}));
    EXPECT_SAME_FEATURES(detected(*fast, image), FastParams().expected(image));
}

} // namespace
} // namespace opencv_test
