#include "fourier/fourier_support.hpp"
#include "fourier/fourier_trials.hpp"
#include "runtime/shared_library.hpp"
#include "support/fresh_process.hpp"
#include "support/overrides.hpp"
#include "support/trial_runs.hpp"

namespace opencv_test {
namespace {

struct Form {
    int channels;
    int flags;
};
constexpr Form forms[] = {{1, 0},           {1, DFT_COMPLEX_OUTPUT}, {2, DFT_COMPLEX_INPUT},
                          {1, DFT_INVERSE}, {2, DFT_INVERSE},        {2, DFT_INVERSE | DFT_REAL_OUTPUT}};

Trial drawDft(Size size, RNG& rng) {
    const bool isHuge = size.area() > 1e8;
    const Form form = isHuge ? forms[0] : forms[rng.uniform(0, 6)];
    const int depth = oneOf(rng, {CV_32F, CV_32F, isHuge ? CV_32F : finestDepth()});
    const int flags = form.flags | oneOf<int>(rng, {0, 0, DFT_ROWS});
    const int scaling = oneOf<int>(rng, {0, DFT_SCALE});
    const bool hasZeroRows = rng.uniform(0, 4) == 0;
    const Mat src = signedNoise(withFewLengths(size), CV_MAKETYPE(depth, form.channels), rng);
    return dftTrial(src, flags | scaling, hasZeroRows ? rng.uniform(1, src.rows + 2) : 0);
}

GPUFEAT_TEST_OPERATION(Dft, drawDft)

void expectEveryForm(Size size, int depth, int moreFlags) {
    RNG rng;
    for (const Form form : forms) {
        const Trial trial =
            dftTrial(signedNoise(size, CV_MAKETYPE(depth, form.channels), rng), form.flags | moreFlags);
        EXPECT_EQ(faultOf(trial), "") << trial.description;
    }
}

TEST(Dft, HasEveryLayoutAtEvenAndOddSizes) {
    for (const int width : {1, 9, 17, 34, 40})
        for (const int height : {1, 9, 19, 40})
            for (const int flags : {0, int{DFT_SCALE}, int{DFT_ROWS}, DFT_ROWS | DFT_SCALE})
                expectEveryForm({width, height}, CV_32F, flags);
}

// On OpenCL these take the mixed-radix kernel: each radix, odd lengths, and the most passes.
TEST(Dft, TakesLengthsThatMixTheFactors) {
    for (const Size size : {Size(120, 135), Size(3645, 3), Size(4000, 2), Size(150, 37), Size(3072, 1)})
        expectEveryForm(size, CV_32F, size.height > 100 ? 0 : DFT_ROWS);
}

TEST(DftMixedKernels, TakeSeveralRowsInAGroup) { expectEveryForm({120, 5}, CV_32F, DFT_ROWS); }

TEST(Dft, KeepsRowsApart) {
    RNG rng;
    for (const Vec2i& shape : {Vec2i(9, CV_32F), Vec2i(40, CV_32F), Vec2i(40, finestDepth()),
                               Vec2i(128, CV_32F), Vec2i(135, CV_32F)}) {
        for (const auto& [channels, flags] : forms) {
            Mat src = signedNoise({shape[0], 9}, CV_MAKETYPE(shape[1], channels), rng);
            src.row(1).setTo(std::numeric_limits<double>::quiet_NaN());
            src.row(3).setTo(std::numeric_limits<double>::infinity());
            src.row(5) *= 1e20;
            src.row(7) *= 1e-20;
            Mat result;
            gpufeat::dft(src, result, flags | DFT_ROWS);
            for (const int row : {0, 2, 4, 5, 6, 7, 8})
                EXPECT_EQ(spectrumMismatch(result.row(row), referenceDft(src.row(row), flags | DFT_ROWS, 0)),
                          "")
                    << "row " << row << " of " << shape[0] << " with flags " << flags;
        }
    }
}

// For clFFT, 6400 takes two steps of 80, and 2039 is padded to the longest row that it takes.
TEST(Dft, TakesLongRowsAndColumns) {
    for (const Size size : {Size(6400, 9), Size(9, 6400), Size(2039, 1)})
        expectEveryForm(size, CV_32F, 0);
}

TEST(DftLarge, IsRightAtManyLengths) {
    for (const Size size : {Size(1920, 1080), Size(1917, 1079), Size(4096, 2), Size(2 * 11, 4 * 13),
                            Size(7 * 9, 5 * 7), Size(210, 143), Size(1, 1 << 16), Size(10007, 3)})
        for (const int depth : {CV_32F, finestDepth()})
            expectEveryForm(size, depth, 0);
    // At this length the reference, which is OpenCV's, is itself 1e-10 off. So it can judge floats alone.
    expectEveryForm({1, 1 << 20}, CV_32F, 0);
    // On CUDA the axes of this one take turns, as those of 1920x1080 do.
    expectEveryForm({1024, 1031}, CV_32F, DFT_SCALE);
}

TEST(Dft, GivesTheSpectrumOfAKnownWave) {
    Mat_<float> wave(9, 40);
    wave.forEach([](float& value, const int* at) {
        value = static_cast<float>(std::sin(2 * CV_PI * (3.0 * at[1] / 40 + at[0] / 9.0)));
    });
    Mat_<Vec2f> expected(wave.size(), Vec2f());
    expected(1, 3) = {0, -180};
    expected(8, 37) = {0, 180};
    Mat spectrum;
    gpufeat::dft(wave, spectrum, DFT_COMPLEX_OUTPUT);
    EXPECT_EQ(spectrumMismatch(spectrum, expected), "");
    gpufeat::idft(spectrum, spectrum, DFT_REAL_OUTPUT | DFT_SCALE);
    EXPECT_EQ(spectrumMismatch(spectrum, wave), "");
}

TEST(Dft, TakesNonzeroRowsAndIdleFlagsAsOpenCvDoes) {
    RNG rng;
    for (const int channels : {1, 2}) {
        for (const int inverse : {0, int{DFT_INVERSE}}) {
            for (const int output : {0, int{DFT_REAL_OUTPUT}, int{DFT_COMPLEX_OUTPUT}}) {
                const Mat src = signedNoise({40, 19}, CV_32FC(channels), rng);
                Mat expected = Mat::zeros(src.size(), CV_32FC2);
                Mat actual;
                cv::dft(src, expected, inverse | output, 7);
                gpufeat::dft(src, actual, inverse | output, 7);
                EXPECT_EQ(spectrumMismatch(actual, expected), "") << channels << ", " << (inverse | output);
            }
        }
    }
}

TEST(Dft, WritesToAViewThatOverlapsItsInput) {
    RNG rng;
    const Mat whole = signedNoise({41, 10}, CV_32FC2, rng);
    const Rect read(0, 0, 40, 9);
    for (const int flags : {0, int{DFT_ROWS}}) {
        forEachContainer([&](auto kind) {
            const auto shared = copyAs(kind, whole);
            auto written = shared(read + Point(1, 1));
            gpufeat::dft(shared(read), written, flags);
            EXPECT_EQ(spectrumMismatch(copyToMat(written), referenceDft(whole(read), flags, 0)), "");
        });
    }
}

TEST(Dft, TakesComplexNumbersAtOddAddresses) {
    RNG rng;
    const Mat whole = signedNoise({83, 9}, CV_32F, rng);
    const Rect area(1, 0, 80, 9);
    forEachContainer([&](auto kind) {
        // OpenCV itself cannot download such a UMat with two channels.
        const auto numbers = copyAs(kind, whole)(area);
        auto result = numbers.reshape(2);
        gpufeat::dft(copyAs(kind, whole)(area).reshape(2), result);
        EXPECT_EQ(spectrumMismatch(copyToMat(numbers).reshape(2), referenceDft(whole(area).reshape(2), 0, 0)),
                  "");
    });
}

// cuFFT works straight on a GpuMat whose rows have 512 bytes or more, and on a copy of a Mat's.
TEST(CudaDft, GivesTheSameBytesInEveryContainerAndInPlace) {
    RNG rng;
    for (const Size size : {Size(256, 96), Size(300, 75), Size(331, 67)}) {
        for (const Form form : forms) {
            for (const int flags : {0, int{DFT_ROWS}, int{DFT_SCALE}}) {
                const Trial trial =
                    dftTrial(signedNoise(size, CV_32FC(form.channels), rng), form.flags | flags);
                const Mats expected = runIn(trial, trial.inputs);
                EXPECT_EQ(trial.judge(trial.inputs, expected), "") << trial.description;
                forEachContainer([&](auto kind) {
                    auto arrays = copyEachAs(kind, trial.inputs);
                    EXPECT_TRUE(haveSameBytes(runIn(trial, arrays), expected)) << trial.description;
                    EXPECT_TRUE(haveSameBytes(copyEachToMat(arrays), trial.inputs)) << trial.description;
                    trial.run(inputsOf(arrays), outputsOf(arrays), nullptr);
                    EXPECT_TRUE(haveSameBytes(copyEachToMat(arrays), expected)) << trial.description;
                });
            }
        }
    }
}

TEST(Dft, AllocatesNothingOnceWarm) {
    RNG rng;
    for (const Form form : forms) {
        const Trial trial = dftTrial(signedNoise({40, 19}, CV_32FC(form.channels), rng), form.flags);
        gpufeat::releaseDeviceMemory();
        runIn(trial, trial.inputs);
        const size_t held = gpufeat::deviceMemoryInUse();
        const MemoryCap cap(0);
        EXPECT_EQ(faultOf(trial), "") << trial.description;
        EXPECT_EQ(gpufeat::deviceMemoryInUse(), held);
    }
}

TEST(Dft, TakesDoublesOrSaysThatTheDeviceHasNone) {
    if (finestDepth() == CV_64F)
        return expectEveryForm({40, 19}, CV_64F, DFT_SCALE);
    Mat spectrum;
    EXPECT_TRUE(refuses([&] { gpufeat::dft(Mat::ones(9, 9, CV_64F), spectrum); }, {"no doubles", "CV_32F"}));
}

TEST(Dft, RefusesBadArguments) {
    Mat dst;
    EXPECT_TRUE(refuses([&] { gpufeat::dft(Mat(), dst); }, {"src", "empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::dft(Mat(9, 9, CV_8U), dst); }, {"CV_8UC1", "CV_32F"}));
    EXPECT_TRUE(refuses([&] { gpufeat::idft(Mat(9, 9, CV_32FC3), dst); }, {"CV_32FC3", "1 or 2"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::dft(Mat(9, 9, CV_32F), dst, DFT_COMPLEX_INPUT); }, {"DFT_COMPLEX_INPUT"}));
    EXPECT_TRUE(refuses([&] { gpufeat::dft(Mat(9, 9, CV_32F), noArray()); }, {"dst"}));
    EXPECT_TRUE(dst.empty());
}

#ifdef __linux__
void transformBesideProgramsOwnClfft() {
    int (*tearDown)() = nullptr;
    gpufeat::impl::SharedLibrary("clFFT", {"libclFFT.so.2"}, "GPUFEAT_CLFFT_LIBRARY", "install it")
        .find("clfftTeardown", tearDown);
    Mat result;
    gpufeat::dft(Mat::ones(9, 9, CV_32F), result);
    std::exit(tearDown() == 0 ? passedInFreshProcess : 1); // NOLINT(concurrency-mt-unsafe)
}

TEST(OpenClDft, LetsAProgramThatUsesClfftTearItDown) {
    EXPECT_EQ(exitCodeOfFreshProcess(transformBesideProgramsOwnClfft), passedInFreshProcess);
}
#endif

void transformWithoutLibraries() {
    const Mat image = Mat::ones(9, 9, CV_32F);
    Mat result;
    const std::vector<std::string> remedy =
        testedBackend() == gpufeat::BACKEND_CUDA
            ? std::vector<std::string>{"cuFFT", "absent-library", "CUDA Toolkit", "nvidia-cufft"}
            : std::vector<std::string>{"clFFT", "absent-library", "libclfft2"};
    EXPECT_TRUE(refuses([&] { gpufeat::dft(image, result); }, remedy));
    EXPECT_TRUE(refuses([&] { gpufeat::phaseCorrelate(image, image); }, remedy));
    EXPECT_TRUE(result.empty());
    EXPECT_EQ(gpufeat::sum(image)[0], 81);
    exitWithVerdict();
}

TEST(Dft, SaysWhatToInstallIfItsLibraryIsMissing) {
    EXPECT_EQ(
        exitCodeOfFreshProcess(transformWithoutLibraries,
                               "GPUFEAT_CUFFT_LIBRARY=absent-library GPUFEAT_CLFFT_LIBRARY=absent-library"),
        passedInFreshProcess);
}

} // namespace
} // namespace opencv_test
