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
    SCOPED_TRACE(format("%d of %dx%d", shape.planes, shape.size.width, shape.size.height));
    const int rows = shape.size.height;
    Mat planes(rows * shape.planes, shape.size.width, CV_32F);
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
    const Mat spectra = fetch(complex, shape.spectrumSize().width, CV_32FC2);
    fft.inverse(shape, complex, restored);
    const Mat back = fetch(restored, planes.cols, CV_32F);
    const Mat kept = fetch(real, planes.cols, CV_32F);
    job.wait();

    for (int top = 0; top < planes.rows; top += rows) {
        Mat expected;
        dft(Mat_<double>(planes.rowRange(top, top + rows)), expected, DFT_COMPLEX_OUTPUT);
        expected.colRange(0, spectra.cols).convertTo(expected, CV_32F);
        EXPECT_LT(norm(spectra.rowRange(top, top + rows), expected, NORM_L2 | NORM_RELATIVE), 5e-7);
    }
    EXPECT_EQ(mismatch(back / shape.size.area(), planes, 3e-6), "");
    EXPECT_TRUE(areEqual(kept, planes));
}

TEST(Fft, ChoosesFewLengthsWithLittleWaste) {
    std::set<int> lengths;
    for (int wanted = 1; wanted <= maxFftLength; ++wanted) {
        const int length = goodFftLength(wanted);
        ASSERT_GE(length, wanted);
        ASSERT_TRUE(wanted <= 512 || 3 * length <= 4 * wanted) << wanted;
        ASSERT_EQ(getOptimalDFTSize(length), length);
        lengths.insert(length);
    }
    EXPECT_LE(lengths.size(), 20U);
    EXPECT_EQ(*lengths.rbegin(), maxFftLength);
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

TEST(FftLarge, AgreesWithStockAtEveryLength) {
    if (!testedTarget().device->hasFft())
        return;
    for (int length = goodFftLength(1); length <= maxFftLength; length = goodFftLength(length + 1)) {
        checkRoundTrip({{length, 64}, 2}, length);
        checkRoundTrip({{64, length}, 2}, length);
    }
    checkRoundTrip({{1536, 1152}, 3}, 0);
    checkRoundTrip({{maxFftLength, maxFftLength}, 1}, 0);
}

} // namespace
} // namespace opencv_test
