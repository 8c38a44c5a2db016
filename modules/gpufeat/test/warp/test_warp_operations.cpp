#include "warp/warp_draws.hpp"

namespace opencv_test {
namespace {

constexpr int allDepths[] = {CV_8U, CV_16U, CV_16S, CV_32F, CV_64F};
constexpr int allInterpolations[] = {INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_LANCZOS4};

Trial drawMaps(Size size, RNG& rng) {
    const View view = drawView(size, rng);
    return mapsTrial(view, oneOf(rng, {Direction::forward, Direction::forward, Direction::backward}));
}

Trial drawWarpIn(Direction direction, Size size, RNG& rng) {
    const View view = drawView(size, rng);
    const bool isHuge = size.area() > 10'000'000;
    const int depth = isHuge ? CV_8U : allDepths[rng.uniform(0, 5)];
    const int channels = isHuge ? 1 : rng.uniform(1, 5);
    const bool isForward = direction == Direction::forward;
    const WarpOptions options{isHuge ? INTER_LINEAR : allInterpolations[rng.uniform(0, 4)], rng.uniform(0, 5),
                              direction, isForward && !isHuge && rng.uniform(0, 2) == 0};
    return warpTrial(
        view, drawImage(isForward ? size : view.region().size(), CV_MAKETYPE(depth, channels), rng), options);
}

Trial drawWarp(Size size, RNG& rng) { return drawWarpIn(Direction::forward, size, rng); }
Trial drawWarpBackward(Size size, RNG& rng) { return drawWarpIn(Direction::backward, size, rng); }

GPUFEAT_TEST_OPERATION(WarpMaps, drawMaps)
GPUFEAT_TEST_OPERATION(WarpImage, drawWarp)
GPUFEAT_TEST_OPERATION(WarpBackward, drawWarpBackward)

void forEachWarp(Size size, std::initializer_list<int> borders,
                 const std::function<void(const View&, const Mat&, WarpOptions)>& check) {
    RNG rng(1);
    for (const int depth : allDepths)
        for (int channels = 1; channels <= 4; ++channels)
            for (const int interpolation : allInterpolations)
                for (const int border : borders) {
                    const View view = drawView(size, rng);
                    check(view, drawImage(size, CV_MAKETYPE(depth, channels), rng),
                          {interpolation, border, Direction::forward, true});
                }
}

Mats outputsOfTrial(const Trial& trial) {
    Mats outputs(trial.outputCount);
    trial.run(inputsOf(trial.inputs), outputsOf(outputs), nullptr);
    return outputs;
}

void expectPlainResult(const View& view, const Mat& image, WarpOptions options) {
    const Trial trial = warpTrial(view, image, options);
    EXPECT_EQ(trial.judge(trial.inputs, outputsOfTrial(trial)), "") << trial.description;
}

TEST(WarpImageKernels, RunOnEveryTypeAndInterpolation) {
    forEachWarp({13, 7}, {BORDER_REFLECT}, expectPlainResult);
}

TEST(WarpImage, TakesTheRarerTypesThatRemapDoes) {
    RNG rng(2);
    for (const auto& [type, interpolation] : {std::pair(CV_32SC2, INTER_NEAREST),
                                              {CV_8SC3, INTER_NEAREST},
                                              {CV_8UC(7), INTER_NEAREST},
                                              {CV_16UC(5), INTER_LINEAR}}) {
        const View view = drawView({60, 45}, rng);
        Mat image(view.size, type);
        rng.fill(image.reshape(1), RNG::UNIFORM, -2e9, 2e9);
        expectPlainResult(view, image, {interpolation, BORDER_CONSTANT});
    }
}

TEST(WarpImage, LeavesWhatLiesBeyondATransparentBorder) {
    const View view(Warper::SPHERICAL, {97, 61}, 60, Matx33f::eye());
    const Mats maps = mapsOf(view);
    RNG rng(3);
    for (const int type : {CV_8UC3, CV_32FC1})
        for (const int interpolation : allInterpolations) {
            const Mat image = drawImage(view.size, type, rng);
            const float steps = interpolation == INTER_NEAREST ? 1 : 32;
            Mat1b isBeyond(maps[0].size());
            isBeyond.forEach([&](uchar& beyond, const int* at) {
                const auto centre = [&](const Mat& map) {
                    return cvFloor(std::nearbyint(map.at<float>(at) * steps) / steps);
                };
                beyond = !Rect({}, view.size).contains(Point(centre(maps[0]), centre(maps[1])));
            });
            ASSERT_GT(countNonZero(isBeyond), 100);
            const Mat inside =
                plainRemap(image, maps[0], maps[1], interpolation,
                           interpolation == INTER_LINEAR ? BORDER_REPLICATE : BORDER_REFLECT_101);
            const Mat canvas = drawImage(inside.size(), type, rng);
            for (const Mat& before : {canvas, Mat()}) {
                Mat expected = before.empty() ? Mat(Mat::zeros(inside.size(), type)) : before.clone();
                inside.copyTo(expected, isBeyond == 0);
                forEachContainer([&](auto kind) {
                    auto target = copyAs(kind, before);
                    view.warper()->warp(image, view.K, view.R, interpolation, BORDER_TRANSPARENT, target);
                    EXPECT_EQ(mismatch(copyToMat(target), expected, warpTolerance(image, interpolation)), "");
                });
#if CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR >= 9 // earlier releases skip the last row and column
                Mat stock = before.empty() ? Mat(Mat::zeros(inside.size(), type)) : before.clone();
                remap(image, stock, maps[0], maps[1], interpolation, BORDER_TRANSPARENT);
                EXPECT_EQ(mismatch(stock, expected, warpTolerance(image, interpolation)), "");
#endif
            }
        }
}

TEST(WarpImage, EqualsRemapOnItsOwnMaps) {
    forEachWarp(
        {97, 61}, {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP, BORDER_REFLECT_101},
        [](const View& view, const Mat& image, WarpOptions options) {
            expectPlainResult(view, image, options);
#if CV_VERSION_MAJOR == 4
            Mats maps = mapsOf(view);
            Mat expected;
            remap(image, expected, maps[0], maps[1], options.interpolation, options.border);
            const Trial trial = warpTrial(view, image, options);
            const Mat actual = outputsOfTrial(trial)[0];
            // Beyond this, remap's coordinates saturate.
            actual.copyTo(expected, (abs(maps[0]) > 32000) | (abs(maps[1]) > 32000));
            const bool isExact = image.depth() == CV_8U && options.interpolation == INTER_LINEAR;
            EXPECT_EQ(mismatch(actual, expected, isExact ? 0 : warpTolerance(image, options.interpolation)),
                      "")
                << trial.description;
#endif
        });
}

TEST(WarpImage, ReachesBeyondTheCoordinatesOfRemap) {
    RNG rng(2);
    for (const Size size : {Size(140000, 3), Size(3, 140000)}) {
        const View view(Warper::PLANE, size, 140000, Matx33f::eye());
        for (const int interpolation : allInterpolations)
            expectPlainResult(view, drawImage(size, CV_8UC3, rng), {interpolation});
    }
}

TEST(CudaWarpImageLarge, ReadsAViewWhoseRowsSpanOver4GiB) {
    if (!hasGpuMat())
        return;
    RNG rng(3);
    const View view(Warper::CYLINDRICAL, {40, 50000}, 50000, Matx33f::eye());
    const Trial trial = warpTrial(view, drawImage(view.size, CV_8UC3, rng), {});
    cuda::GpuMat strip = cuda::GpuMat(50000, 30000, CV_8UC3).colRange(1, 41);
    strip.upload(trial.inputs[0]);
    Mats outputs(1);
    trial.run({strip}, outputsOf(outputs), nullptr);
    EXPECT_EQ(trial.judge(trial.inputs, outputs), "");
}

TEST(WarpImage, KeepsNonFiniteValuesLocal) {
    const View view(Warper::SPHERICAL, {80, 60}, 70, rotationOf(0.2, 0.1, 0.4));
    Mat1f image(view.size, 1.0F);
    image(0, 0) = image(30, 40) = NAN;
    for (const int interpolation : allInterpolations)
        expectPlainResult(view, image, {interpolation, BORDER_CONSTANT});
}

TEST(WarpBackward, UndoesTheWarp) {
    Mat image;
    GaussianBlur(sampleImage("home.jpg", IMREAD_COLOR), image, {}, 2);
    for (const Warper::Projection projection : allProjections) {
        const View view(projection, image.size(), 500, rotationOf(0.3, -0.2, 0.1));
        Mat warped;
        Mat back;
        view.warper()->warp(image, view.K, view.R, INTER_CUBIC, BORDER_REFLECT, warped);
        view.warper()->warpBackward(warped, view.K, view.R, INTER_CUBIC, BORDER_REFLECT, view.size, back);
        EXPECT_GT(PSNR(back, image), 50) << view.description();
    }
}

} // namespace
} // namespace opencv_test
