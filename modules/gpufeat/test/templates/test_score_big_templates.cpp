// Templates that go in pieces, and images that go in batches.

#include "templates/score_support.hpp"

namespace opencv_test {
namespace {

TEST(BigScores, AreRightWhereSumsPass32Bits) {
    const Mat image = converted(noiseImage({520, 290}, 1, CV_8UC2), CV_8U, 1.0 / 64, 252);
    onEveryPath([&](ScorePath path) {
        for (const Size size : {Size(250, 250), Size(300, 280), Size(500, 200)}) {
            const Mat templ = image(Rect({3, 2}, size));
            EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, path, image, templ), "");
            EXPECT_EQ(faultOn(TM_SQDIFF, path, image, templ, noiseImage(size)), "");
        }
    });
}

TEST(BigScores, AreRightForTemplatesInPieces) {
    onFftPaths([&](ScorePath path) {
        for (const auto& [size, templ] :
             {std::pair<Size, Size>({1800, 6}, {1100, 3}), {{1300, 6}, {1290, 5}}, {{6, 1000}, {3, 600}}}) {
            const Rect area({2, 1}, templ);
            const Mat bytes = noiseImage(size, 1, CV_8UC2);
            const Mat floats = converted(bytes, CV_32F, 0.1);
            EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, path, bytes, bytes(area)), "");
            EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, path, floats, floats(area), noiseImage(templ, 2, CV_32FC2)),
                      "");
            EXPECT_EQ(scoresOf(TM_SQDIFF, path, floats, floats(area))(area.tl()), 0);
        }
    });
}

TEST(BigScores, AreRightForStoredTemplatesOfFewerPieces) {
    onFftPaths([&](ScorePath path) {
        const Mat image = noiseImage({1200, 6}, 1, CV_32F);
        const Mats templates{image(Rect(2, 1, 1100, 3)), image(Rect(9, 0, 513, 5))};
        const Mats masks{Mat(), noiseImage({513, 5}, 2, CV_32F)};
        const auto matcher = matcherFor(TM_CCOEFF_NORMED, path);
        matcher->setTemplates(templates, masks);
        for (const bool sameSize : {false, true}) {
            matcher->setSameSize(sameSize);
            EXPECT_EQ(faultOf(storedScoreTrial(matcher, image, templates, masks)), "");
        }
    });
}

template <class Call>
size_t megabytesTakenBy(Call call) {
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    call();
    return (gpufeat::deviceMemoryInUse() - before) >> 20;
}

TEST(BigScores, OfAStoredRowAndColumnDoNotTakeTheMemoryOfASquare) {
    for (const int type : {CV_8U, CV_32F}) {
        const Mats templates{noiseImage({4000, 1}, 1, type), noiseImage({1, 4000}, 2, type)};
        const auto matcher = matcherFor(TM_CCORR_NORMED, gpufeat::SCORE_PATH_FFT);
        matcher->setSameSize(true);
        matcher->setTemplates(templates);
        const Trial trial = storedScoreTrial(matcher, noiseImage({4, 4}, 3, type), templates, Mats(2));
        EXPECT_LE(megabytesTakenBy([&] { EXPECT_EQ(faultOf(trial), ""); }), 256U);
    }
}

TEST(BigScoresLarge, OfAVeryLongRowTakeLittleMemory) {
    const Mat image = noiseImage({300002, 1}, 1, CV_32F);
    const Mat templ = image.colRange(1, 300001);
    EXPECT_LE(
        megabytesTakenBy([&] { EXPECT_EQ(faultOn(TM_SQDIFF, gpufeat::SCORE_PATH_AUTO, image, templ), ""); }),
        64U);
}

TEST(CudaBigScoresKernels, AreRightInPieces) {
    onFftPaths([&](ScorePath path) {
        const Mat image = noiseImage({1040, 524});
        for (const Mat& samples : {image, converted(image, CV_32F)})
            EXPECT_EQ(faultOn(TM_SQDIFF, path, samples, samples(Rect(1, 1, 1030, 520))), "");
    });
}

/// The bound on a transform's rounding is tightest where the template fills most of it.
TEST(BigScoresLarge, AreExactlyZeroWhereATemplateWasCut) {
    onFftPaths([&](ScorePath path) {
        const Mat gray = mosaic("hd");
        for (const Mat& image : {converted(gray, CV_32F, 1.0 / 255), converted(gray, CV_32F, 0.1, 100),
                                 converted(gray, CV_16U, 257)}) {
            for (const Size size :
                 {Size(500, 256), Size(512, 512), Size(1000, 500), Size(1000, 1000), Size(1900, 1060)}) {
                const Mat_<float> scores = scoresOf(TM_SQDIFF, path, image, image(Rect({7, 5}, size)));
                EXPECT_EQ(scores(5, 7), 0) << size;
                EXPECT_EQ(countNonZero(scores > 0), scores.size().area() - 1) << size;
            }
        }
    });
}

/// Pairs of floats have the fewest digits to spare for bright bytes under a template of many pieces.
TEST(BigScoresLarge, OfBytesAreExactThroughTransforms) {
    for (const int side : {256, 1000, 2048}) {
        const Mat image = converted(noiseImage({side + 40, side + 30}, 1, CV_8UC4), CV_8U, 1.0 / 255, 254);
        const Mat templ = image(Rect(7, 5, side, side));
        const Mat direct = scoresOf(TM_SQDIFF, gpufeat::SCORE_PATH_DIRECT, image, templ);
        onFftPaths([&](ScorePath path) {
            EXPECT_EQ(mismatch(scoresOf(TM_SQDIFF, path, image, templ), direct), "") << side;
        });
    }
}

TEST(BigScoresLarge, AreRightUnderWeightsInSeveralBatches) {
    onFftPaths([&](ScorePath path) {
        const Mat image = converted(mosaic("hd"), CV_32F, 1.0 / 255);
        EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, path, image, image(Rect(300, 200, 90, 70)),
                          noiseImage({90, 70}, 2, CV_32F)),
                  "");
    });
}

TEST(BigScoresLarge, AreRightForATemplateOfHalfTheImage) {
    const Mat gray = mosaic("hd");
    for (const Mat& image : {gray, converted(gray, CV_32F, 1.0 / 255)})
        EXPECT_EQ(faultOn(TM_CCOEFF_NORMED, gpufeat::SCORE_PATH_AUTO, image, image(Rect(300, 200, 960, 540))),
                  "");
}

TEST(BigScoresLarge, AreRightOnPhotographsInSeveralBatches) {
    const Mat gray = mosaic("hd");
    for (const Mat& image :
         {gray, converted(gray, CV_32F, 1.0 / 255), converted(mosaic("small", IMREAD_COLOR), CV_16U, 16)}) {
        for (const int side : {45, 200, 256}) {
            const Mat templ = image(Rect(300, 200, side, side));
            for (const Mat& mask : {Mat(), patternedMask(templ.size())})
                for (const int method : {TM_SQDIFF, TM_CCOEFF_NORMED})
                    onPaths({gpufeat::SCORE_PATH_AUTO, gpufeat::SCORE_PATH_FFT_FLOATS}, [&](ScorePath path) {
                        EXPECT_EQ(faultOn(method, path, image, templ, mask), "");
                    });
        }
    }
}

} // namespace
} // namespace opencv_test
