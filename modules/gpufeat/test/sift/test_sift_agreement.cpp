// The whole detector against stock SIFT, to the tolerances in sift_agreement.hpp.

#include "sift/sift_support.hpp"

namespace opencv_test {
namespace {

SiftAgreement pooledOver(const std::vector<std::string>& names, const SiftParams& params) {
    SiftAgreement pooled;
    for (const std::string& name : names)
        pooled = params.agreementOn(sampleImage(name), Mat(), pooled);
    return pooled;
}

TEST(SiftAgreement, Photographs) {
    ASSERT_GE(photographNames().size(), 30U);
    const SiftAgreement pooled = pooledOver(photographNames(), {});
    EXPECT_AGREES(pooled);
    EXPECT_GE(pooled.expectedFound, 0.999 * pooled.expectedCount);
    EXPECT_GE(pooled.actualFound, 0.999 * pooled.actualCount);
    EXPECT_GE(pooled.equalDescriptors, 0.96 * pooled.actualFound);
    std::cout << pooled.text() << "\n";
}

TEST(SiftAgreement, Parameters) {
    for (const SiftParams& params :
         {SiftParams{300}, SiftParams{0, 1}, SiftParams{0, 2}, SiftParams{0, 5}, SiftParams{0, 3, 0},
          SiftParams{0, 3, 0.09, 3}, SiftParams{0, 3, 0.02, 50}, SiftParams{0, 3, 0.04, 10, 0.8},
          SiftParams{0, 3, 0.04, 10, 2}, SiftParams{0, 3, 0.01, 10, 4.5},
          SiftParams{0, 3, 0.04, 10, 1.6, CV_8U}})
        EXPECT_AGREES(pooledOver({"box.png", "home.jpg", "messi5.jpg"}, params)) << params.text();
}

// The last settings that compose their filters, and one beyond each bound.
TEST(SiftAgreement, AroundTheBoundsOfComposedFilters) {
    for (const SiftParams& params :
         {SiftParams{0, 5, 0.01, 10, 2}, SiftParams{0, 5, 0.04, 10, 2.5}, SiftParams{0, 8, 0.01, 10, 2},
          SiftParams{0, 5, 0.001}, SiftParams{0, 5, 0.04, 10, 5}})
        EXPECT_AGREES(pooledOver({"box.png", "home.jpg", "messi5.jpg"}, params)) << params.text();
}

// OpenCV adds blurs of 3 and 5 taps in another order.
TEST(SiftAgreement, ShortChainedBlurs) { EXPECT_AGREES(pooledOver({"box.png"}, {0, 16, 0})); }

#ifndef GPUFEAT_STOCK_SIFT_LACKS_PRECISE_UPSCALE
TEST(SiftAgreement, PreciseUpscale) {
    const Mat image = sampleImage("graf1.png");
    EXPECT_AGREES(SiftAgreement().add(detectWith(*gpufeat::SIFT::create(0, 3, 0.04, 10, 1.6, true), image),
                                      detectWith(*cv::SIFT::create(0, 3, 0.04, 10, 1.6, true), image)));
}
#endif

TEST(SiftAgreement, ColourViewsAndMasks) {
    const Mat image = sampleImage("baboon.jpg", IMREAD_COLOR)(Rect(7, 3, 401, 333));
    const Mat mask = patternedMask(image.size()) / 255;
    EXPECT_AGREES(SiftParams().agreementOn(image));
    EXPECT_AGREES(SiftParams().agreementOn(image, mask));
    EXPECT_AGREES(SiftParams{900}.agreementOn(image, mask));
}

TEST(SiftAgreement, NarrowAndLongImages) {
    const Mat texture = sampleImage("baboon.jpg");
    SiftAgreement pooled;
    for (int length = 4; length <= 70; ++length) {
        pooled = SiftParams().agreementOn(texture(Rect(length, 300, length, 49)), Mat(), pooled);
        pooled = SiftParams().agreementOn(texture(Rect(200, length, 65, length)), Mat(), pooled);
    }
    EXPECT_AGREES(pooled);
    EXPECT_AGREES(SiftParams().agreementOn(noiseImage({20000, 24})));
}

TEST(SiftAgreement, NothingToFind) {
    const auto sift = gpufeat::SIFT::create();
    for (const Mat& image : {Mat(), noiseImage({1, 1}), noiseImage({200, 1}), noiseImage({5, 90}),
                             Mat(90, 90, CV_8U, Scalar(200))})
        EXPECT_SAME_FEATURES(detectWith(*sift, image), Features()) << image.size();
    const Mat image = sampleImage("box.png");
    EXPECT_SAME_FEATURES(detectWith(*sift, image, Mat::zeros(image.size(), CV_8U)), Features());
}

TEST(SiftAgreement, NoDescriptorsStillHaveTheirType) {
    const Mat blank = Mat::zeros(90, 90, CV_8U);
    const Mat expected = detectWith(*cv::SIFT::create(), blank).descriptors;
    forEachContainer([&](auto descriptors) {
        std::vector<KeyPoint> keypoints;
        gpufeat::SIFT::create()->detectAndCompute(blank, noArray(), keypoints, descriptors);
        EXPECT_TRUE(descriptors.empty());
        EXPECT_EQ(descriptors.type(), expected.type());
    });
    EXPECT_EQ(computeWith(*gpufeat::SIFT::create(), blank, {}).descriptors.size(), expected.size());
}

TEST(SiftAgreement, OrderIsStocksWithoutDuplicates) {
    const std::vector<KeyPoint> keypoints =
        detectWith(*gpufeat::SIFT::create(), sampleImage("building.jpg")).keypoints;
    Features sorted{keypoints, Mat()};
    KeyPointsFilter::removeDuplicatedSorted(sorted.keypoints);
    ASSERT_GT(keypoints.size(), 3000U);
    EXPECT_SAME_FEATURES((Features{keypoints, Mat()}), sorted);
}

TEST(SiftAgreement, CorrectMatchesOnGraf) {
    Mat homography;
    FileStorage(samplePath("H1to3p.xml"), FileStorage::READ).getFirstTopLevelNode() >> homography;
    const auto correctMatches = [&](const Ptr<Feature2D>& sift) {
        const Features first = detectWith(*sift, sampleImage("graf1.png"));
        const Features second = detectWith(*sift, sampleImage("graf3.png"));
        std::vector<Point2f> expected;
        KeyPoint::convert(first.keypoints, expected);
        perspectiveTransform(expected, expected, homography);
        std::vector<std::vector<DMatch>> nearest;
        cv::BFMatcher().knnMatch(first.descriptors, second.descriptors, nearest, 2);
        return static_cast<double>(
            std::count_if(nearest.begin(), nearest.end(), [&](const std::vector<DMatch>& pair) {
                return pair[0].distance < 0.8F * pair[1].distance &&
                       cv::norm(second.keypoints[pair[0].trainIdx].pt - expected[pair[0].queryIdx]) < 3;
            }));
    };
    const double stock = correctMatches(cv::SIFT::create());
    const double ours = correctMatches(gpufeat::SIFT::create());
    ASSERT_GT(stock, 300);
    EXPECT_NEAR(ours, stock, 0.01 * stock);
    std::cout << ours << " correct matches, and " << stock << " with stock SIFT\n";
}

TEST(SiftAgreement, InsideAffineFeature) {
    const Mat image = sampleImage("box.png");
    EXPECT_AGREES(SiftAgreement().add(detectWith(*AffineFeature::create(gpufeat::SIFT::create(), 2), image),
                                      detectWith(*AffineFeature::create(cv::SIFT::create(), 2), image)));
}

TEST(SiftLarge, PhotographsAndLongImages) {
    EXPECT_AGREES(SiftParams().agreementOn(mosaic("4k")));
    EXPECT_AGREES(SiftParams{5000}.agreementOn(mosaic("hd")));
    EXPECT_AGREES(SiftParams{5000}.agreementOn(mosaic("hd"), patternedMask({1920, 1080})));
    EXPECT_AGREES(SiftParams().agreementOn(noiseImage({20000, 64})));
    EXPECT_AGREES(SiftParams().agreementOn(noiseImage({64, 70000})));
}

// Stock SIFT would need 45 GB, so the oracle is a corner of the image, away from where it was cut.
TEST(CudaSiftLarge, TwoHundredMegapixels) {
    Mat image;
    copyMakeBorder(mosaic("hd"), image, 12000 - 1080, 0, 16000 - 1920, 0, BORDER_REFLECT_101);
    const Point2f corner(16000 - 1024, 12000 - 1024);
    const auto isCompared = [&](const KeyPoint& k) {
        return octaveOf(k) < 1 && k.pt.x > corner.x + 300 && k.pt.y > corner.y + 300;
    };
    Features expected = detectWith(*cv::SIFT::create(), image(Rect(corner, Size(1024, 1024))));
    for (KeyPoint& keypoint : expected.keypoints)
        keypoint.pt += corner;
    const Features actual = detectWith(*gpufeat::SIFT::create(), image);
    EXPECT_AGREES(
        SiftAgreement().add(featuresWhere(actual, isCompared), featuresWhere(expected, isCompared)));
    gpufeat::releaseDeviceMemory();
}

// Every path of every kernel on inputs small enough for Oclgrind and compute-sanitizer.
TEST(SiftKernels, EveryPath) {
    const Mat texture = sampleImage("baboon.jpg");
    const Mat image = texture(Rect(40, 330, 75, 29));
    EXPECT_AGREES(SiftParams{8}.agreementOn(image, patternedMask(image.size())));
    EXPECT_AGREES((SiftParams{0, 1, 0.01, 10, 1.6, CV_8U}.agreementOn(texture(Rect(150, 50, 28, 24)))));

    EXPECT_FALSE(detectWith(*siftWith([](gpufeat::SIFT& sift) { sift.setUpright(true); }),
                            texture(Rect(150, 50, 28, 24)))
                     .keypoints.empty());

    const auto reduced = siftWith([](gpufeat::SIFT& sift) { sift.setFirstOctave(1); });
    Mat gradients;
    reduced->readLevel(image, gpufeat::SIFT::LEVEL_GRADIENT, 1, 1, gradients);
    EXPECT_EQ(gradients.size(), Size(37, 14));
    std::vector<KeyPoint> keypoints{{30, 10, 5, -1, 0, 1}, {-3, 40, 9, 0, 0, 1}};
    Mat descriptors;
    reduced->computeOrientations(image, keypoints, descriptors);
    EXPECT_TRUE(areEqual(computeWith(*reduced, image, keypoints).descriptors, descriptors));
}

} // namespace
} // namespace opencv_test
