#include "arithmetic/arithmetic_trials.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

/// Over the whole range of a whole-number depth.
Mat drawSamples(Size size, int type, RNG& rng) {
    const double lows[] = {0, -128, 0, -32768, -2e9, -1000, -1000};
    const double highs[] = {256, 128, 65536, 32768, 2e9, 3000, 3000};
    Mat image(size, type);
    rng.fill(image, RNG::UNIFORM, lows[CV_MAT_DEPTH(type)], highs[CV_MAT_DEPTH(type)]);
    return image;
}

bool isHuge(Size size) { return size.area() > 1 << 24; }

Mat drawImage(Size size, RNG& rng) {
    const int type = CV_MAKETYPE(rng.uniform(CV_8U, CV_64F + 1), rng.uniform(1, 5));
    return drawSamples(
        size,
        isHuge(size) || rng.uniform(0, 4) == 0 ? CV_8UC1 : oneOf(rng, {type, type, CV_8UC(CV_MAT_CN(type))}),
        rng);
}

int drawDepth(const Mat& image, RNG& rng) {
    return rng.uniform(image.elemSize1() <= 2 ? CV_32S : CV_32F, CV_64F + 1);
}

Trial drawIntegral(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng);
    const int sdepth = drawDepth(image, rng);
    return integralTrial(image, sdepth, isHuge(size) ? 0 : oneOf(rng, {0, drawDepth(image, rng)}));
}

Trial drawColumnSum(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng);
    return columnSumTrial(image, drawDepth(image, rng));
}

Trial drawSpectra(Size size, RNG& rng) {
    const int type = isHuge(size) ? CV_32FC1 : oneOf(rng, {CV_32FC1, CV_32FC2, CV_64FC1, CV_64FC2});
    const Mats spectra{drawSamples(size, type, rng), drawSamples(size, type, rng)};
    const int options = rng.uniform(0, 8);
    return spectrumTrial(spectra[0], spectra[1], options & 1 ? DFT_ROWS : 0, options & 2,
                         options & 4 ? 0.37F : 1);
}

Trial drawStatistics(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng);
    const Mat mask = rng.uniform(0, 2) == 0 ? Mat() : Mat(drawSamples(size, CV_8U, rng) & 0x82);
    return statisticsTrial(
        image, mask, oneOf<int>(rng, {gpufeat::STAT_ALL, 1 << rng.uniform(0, 10), rng.uniform(1, 1024)}));
}

GPUFEAT_TEST_OPERATION(Integral, drawIntegral)
GPUFEAT_TEST_OPERATION(ColumnSum, drawColumnSum)
GPUFEAT_TEST_OPERATION(MulSpectrums, drawSpectra)
GPUFEAT_TEST_OPERATION(Statistics, drawStatistics)

TEST(Integral, EqualsStockWithItsDefaultDepths) {
    for (const int depth : {CV_8U, CV_16U, CV_16S, CV_32F, CV_64F}) {
        Mat image, sum, squares, stockSum, stockSquares;
        sampleImage("home.jpg", IMREAD_COLOR).convertTo(image, depth);
        gpufeat::integral(image, sum, squares);
        cv::integral(image, stockSum, stockSquares);
        EXPECT_EQ(mismatch(sum, stockSum) + mismatch(squares, stockSquares), "") << depth;
    }
}

TEST(Integral, IsExactPast32Bits) {
    const Mat white(3000, 3000, CV_8U, Scalar(255));
    Mat sum, squares;
    gpufeat::integral(white, sum, squares, CV_64F);
    EXPECT_EQ(sum.at<double>(3000, 3000), 255 * 9e6);
    EXPECT_EQ(squares.at<double>(3000, 3000), 255 * 255 * 9e6);
    gpufeat::integral(white, sum);
    EXPECT_EQ(static_cast<uint32_t>(sum.at<int>(3000, 3000)), 255 * 9e6);
}

