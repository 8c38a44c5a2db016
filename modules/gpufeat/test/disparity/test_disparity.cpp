#include "disparity/disparity_trials.hpp"
#include "support/operation_checks.hpp"

#include <numeric>

namespace opencv_test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

Mat drawDisparities(Size size, RNG& rng, int highest) {
    Mat map(size, oneOf(rng, {CV_8U, CV_16S, CV_32S, CV_32F}));
    rng.fill(map, RNG::UNIFORM, -3, highest + 4);
    return map;
}

Trial drawColouring(Size size, RNG& rng) {
    const int count = oneOf(rng, {1, 64, 255, 4096, 65536, rng.uniform(1, 300), rng.uniform(1, 65536)});
    return colourTrial(drawDisparities(size, rng, count), count);
}

/// Every coordinate passes through 0 within the map. A turned or a random one has terms that cancel.
Matx44d drawProjection(Size size, RNG& rng) {
    const Point2d centre((size.width >> 1) + oneOf(rng, {0.0, 1e-9, rng.uniform(0.0, 1.0)}),
                         size.height * 0.47);
    const Matx44d stereo = stereoProjection(centre, rng.uniform(300.0, 4000.0), rng.uniform(-0.5, 0.5),
                                            oneOf(rng, {0.0, 3.0, 3.000001, rng.uniform(-9.0, 9.0)}));
    Matx44d random;
    rng.fill(random, RNG::NORMAL, 0, 1);
    return oneOf<Matx44d>(rng, {stereo, stereo, Matx44f(stereo), random * stereo, random, stereo * 1e-25});
}

Trial drawReprojection(Size size, RNG& rng) {
    const Mat map = drawDisparities(size, rng, oneOf(rng, {8, 200}));
    const Matx44d q = drawProjection(size, rng);
    const int type = oneOf(rng, {CV_32FC3, CV_32FC3, CV_32FC4, CV_32FC4, CV_16SC3, CV_32SC3});
    return reprojectionTrial(map, q, type, rng.uniform(0, 2) == 0);
}

GPUFEAT_TEST_OPERATION(DisparityColours, drawColouring)
GPUFEAT_TEST_OPERATION(Reprojection, drawReprojection)

TEST(DisparityColours, RunFromBlueToRedAndClampOutside) {
    const Mat map(Matx<float, 1, 10>{NAN, -infinity, -1, 0, 16, 32, 48, 64, 65, infinity});
    const Vec4b blue(255, 0, 0, 255);
    const Vec4b red(0, 0, 255, 255);
    const std::vector<Vec4b> expected{
        blue, blue, blue, blue, {255, 255, 0, 255}, {0, 255, 0, 255}, {0, 255, 255, 255}, red, red, red};
    Mat picture;
    gpufeat::drawColorDisp(map, picture, 64);
    EXPECT_EQ(mismatch(picture, Mat(expected).reshape(4, 1)), "");
}

TEST(DisparityColours, HaveTheWholeNumberHueOfEveryDisparity) {
    Mat_<int> map(1, 65537);
    std::iota(map.begin(), map.end(), 0);
    for (const int count : {7, 240, 4095, 65521, 65535, 65536})
        EXPECT_EQ(faultOf(colourTrial(map, count)), "") << count;
}

