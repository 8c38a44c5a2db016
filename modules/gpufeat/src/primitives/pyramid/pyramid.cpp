#include "primitives/pyramid/pyramid.hpp"

#include "primitives/pyramid/kernels.hpp"
#include "primitives/pyramid/pyramid_tiling.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr double maxSide = 1 << 22;
constexpr double maxPyramidBytes = 2e9;
constexpr int rowAlignment = 32;

} // namespace

Level placeLevel(Size size, Margins margins, size_t& end) {
    const int lead = static_cast<int>(alignSize(margins.left, 4));
    const int pitch = static_cast<int>(alignSize(lead + size.width + margins.right, rowAlignment));
    const int origin = static_cast<int>(end) + margins.top * pitch + lead;
    end += size_t{1} * pitch * (margins.top + size.height + margins.bottom);
    return {origin,
            pitch,
            size.width,
            size.height,
            -margins.left,
            -margins.top,
            size.width + margins.right,
            size.height + margins.bottom};
}

float PyramidShape::scaleOf(int level) const {
    return static_cast<float>(std::pow(scaleFactor, level - firstLevel));
}

Size PyramidShape::sizeOf(int level) const {
    const float inverse = 1.F / scaleOf(level);
    return {cvRound(static_cast<float>(size.width) * inverse),
            cvRound(static_cast<float>(size.height) * inverse)};
}

double PyramidShape::pixels() const {
    const Size2d stored(size.width + margins.left + margins.right + 4,
                        size.height + margins.top + margins.bottom);
    double bytes = (stored.width + rowAlignment) * stored.height;
    double enlargement = std::pow(scaleFactor, firstLevel);
    for (int level = 0; level < levelCount; ++level, enlargement /= scaleFactor)
        if (level != firstLevel)
            bytes += (size.width * enlargement + rowAlignment) * (size.height * enlargement + 1);
    return bytes;
}

void PyramidShape::checkLimits() const {
    const double bytes = pixels();
    const double longestSide = std::max(size.width, size.height) * std::pow(scaleFactor, firstLevel);
    GPUFEAT_REQUIRE(
        longestSide <= maxSide && bytes <= maxPyramidBytes,
        "image is %dx%d, and with scaleFactor %g, %d levels and firstLevel %d its pyramid has %.3g "
        "pixels and a side of %.0f; the limits are %.3g and %.0f",
        size.width, size.height, scaleFactor, levelCount, firstLevel, bytes, longestSide, maxPyramidBytes,
        maxSide);
}

PyramidPlan::PyramidPlan(Device& device, const Key& shape) : key(shape) {
    shape.checkLimits();
    base = placeLevel(shape.size, shape.margins, imageStride);
    for (int level = 0; level < shape.levelCount && !shape.sizeOf(level).empty(); ++level)
        levels.push_back(level == shape.firstLevel ? base : placeLevel(shape.sizeOf(level), {}, imageStride));

    std::vector<unsigned> axes;
    const int count = static_cast<int>(levels.size());
    for (int level = 0; level < count;) {
        if (level == shape.firstLevel) {
            ++level;
            continue;
        }
        const bool reduces = level > shape.firstLevel;
        const auto first = levels.begin() + level;
        const TiledRun run =
            tileRun(reduces ? first[-1] : base, {first, reduces ? levels.end() : first + 1}, axes);
        runs_.push_back({run.params, run.tileCount, reduces});
        level += run.params.levelCount;
    }
    axes_ = device.allocateFilled(axes);
}

void PyramidPlan::build(Job& job, DeviceBytes pyramids, int imageCount, bool isMask) const {
    for (Run run : runs_) {
        run.params.imageStride = imageStride;
        run.params.erodes = isMask && run.reduces;
        job.launch(kernel::buildPyramid, {run.tileCount, imageCount}, pyramids, axes_, run.params);
    }
}

} // namespace cv::gpufeat::impl
