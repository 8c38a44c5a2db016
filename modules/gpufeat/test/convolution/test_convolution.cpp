#include "convolution/convolution_trial.hpp"
#include "support/operation_checks.hpp"
#include "support/slicing.hpp"

#include "ops/convolution/convolution.hpp"

#include <optional>

namespace opencv_test {
namespace {

using gpufeat::impl::ConvolutionOptions;
using gpufeat::impl::ConvolutionPath;

template <class Void, class... Last>
constexpr bool convolvesWith = false;
template <class... Last>
constexpr bool convolvesWith<
    decltype(gpufeat::convolve(Mat(), Mat(), noArray(), true, std::declval<Last>()...)), Last...> = true;

static_assert(convolvesWith<void, bool> && convolvesWith<void, int> &&
              convolvesWith<void, bool, cuda::Stream&>);
static_assert(!convolvesWith<void, cuda::Stream&>, "cv::cuda's stream must not pass for sameSize");

Mat drawMatrix(Size size, int channels, RNG& rng) {
    const int depth = oneOf(rng, {CV_8U, CV_16U, CV_16S, CV_32F, CV_32F});
    Mat matrix(size, CV_MAKETYPE(depth, channels));
    rng.fill(matrix, RNG::UNIFORM, Scalar::all(depth <= CV_16U ? 0 : -3000),
             Scalar::all(depth == CV_8U ? 256 : 30000));
    return matrix;
}

Trial on(Trial trial, const ConvolutionOptions& options) {
    trial.run = [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* queue) {
        std::optional<gpufeat::EnqueueScope> scope;
        if (queue)
            scope.emplace(*queue);
        runConvolution(in[0], in[1], out[0], options);
    };
    return trial;
}

Trial drawOn(ConvolutionPath path, Size size, RNG& rng) {
    const bool isHuge = size.area() > 1000000;
    const ConvolutionOptions options{rng.uniform(0, 2) == 0, rng.uniform(0, 2) == 0, path};
    const auto drawSide = [&](int ofImage) {
        const int side = rng.uniform(1, isHuge ? 7 : oneOf(rng, {6, 20, 70}));
        return options.sameSize ? side : std::min(side, ofImage);
    };
    const Size weights{drawSide(size.width), drawSide(size.height)};
    const int channels = isHuge ? 1 : rng.uniform(1, 5);
    const Mat image = drawMatrix(size, channels, rng);
    return on(convolutionTrial(image, drawMatrix(weights, oneOf(rng, {1, channels}), rng), options.correlates,
                               options.sameSize),
              options);
}

Trial drawDirect(Size size, RNG& rng) { return drawOn(ConvolutionPath::direct, size, rng); }
Trial drawByFft(Size size, RNG& rng) { return drawOn(ConvolutionPath::fft, size, rng); }

GPUFEAT_TEST_OPERATION(DirectConvolution, drawDirect)

TEST(SlicedConvolution, EqualsThatOfOneLaunch) {
    Mat image = noiseImage({150, 110}, 1, CV_32FC2);
    const Mat weights = noiseImage({12, 10}, 2, CV_32F);
    const auto check = [&](ConvolutionPath path) {
        checkSlicesChangeNothing([&] {
            Mat result;
            runConvolution(image, weights, result, ConvolutionOptions{false, true, path});
            return result;
        });
    };
    check(ConvolutionPath::direct);
    image = noiseImage(image.size(), 3, image.type());
    check(ConvolutionPath::fft);
    image.at<Vec2f>(60, 70)[1] = NAN;
    check(ConvolutionPath::fft);
}

// A whole strip for each of the least images would take minutes without a GPU.
TEST(FftConvolution, IsRightOnDrawnCases) { checkDrawnCases(drawByFft); }
TEST(FftConvolution, RecoversFromEachFailure) { checkFailingSteps(drawByFft); }
TEST(FftConvolution, SurvivesNonFiniteInput) { checkNonFiniteInput(drawByFft); }
TEST(FftConvolutionLarge, IsRightAtEveryWidth) { checkEveryWidth(drawByFft); }
TEST(FftConvolutionLarge, RepeatsOnEightThreads) { checkThreads(drawByFft); }
TEST(FftConvolutionLarge, IsRightOnHugeImages) { checkHugeImages(drawByFft); }
TEST(CudaFftConvolutionKernels, AreRightInPieces) {
    RNG rng(1);
    const Trial trial =
        convolutionTrial(drawMatrix({1100, 530}, 1, rng), drawMatrix({1030, 520}, 1, rng), false, false);
    EXPECT_EQ(faultOf(on(trial, {false, false, ConvolutionPath::fft})), "");
}

TEST(FftConvolution, KeepsWhatIsNotFiniteInItsWindows) {
    Mat image;
    noiseImage({150, 90}, 1, CV_8UC2).convertTo(image, CV_32F);
    Mat weights;
    noiseImage({17, 21}).convertTo(weights, CV_32F, 1e-5, 1e-5);
    Mat expected;
    gpufeat::impl::runConvolution(image, weights, expected, {true, false, ConvolutionPath::direct});
    for (const auto& [place, value] : {std::pair(Point(40, 30), NAN), {Point(110, 60), INFINITY}}) {
        image.at<Vec2f>(place)[1] = value;
        for (Vec2f& sum : Mat2f(expected(Rect(place - Point(16, 20), weights.size()))))
            sum[1] = NAN;
    }
    Mat actual;
    gpufeat::impl::runConvolution(image, weights, actual, {true, false, ConvolutionPath::fft});
    // Multiplying by 0 turns an infinity into NaN too.
    for (Vec2f& sum : Mat2f(actual))
        sum[1] += 0 * sum[1];
    EXPECT_EQ(mismatch(actual, expected, 1e-6 * 255 * norm(weights, NORM_L1)), "");
}

TEST(FftConvolution, IsRightInPiecesAndBatches) {
    RNG rng(1);
    for (const auto& [image, weights] :
         {std::pair<Size, Size>({2300, 9}, {1100, 3}), {{9, 1300}, {3, 600}}, {{1100, 560}, {40, 30}}}) {
        for (const size_t budget : {size_t{0}, ConvolutionOptions().memoryBudget}) {
            const bool turns = budget == 0;
            const Trial trial = convolutionTrial(drawMatrix(image, 2, rng),
                                                 drawMatrix(weights, turns ? 1 : 2, rng), !turns, turns);
            EXPECT_EQ(faultOf(on(trial, {!turns, turns, ConvolutionPath::fft, budget})), "")
                << trial.description;
        }
    }
}

/// Every sum is then as large as the tolerance allows for, and roundings do not cancel.
TEST(Convolution, KeepsItsAccuracyOnAWhiteImage) {
    const Mat white(100, 120, CV_8U, Scalar(255));
    for (const auto path : {ConvolutionPath::direct, ConvolutionPath::fft})
        for (const int side : {1, 31, 90})
            for (const double weight : {0.1, 171.0})
                EXPECT_EQ(
                    faultOf(on(convolutionTrial(white, Mat(side, side, CV_32F, Scalar(weight)), true, false),
                               {true, false, path})),
                    "")
                    << side << " " << weight;
}

TEST(FftConvolution, KeepsItsAccuracyInManyPieces) {
    const Mat image(4100, 4700, CV_32F, Scalar(0.7F));
    const Mat weights = image(Rect(0, 0, 4096, 4000));
    Mat result;
    gpufeat::convolve(image, weights, result);
    const double sum = weights.size().area() * double{0.7F} * double{0.7F};
    EXPECT_EQ(mismatch(result, Mat(101, 605, CV_32F, Scalar(sum)), 1e-6 * sum), "");
}

TEST(Convolution, TurnsAndAnchorsItsWeightsAsDocumented) {
    const Matx14f image(1, 2, 3, 4);
    const Matx12f weights(10, 1);
    const auto resultOf = [&](bool ccorr, bool sameSize) {
        Mat result;
        gpufeat::convolve(image, weights, result, ccorr, sameSize);
        return std::vector<float>(result);
    };
    EXPECT_EQ(resultOf(false, false), (std::vector<float>{21, 32, 43}));
    EXPECT_EQ(resultOf(true, false), (std::vector<float>{12, 23, 34}));
    EXPECT_EQ(resultOf(false, true), (std::vector<float>{10, 21, 32, 43}));
    EXPECT_EQ(resultOf(true, true), (std::vector<float>{1, 12, 23, 34}));
}

TEST(Convolution, BlursAPhotographWithLargeWeights) {
    const Mat gaussian = getGaussianKernel(61, 12, CV_32F);
    const Mat photograph = sampleImage("graf1.png", IMREAD_COLOR)(Rect(100, 100, 190, 180));
    EXPECT_EQ(faultOf(convolutionTrial(photograph, gaussian * gaussian.t(), false, true)), "");
}

TEST(Convolution, KeepsNanLocalWithSmallWeights) {
    Mat image = Mat::ones(100, 100, CV_32F);
    image.at<float>(50, 50) = NAN;
    Mat result;
    gpufeat::convolve(image, Mat::ones(5, 3, CV_32F), result);
    EXPECT_EQ(countNonZero(result == 15), result.size().area() - 15);
}

TEST(Convolution, RefusesWhatItCannotSum) {
    const Mat image = noiseImage({30, 20}, 1, CV_8UC3);
    const auto with = [](const Mat& pixels, const Mat& templ) {
        return [=] {
            Mat result;
            gpufeat::convolve(pixels, templ, result);
        };
    };
    EXPECT_TRUE(refuses(with(image, Mat::ones(21, 3, CV_32F)), {"3x21", "30x20"}));
    EXPECT_TRUE(refuses(with(image, Mat::ones(3, 3, CV_32FC2)), {"templ has 2 channels"}));
    EXPECT_TRUE(refuses(with(image, Mat::ones(3, 3, CV_64F)), {"templ is CV_64FC1"}));
    EXPECT_TRUE(refuses(with(image, Mat()), {"templ is empty"}));
    EXPECT_TRUE(refuses(with(Mat(), image), {"image is empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::convolve(image, image, noArray()); }, {"noArray"}));
}

TEST(ConvolutionLarge, TakesWeightsLongerThanATransform) {
    RNG rng(1);
    EXPECT_EQ(faultOf(convolutionTrial(drawMatrix({9000, 90}, 1, rng), drawMatrix({5000, 40}, 1, rng), false,
                                       false)),
              "");
    EXPECT_EQ(faultOf(convolutionTrial(mosaic("hd"), drawMatrix({700, 500}, 1, rng), true, true)), "");
}

} // namespace
} // namespace opencv_test
