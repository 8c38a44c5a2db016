#include "stitching/warped_scene.hpp"
#include "support/operation_checks.hpp"

#include <optional>

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

/// The inputs are each image and its mask in turn.
void blendWith(detail::Blender& blender, const Inputs& in, const std::vector<Point>& corners,
               const Outputs& out) {
    std::vector<Size> sizes(corners.size());
    for (size_t i = 0; i < corners.size(); ++i)
        sizes[i] = in[2 * i].size();
    blender.prepare(corners, sizes);
    for (size_t i = 0; i < corners.size(); ++i)
        blender.feed(in[2 * i], in[2 * i + 1], corners[i]);
    blender.blend(_InputOutputArray(out[0].getFlags(), out[0].getObj()),
                  _InputOutputArray(out[1].getFlags(), out[1].getObj()));
}

Trial drawBlend(Size size, RNG& rng) {
    const int bands = rng.uniform(-3, 8); // below 0 for feathering
    const int weightType = oneOf(rng, {CV_32F, CV_32F, CV_16S});
    const float sharpness = oneOf(rng, {0.02F, 0.3F, 0.004F, 2.F});
    const bool isRow = rng.uniform(0, 2) == 0;
    Mats inputs;
    std::vector<Point> corners;
    for (int i = size.area() > 1e7 ? 1 : rng.uniform(1, 4); i > 0; --i) {
        const int shift = rng.uniform(-30, 30);
        corners.emplace_back(isRow ? shift : 7, isRow ? -3 : shift);
        noiseImage(size, rng.uniform(1, 99), CV_8UC3)
            .convertTo(inputs.emplace_back(), oneOf(rng, {CV_8U, CV_16S}));
        inputs.push_back(rng.uniform(0, 4) == 0 ? noiseImage(size, i)
                                                : patternedMask(size) | (size.area() < 99 ? 255 : 0));
    }
    const auto run = [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* queue) {
        std::optional<gpufeat::EnqueueScope> scope;
        if (queue)
            scope.emplace(*queue);
        gpufeat::FeatherBlender feather(sharpness);
        gpufeat::MultiBandBlender multiBand(false, bands, weightType);
        blendWith(bands < 0 ? static_cast<detail::Blender&>(feather) : multiBand, in, corners, out);
    };
    const auto judge = [=](const Mats& in, const Mats& out) {
        const WithoutOpenCl onCpu;
        Mats whole = copyEachAs(Mat(), in);
        for (size_t i = 0; i < whole.size(); i += 2)
            whole[i].convertTo(whole[i], CV_16S);
        Mats expected(2);
        detail::FeatherBlender feather(sharpness);
        detail::MultiBandBlender multiBand(false, bands, weightType);
        blendWith(bands < 0 ? static_cast<detail::Blender&>(feather) : multiBand, inputsOf(whole), corners,
                  outputsOf(expected));
        return mismatch(out[0], expected[0], 1) + mismatch(out[1], expected[1]);
    };
    return {format("%d bands, weights %d, sharpness %g", bands, weightType, sharpness), inputs, 2, run,
            judge};
}

GPUFEAT_TEST_OPERATION_TAKING_FLOATS(Blender, drawBlend, false)

TEST(Blender, KeepsItsCanvasWhenItRefusesAnImage) {
    const Mat grey = noiseImage({50, 40});
    const Mat mask(grey.size(), CV_8U, 255);
    const auto blender = gpufeat::ImageBlender::create();
    EXPECT_TRUE(refuses([&] { blender->feed(grey, mask, {}); }, {"prepare()"}));
    Mats results(2);
    for (Mat& result : results) {
        blender->prepare({-5, 0, 70, 40});
        Mat image = grey;
        if (&result != results.data())
            cvtColor(grey, image, COLOR_GRAY2BGRA);
        blender->feed(image, mask, {});
        if (&result != results.data()) {
            EXPECT_TRUE(refuses([&] { blender->feed(grey, mask, {16, 0}); }, {"(16, 0)", "within"}));
            EXPECT_TRUE(refuses([&] { blender->feed(grey, mask.t(), {}); }, {"mask is 40x50"}));
        }
        blender->blend(result);
    }
    EXPECT_TRUE(areEqual(results[0], results[1]));
    EXPECT_TRUE(refuses([&] { blender->blend(results[0]); }, {"prepare()"}));
}

} // namespace
} // namespace opencv_test
#endif
