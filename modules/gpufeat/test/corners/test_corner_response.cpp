#include "corners/corner_trials.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

constexpr std::initializer_list<int> borders = {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT,
                                                BORDER_REFLECT_101};

Mat drawImage(Size size, RNG& rng) {
    Mat image(size, size.area() > 1e8 ? CV_8UC1
                                      : oneOf(rng, {CV_8UC1, CV_8UC1, CV_32FC1, CV_32FC1, CV_8UC3, CV_8UC4}));
    rng.fill(image, RNG::UNIFORM, 0, image.depth() == CV_8U ? 256 : oneOf(rng, {1, 255}));
    return image;
}

ResponseOptions drawOptions(Size size, RNG& rng) {
    return {rng.uniform(0, 2) == 0,
            size.area() > 1e6 ? rng.uniform(2, 6)
                              : oneOf(rng, {2, 3, 3, rng.uniform(1, 13), rng.uniform(1, 70)}),
            oneOf(rng, {1, 3, 3, 5, 7, -1}), oneOf(rng, {0.04, 0.06}),
            oneOf(rng, borders) | oneOf<int>(rng, {0, 0, BORDER_ISOLATED})};
}

Trial drawResponse(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng);
    return responseTrial(image, drawOptions(size, rng));
}

Trial drawProducts(Size size, RNG& rng) {
    // The reference holds several images of doubles.
    const Mat image = drawImage({size.width, size.area() > 1e8 ? 2000 : size.height}, rng);
    return productsTrial(image, drawOptions(size, rng));
}

GPUFEAT_TEST_OPERATION(CornerResponse, drawResponse)
GPUFEAT_TEST_OPERATION(CornerProducts, drawProducts)

// On a gradient the two eigenvalues differ widely, and stock's own rounding passes 1e-5 of the largest
// response.
TEST(CornerResponse, IsAsCloseToDoublesAsPromisedOnAGradient) {
    Mat1f image(400, 600);
    image.forEach([](float& pixel, const int* at) {
        pixel = static_cast<float>(cvFloor(std::hypot(at[1] - 300, at[0] - 200) * 0.4)) / 255;
    });
    for (const int ksize : {-1, 3, 5})
        for (const int blockSize : {2, 3, 5}) {
            const ResponseOptions options{false, blockSize, ksize};
            const Mats products = referenceProducts(image, options, CV_64F);
            Mat root;
            magnitude((products[0] - products[2]) / 2, products[1], root);
            const Mat1f expected = Mat((products[0] + products[2]) / 2 - root);
            Mat actual;
            options.run(image, actual);
            EXPECT_EQ(mismatch(actual, expected, 1e-5 * norm(expected, NORM_INF)), "") << options.text();
        }
}

void checkEachSetting(const Mat& bytes, std::initializer_list<int> blockSizes,
                      std::initializer_list<int> apertures, std::initializer_list<int> modes) {
    for (const Mat& image : {bytes, Mat(Mat_<float>(bytes))})
        for (const bool isHarris : {true, false})
            for (const int blockSize : blockSizes)
                for (const int ksize : apertures)
                    for (const int border : modes) {
                        const Trial trial = responseTrial(image, {isHarris, blockSize, ksize, 0.04, border});
                        EXPECT_EQ(faultOf(trial), "") << trial.description;
                    }
}

TEST(CornerResponse, AgreesOnAPhotographWithEverySetting) {
    checkEachSetting(sampleImage("building.jpg")(Rect(300, 200, 270, 90)).clone(),
                     {2, 3, 4, 5, 7, 9, 14, 31, 35}, {1, 3, 5, 7, -1}, borders);
}

TEST(CornerResponse, TakesABlockFarLargerThanTheImage) {
    checkEachSetting(noiseImage({37, 21}), {150, 401}, {3}, borders);
    checkEachSetting(noiseImage({20, 9}), {4095}, {3}, {BORDER_DEFAULT});
}

TEST(CornerResponseKernels, ReachInnerStripsAndSeveralChunks) {
    checkEachSetting(noiseImage({259, 19}), {2, 3}, {3}, {BORDER_DEFAULT});
    for (const Trial& trial : {responseTrial(noiseImage({12, 32}), {true, 13, 3, 0.04, BORDER_REFLECT}),
                               responseTrial(noiseImage({3, 3}), {true, 34}),
                               responseTrial(noiseImage({13, 9}), {true, 5, 7, 0.04, BORDER_CONSTANT}),
                               responseTrial(noiseImage({13, 7}, 1, CV_32F), {false, 3, 5}),
                               responseTrial(noiseImage({9, 5}), {false, 7})})
        EXPECT_EQ(faultOf(trial), "") << trial.description;
    checkEachSetting(noiseImage({5, 4}), {4}, {3}, {BORDER_REFLECT_101});
}

