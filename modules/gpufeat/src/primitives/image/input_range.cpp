#include "primitives/image/input_range.hpp"

#include "runtime/require.hpp"

#include <cfloat>

namespace cv::gpufeat::impl {

InputRange InputRange::fixed(double low, double high) {
    // The kernel works in float, where 255 / (high - low) must be finite.
    GPUFEAT_REQUIRE(std::abs(low) <= FLT_MAX && std::abs(high) <= FLT_MAX &&
                        static_cast<float>(high) - static_cast<float>(low) >= 1e-30F,
                    "the input range is %g to %g; low must be below high, and both finite, as floats", low,
                    high);
    return {low, high, false};
}

void InputRange::check() const {
    if (low != 0 || high != 0)
        fixed(low, high);
}

void checkImage(const Array& image, const InputRange& range, const char* name) {
    if (image.empty())
        return;
    const int depth = CV_MAT_DEPTH(image.type());
    const int channels = CV_MAT_CN(image.type());
    GPUFEAT_REQUIRE((depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F) &&
                        (channels == 1 || channels == 3 || channels == 4),
                    "%s is %s; it must be CV_8U, CV_16U, CV_16S or CV_32F, with 1, 3 or 4 channels", name,
                    typeToString(image.type()).c_str());
    GPUFEAT_REQUIRE(depth == CV_8U || range.automatic || range.isFixed(),
                    "%s is %s, whose range of values cannot be guessed; call setInputRange(low, high) or "
                    "setAutoInputRange(true) first",
                    name, typeToString(image.type()).c_str());
}

void checkMask(const Array& mask, Size imageSize, const char* name) {
    if (mask.empty())
        return;
    GPUFEAT_REQUIRE(CV_ELEM_SIZE(mask.type()) == 1, "%s is %s; it must be CV_8UC1", name,
                    typeToString(mask.type()).c_str());
    GPUFEAT_REQUIRE(mask.size() == imageSize, "%s is %dx%d; it must have the image's size, %dx%d", name,
                    mask.size().width, mask.size().height, imageSize.width, imageSize.height);
}

} // namespace cv::gpufeat::impl
