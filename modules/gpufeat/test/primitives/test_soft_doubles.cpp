// The kernels' software doubles, compiled for the host and compared with its own.

#include "test_precomp.hpp"

#include "runtime/kernels/shared_types.h"

#include <cstring>

namespace cv::gpufeat::impl {
using Long = long long;
inline std::uint64_t mul_hi(std::uint64_t a, std::uint64_t b) { return __uint128_t{a} * b >> 64; }
} // namespace cv::gpufeat::impl

#define DEVICE inline
namespace cv::gpufeat::impl {
#include "primitives/numbers/kernels/soft_doubles.cl"
} // namespace cv::gpufeat::impl

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

template <class To, class From>
To sameBits(From from) {
    To to;
    std::memcpy(&to, &from, sizeof(to));
    return to;
}

bool holds(Offset bits, double expected) {
    return std::isnan(expected) ? std::isnan(sameBits<double>(bits)) : bits == sameBits<Offset>(expected);
}

/// Exponents at both ends and close to each other, and fractions with long runs, which make ties and carries.
Offset drawBits(RNG& rng) {
    const int fields[] = {0,
                          1,
                          2046,
                          2047,
                          rng.uniform(0, 2048),
                          rng.uniform(870, 900),
                          rng.uniform(500, 520),
                          rng.uniform(1020, 1024),
                          rng.uniform(1000, 1070),
                          rng.uniform(1020, 1024)};
    const Offset noise = Offset{rng.next()} << 32 | rng.next();
    const Offset run = ~Offset{0} << rng.uniform(0, 53);
    const Offset fractions[] = {0, noise, noise, noise & run, run, ~run};
    return (noise & SIGN_BIT) | Offset{1} * fields[rng.uniform(0, 10)] << 52 |
           fractions[rng.uniform(0, 6)] << 12 >> 12;
}

TEST(SoftDoubles, EqualTheHosts) {
    RNG rng(1);
    for (int i = 0; i < 1000000; ++i) {
        const Offset a = drawBits(rng);
        const Offset b = drawBits(rng);
        const auto x = sameBits<double>(a);
        const auto y = sameBits<double>(b);
        const auto narrow = static_cast<float>(x);
        const Long whole = static_cast<Long>(a) >> i % 64;
        const auto operands = [&] { return format("%a and %a", x, y); };
        ASSERT_TRUE(holds(softSum(a, b), x + y)) << operands();
        ASSERT_TRUE(holds(softProduct(a, b), x * y)) << operands();
        ASSERT_TRUE(holds(softQuotient(a, b), x / y)) << operands();
        ASSERT_TRUE(x < 0 || holds(softRoot(a), std::sqrt(x))) << operands();
        ASSERT_TRUE(holds(softOfLong(whole), static_cast<double>(whole))) << whole;
        ASSERT_TRUE(holds(softOfFloatBits(sameBits<uint>(narrow)), narrow)) << operands();
        ASSERT_TRUE(holds(softOfFloatBits(floatBitsOfSoft(a)), narrow)) << operands();
    }
}

} // namespace
} // namespace opencv_test
