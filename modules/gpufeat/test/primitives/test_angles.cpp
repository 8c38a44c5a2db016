// The kernels' angle functions, compiled for the host so that millions of values can be tried.

#include "test_precomp.hpp"

#include "runtime/kernels/shared_types.h"

#include <cmath>

#define DEVICE inline
#define UNROLL
namespace cv::gpufeat::impl {
using Long = long long;
using std::fabs, std::fmax, std::fmin;
inline Long mul_hi(Long a, Long b) {
    const auto low = [](Long value) { return value & 0xFFFFFFFF; };
    const auto carry = static_cast<Long>(static_cast<std::uint64_t>(low(a)) * low(b) >> 32);
    const Long middle = (a >> 32) * low(b) + carry;
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((low(a) * (b >> 32) + low(middle)) >> 32);
}
inline float convert_float_rte(Long value) { return static_cast<float>(value); }
inline float divideRounded(float a, float b) { return a / b; }
} // namespace cv::gpufeat::impl
namespace cv::gpufeat::impl {
#include "primitives/numbers/kernels/angles.cl"
} // namespace cv::gpufeat::impl

namespace opencv_test {
namespace {

/// Tries every `stride`-th float from the smallest angle that whole moments give to a full turn.
int wrongRotations(int stride) {
    Cv32suf radians{};
    int wrong = 0;
    for (radians.f = 4e-10F; radians.f <= 6.2831860F; radians.i += stride) {
#ifdef __GLIBC__ // each library's cosf and sinf have their own last bits
        const gpufeat::impl::Rotation narrow = gpufeat::impl::rotationOf(radians.f, false);
        wrong += narrow.cosine != std::cos(radians.f) || narrow.sine != std::sin(radians.f);
#endif
        const gpufeat::impl::Rotation wide = gpufeat::impl::rotationOf(radians.f, true);
        wrong += wide.cosine != static_cast<float>(std::cos(double{radians.f})) ||
                 wide.sine != static_cast<float>(std::sin(double{radians.f}));
    }
    return wrong;
}

TEST(Angles, RotationIsTheCLibrarys) { EXPECT_EQ(wrongRotations(61), 0); }

TEST(AnglesLarge, RotationIsTheCLibrarysForEveryFloat) { EXPECT_EQ(wrongRotations(1), 0); }

TEST(Angles, AtanIsOpenCvs) {
    RNG random(1);
    for (int i = 0; i < 1000000; ++i) {
        const int reach = 1 << i % 31;
        const auto x = static_cast<float>(random.uniform(-reach / 2, reach / 2 + 1));
        const auto y = static_cast<float>(random.uniform(-reach / 2, reach / 2 + 1));
        ASSERT_EQ(gpufeat::impl::fastAtan2Degrees(y, x), fastAtan2(y, x)) << x << ", " << y;
    }
}

} // namespace
} // namespace opencv_test
