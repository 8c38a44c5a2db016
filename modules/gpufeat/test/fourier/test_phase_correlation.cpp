#include "fourier/fourier_support.hpp"
#include "fourier/fourier_trials.hpp"

namespace opencv_test {
namespace {

/// The second image is the first, moved around its edges, with a little noise of its own.
Trial drawPhaseCorrelation(Size drawnSize, RNG& rng) {
    Size size = withFewLengths(drawnSize);
    // These would be padded to lengths that nothing else needs.
    for (int* side : {&size.width, &size.height})
        if (testedBackend() == gpufeat::BACKEND_OPENCL && (*side == 17 || *side == 19))
            *side += 20;
    const int type = oneOf(rng, {CV_32F, CV_32F, size.area() > 1e8 ? CV_32F : finestDepth()});
    const Mat first = signedNoise(size, type, rng);
    const Point shift(rng.uniform(0, size.width / 8 + 1), rng.uniform(0, size.height / 8 + 1));
    Mat second;
    copyMakeBorder(first, second, shift.y, 0, shift.x, 0, BORDER_WRAP);
    second = second(Rect({}, size)) + signedNoise(size, type, rng) / 20;
    const bool hasWindow = rng.uniform(0, 2) == 0;
    return phaseCorrelationTrial(first, second,
                                 hasWindow ? Mat(signedNoise(size, type, rng) / 1000 + 1) : Mat());
}

GPUFEAT_TEST_OPERATION(PhaseCorrelation, drawPhaseCorrelation)

Mat photographAt(Point2f centre, Size size) {
    Mat part;
    getRectSubPix(sampleImage("graf1.png"), size, centre, part, CV_32F);
    return part;
}

TEST(PhaseCorrelation, AgreesWithOpenCvOnAPhotograph) {
    const Point2f shift(7.125F, -3.875F);
    // The second size is padded to the first.
    for (const Size size : {Size(320, 320), Size(311, 303)}) {
        const Mat first = photographAt({400, 300}, size);
        const Mat second = photographAt(Point2f(400, 300) - shift, size);
        Mat hanning;
        createHanningWindow(hanning, size, CV_32F);
        for (const Mat& window : {Mat(), hanning}) {
            double expectedResponse = 0;
            // OpenCV multiplies its inputs by the window in place.
            const Point2d expected =
                cv::phaseCorrelate(first.clone(), second.clone(), window, &expectedResponse);
            double response = 0;
            const Point2d found = gpufeat::phaseCorrelate(first, second, window, &response);
            EXPECT_LT(cv::norm(found - expected), 2e-3);
            EXPECT_NEAR(response, expectedResponse, 2e-3);
            EXPECT_EQ(Point(found), Point(shift));
        }
    }
}

TEST(PhaseCorrelation, FindsAWholeShiftAtOddSizes) {
    const Mat first = photographAt({400, 300}, {135, 9});
    const Mat second = repeat(first, 2, 2)(Rect({135 - 3, 9 - 1}, first.size()));
    EXPECT_LT(cv::norm(gpufeat::phaseCorrelate(first, first)), 1e-3);
    EXPECT_LT(cv::norm(gpufeat::phaseCorrelate(first, second) - Point2d(3, 1)), 1e-3);
}

TEST(PhaseCorrelation, TakesValuesWhoseProductsCannotBeSquared) {
    const Mat first = photographAt({400, 300}, {40, 40});
    const Mat second = photographAt({398, 301}, {40, 40});
    EXPECT_EQ(faultOf(phaseCorrelationTrial(first * 1e9, second * 1e9, {})), "");
}

TEST(PhaseCorrelation, HasNoResponseToBlackImages) {
    const Mat black = Mat::zeros(40, 40, CV_32F);
    double response = 1;
    EXPECT_EQ(gpufeat::phaseCorrelate(black, black, noArray(), &response), cv::phaseCorrelate(black, black));
    EXPECT_EQ(response, 0);
}

TEST(PhaseCorrelation, RefusesBadArguments) {
    const Mat image(9, 40, CV_32F);
    EXPECT_TRUE(refuses([&] { gpufeat::phaseCorrelate(Mat(), image); }, {"src1", "empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::phaseCorrelate(Mat(9, 40, CV_8U), image); }, {"CV_8UC1", "CV_32FC1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::phaseCorrelate(image, image.t()); }, {"src2", "9x40", "40x9"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::phaseCorrelate(image, image, Mat(9, 40, CV_64F)); }, {"window", "CV_64FC1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::calcPhaseCorrelation(image, image, noArray()); }, {"dst"}));
}

} // namespace
} // namespace opencv_test