TEST(CornerResponse, LosesNothingToALargeConstant) {
    const Mat_<float> plain = noiseImage({150, 40});
    for (const ResponseOptions options : {ResponseOptions{true, 3, 3}, {false, 5, 7}}) {
        Mat expected;
        Mat actual;
        options.run(plain, expected);
        options.run(plain + 1e7, actual);
        EXPECT_EQ(mismatch(actual, expected), "");
    }
}

TEST(CornerResponse, TiesWhereBlocksAreMirrorImages) {
    const Mat image = Mat_<float>(noiseImage({70, 50})) / 255;
    for (const int blockSize : {2, 4, 14})
        for (const int ksize : {3, 5}) {
            Mat response;
            gpufeat::cornerMinEigenVal(image, response, blockSize, ksize);
            EXPECT_EQ(mismatch(response.col(0), response.col(1)), "") << blockSize << ", " << ksize;
            EXPECT_EQ(mismatch(response.row(0), response.row(1)), "") << blockSize << ", " << ksize;
        }
}

TEST(CornerResponse, TakesTheWidestContrastThatItStates) {
    const Mat image = Mat_<float>(noiseImage({150, 40}) > 127) * (1e8 / 255);
    for (const bool isHarris : {true, false})
        for (const int ksize : {3, -1})
            EXPECT_EQ(faultOf(responseTrial(image, {isHarris, 3, ksize})), "");
}

TEST(CornerResponse, KeepsANanToTheBlocksThatReadIt) {
    Mat_<float> image = noiseImage({300, 60});
    image(30, 150) = NAN;
    for (const int blockSize : {2, 3, 6}) {
        Mat response;
        gpufeat::cornerHarris(image, response, blockSize, 3, 0.04);
        Mat isNumber;
        compare(response, response, isNumber, CMP_EQ);
        EXPECT_EQ(countNonZero(~isNumber), (blockSize + 2) * (blockSize + 2));
    }
}

TEST(CornerResponse, IsMadeOfItsProducts) {
    const Mat image = sampleImage("box.png");
    const auto harris = gpufeat::CornerResponse::create();
    Mat response;
    Mat xx;
    Mat xy;
    Mat yy;
    harris->compute(image, response);
    harris->gradientProducts(image, xx, noArray(), yy);
    harris->gradientProducts(image, noArray(), xy, noArray());
    const Mat trace = xx + yy;
    EXPECT_EQ(
        mismatch(response, xx.mul(yy) - xy.mul(xy) - trace.mul(trace, 0.04), 1e-5 * norm(response, NORM_INF)),
        "");
}

TEST(CornerResponse, KeepsItsSettingsInAFile) {
    const auto written = gpufeat::CornerResponse::create();
    written->setMeasure(gpufeat::CORNER_MIN_EIGENVALUE);
    written->setBlockSize(4);
    written->setKSize(5);
    written->setK(0.125);
    written->setBorderType(BORDER_REPLICATE);
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    written->write(storage);
    const auto read = gpufeat::CornerResponse::create();
    read->read(FileStorage(storage.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY).root());
    EXPECT_EQ(std::tuple(read->getMeasure(), read->getBlockSize(), read->getKSize(), read->getK(),
                         read->getBorderType()),
              std::tuple(gpufeat::CORNER_MIN_EIGENVALUE, 4, 5, 0.125, int{BORDER_REPLICATE}));
    const Mat image = noiseImage({50, 40});
    Mat actual;
    Mat expected;
    read->computeAsync(image, actual);
    gpufeat::cornerMinEigenVal(image, expected, 4, 5, BORDER_REPLICATE);
    EXPECT_EQ(mismatch(actual, expected), "");
}

TEST(CornerResponse, RefusesWhatItCannotDo) {
    const Mat image = noiseImage({20, 20});
    Mat out = image.clone();
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(Mat(), out, 2, 3, 0.04); }, {"src", "empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(Mat_<ushort>(image), out, 2, 3, 0.04); },
                        {"CV_16U", "CV_32FC1"}));
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(Mat(1, 5000000, CV_8U), out, 2, 3, 0.04); },
                        {"5000000x1", "4194304"}));
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(image, out, 0, 3, 0.04); }, {"blockSize is 0"}));
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(image, out, 2, 4, 0.04); }, {"ksize is 4"}));
    EXPECT_TRUE(refuses([&] { gpufeat::cornerHarris(image, out, 2, 3, NAN); }, {"k is"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::cornerMinEigenVal(image, out, 2, 3, BORDER_WRAP); }, {"borderType is 3"}));
    EXPECT_TRUE(areEqual(out, image));
    const auto response = gpufeat::CornerResponse::create();
    EXPECT_TRUE(refuses([&] { response->setBlockSize(4096); }, {"blockSize", "4095"}));
    EXPECT_EQ(response->getBlockSize(), 3);
}

} // namespace
} // namespace opencv_test
