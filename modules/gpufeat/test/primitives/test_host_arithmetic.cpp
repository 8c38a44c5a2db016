#include "test_precomp.hpp"

#include "primitives/numbers/host_arithmetic.hpp"

namespace opencv_test {
namespace {

TEST(HostArithmetic, FilterIsOpenCvs) {
    const std::vector<float> across{-1, 0.5F, 2};
    const std::vector<float> down{0.25F, 3, 1, -2, 0.125F};
    for (const int border : {BORDER_CONSTANT, BORDER_REPLICATE})
        for (const Size size : {Size(1, 1), Size(2, 9), Size(37, 20)}) {
            // Whole numbers, so that no order of the sums rounds.
            Mat image;
            noiseImage(size, 1, CV_8UC2).convertTo(image, CV_32F);
            Mat expected;
            sepFilter2D(image, expected, CV_32F, across, down, {-1, -1}, 0, border);
            EXPECT_EQ(mismatch(gpufeat::impl::filteredSeparably(image, across, down, border), expected), "");
        }
}

} // namespace
} // namespace opencv_test
