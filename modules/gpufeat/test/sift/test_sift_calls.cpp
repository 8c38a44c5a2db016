// SIFT through each container and call, its memory, settings and refusals.

#include "sift/sift_support.hpp"
#include "support/threads.hpp"

namespace opencv_test {
namespace {

using Sift = gpufeat::SIFT;

Features plainly(const Mat& image, const Mat& mask = Mat(), const SiftParams& params = {}) {
    return detectWith(*params.gpu(), image, mask);
}

/// Far more keypoints than any photograph has. An even dot would peak exactly between pixels, where rounding
/// decides.
Mat denseDots() {
    Mat cell = Mat::zeros(6, 6, CV_8U);
    Mat(Matx<uchar, 2, 2>(255, 250, 243, 232)).copyTo(cell(Rect(0, 0, 2, 2)));
    return repeat(cell, 40, 56);
}

TEST(SiftCalls, ListsInEachContainerBlockingAndEnqueued) {
    const Mat photograph = sampleImage("baboon.jpg");
    const std::vector<Mat> images{photograph(Rect(1, 0, 150, 131)), photograph(Rect(200, 300, 150, 131)),
                                  Mat(), noiseImage({3, 3}), sampleImage("HappyFish.jpg", IMREAD_COLOR)};
    const std::vector<Mat> masks{patternedMask({150, 131}), 255 - patternedMask({150, 131}), Mat(), Mat(),
                                 Mat()};
    const UserQueue queue;
    for (const SiftParams& params :
         {SiftParams{}, SiftParams{40, 3, 0.04, 10, 1.6, CV_8U}, SiftParams{0, 3, 0}})
        forEachContainer([&](auto kind) {
            const auto inputs = copyEachAs(kind, images);
            const auto inputMasks = copyEachAs(kind, masks);
            std::vector<std::vector<KeyPoint>> keypoints;
            std::vector<decltype(kind)> descriptors;
            std::vector<decltype(kind)> described;
            gpufeat::DeviceFeatures onDevice;
            params.gpu()->detectAndComputeBatch(inputs, inputMasks, keypoints, descriptors);
            params.gpu()->compute(inputs, keypoints, described);
            params.gpu()->detectAndComputeAsync(inputs, inputMasks, onDevice, queue.get());
            for (int i = 0; i < static_cast<int>(images.size()); ++i) {
                const Features expected = plainly(images[i].clone(), masks[i], params);
                EXPECT_SAME_FEATURES((Features{keypoints[i], copyToMat(descriptors[i])}), expected) << i;
                EXPECT_SAME_FEATURES(downloaded(onDevice, i), expected) << i;
                EXPECT_SAME_FEATURES((Features{keypoints[i], copyToMat(described[i])}), expected) << i;
            }
        });
}

TEST(SiftCalls, DetectAloneAndWideSamples) {
    const Mat image = sampleImage("box.png");
    const Features expected = plainly(image);
    Features detected;
    Sift::create()->detect(image, detected.keypoints);
    EXPECT_SAME_FEATURES(detected, (Features{expected.keypoints, Mat()}));
    Mat wide;
    image.convertTo(wide, CV_16U, 257);
    EXPECT_TRUE(refuses([&] { plainly(wide); }, {"CV_16UC1", "setInputRange"}));
    EXPECT_SAME_FEATURES(detectWith(*siftWith([](Sift& sift) { sift.setInputRange(0, 65535); }), wide),
                         expected);
}

TEST(SiftCalls, NegativeSettingsTurnTheirTestsOffAsInStock) {
    const Mat image = sampleImage("box.png");
    for (const SiftParams& params :
         {SiftParams{8000, 3, -10000, -10000}, {-1, 3, 0.04, 0}, {-1, 3, -0.04, -1}}) {
        EXPECT_AGREES(params.agreementOn(image)) << params.text();
        EXPECT_GT(plainly(image, Mat(), params).keypoints.size(), plainly(image).keypoints.size());
    }
}

// Stock's bins run below 0 for this angle, which spills some gradients into another cell.
TEST(SiftCalls, DefaultAngleOfAKeyPointMeans359Degrees) {
    const Mat image = sampleImage("box.png");
    std::vector<KeyPoint> points;
    for (int x = 30; x < 290; x += 13)
        points.emplace_back(Point(x, 100), 9);
    const Mat ours = computeWith(*Sift::create(), image, points).descriptors;
    EXPECT_GT(norm(ours, computeWith(*cv::SIFT::create(), image, points).descriptors, NORM_INF), 1);
    for (KeyPoint& point : points)
        point.angle = 359;
    EXPECT_EQ(mismatch(ours, computeWith(*cv::SIFT::create(), image, points).descriptors, 1), "");
}

TEST(SiftCalls, DenseImageLosesNothing) {
    const Features all = plainly(denseDots());
    ASSERT_GT(all.keypoints.size(), 7500U);
    gpufeat::DeviceFeatures cramped;
    Sift::create()->detectAndComputeAsync(denseDots(), noArray(), cramped);
    EXPECT_TRUE(refuses([&] { downloaded(cramped); }, {format("room for %zu", all.keypoints.size())}));
    gpufeat::DeviceFeatures roomy(100000);
    Sift::create()->detectAndComputeAsync(denseDots(), noArray(), roomy);
    EXPECT_SAME_FEATURES(downloaded(roomy), all);
    EXPECT_AGREES(SiftAgreement().add(all, detectWith(*cv::SIFT::create(), denseDots())));
}

// On CUDA, the last call's count decides in how many shares the descriptors come.
TEST(SiftCalls, ResultsDoNotDependOnTheCallBefore) {
    const Mat dense = repeat(denseDots(), 2, 1);
    const Mat sparse = sampleImage("box.png");
    for (const int type : {CV_32F, CV_8U}) {
        const SiftParams params{0, 3, 0.04, 10, 1.6, type};
        const auto enqueued = [&](const Mat& image) {
            gpufeat::DeviceFeatures features(100000);
            params.gpu()->detectAndComputeAsync(image, noArray(), features);
            return downloaded(features);
        };
        const Features many = enqueued(dense);
        ASSERT_GT(many.keypoints.size(), 15000U);
        const auto sift = params.gpu();
        for (const Mat& next : {sparse, Mat(Mat::zeros(sparse.size(), CV_8U))}) {
            EXPECT_SAME_FEATURES(detectWith(*sift, dense), many);
            EXPECT_SAME_FEATURES(detectWith(*sift, next), enqueued(next));
        }
    }
}

Mat symmetricDots() {
    Mat image;
    dilate(dotGrid({240, 180}, 6), image, Mat::ones(2, 2, CV_8U));
    return image;
}

// Four pixels tie for each dot's peak, and rounding decides which of them give keypoints. Their fits end on
// the corners of a square with a side of 0.022 pixels, so a place is the whole of that square.
TEST(SiftCalls, SymmetricDotsAreFoundAtStocksPlaces) {
    const auto countWithoutPlace = [](const Features& from, const Features& to) {
        return std::count_if(from.keypoints.begin(), from.keypoints.end(), [&](const KeyPoint& a) {
            return std::none_of(to.keypoints.begin(), to.keypoints.end(), [&](const KeyPoint& b) {
                return std::abs(a.pt.x - b.pt.x) <= 0.025F && std::abs(a.pt.y - b.pt.y) <= 0.025F &&
                       std::abs(a.size - b.size) <= 0.001F * b.size;
            });
        });
    };
    const Features expected = detectWith(*cv::SIFT::create(), symmetricDots());
    const Features actual = plainly(symmetricDots());
    ASSERT_GT(expected.keypoints.size(), 4000U);
    EXPECT_EQ(countWithoutPlace(expected, actual), 0);
    EXPECT_EQ(countWithoutPlace(actual, expected), 0);
}

TEST(SiftCalls, SymmetricDotsTieAsInStockWithChainedLevels) {
    EXPECT_AGREES((SiftParams{0, 3, 0.005}.agreementOn(symmetricDots())));
}

TEST(SiftCalls, LimitKeepsEveryTieOfADenseImage) {
    const Features all = plainly(denseDots());
    std::vector<KeyPoint> best = all.keypoints;
    KeyPointsFilter::retainBest(best, 1501);
    ASSERT_TRUE(best.size() > 1501 && best.size() < all.keypoints.size()) << best.size();
    float cut = FLT_MAX;
    for (const KeyPoint& keypoint : best)
        cut = std::min(cut, keypoint.response);
    EXPECT_SAME_FEATURES(plainly(denseDots(), Mat(), {1501}),
                         featuresWhere(all, [&](const KeyPoint& k) { return k.response >= cut; }));
}

TEST(SiftLoad, SameBytesFromEveryCallAndThread) {
    const Mat photograph = sampleImage("baboon.jpg");
    const auto shared = Sift::create();
    const auto imageOf = [&](int thread) { return photograph(Rect(0, 0, 120 + 9 * thread, 100)); };
    std::vector<Features> expected(8);
    for (int thread = 0; thread < 8; ++thread)
        expected[thread] = plainly(imageOf(thread));
    onEightThreads([&](int thread) {
        const UserQueue queue;
        gpufeat::DeviceFeatures features;
        for (int i = 0; i < 7; ++i) {
            shared->detectAndComputeAsync(imageOf(thread), noArray(), features, queue.get());
            EXPECT_SAME_FEATURES(detectWith(*shared, imageOf(thread)), expected[thread]);
            EXPECT_SAME_FEATURES(downloaded(features), expected[thread]);
        }
    });
}

TEST(SiftLarge, SameBytesUnderLoad) {
    const Mat image = mosaic("hd");
    const Features expected = plainly(image);
    onEightThreads([&](int /*thread*/) {
        for (int i = 0; i < 4; ++i)
            EXPECT_SAME_FEATURES(plainly(image), expected);
    });
    gpufeat::releaseDeviceMemory();
}

TEST(SiftMemory, IsAsAnnouncedAndSmallerImagesReuseIt) {
    const auto sift = Sift::create();
    const Mat image = mosaic("small");
    EXPECT_LE(sift->memoryNeeded({1920, 1080}), size_t{140} * 1920 * 1080);
    gpufeat::DeviceFeatures features(1);
    gpufeat::releaseDeviceMemory();
    const size_t atStart = gpufeat::deviceMemoryInUse();
    const auto heldAfter = [&](const Mat& input) {
        sift->detectAsync(input, noArray(), features);
        features.count();
        return static_cast<double>(gpufeat::deviceMemoryInUse() - atStart - image.total());
    };
    const double held = heldAfter(image);
    const auto announced = static_cast<double>(sift->memoryNeeded(image.size()));
    EXPECT_LE(held, announced);
    EXPECT_GE(held, 0.98 * announced);
    const Mat smaller = image(Rect(0, 0, 600, 400));
    EXPECT_LT(heldAfter(smaller) - held, static_cast<double>(smaller.total() * sizeof(float)))
        << "not even one level is added";
}

TEST(SiftMemory, ImageThatCannotFitIsRefusedWithTheRemedy) {
    const auto sift = siftWith([](Sift& changed) { changed.setFirstOctave(-3); });
    const Mat untouched(5000, 6000, CV_8UC1);
    sift->setNOctaveLayers(20);
    sift->setNOctaves(1);
    const std::string bytes = std::to_string(sift->memoryNeeded(untouched.size()));
    EXPECT_TRUE(refuses([&] { detectWith(*sift, untouched); },
                        {"6000x5000", bytes + " bytes", "setMaxDimension(", "setFirstOctave("}));
    EXPECT_FALSE(detectWith(*sift, sampleImage("box.png")(Rect(100, 100, 24, 24))).keypoints.empty());
}

TEST(SiftSettings, FilesRestoreEverythingAndStoredOnesOpen) {
    // What users have stored must always open: never edit these texts.
    const std::string fromStock =
        "%YAML:1.0\n---\nname: \"Feature2D.SIFT\"\nnfeatures: 9\nnOctaveLayers: 4\n"
        "contrastThreshold: 0.05\nedgeThreshold: 7.\nsigma: 1.5\ndescriptorType: 0\n";
    const std::string format1 =
        fromStock + "preciseUpscale: 1\nfirstOctave: -2\nnOctaves: 5\nmaxDimension: 3200\n"
                    "maxOrientations: 2\nupright: 1\nlimitKind: 1\nlimitInsideMask: 1\nrootSift: 1\n"
                    "inputLow: 1.\ninputHigh: 9.\nautoInputRange: 0\nbackend: 2\ngpufeatFormat: 1\n";
    const auto loaded = [](const std::string& text) {
        return siftWith([&](Sift& sift) {
            sift.read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
        });
    };
    FileStorage rewritten(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    loaded(format1)->write(rewritten);
    const auto sift = loaded(rewritten.releaseAndGetString());
    for (const auto& either : {sift, loaded(fromStock)})
        EXPECT_EQ(
            (SiftParams{either->getNFeatures(), either->getNOctaveLayers(), either->getContrastThreshold(),
                        either->getEdgeThreshold(), either->getSigma(), either->descriptorType()}
                 .text()),
            (SiftParams{9, 4, 0.05, 7, 1.5, CV_8U}.text()));
    EXPECT_EQ(Vec4i(sift->getFirstOctave(), sift->getNOctaves(), sift->getMaxDimension(),
                    sift->getMaxOrientations()),
              Vec4i(-2, 5, 3200, 2));
    EXPECT_TRUE(sift->getPreciseUpscale() && sift->getUpright() && sift->getLimitInsideMask() &&
                sift->getRootSift());
    EXPECT_EQ(sift->getLimitKind(), Sift::KEEP_COARSEST);
    EXPECT_EQ(sift->getInputRange(), Vec2d(1, 9));
    EXPECT_EQ(sift->getBackend(), gpufeat::BACKEND_AUTO);
    EXPECT_EQ(sift->getDefaultName(), cv::SIFT::create()->getDefaultName());
    EXPECT_EQ(sift->defaultNorm(), cv::SIFT::create()->defaultNorm());
    EXPECT_EQ(sift->descriptorSize(), 128);
}

TEST(SiftSettings, SenselessOnesAreRefused) {
    const auto sift = Sift::create();
    EXPECT_TRUE(refuses([&] { sift->setNOctaveLayers(0); }, {"nOctaveLayers is 0", "1 to 32"}));
    EXPECT_TRUE(refuses([&] { sift->setContrastThreshold(NAN); }, {"contrastThreshold is nan"}));
    EXPECT_TRUE(refuses([&] { sift->setEdgeThreshold(INFINITY); }, {"edgeThreshold is inf"}));
    EXPECT_TRUE(refuses([&] { sift->setSigma(-1); }, {"sigma is -1"}));
    EXPECT_TRUE(refuses([&] { sift->setFirstOctave(-4); }, {"firstOctave is -4", "from -3"}));
    EXPECT_TRUE(refuses([&] { sift->setMaxDimension(5); }, {"maxDimension is 5"}));
    EXPECT_TRUE(refuses([&] { Sift::create(0, 3, 0.04, 10, 1.6, CV_16U); }, {"descriptorType is 2"}));
    EXPECT_SAME_FEATURES(detectWith(*sift, sampleImage("box.png")), plainly(sampleImage("box.png")));
}

} // namespace
} // namespace opencv_test
