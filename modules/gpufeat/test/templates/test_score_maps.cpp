// Drawn cases of every type, method, mask and path.

#include "support/operation_checks.hpp"
#include "templates/score_reference.hpp"

#include "support/overrides.hpp"

namespace opencv_test {
namespace {

Mat drawImage(Size size, int type, RNG& rng) {
    const int depth = CV_MAT_DEPTH(type);
    const double low = depth == CV_16S ? -32768 : depth == CV_32F ? oneOf(rng, {0, -1, 9999}) : 0;
    const double span = depth == CV_8U ? 256 : depth == CV_32F ? 2 : 65536;
    Mat image(size, type);
    rng.fill(image, RNG::UNIFORM, low, low + span);
    // Areas that are black, flat and faint.
    for (int kind = 0; kind < 3; ++kind) {
        const Point corner(rng.uniform(0, size.width), rng.uniform(0, size.height));
        Mat area = image(Rect(corner, size / 3 + Size(1, 1)) & Rect({}, size));
        area = Scalar::all(kind == 0 ? 0 : low + 0.9 * span);
        if (kind == 2)
            rng.fill(area, RNG::UNIFORM, low + 0.9 * span, low + 0.9 * span + (depth == CV_32F ? 0.002 : 2));
    }
    return image;
}

Mat drawMask(Size size, int channels, RNG& rng) {
    Mat mask(size, CV_MAKETYPE(oneOf(rng, {CV_8U, CV_8U, CV_32F}), oneOf(rng, {1, 1, channels})));
    rng.fill(mask, RNG::UNIFORM, 0, 3);
    mask(Rect({}, size / 3)) = Scalar::all(0);
    return mask;
}

Trial drawScoring(Size size, RNG& rng, gpufeat::ScorePath path) {
    const bool isHuge = size.area() > 10'000'000;
    const int depth = oneOf(rng, {CV_8U, CV_8U, CV_8U, CV_16U, CV_16S, CV_32F, CV_32F});
    const int type = CV_MAKETYPE(depth, isHuge ? 1 : oneOf(rng, {1, 1, 2, 3, 4}));
    const Mat image = drawImage(size, type, rng);
    const auto side = [&](int most) { return rng.uniform(0, std::min(most, oneOf(rng, {6, 20, 50}))) + 1; };
    const Size templSize{side(size.width), side(size.height)};
    const Point corner(rng.uniform(0, size.width - templSize.width + 1),
                       rng.uniform(0, size.height - templSize.height + 1));
    const Mat templ =
        rng.uniform(0, 2) == 0 ? image(Rect(corner, templSize)).clone() : drawImage(templSize, type, rng);
    const int method = rng.uniform(0, 6);
    const auto matcher = gpufeat::TemplateMatcher::create(method, rng.uniform(0, 4) == 0);
    matcher->setPath(path);
    return scoreTrial(matcher, image, templ,
                      rng.uniform(0, 3) == 0 ? drawMask(templSize, image.channels(), rng) : Mat());
}

Trial drawDirect(Size size, RNG& rng) { return drawScoring(size, rng, gpufeat::SCORE_PATH_DIRECT); }
Trial drawSpectral(Size size, RNG& rng) { return drawScoring(size, rng, gpufeat::SCORE_PATH_FFT); }
Trial drawInPairs(Size size, RNG& rng) { return drawScoring(size, rng, gpufeat::SCORE_PATH_FFT_FLOATS); }

/// Templates of several sizes, some masked, which share the work on the image.
Trial drawStored(Size size, RNG& rng) {
    const int type = size.area() > 10'000'000 ? CV_8UC1 : oneOf(rng, {CV_8UC1, CV_8UC3, CV_32FC1});
    Mats templates;
    Mats masks;
    for (int i = 0; i < 3; ++i) {
        const Size templSize{rng.uniform(0, std::min(size.width, 20)) + 1,
                             std::min(size.height, oneOf(rng, {4, 9}))};
        templates.push_back(drawImage(templSize, type, rng));
        masks.push_back(rng.uniform(0, 3) == 0 ? drawMask(templSize, CV_MAT_CN(type), rng) : Mat());
    }
    const int method = rng.uniform(0, 6);
    const auto matcher = gpufeat::TemplateMatcher::create(method, rng.uniform(0, 3) == 0);
    matcher->setPath(gpufeat::SCORE_PATH_DIRECT);
    matcher->setTemplates(templates, masks);
    return storedScoreTrial(matcher, drawImage(size, type, rng), templates, masks);
}

GPUFEAT_TEST_OPERATION(DirectScores, drawDirect)
GPUFEAT_TEST_OPERATION(StoredScores, drawStored)

TEST(SpectralScores, IsRightOnDrawnCases) { checkDrawnCases(drawSpectral); }
TEST(SpectralScores, RecoversFromEachFailure) { checkFailingSteps(drawSpectral); }
TEST(SpectralScores, SurvivesNonFiniteInput) { checkNonFiniteInput(drawSpectral); }
TEST(SpectralScoresLarge, IsRightAtEveryWidth) { checkEveryWidth(drawSpectral); }
TEST(SpectralScoresLarge, RepeatsOnEightThreads) { checkThreads(drawSpectral); }
TEST(SpectralScoresLarge, IsRightOnHugeImages) { checkHugeImages(drawSpectral); }

TEST(PairScores, IsRightOnDrawnCases) { checkDrawnCases(drawInPairs); }
TEST(PairScoresLarge, SurvivesNonFiniteInput) { checkNonFiniteInput(drawInPairs); }
TEST(PairScoresLarge, IsRightAtEveryWidth) { checkEveryWidth(drawInPairs); }
TEST(PairScoresLarge, RepeatsOnEightThreads) { checkThreads(drawInPairs); }
TEST(PairScoresLarge, IsRightOnHugeImages) { checkHugeImages(drawInPairs); }

/// Each kernel of a path, some on more than one piece of the template.
void checkEveryKernel(gpufeat::ScorePath path) {
    RNG rng(1);
    const auto check = [&](int method, int type, Size size, int maskType = -1) {
        const Mat image = drawImage(size + Size(4, 2), type, rng);
        const auto matcher = gpufeat::TemplateMatcher::create(method);
        matcher->setPath(path);
        EXPECT_EQ(faultOf(scoreTrial(matcher, image, image(Rect({}, size)),
                                     maskType < 0 ? Mat() : noiseImage(size, 1, maskType))),
                  "");
    };
    for (const int method : {TM_SQDIFF, TM_SQDIFF_NORMED, TM_CCORR, TM_CCORR_NORMED})
        check(method, CV_32FC1, {2, 2});
    check(TM_CCORR, CV_16SC2, {2, 9});
    check(TM_CCOEFF_NORMED, CV_16UC1, {33, 8}, CV_32FC1);
    check(TM_CCOEFF_NORMED, CV_8UC1, {5, 3});
    check(TM_CCOEFF_NORMED, CV_8UC1, {100, 3});
    check(TM_SQDIFF, CV_8UC2, {3, 33});
    check(TM_CCOEFF_NORMED, CV_8UC2, {3, 3}, CV_8UC1);
}

TEST(DirectScoresKernels, AreAllRight) { checkEveryKernel(gpufeat::SCORE_PATH_DIRECT); }
// The least transform would take minutes on Oclgrind.
TEST(CudaSpectralScoresKernels, AreAllRight) { checkEveryKernel(gpufeat::SCORE_PATH_FFT); }
TEST(CudaPairScoresKernels, AreAllRight) { checkEveryKernel(gpufeat::SCORE_PATH_FFT_FLOATS); }

TEST(CudaDirectScores, AreTheSameBytesWithoutTensorCores) {
    RNG rng(2);
    for (const Size size :
         {Size(1, 1), Size(17, 9), Size(18, 40), Size(81, 33), Size(82, 7), Size(300, 230)}) {
        const Mat image = drawImage({401, 303}, CV_8UC3, rng);
        const Mat templ = drawImage(size, CV_8UC3, rng);
        const auto matcher = gpufeat::TemplateMatcher::create();
        matcher->setPath(gpufeat::SCORE_PATH_DIRECT);
        for (const Mat& mask : {Mat(), Mat(noiseImage(size) > 60)}) {
            Mat fast;
            Mat shared;
            matcher->match(image, templ, fast, mask);
            const SharedKernelsOnly only;
            matcher->match(image, templ, shared, mask);
            EXPECT_EQ(mismatch(fast, shared), "") << size;
        }
    }
}

} // namespace
} // namespace opencv_test
