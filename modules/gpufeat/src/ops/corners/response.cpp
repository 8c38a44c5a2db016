#include "ops/corners/response.hpp"

#include "ops/corners/kernels.hpp"
#include "primitives/image/import.hpp"
#include "runtime/require.hpp"

#include <cfloat>

namespace cv::gpufeat::impl {
namespace {

static_assert(int{MEASURE_HARRIS} == CORNER_HARRIS && int{MEASURE_MIN_EIGENVALUE} == CORNER_MIN_EIGENVALUE);

struct Taps {
    std::array<float, MAX_GRADIENT_TAPS / 2 + 1> smoothing;
    std::array<float, MAX_GRADIENT_TAPS / 2 - 1> differencing;
    double divisor; // stock's
};

Taps tapsFor(int aperture) {
    switch (aperture) {
    case 1:
        return {{1, 0}, {}, 1};
    case 3:
        return {{2, 1}, {}, 4};
    case 5:
        return {{6, 4, 1}, {2}, 16};
    case 7:
        return {{20, 15, 6, 1}, {5, 4}, 64};
    default:
        return {{10.F / 3, 1}, {}, 8. / 3};
    }
}

ResponseParams paramsFor(Size size, bool isFloat, const ResponseSettings& settings) {
    const Taps taps = tapsFor(settings.aperture);
    ResponseParams params{};
    params.isFloat = isFloat;
    params.width = size.width;
    params.height = size.height;
    params.border = settings.borderType & ~BORDER_ISOLATED;
    params.blockSize = settings.blockSize;
    std::copy(taps.smoothing.begin(), taps.smoothing.end(), params.smoothing);
    std::copy(taps.differencing.begin(), taps.differencing.end(), params.differencing);
    const double divisor = taps.divisor * settings.blockSize * (isFloat ? 1 : 255);
    params.scale = static_cast<float>(1 / (divisor * divisor));
    params.measure = settings.measure;
    params.k = static_cast<float>(settings.k);
    return params;
}

DeviceRows importedGray(Job& job, const Array& image, const InputRange& range) {
    const GrayBatch gray = importBatch(job, {image}, range);
    const Level& level = gray.layout.level;
    return {gray.buffer, gray.layout.first + level.origin, static_cast<size_t>(level.pitch)};
}

auto smallBlockKernel(const ResponseParams& params) {
    if (params.isFloat)
        return params.blockSize == 2 ? kernel::respondFloats2 : kernel::respondFloats3;
    return params.blockSize == 2 ? kernel::respondBytes2 : kernel::respondBytes3;
}

} // namespace

void ResponseSettings::check(const char* apertureName) const {
    GPUFEAT_REQUIRE(measure == CORNER_HARRIS || measure == CORNER_MIN_EIGENVALUE,
                    "measure is %d; it must be CORNER_HARRIS (0) or CORNER_MIN_EIGENVALUE (1)", measure);
    requireInRange("blockSize", blockSize, 1, maxBlockSize);
    GPUFEAT_REQUIRE(aperture == -1 || (aperture >= 1 && aperture <= MAX_GRADIENT_TAPS && aperture % 2 == 1),
                    "%s is %d; it must be 1, 3, 5, 7 or FILTER_SCHARR (-1)", apertureName, aperture);
    GPUFEAT_REQUIRE(std::abs(k) <= FLT_MAX, "k is %g; it must be finite as a float", k);
    const int border = borderType & ~BORDER_ISOLATED;
    GPUFEAT_REQUIRE(border == BORDER_CONSTANT || border == BORDER_REPLICATE || border == BORDER_REFLECT ||
                        border == BORDER_REFLECT_101,
                    "borderType is %d; it must be BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT or "
                    "BORDER_REFLECT_101, with or without BORDER_ISOLATED",
                    borderType);
}

void checkResponseImage(const Array& image, const char* name) {
    const int type = image.type();
    GPUFEAT_REQUIRE(
        image.empty() || type == CV_8UC1 || type == CV_8UC3 || type == CV_8UC4 || type == CV_32FC1,
        "%s is %s; it must be CV_8U with 1, 3 or 4 channels, or CV_32FC1", name, typeToString(type).c_str());
    checkResponseSize(image.size(), name);
}

void checkResponseSize(Size size, const char* name) {
    // Positions are exact as floats, and fit 31 bits with the width rounded up to a power of 2.
    constexpr int maxSide = 1 << 22;
    GPUFEAT_REQUIRE(size.width <= maxSide && size.height <= maxSide && Size2d(size).area() <= 1e9,
                    "%s is %dx%d; it may have sides of up to %d, and 1e9 pixels", name, size.width,
                    size.height, maxSide);
}

void enqueueResponse(Job& job, const Array& image, const InputRange& range, const ResponseSettings& settings,
                     std::initializer_list<DeviceRows> outputs) {
    const bool isFloat = image.type() == CV_32FC1 && !range.automatic && !range.isFixed();
    const bool isReadInPlace = isFloat || image.type() == CV_8UC1;
    ResponseParams params = paramsFor(image.size(), isFloat, settings);
    const int reach = std::max(settings.aperture / 2, 1);
    // Stock reads around a view, but not around one that had to be converted first.
    const bool readsParent = isReadInPlace && (settings.borderType & BORDER_ISOLATED) == 0;
    const Margins margins = image.parentMargins(readsParent ? reach : 0);
    const Array source = image.widened(margins);
    const DeviceRows rows = isReadInPlace ? source.bind(job) : importedGray(job, image, range);
    params.source = rows.layout();
    params.sourceWidth = source.size().width;
    params.sourceHeight = source.size().height;
    params.left = margins.left;
    params.top = margins.top;

    std::array<DeviceBytes, 3> buffers{};
    std::transform(outputs.begin(), outputs.end(), buffers.begin(), std::mem_fn(&DeviceRows::buffer));
    std::transform(outputs.begin(), outputs.end(), params.outputs, std::mem_fn(&DeviceRows::layout));
    if (outputs.size() == 3)
        params.measure = MEASURE_PRODUCTS;

    if (params.measure != MEASURE_PRODUCTS && reach == 1 && settings.aperture != 1 &&
        (params.blockSize == 2 || params.blockSize == 3) && params.width > 1 && params.height > 1) {
        params.tilesAcross = divUp(params.width, RESPONSE_STRIP_WIDTH);
        job.launch(smallBlockKernel(params),
                   {params.tilesAcross * divUp(params.height, RESPONSE_STRIP_HEIGHT * RESPONSE_STRIPS)},
                   rows.buffer, buffers[0], params);
    } else {
        params.tilesAcross = divUp(params.width, BLOCK_TILE_WIDTH);
        job.launch(
            std::array{kernel::respondWith3Taps, kernel::respondWith5Taps, kernel::respondWith7Taps}.at(
                reach - 1),
            {params.tilesAcross * divUp(params.height, BLOCK_TILE_HEIGHT)}, rows.buffer, buffers[0],
            buffers[1], buffers[2], params);
    }
}

} // namespace cv::gpufeat::impl