TEST(Integral, TakesNanOnlyToTheSumsThatIncludeIt) {
    Mat image = noiseImage({300, 100}, 1, CV_32F);
    Mat expected, sum;
    gpufeat::integral(image, expected);
    image.at<float>(40, 150) = NAN;
    expected(Range(41, 101), Range(151, 301)) = NAN;
    gpufeat::integral(image, sum);
    EXPECT_EQ(mismatch(sum, expected), "");
}

TEST(IntegralKernels, JoinTheTilesOfAWideImage) {
    RNG rng(1);
    EXPECT_EQ(faultOf(integralTrial(drawSamples({260, 33}, CV_8UC4, rng), CV_32S)), "");
}

TEST(IntegralKernels, WriteTheColumnAfterAFullTile) {
    RNG rng(1);
    EXPECT_EQ(faultOf(integralTrial(drawSamples({128, 3}, CV_8UC1, rng), CV_32S)), "");
    EXPECT_EQ(faultOf(integralTrial(drawSamples({64, 3}, CV_32FC3, rng), CV_64F)), "");
}

TEST(Integral, RefusesByName) {
    Mat sum;
    EXPECT_TRUE(refuses([&] { gpufeat::integral(Mat(), sum); }, {"src is empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::integral(Mat(2, 2, CV_8UC(5)), sum); }, {"src", "4 channels"}));
    EXPECT_TRUE(refuses([&] { gpufeat::integral(Mat(2, 2, CV_32F), sum, CV_32S); }, {"sdepth is CV_32S"}));
    EXPECT_TRUE(refuses([&] { gpufeat::columnSum(Mat(2, 2, CV_8U), sum, CV_16U); }, {"sdepth is CV_16U"}));
    EXPECT_TRUE(refuses([&] { gpufeat::integral(Mat(1, 40000000, CV_8U), sum); }, {"40000000x1"}));
}

TEST(MulSpectrums, RefusesByName) {
    Mat product;
    const Mat spectrum(4, 6, CV_32FC2);
    EXPECT_TRUE(refuses([&] { gpufeat::mulSpectrums(spectrum, spectrum.t(), product, 0); }, {"6x4", "4x6"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::mulSpectrums(Mat(2, 2, CV_8U), Mat(2, 2, CV_8U), product, 0); }, {"CV_8UC1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::mulSpectrums(Mat(), Mat(), product, 0); }, {"empty"}));
}

TEST(Statistics, NamedOnesEqualStock) {
    Mat image;
    sampleImage("home.jpg", IMREAD_COLOR).convertTo(image, CV_16S, 1, -100);
    const Mat mask = patternedMask(image.size());
    EXPECT_EQ(gpufeat::sum(image), cv::sum(image));
    EXPECT_EQ(gpufeat::absSum(image), cv::sum(cv::abs(image)));
    EXPECT_EQ(gpufeat::sqrSum(image), cv::sum(image.mul(image)));
    EXPECT_LT(cv::norm(gpufeat::mean(image, mask) - cv::mean(image, mask)), 1e-12);
    Scalar mean, stockMean;
    Mat deviation, stockDeviation;
    gpufeat::meanStdDev(image, mean, deviation, mask);
    cv::meanStdDev(image, stockMean, stockDeviation, mask);
    EXPECT_LT(cv::norm(mean - stockMean), 1e-12);
    EXPECT_EQ(mismatch(deviation, stockDeviation, 1e-10), "");
}

TEST(Statistics, FillRowsOfACallersTable) {
    const Mat image = noiseImage({40, 30}, 1, CV_8UC3);
    const Mat table = Mat::zeros(2, 3, CV_64F);
    Mat mean = table.row(0);
    gpufeat::meanStdDev(image, mean, table.row(1));
    const Mat stock = Mat::zeros(2, 3, CV_64F);
    cv::meanStdDev(image, stock.row(0), stock.row(1));
    EXPECT_EQ(mismatch(table, stock, 1e-10), "");
}

TEST(StatisticsKernels, MergeManyGroups) {
    RNG rng(1);
    EXPECT_EQ(faultOf(statisticsTrial(drawSamples({70, 31}, CV_32FC3, rng), {}, gpufeat::STAT_ALL)), "");
    EXPECT_EQ(faultOf(statisticsTrial(drawSamples({201, 70}, CV_8UC1, rng), {}, gpufeat::STAT_ALL)), "");
}

TEST(StatisticsKernels, TakeRowsThatEndInsideAWord) {
    RNG rng(1);
    for (const auto& [type, size] :
         {std::pair(CV_8UC1, Size(1, 9)), {CV_8UC2, {7, 10}}, {CV_8SC3, {7, 10}}, {CV_16UC1, {7, 10}}})
        EXPECT_EQ(
            faultOf(statisticsTrial(drawSamples(size, type, rng), noiseImage(size) & 1, gpufeat::STAT_ALL)),
            "")
            << typeToString(type);
}

TEST(Statistics, KeepChannelsApartWhenThreadsTakeSeveralColumns) {
    RNG rng(1);
    const Size size(1501, 1003);
    for (const int type : {CV_8UC3, CV_16SC3, CV_32FC4})
        EXPECT_EQ(
            faultOf(statisticsTrial(drawSamples(size, type, rng), patternedMask(size), gpufeat::STAT_ALL)),
            "")
            << typeToString(type);
}

TEST(Statistics, ReachTheEndsOfEachDepth) {
    const Mat mask = noiseImage({11, 9}) & 1;
    for (int depth = CV_8U; depth <= CV_64F; ++depth)
        for (const double end : {double{INT_MIN}, double{INT_MAX}}) {
            Mat image;
            Mat(mask.size(), CV_64FC3, Scalar(end, -1, 0)).convertTo(image, depth);
            EXPECT_EQ(faultOf(statisticsTrial(image, mask, gpufeat::STAT_ALL)), "") << depth << ", " << end;
        }
}

TEST(Statistics, AreZeroWhereNoPixelCounts) {
    Mat all;
    gpufeat::statistics(noiseImage({9, 9}), all, gpufeat::STAT_ALL, Mat::zeros(9, 9, CV_8U));
    EXPECT_EQ(mismatch(all, Mat::zeros(10, 1, CV_64F)), "");
    EXPECT_EQ(gpufeat::sum(Mat()), Scalar());
}

TEST(Statistics, NanReachesSumsButNotExtremes) {
    Mat_<double> some;
    gpufeat::statistics(Mat_<float>({1, 3}, {-2, NAN, 5}), some,
                        gpufeat::STAT_SUM | gpufeat::STAT_MIN | gpufeat::STAT_MAX);
    EXPECT_EQ(mismatch(some, Mat_<double>({3, 1}, {NAN, -2, 5})), "");
}

TEST(Statistics, RefusesByName) {
    Mat all;
    const Mat image = noiseImage({9, 9});
    EXPECT_TRUE(refuses([&] { gpufeat::statistics(image, all, 0); }, {"which is 0"}));
    EXPECT_TRUE(refuses([&] { gpufeat::sum(image, noiseImage({8, 9})); }, {"mask", "8x9"}));
}

TEST(Statistics, RefusesAMaskInThePlaceOfTheDeviation) {
    const Mat original = patternedMask({40, 30});
    forEachContainer([&](auto kind) {
        auto mask = copyAs(kind, original);
        auto both = kind;
        EXPECT_TRUE(refuses([&] { gpufeat::meanStdDev(noiseImage(original.size()), both, mask); },
                            {"seems to be a mask", "meanStdDev(src, mean, stddev, mask)"}));
        EXPECT_EQ(mismatch(copyToMat(mask), original), "");
    });
}

} // namespace
} // namespace opencv_test
