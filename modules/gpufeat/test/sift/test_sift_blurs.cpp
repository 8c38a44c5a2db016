// The kernels that build a scale space, against stock OpenCV's blur and each other.

#include "sift/sift_support.hpp"

#include "support/overrides.hpp"

namespace opencv_test {
namespace {

using Sift = gpufeat::SIFT;

Mat gaussianOf(Sift& sift, const Mat& image, int octave, int layer) {
    Mat level;
    sift.readLevel(image, Sift::LEVEL_GAUSSIAN, octave, layer, level);
    return level;
}

void expectSameWithoutFastKernels(Sift& sift, const Mat& image) {
    const Range octaves = sift.getOctaves(image.size());
    const int topLayer = sift.getNOctaveLayers() + 2;
    const auto results = [&] {
        return std::tuple(detectWith(sift, image).keypoints.size(),
                          gaussianOf(sift, image, octaves.start, topLayer),
                          gaussianOf(sift, image, octaves.end - 1, topLayer));
    };
    const auto [count, finest, coarsest] = results();
    const SharedKernelsOnly shared;
    const auto [sharedCount, sharedFinest, sharedCoarsest] = results();
    EXPECT_EQ(count, sharedCount);
    EXPECT_TRUE(areEqual(finest, sharedFinest));
    EXPECT_TRUE(areEqual(coarsest, sharedCoarsest));
}

TEST(SiftBlurs, EveryRadius) {
    const Mat image = noiseImage({271, 203});
    Mat floats;
    image.convertTo(floats, CV_32F);
    for (int radius = 1; radius <= 52; ++radius) {
        const double blur = radius / 4.0;
        const auto sift = SiftParams{0, 3, 0.04, 10, std::hypot(blur, 0.5)}.gpu();
        sift->setFirstOctave(0);
        Mat expected;
        GaussianBlur(floats, expected, Size(), blur);
        EXPECT_LT(cv::norm(gaussianOf(*sift, image, 0, 0), expected, NORM_INF), 2e-4) << radius;
    }
}

TEST(CudaSiftBlurs, FusedTilesGiveWhatSingleLevelsGive) {
    const Mat photographs = mosaic("hd");
    RNG random(4);
    for (int i = 0; i < 60; ++i) {
        const int firstOctave = i < 20 ? -1 : random.uniform(-3, 4);
        const auto side = [&] { return cvRound(std::exp2(random.uniform(3.6, 10.0) + firstOctave)) + 1; };
        const Mat image = photographs(Rect(0, 0, side(), side()) & Rect({}, photographs.size()));
        const SiftParams params =
            i < 20 ? SiftParams{0, 3, i % 2 * 0.04}
                   : SiftParams{0, random.uniform(1, 7), 0.04, 10, std::exp2(random.uniform(-0.5, 1.5))};
        const auto sift = params.gpu();
        sift->setFirstOctave(firstOctave);
        sift->setPreciseUpscale(i % 3 == 0);
        SCOPED_TRACE(params.text() + format(" from %d on %dx%d", firstOctave, image.cols, image.rows));
        expectSameWithoutFastKernels(*sift, image);
    }
}

// What the detector's own EveryPath leaves: tiles that wait for their neighbours, or have no edge.
TEST(SiftBlurKernels, SeveralTiles) {
    const Mat texture = sampleImage("baboon.jpg");
    const Mat image = texture(Rect(40, 330, 149, 45));
    const auto sift = siftWith([](Sift& changed) { changed.setNOctaves(1); }, {0, 2});
    sift->setFirstOctave(0);
    expectSameWithoutFastKernels(*sift, image);
    const Features found = detectWith(*sift, image);
    EXPECT_AGREES(SiftAgreement().add(found, computeWith(*SiftParams{0, 2}.stock(), image, found.keypoints)));
}

} // namespace
} // namespace opencv_test
