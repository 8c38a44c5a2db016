// Mat, UMat and GpuMat, views, lists, and samples wider than 8 bits.

#include "orb/orb_support.hpp"

namespace opencv_test {
namespace {

TEST(OrbContainers, AnyMix) {
    const Mat image = sampleImage("messi5.jpg", IMREAD_COLOR);
    const Mat mask = patternedMask(image.size());
    const Features expected = OrbParams().expected(image, mask);
    forEachContainer([&](auto imageKind) {
        forEachContainer([&](auto maskKind) {
            forEachContainer([&](auto descriptors) {
                std::vector<KeyPoint> keypoints;
                gpufeat::ORB::create()->detectAndCompute(copyAs(imageKind, image), copyAs(maskKind, mask),
                                                         keypoints, descriptors);
                EXPECT_SAME_FEATURES((Features{keypoints, copyToMat(descriptors)}), expected);
            });
        });
    });
}

TEST(OrbContainers, ViewsAgreeWithStockOnTheSameView) {
    const Mat gray = sampleImage("baboon.jpg");
    const Mat mask = patternedMask(gray.size());
    const OrbParams params{3000, 1.2F, 3, 2};
    ASSERT_NE(difference(params.expected(gray(Rect(41, 33, 201, 150))),
                         params.expected(gray(Rect(41, 33, 201, 150)).clone())),
              "")
        << "these settings are meant to read the parent";
    for (const Mat& image : {gray, sampleImage("baboon.jpg", IMREAD_COLOR)})
        for (const Rect view : {Rect(41, 33, 201, 150), Rect(3, 1, 100, 90), Rect(0, 0, 77, 80),
                                Rect(402, 440, 105, 70), Rect(6, 200, 30, 12)})
            forEachContainer([&](auto kind) {
                for (const OrbParams& tried : {params, OrbParams{}, OrbParams{900, 1.2F, 3, 4, 1}})
                    EXPECT_SAME_FEATURES(
                        detectWith(*tried.gpu(), copyAs(kind, image)(view), copyAs(kind, mask)(view)),
                        tried.expected(image(view), mask(view)))
                        << view << tried.text();
            });
}

TEST(OrbContainers, OutputViewIsFilledAndNothingAroundIt) {
    const Mat image = sampleImage("box.png");
    const Features expected = OrbParams().expected(image);
    const Rect view(Point(3, 5), expected.descriptors.size());
    const Mat before = noiseImage({45, view.height + 9});
    Mat after = before.clone();
    expected.descriptors.copyTo(after(view));
    forEachContainer([&](auto kind) {
        const auto parent = copyAs(kind, before);
        auto descriptors = parent(view);
        std::vector<KeyPoint> keypoints;
        gpufeat::ORB::create()->detectAndCompute(copyAs(kind, image), noArray(), keypoints, descriptors);
        EXPECT_TRUE(areEqual(copyToMat(parent), after));
    });
}

TEST(OrbContainers, OutputMayBeTheInput) {
    const Mat image = sampleImage("box.png");
    forEachContainer([&](auto kind) {
        auto both = copyAs(kind, image);
        std::vector<KeyPoint> keypoints;
        gpufeat::ORB::create()->detectAndCompute(both, noArray(), keypoints, both);
        EXPECT_SAME_FEATURES((Features{keypoints, copyToMat(both)}), OrbParams().expected(image));
    });
}

TEST(OrbContainers, UMatThatSharesAMat) {
    const Mat image = sampleImage("box.png");
    EXPECT_SAME_FEATURES(detectWith(*gpufeat::ORB::create(), image.getUMat(ACCESS_READ)),
                         OrbParams().expected(image));
    const UMat onDevice = copyAs(UMat(), image);
    const Mat mapped = onDevice.getMat(ACCESS_READ);
    EXPECT_SAME_FEATURES(detectWith(*gpufeat::ORB::create(), onDevice), OrbParams().expected(mapped));
}

TEST(OrbContainers, PaddingOfRowsIsNoParent) {
    const Mat padded = sampleImage("baboon.jpg")(Rect(0, 0, 256, 100)).clone();
    const Mat image(100, 200, CV_8UC1, padded.data, padded.step);
    const Features expected = borderless().expected(image.clone());
    EXPECT_SAME_FEATURES(detectWith(*borderless().gpu(), image), expected);
    if (ocl::useOpenCL()) {
        const UMat whole = copyAs(UMat(), padded);
        UMat wrapped;
        ocl::convertFromBuffer(whole.handle(ACCESS_READ), whole.step, image.rows, image.cols, CV_8UC1,
                               wrapped);
        EXPECT_SAME_FEATURES(detectWith(*borderless().gpu(), wrapped),
                             borderless().expected(copyToMat(wrapped)));
    }
}

TEST(OrbContainers, KeypointsAsAMatrix) {
    const Mat image = sampleImage("box.png");
    forEachContainer([&](auto rows) {
        Features features;
        gpufeat::ORB::create()->detectAndComputeArrays(image, noArray(), rows, features.descriptors);
        features.keypoints = keypointsOfRows(copyToMat(rows));
        EXPECT_SAME_FEATURES(features, OrbParams().expected(image));
    });
}

TEST(OrbContainers, ListsOfMixedImages) {
    const std::vector<Mat> images{sampleImage("left01.jpg"), sampleImage("right07.jpg", IMREAD_COLOR),
                                  dotGrid({640, 480}),       sampleImage("aero1.jpg"),
                                  sampleImage("aero3.jpg"),  Mat(),
                                  sampleImage("box.png")};
    std::vector<Mat> masks(images.size());
    masks[3] = patternedMask(images[3].size());
    masks[4] = 255 - masks[3];
    forEachContainer([&](auto kind) {
        const auto inputs = copyEachAs(kind, images);
        const auto inputMasks = copyEachAs(kind, masks);
        std::vector<std::vector<KeyPoint>> keypoints;
        std::vector<std::vector<KeyPoint>> detected;
        std::vector<decltype(kind)> descriptors;
        gpufeat::ORB::create()->detectAndComputeBatch(inputs, inputMasks, keypoints, descriptors);
        gpufeat::ORB::create()->detect(inputs, detected, inputMasks);
        ASSERT_EQ(keypoints.size(), images.size());
        ASSERT_EQ(detected.size(), images.size());
        for (size_t i = 0; i < images.size(); ++i) {
            const Features expected = OrbParams().expected(images[i], masks[i]);
            EXPECT_SAME_FEATURES((Features{keypoints[i], copyToMat(descriptors[i])}), expected) << i;
            EXPECT_SAME_FEATURES((Features{detected[i], expected.descriptors}), expected) << i;
        }
    });
}

TEST(OrbContainers, ListLongerThanABatch) {
    std::vector<Mat> images(300);
    int seed = 0;
    for (Mat& image : images)
        image = noiseImage({24, 20}, ++seed);
    std::vector<std::vector<KeyPoint>> keypoints;
    std::vector<Mat> descriptors;
    borderless(2).gpu()->detectAndComputeBatch(images, noArray(), keypoints, descriptors);
    for (size_t i = 0; i < images.size(); ++i)
        EXPECT_SAME_FEATURES((Features{keypoints[i], descriptors[i]}), borderless(2).expected(images[i]))
            << i;
}

TEST(OrbWideSamples, GiveTheAnswerOfTheEightBitForm) {
    struct Encoding {
        int depth;
        double low;
        double high;
    };
    for (const int flags : {IMREAD_GRAYSCALE, IMREAD_COLOR}) {
        Mat image = sampleImage("messi5.jpg", flags);
        const Rect view(5, 3, 301, 200);
        image(Rect(100, 100, 1, 1)).setTo(0);
        image(Rect(101, 100, 1, 1)).setTo(255);
        const Features expected = borderless().expected(image(view));
        for (const Encoding& encoding :
             {Encoding{CV_16U, 0, 65535}, Encoding{CV_16U, 100, 4195}, Encoding{CV_16S, -1000, 3000},
              Encoding{CV_32F, 0, 1}, Encoding{CV_32F, 9999, 10001}, Encoding{CV_32F, -1e38, 1e38}}) {
            Mat wide;
            image.convertTo(wide, CV_64F, (encoding.high - encoding.low) / 255, encoding.low);
            wide.convertTo(wide, encoding.depth);
            forEachContainer([&](auto kind) {
                const auto orb = borderless().gpu();
                orb->setAutoInputRange(true);
                EXPECT_SAME_FEATURES(detectWith(*orb, copyAs(kind, wide)(view)), expected) << encoding.high;
                orb->setInputRange(encoding.low, encoding.high);
                EXPECT_SAME_FEATURES(detectWith(*orb, copyAs(kind, wide)(view)), expected) << encoding.high;
                EXPECT_SAME_FEATURES(detectWith(*orb, copyAs(kind, image)(view)), expected)
                    << "8 bits stay as they are";
            });
        }
    }
}

TEST(OrbWideSamples, ExtremesIgnoreAlphaAndWhatIsNotFinite) {
    Mat image;
    cvtColor(sampleImage("messi5.jpg", IMREAD_COLOR), image, COLOR_BGR2BGRA);
    Mat wide;
    multiply(image, Scalar(1, 1, 1, 1000), wide, 1, CV_32F);
    int x = 100;
    for (const auto& [value, clean] :
         {std::pair{NAN, 0}, {INFINITY, 255}, {-INFINITY, 0}, {0.F, 0}, {255.F, 255}}) {
        wide.at<Vec4f>(90, x) = Vec4f::all(value);
        image.at<Vec4b>(90, x) = Vec4b::all(clean);
        x += 9;
    }
    const auto orb = gpufeat::ORB::create();
    orb->setAutoInputRange(true);
    EXPECT_SAME_FEATURES(detectWith(*orb, wide), OrbParams().expected(image));
    for (const float flat : {7.F, NAN})
        EXPECT_SAME_FEATURES(detectWith(*orb, Mat(100, 100, CV_32F, Scalar(flat))), Features());
}

} // namespace
} // namespace opencv_test