TEST(DisparityColours, RefuseBadArguments) {
    Mat out;
    EXPECT_TRUE(refuses([&] { gpufeat::drawColorDisp(Mat(), out, 16); }, {"src_disp", "empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::drawColorDisp(Mat(4, 4, CV_8UC3), out, 16); }, {"CV_8UC3"}));
    EXPECT_TRUE(refuses([&] { gpufeat::drawColorDisp(Mat(4, 4, CV_8U), out, 0); }, {"ndisp", "65536"}));
    EXPECT_TRUE(refuses([&] { gpufeat::drawColorDisp(Mat(4, 4, CV_8U), noArray(), 1); }, {"noArray"}));
}

template <class Void, class... Last>
constexpr bool reprojectsWith = false;
template <class... Last>
constexpr bool reprojectsWith<
    decltype(gpufeat::reprojectImageTo3D(Mat(), noArray(), Mat(), std::declval<Last>()...)), Last...> = true;

static_assert(reprojectsWith<void> && reprojectsWith<void, bool> && reprojectsWith<void, bool, int>);
static_assert(!reprojectsWith<void, int> && !reprojectsWith<void, size_t> &&
                  !reprojectsWith<void, int, cuda::Stream&>,
              "cv::cuda's count of channels must not pass for handleMissingValues");

TEST(ReprojectionKernels, WriteEveryType) {
    for (const int type : {CV_32FC3, CV_32FC4, CV_32SC3, CV_16SC3})
        EXPECT_EQ(faultOf(reprojectionTrial(noiseImage({131, 9}), stereoProjection({60, 4}, 500, 3, 7), type,
                                            true)),
                  "");
}

TEST(Reprojection, IsRightOnARealMap) {
    const Mat map = sampleImage("aloeGT.png");
    EXPECT_EQ(
        faultOf(reprojectionTrial(map, stereoProjection({640.3, 554.9}, 3740, 0.16, 0), CV_32FC3, true)), "");
}

TEST(Reprojection, FollowsStockOnExtremeDisparities) {
    const Mat map(Matx<float, 1, 9>{0, -0.0F, 1e-7F, 1e-35F, 3e37F, FLT_MAX, infinity, -infinity, NAN});
    for (const double baseline : {0.1, -0.1})
        for (const int type : {CV_32FC3, CV_32FC4, CV_32SC3, CV_16SC3}) {
            const Matx44d q = stereoProjection({1, 0.5}, 500, baseline, 0);
            EXPECT_EQ(faultOf(reprojectionTrial(map, q, type, false)), "");
            EXPECT_EQ(faultOf(reprojectionTrial(map.colRange(0, 7), q, type, true)), "");
        }
}

TEST(Reprojection, FollowsStockWhereFloatsUnderflow) {
    const Mat map(Matx<float, 1, 6>{1e-44F, -1e-44F, 1e-38F, -1e-38F, 1e-30F, -2e-15F});
    for (const double baseline : {1e3, 1e18})
        EXPECT_EQ(faultOf(reprojectionTrial(map, stereoProjection({}, 1e-12, baseline, 0), CV_32FC3, false)),
                  "");
}

TEST(Reprojection, LeavesNanOutOfTheLowestDisparity) {
    const Mat map(Matx<float, 1, 3>{NAN, 2, 5});
    Mat_<Vec3f> points;
    gpufeat::reprojectImageTo3D(map, points, stereoProjection({}, 500, 1, 0), true);
    EXPECT_TRUE(std::isnan(points(0)[2]));
    EXPECT_EQ(points(1)[2], 10000);
    EXPECT_NEAR(points(2)[2], 100, 1e-3);
}

TEST(Reprojection, TakesQInAnyContainerAndTheDepthOfATypedOutput) {
    const Mat map = noiseImage({9, 7});
    const Mat q(Matx44f(stereoProjection({4, 3}, 500, 3, 0)));
    const Mat stock = referencePoints(map, q, false, CV_16S);
    forEachContainer([&](auto kind) {
        Mat_<Vec3s> points;
        gpufeat::reprojectImageTo3D(map, points, copyAs(kind, q));
        EXPECT_EQ(mismatch(points, stock), "");
    });
}

TEST(Reprojection, RefusesBadArguments) {
    const Mat map = noiseImage({4, 4});
    const Matx44d q = Matx44d::eye();
    Mat out;
    EXPECT_TRUE(
        refuses([&] { gpufeat::reprojectImageTo3D(Mat(4, 4, CV_64F), out, q); }, {"disparity", "CV_64F"}));
    EXPECT_TRUE(refuses([&] { gpufeat::reprojectImageTo3D(map, out, Matx33d()); }, {"Q", "3x3"}));
    EXPECT_TRUE(refuses([&] { gpufeat::reprojectImageTo3D(map, out, q * NAN); }, {"Q", "finite"}));
    Mat_<Vec4f> quads;
    EXPECT_TRUE(refuses([&] { gpufeat::reprojectImageTo3D(map, quads, q); }, {"CV_32FC4", "CV_32FC3"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::reprojectImageTo3D(map, out, q, false, CV_8U); }, {"ddepth", "CV_8U"}));
}

} // namespace
} // namespace opencv_test
