// The scale space, against a chain of OpenCV's own blurs.

#include "sift/sift_support.hpp"

#include "support/overrides.hpp"

namespace opencv_test {
namespace {

using Sift = gpufeat::SIFT;

Mat blurred(const Mat& image, double sigma) {
    Mat result;
    GaussianBlur(image, result, Size(), sigma);
    return result;
}

Mat sampled(const Mat& image, int step) {
    Mat_<float> result(image.rows / step, image.cols / step);
    result.forEach([&](float& value, const int* at) { value = image.at<float>(at[0] * step, at[1] * step); });
    return std::move(result);
}

Mat firstLevelOf(const Mat& image, int octave, bool precise, double sigma) {
    Mat level;
    image.convertTo(level, CV_32F);
    if (octave >= 0)
        return sampled(blurred(level, std::sqrt(std::pow(sigma * (1 << octave), 2) - 0.25)), 1 << octave);
    const int factor = 1 << -octave;
    Mat enlarged;
    if (precise || octave < -1)
        warpAffine(level, enlarged, Matx23d(factor, 0, 0, 0, factor, 0), level.size() * factor, INTER_LINEAR,
                   BORDER_REPLICATE);
    else
        resize(level, enlarged, level.size() * factor);
    return blurred(enlarged, std::sqrt(std::max(sigma * sigma - factor * factor / 4.0, 0.01)));
}

Mat levelOf(Sift& sift, const Mat& image, Sift::LevelKind kind, int octave, int layer) {
    Mat level;
    sift.readLevel(image, kind, octave, layer, level);
    return level;
}

void expectScaleSpace(const Mat& image, int firstOctave, bool precise, const SiftParams& params) {
    const auto sift = params.gpu();
    sift->setFirstOctave(firstOctave);
    sift->setPreciseUpscale(precise);
    const Range octaves = sift->getOctaves(image.size());
    ASSERT_EQ(octaves.start, firstOctave);
    ASSERT_GE(octaves.size(), 2);
    Mat first = firstLevelOf(image, firstOctave, precise, params.sigma);
    for (int octave = octaves.start; octave < octaves.end; ++octave) {
        Mat expected = first;
        for (int layer = 0; layer < params.layers + 3; ++layer) {
            const double sigma = params.sigma * std::exp2(static_cast<double>(layer) / params.layers);
            if (layer > 0)
                expected = blurred(expected, sigma * std::sqrt(1 - std::exp2(-2.0 / params.layers)));
            if (layer == params.layers)
                first = sampled(expected, 2);
            EXPECT_LT(
                cv::norm(levelOf(*sift, image, Sift::LEVEL_GAUSSIAN, octave, layer), expected, NORM_INF),
                5e-4)
                << params.text() << " from " << firstOctave << ", octave " << octave << ", layer " << layer;
        }
    }
}

TEST(SiftLevels, GaussiansFromEveryFirstOctave) {
    for (const int octave : {-3, -2, -1, 0, 1, 2, 3})
        expectScaleSpace(noiseImage(octave < 0 ? Size(45, 23) : Size(301, 203)), octave, false, {});
    expectScaleSpace(noiseImage({131, 71}), -1, true, {});
    expectScaleSpace(noiseImage({131, 71}), -1, false, {0, 1, 0.04, 10, 5});
    expectScaleSpace(noiseImage({131, 71}), 0, false, {0, 4, 0.04, 10, 0.6});
    expectScaleSpace(noiseImage({131, 71}), -1, false, {0, 3, 0.04, 10, 0.03});
}

TEST(SiftLevels, ChainedGaussians) {
    for (const bool precise : {false, true})
        expectScaleSpace(noiseImage({131, 71}), -1, precise, {0, 3, 0});
    expectScaleSpace(noiseImage({45, 23}), -1, false, {0, 8, 0.04, 10, 0.03});
}

TEST(SiftLevels, DifferencesAndGradients) {
    const Mat image = sampleImage("box.png");
    const auto sift = Sift::create();
    const Mat level = levelOf(*sift, image, Sift::LEVEL_GAUSSIAN, 0, 4);
    forEachContainer([&](auto difference) {
        sift->readLevel(image, Sift::LEVEL_DIFFERENCE, 0, 4, difference);
        EXPECT_TRUE(
            areEqual(copyToMat(difference), levelOf(*sift, image, Sift::LEVEL_GAUSSIAN, 0, 5) - level));
    });

    const Rect inner(1, 1, level.cols - 2, level.rows - 2);
    Mat expected[2];
    cartToPolar(level(inner + Point(1, 0)) - level(inner - Point(1, 0)),
                level(inner - Point(0, 1)) - level(inner + Point(0, 1)), expected[0], expected[1], true);
    Mat actual[2];
    split(levelOf(*sift, image, Sift::LEVEL_GRADIENT, 0, 4), actual);
    for (int i = 0; i < 2; ++i) {
        EXPECT_LT(cv::norm(actual[i](inner), expected[i], NORM_INF), 2e-4) << i;
        EXPECT_EQ(countNonZero(actual[i]), countNonZero(actual[i](inner)));
    }
    EXPECT_TRUE(
        refuses([&] { levelOf(*sift, image, Sift::LEVEL_DIFFERENCE, 0, 5); }, {"layer is 5", "0 to 4"}));
    EXPECT_TRUE(
        refuses([&] { levelOf(*sift, image, Sift::LEVEL_GAUSSIAN, 5, 0); }, {"octave is 5", "-1 to 4"}));
}

TEST(SiftLevels, EveryRadius) {
    const Mat image = noiseImage({271, 203});
    Mat floats;
    image.convertTo(floats, CV_32F);
    for (int radius = 1; radius <= 52; ++radius) {
        const double blur = radius / 4.0;
        const auto sift = SiftParams{0, 3, 0.04, 10, std::hypot(blur, 0.5)}.gpu();
        sift->setFirstOctave(0);
        EXPECT_LT(
            cv::norm(levelOf(*sift, image, Sift::LEVEL_GAUSSIAN, 0, 0), blurred(floats, blur), NORM_INF),
            2e-4)
            << radius;
    }
}

/// Edges at any place in a tile. Half of the settings have short filters, and most others need several parts.
void expectDrawnScaleSpaces(int count) {
    RNG random(4);
    for (int i = 0; i < count; ++i) {
        const int firstOctave = i % 4 < 2 ? -1 : random.uniform(-3, 3);
        const auto side = [&] { return cvCeil(std::exp2(random.uniform(4.5, 8.5) + firstOctave)); };
        const Size size{side(), side()};
        const SiftParams params =
            i % 2 ? SiftParams{0, random.uniform(3, 6), 0.04, 10, random.uniform(0.7, 1.6)}
                  : SiftParams{0, random.uniform(1, 4), 0.04, 10, random.uniform(1.6, 3.0)};
        SCOPED_TRACE(size);
        expectScaleSpace(noiseImage(size), firstOctave, i % 3 == 0, params);
    }
}

TEST(SiftLevels, GaussiansOfDrawnSizesAndSettings) { expectDrawnScaleSpaces(20); }

TEST(CudaSiftLevels, GaussiansWithAndWithoutTensorCores) {
    expectDrawnScaleSpaces(100);
    const SharedKernelsOnly shared;
    expectDrawnScaleSpaces(100);
}

// Several rows and columns of tiles. With 2 layers the filters are in parts, and with 3 they suit tensor
// cores.
TEST(SiftBlurKernels, SeveralTiles) {
    const Mat image = sampleImage("baboon.jpg")(Rect(40, 330, 71, 70));
    for (const int layers : {2, 3}) {
        const SiftParams params{0, layers};
        const auto sift = siftWith([](Sift& changed) { changed.setNOctaves(1); }, params);
        sift->setFirstOctave(0);
        const Features found = detectWith(*sift, image);
        EXPECT_AGREES(SiftAgreement().add(found, computeWith(*params.stock(), image, found.keypoints)));
    }
}

// With one layer, the last blur takes two rounds.
TEST(SiftBlurKernels, ChainedLevels) {
    const Mat image = sampleImage("baboon.jpg")(Rect(150, 50, 28, 24));
    const SiftParams params{0, 1, 0};
    EXPECT_AGREES(params.agreementOn(image));
    const Features found = detectWith(*params.gpu(), image);
    EXPECT_SAME_FEATURES(computeWith(*params.gpu(), image, found.keypoints), found);
}

} // namespace
} // namespace opencv_test
