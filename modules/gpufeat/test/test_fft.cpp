#include "threads.hpp"

#include "runtime/device_choice.hpp"
#include "runtime/fft.hpp"

#include <set>

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

Target testedTarget() { return chooseTarget(gpufeat::BACKEND_AUTO, Residence::host); }

/// Compares both directions with cv::dft in double precision.
void checkRoundTrip(FftShape shape, int seed) {
    SCOPED_TRACE(format("%d of %dx%d, %zu bytes a number", shape.planes, shape.size.width, shape.size.height,
                        shape.numberBytes()));
    const int depth = shape.hasDoubles ? CV_64F : CV_32F;
    // In doubles, cv::dft itself is off by 1e-13 at 1536x1536.
    const double spectrumError = shape.hasDoubles ? 2e-13 : 5e-7;
    const double roundTripError = shape.hasDoubles ? 3e-13 : 3e-6;
    const int rows = shape.size.height;
    Mat planes(rows * shape.planes, shape.size.width, depth);
    RNG(seed + 1).fill(planes, RNG::UNIFORM, -1, 1);

    Job job(testedTarget());
    Fft fft(job);
    BufferHandle real = Array(planes, "planes").bind(job).buffer;
    BufferHandle complex = job.scratch(shape.spectraBytes());
    BufferHandle restored = job.scratch(shape.planesBytes());
    const auto fetch = [&](BufferHandle from, int columns, int type) {
        const size_t bytes = size_t{1} * planes.rows * columns * CV_ELEM_SIZE(type);
        return Mat(planes.rows, columns, type, const_cast<uchar*>(job.download(from, 0, bytes)));
    };
    fft.forward(shape, real, complex);
    const Mat spectra = fetch(complex, shape.spectrumSize().width, CV_MAKETYPE(depth, 2));
    fft.inverse(shape, complex, restored);
    const Mat back = fetch(restored, planes.cols, depth);
    const Mat kept = fetch(real, planes.cols, depth);
    job.wait();

    for (int top = 0; top < planes.rows; top += rows) {
        Mat expected;
        dft(Mat_<double>(planes.rowRange(top, top + rows)), expected, DFT_COMPLEX_OUTPUT);
        expected.colRange(0, spectra.cols).convertTo(expected, depth);
        EXPECT_LT(norm(spectra.rowRange(top, top + rows), expected, NORM_L2 | NORM_RELATIVE), spectrumError);
    }
    EXPECT_EQ(mismatch(back / shape.size.area(), planes, roundTripError), "");
    EXPECT_TRUE(areEqual(kept, planes));
}

// Before this list grows, run FftLarge on each vendor's OpenCL.
TEST(Fft, ChoosesOnlyTriedLengths) {
    const std::set<int> tried{64, 128, 256, 512, 576, 640, 768, 1024, 1152, 1280, 1536, 2048};
    ASSERT_EQ(*tried.rbegin(), maxFftLength);
    for (int wanted = 1; wanted <= maxFftLength; ++wanted)
        ASSERT_EQ(goodFftLength(wanted), *tried.lower_bound(wanted)) << wanted;
}

TEST(Fft, RefusesOtherLengths) {
    Job job(testedTarget());
    for (const FftShape shape : {FftShape{{1920, 64}}, FftShape{{64, 1920}, 1, true}, FftShape{{64, 4096}}})
        EXPECT_THROW(Fft(job).forward(shape, nullptr, nullptr), cv::Exception);
}

TEST(Fft, AgreesWithStockOnEightThreads) {
    if (testedTarget().device->hasFft())
        onEightThreads([](int thread) {
            for (int call = 0; call < 4; ++call)
                checkRoundTrip({{128, 64}, 1 + (thread + call) % 3}, thread);
        });
}

TEST(Fft, KeepsNoMemoryAfterARelease) {
    if (!testedTarget().device->hasFft())
        return;
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    for (int round = 0; round < 2; ++round) {
        checkRoundTrip({{128, 64}, 2}, round);
        gpufeat::releaseDeviceMemory();
        EXPECT_EQ(gpufeat::deviceMemoryInUse(), before);
    }
}

void checkEveryLength(bool hasDoubles) {
    for (int length = goodFftLength(1); length <= maxFftLength; length = goodFftLength(length + 1))
        checkRoundTrip({{length, length}, length < 1024 ? 3 : 1, hasDoubles}, length);
    checkRoundTrip({{1536, 64}, 2, hasDoubles}, 0);
    checkRoundTrip({{64, 1152}, 2, hasDoubles}, 0);
}

TEST(FftLarge, AgreesWithStockAtEveryLength) {
    if (testedTarget().device->hasFft())
        checkEveryLength(false);
}

TEST(FftLarge, AgreesWithStockAtEveryLengthInDoubles) {
    const Target target = testedTarget();
    if (target.device->hasFft() && target.device->slownessOfDoubles() > 0)
        checkEveryLength(true);
}

} // namespace
} // namespace opencv_test
