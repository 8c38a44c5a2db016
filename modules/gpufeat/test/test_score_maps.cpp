// Drawn cases of every type, method, mask and path.

#include "operation_checks.hpp"
#include "score_reference.hpp"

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

GPUFEAT_TEST_OPERATION(DirectScores, drawDirect)
GPUFEAT_TEST_OPERATION(SpectralScores, drawSpectral)

} // namespace
} // namespace opencv_test
