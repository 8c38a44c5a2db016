// The residual check on images and volumes, whose spectra it makes itself.

#include "fourier/fourier_support.hpp"
#include "residuals/residual_trials.hpp"

namespace opencv_test {
namespace {

/// The half spectra of stacked volumes, in doubles.
Mat halfSpectraOf(const Mat& volumes, const ResidualSettings& settings) {
    const int height = volumes.rows / settings.depth / settings.stacked;
    Mat spectra;
    for (int top = 0; top < volumes.rows; top += height) {
        Mat slice;
        volumes.rowRange(top, top + height).convertTo(slice, CV_64F);
        cv::dft(slice, slice, DFT_COMPLEX_OUTPUT);
        spectra.push_back(slice.colRange(0, volumes.cols / 2 + 1));
    }
    const Mat slices = spectra.reshape(2, settings.depth * settings.stacked);
    for (int first = 0; first < slices.rows; first += settings.depth) {
        const Mat volume = slices.rowRange(first, first + settings.depth);
        Mat lines = volume.t();
        cv::dft(lines, lines, DFT_ROWS);
        transpose(lines, volume);
    }
    return spectra;
}

/// Rounding can move a value across the edge of a bin. That changes a running sum of the counts by one.
std::string countsMismatch(const Mat& actual, const Mat& expected, int depth) {
    if (depth == CV_64F || actual.size() != expected.size())
        return mismatch(actual, expected);
    for (int row = 0; row < actual.rows; ++row) {
        int running = 0;
        int moved = 0;
        for (int bin = 0; bin < actual.cols; ++bin)
            moved += std::abs(running += actual.at<int>(row, bin) - expected.at<int>(row, bin));
        if (running != 0 || moved > 2 + cv::sum(expected.row(row))[0] * 1e-4)
            return format("spectrum %d has %d more values, and %d in other bins", row, running, moved);
    }
    return {};
}

Trial realTrial(Size size, int depth, int stacked, int type, RNG& rng) {
    const Size all(size.width, size.height * depth * stacked);
    ResidualSettings settings{std::vector<double>(size.width / 2 + 1), 0, -1, depth, stacked};
    for (double& variance : settings.variances)
        variance = 3000.0 * size.area() * depth * rng.uniform(0.5, 2.0);
    const Mat observed = signedNoise(all, type, rng);
    Trial trial = residualTrial(observed, signedNoise(all, type, rng), settings);
    trial.judge = [=](const Mats& in, const Mats& out) {
        return countsMismatch(
            out[0], referenceCounts(halfSpectraOf(in[0], settings), halfSpectraOf(in[1], settings), settings),
            type);
    };
    return trial;
}

Trial drawRealResiduals(Size size, RNG& rng) {
    const bool isSmall = size.area() < 10000;
    const int depth = isSmall ? oneOf(rng, {1, 9, 17}) : 1;
    const int stacked = isSmall ? oneOf(rng, {1, 3}) : 1;
    return realTrial(withFewLengths(size), depth, stacked, oneOf(rng, {CV_32F, finestDepth()}), rng);
}

TEST(RealResiduals, AreRightOnDrawnCases) { checkDrawnCases(drawRealResiduals); }
TEST(RealResiduals, RecoverFromEachFailure) { checkFailingSteps(drawRealResiduals); }

TEST(RealResidualsLarge, AreRightForWideVolumes) {
    RNG rng;
    EXPECT_EQ(faultOf(realTrial({200, 48}, 40, 2, CV_32F, rng)), "");
    EXPECT_EQ(faultOf(realTrial({200, 48}, 1, 5, CV_32F, rng)), "");
}

TEST(RealResiduals, TellTheNoiseOfAVolume) {
    RNG rng;
    const int sizes[] = {40, 40, 40};
    const Mat reference = signedNoise({40, 1600}, CV_32F, rng);
    const Mat observed = reference + gaussianNoise(reference.size(), CV_32F, 3, rng);
    const auto divergenceFor = [&](double deviation) {
        const std::vector<double> variances(21, deviation * deviation * 40 * 40 * 40 / 2);
        return gpufeat::residualDivergence(observed.reshape(1, 3, sizes), reference.reshape(1, 3, sizes),
                                           variances);
    };
    EXPECT_LT(divergenceFor(3), 2e-5);
    EXPECT_GT(divergenceFor(4), 5e-4);
}

TEST(RealResiduals, AreTheSameInAList) {
    RNG rng;
    const Mats images{signedNoise({40, 9}, CV_32F, rng), signedNoise({40, 9}, CV_32F, rng),
                      Mat::zeros(9, 40, CV_32F)};
    const std::vector<double> variances(21, 1e6);
    Mat together;
    gpufeat::countResiduals(Mats{images[0], images[1]}, Mats{images[1], images[2]}, variances, together);
    for (int i = 0; i < 2; ++i) {
        Mat alone;
        gpufeat::countResiduals(images[i], images[i + 1], variances, alone);
        EXPECT_EQ(mismatch(together.row(i), alone), "");
    }
}

TEST(RealResiduals, RefuseOtherTypesAndValuesThatAreNotFinite) {
    const std::vector<double> variances(21, 1);
    const Mat bytes(9, 40, CV_8U);
    EXPECT_TRUE(
        refuses([&] { gpufeat::residualDivergence(bytes, bytes, variances); }, {"CV_8UC1", "CV_32F"}));
    const Mat zeros = Mat::zeros(9, 40, CV_32F);
    Mat spoiled = zeros.clone();
    spoiled.at<float>(4, 7) = NAN;
    EXPECT_TRUE(refuses([&] { gpufeat::residualDivergence(spoiled, zeros, variances); }, {"not finite"}));
}

} // namespace
} // namespace opencv_test
