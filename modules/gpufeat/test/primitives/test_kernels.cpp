// Each primitive alone, through the small kernels in kernels/.

#include "test_precomp.hpp"

#include "primitives/correlation/strip_plan.hpp"
#include "primitives/correlation/windows.hpp"
#include "primitives/kernels.hpp"
#include "primitives/pyramid/float_pyramid.hpp"
#include "runtime/device_choice.hpp"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

template <class Void, class... Arguments>
constexpr bool launches = false;
template <class... Arguments>
constexpr bool
    launches<decltype(std::declval<Job>().launch(kernel::trySelection, {}, std::declval<Arguments>()...)),
             Arguments...> = true;

using Keys = DevicePointer<Offset>;
using ConstKeys = DevicePointer<const Offset>;
static_assert(launches<void, Keys, int, int, Keys> && launches<void, ConstKeys, int, int, std::nullptr_t>);
static_assert(!launches<void, Keys, int, Keys> && !launches<void, Keys, int, int, Keys, int>,
              "a wrong count");
static_assert(!launches<void, DeviceBytes, int, int, Keys> && !launches<void, void*, int, int, Keys>,
              "a wrong buffer");
static_assert(!launches<void, Keys, int, int, ConstKeys>, "a constant buffer as an output");
static_assert(!launches<void, Keys, size_t, int, Keys> && !launches<void, Keys, int, float, Keys>,
              "a wrong number");

class PrimitiveKernels : public testing::Test {
protected:
    template <class Element>
    std::vector<Element> read(DevicePointer<Element> buffer, size_t count) {
        const Element* first = job.fetch<Element>(buffer.template as<uchar>(), 0, count).get();
        return {first, first + count};
    }

    Mat drawn(Size size, int type, double end = 256) {
        Mat matrix(size, type);
        rng.fill(matrix, RNG::UNIFORM, 0, end);
        return matrix;
    }

    /// Many share their upper bytes.
    std::vector<Offset> distinctKeys(int count) {
        std::vector<Offset> keys(count);
        for (int i = 0; i < count; ++i)
            keys[i] = Offset{rng.next()} >> rng.uniform(0, 32) << 32 | (i * 7919 % count);
        return keys;
    }

    Job job{chooseTarget({}, Residence::host)};
    RNG rng{1};
};

TEST_F(PrimitiveKernels, ScansAndReductionsEqualALoop) {
    const std::vector<int> values = drawn({128, 1}, CV_32S);
    const auto results = job.scratch<int>(5 * values.size());
    job.launch(kernel::tryScans, {}, job.upload(values), results);
    const int total = std::accumulate(values.begin(), values.end(), 0);
    std::vector<int> expected;
    for (auto value = values.begin(); value != values.end(); ++value)
        expected.insert(expected.end(), {std::accumulate(values.begin(), value, 0), 2 * total, total,
                                         *std::max_element(values.begin(), values.end()), total});
    EXPECT_EQ(read(results, expected.size()), expected);
}

TEST_F(PrimitiveKernels, SelectionKeepsExactlyTheLargest) {
    const std::vector<Offset> keys = distinctKeys(3000);
    const auto bound = job.scratch<Offset>(1);
    for (const int rank : {1, 2, 255, 1500, 2999, 3000, 4000}) {
        job.launch(kernel::trySelection, {}, job.upload(keys), 3000, rank, bound);
        const Offset lowest = read(bound, 1)[0];
        EXPECT_EQ(std::count_if(keys.begin(), keys.end(), [&](Offset key) { return key >= lowest; }),
                  std::min(rank, 3000));
    }
}

TEST_F(PrimitiveKernels, SortingEqualsTheStandardSort) {
    for (const int count : {1, 3, 31, 32, 33, 64, 100, 1023, 1024}) {
        std::vector<Offset> keys = distinctKeys(count);
        const auto onDevice = job.upload(keys);
        job.launch(kernel::trySort, {}, onDevice, count);
        std::sort(keys.begin(), keys.end());
        EXPECT_EQ(read(onDevice, count), keys) << count;
    }
}

TEST_F(PrimitiveKernels, TheFftEqualsOpenCvs) {
    const Mat rows = drawn({FFT_LENGTH, STRIP_LINES}, CV_32FC2, 1);
    const auto onDevice = job.upload(std::vector<Vec2f>(rows.reshape(2, 1)));
    const DevicePointer<const uchar> roots = job.plan<StripRoots>(StripPrecision::floats)->table;
    job.launch(kernel::tryFft, {}, onDevice, roots.as<const Vec2f>());
    Mat expected;
    dft(rows, expected, DFT_ROWS);
    EXPECT_LT(cv::norm(Mat(read(onDevice, rows.total()), true).reshape(2, rows.rows), expected, NORM_INF),
              1e-4);
}

TEST_F(PrimitiveKernels, WindowSumsEqualALoop) {
    const Mat image = drawn({110, 50}, CV_8U, 16);
    const Mat templ = drawn({35, 11}, CV_8U, 16);
    const Size size = mapSizeOf(image.size(), templ.size(), false);
    const DeviceImage pixels = bound(job, {image, "image"});
    const DeviceImage weights = bound(job, {templ, "templ"});
    const DeviceRows sums = job.scratchRows(rowBytesOf(size, CV_32F), size.height);
    job.launch(kernel::trySweep, {sweptTilesOf(size)}, pixels.rows.buffer, weights.rows.buffer, sums.buffer,
               windowParamsOf(pixels, sourceTemplateOf(weights, {}), sums, false));
    std::vector<float> expected;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            expected.push_back(
                static_cast<float>(cv::norm(image(Rect({x, y}, templ.size())), templ, NORM_L2SQR)));
    EXPECT_EQ(read(sums.buffer.as<float>(), expected.size()), expected);
}

TEST_F(PrimitiveKernels, RemapEqualsOpenCvsAtEveryBorder) {
    const Mat image = drawn({9, 9}, CV_8U);
    // OpenCV 4 rounds positions to 32nds of a pixel, and OpenCV 5 does not. Halves suit both.
    Mat positions;
    drawn({256, 1}, CV_32SC2, 80).convertTo(positions, CV_32F, 0.5, -15);
    const DeviceBytes pixels = job.scratch(256);
    for (const int border :
         {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP, BORDER_REFLECT_101}) {
        job.launch(kernel::tryRemap, {}, Array(image, "image").bind(job).buffer, image.cols,
                   job.upload(std::vector<Vec2f>(positions)), border, pixels);
        Mat expected;
        remap(image, expected, positions, noArray(), INTER_LINEAR, border);
        EXPECT_LE(cv::norm(Mat(read(pixels, 256), true).t(), expected, NORM_INF),
                  CV_VERSION_MAJOR < 5 ? 0 : 1)
            << border;
    }
}

TEST_F(PrimitiveKernels, TheFloatPyramidIsBinomial) {
    const Mat image = drawn({131, 37}, CV_32F);
    const FloatPyramid pyramid = floatPyramidOf(image.size(), 2);
    std::vector<float> floats =
        read(buildFloatPyramid(job, pyramid, bound(job, {image, "image"})), pyramid.floats);
    Mat expected = image;
    for (float* level = floats.data(); level < floats.data() + floats.size();) {
        EXPECT_LT(cv::norm(Mat(expected.size(), CV_32F, level), expected, NORM_INF), 1e-4);
        level += expected.total();
        const Matx14f taps(0.125F, 0.375F, 0.375F, 0.125F);
        Mat blurred;
        sepFilter2D(expected, blurred, -1, taps, taps, {1, 1}, 0, BORDER_REPLICATE);
        expected = Mat(divUp(blurred.rows, 2), divUp(blurred.cols, 2), CV_32F);
        expected.forEach<float>(
            [&](float& value, const int* at) { value = blurred.at<float>(2 * at[0], 2 * at[1]); });
    }
}

using CudaPrimitiveKernels = PrimitiveKernels;

TEST_F(CudaPrimitiveKernels, TensorCoresGiveDotProductsWhereThereAreAny) {
    if (job.device().cudaArchitecture() < 80)
        return;
    const Mat bytes = drawn({32, 24}, CV_8U);
    const Mat small = drawn({16, 24}, CV_8U, 32);
    Mat fp16;
    small.convertTo(fp16, CV_16F);
    const auto products = job.scratch<uint>(128);
    const auto multiply = [&](const Mat& rows, int product) {
        job.launch(kernel::tryTensorCores, {}, Array(rows, "rows").bind(job).buffer.as<uint>(), product,
                   products);
    };
    std::vector<uint> ofBits;
    std::vector<uint> ofBytes;
    std::vector<float> ofFp16;
    for (int a = 0; a < 16; ++a)
        for (int b = 16; b < 24; ++b) {
            ofBits.push_back(static_cast<uint>(cv::norm(bytes.row(a) & bytes.row(b), NORM_HAMMING)));
            ofBytes.push_back(static_cast<uint>(bytes.row(a).dot(bytes.row(b))));
            ofFp16.push_back(static_cast<float>(small.row(a).dot(small.row(b))));
        }
    multiply(bytes, 0);
    EXPECT_EQ(read(products, 128), ofBits);
    multiply(bytes, 3);
    EXPECT_EQ(read(products, 128), ofBits);
    multiply(bytes, 1);
    EXPECT_EQ(read(products, 128), ofBytes);
    multiply(fp16, 2);
    EXPECT_EQ(read(products.as<float>(), 128), ofFp16);
}

} // namespace
} // namespace opencv_test
