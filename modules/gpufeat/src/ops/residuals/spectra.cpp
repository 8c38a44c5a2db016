#include "ops/residuals/spectra.hpp"

#include "primitives/fourier/fourier.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

/// An array of two dimensions, and how many slices it had as one of more; otherwise 0.
struct Flattened {
    Array rows;
    int slices = 0;
};

template <class Matrix>
Flattened flattened(const Matrix& matrix, const char* name) {
    if (matrix.dims <= 2 || matrix.empty())
        return {matrix.empty() ? Array() : Array(matrix, name)};
    // NumPy's arrays arrive with a last dimension instead of two channels.
    const bool hasPartsLast = matrix.size[matrix.dims - 1] == 2 && matrix.channels() == 1;
    const int dimensions = matrix.dims - hasPartsLast;
    GPUFEAT_REQUIRE(dimensions <= 3, "%s has %d dimensions; it must have 2 or 3", name, dimensions);
    const int slices = dimensions == 3 ? matrix.size[0] : 0;
    const int sizes[] = {std::max(slices, 1) * matrix.size[dimensions - 2], matrix.size[dimensions - 1]};
    const Matrix continuous = matrix.isContinuous() ? matrix : matrix.clone();
    return {Array(continuous.reshape(hasPartsLast ? 2 : matrix.channels(), 2, sizes), name), slices};
}

std::vector<Flattened> flattenEach(InputArrayOfArrays argument, const char* name) {
    std::vector<Flattened> all;
    if (argument.isMat() || argument.isMatVector()) {
        for (int i = 0; i < (argument.isMat() ? 1 : static_cast<int>(argument.total())); ++i)
            all.push_back(flattened(argument.getMat(argument.isMat() ? -1 : i), name));
    } else if (argument.isUMat() || argument.isUMatVector()) {
        for (int i = 0; i < (argument.isUMat() ? 1 : static_cast<int>(argument.total())); ++i)
            all.push_back(flattened(argument.getUMat(argument.isUMat() ? -1 : i), name));
    } else {
        for (const Array& array : Array::listOf(argument, name))
            all.push_back({array});
    }
    return all;
}

} // namespace

HalfSpectra::HalfSpectra(InputArrayOfArrays argument, const char* name, int givenDepth, int givenStacked)
    : depth(givenDepth), stacked(givenStacked) {
    requireInRange("depth", depth, 1, INT_MAX);
    requireInRange("stacked", stacked, 1, INT_MAX);
    const std::vector<Flattened> all = flattenEach(argument, name);
    GPUFEAT_REQUIRE(!all.empty() && !all[0].rows.empty(), "%s is empty", name);
    const auto& [first, slices] = all[0];
    for (const Flattened& one : all) {
        GPUFEAT_REQUIRE(
            one.rows.size() == first.size() && one.rows.type() == first.type() && one.slices == slices,
            "%s[%zu] differs from %s[0]; a batch must have one shape and type", name, arrays.size(), name);
        arrays.push_back(one.rows);
    }
    GPUFEAT_REQUIRE((CV_MAT_DEPTH(type()) == CV_32F || CV_MAT_DEPTH(type()) == CV_64F) &&
                        CV_MAT_CN(type()) <= 2,
                    "%s is %s; it must be CV_32F or CV_64F, with 2 channels for a spectrum or 1 for an image",
                    name, typeToString(type()).c_str());
    if (slices > 0) {
        GPUFEAT_REQUIRE(slices % stacked == 0 && (depth == 1 || depth == slices / stacked),
                        "%s has %d slices, which does not suit a depth of %d and %d stacked", name, slices,
                        depth, stacked);
        depth = slices / stacked;
    }
    GPUFEAT_REQUIRE(first.size().height % (int64{depth} * stacked) == 0,
                    "%s has %d rows, which does not suit a depth of %d and %d stacked", name,
                    first.size().height, depth, stacked);
    width = isReal() ? first.size().width / 2 + 1 : first.size().width;
    height = first.size().height / depth / stacked;
    // Counts and squared radii must fit 32 bits.
    GPUFEAT_REQUIRE(int64{width} * height * depth <= 1'000'000'000 && largestShell() <= 65000,
                    "%s is %s; a spectrum may have 1e9 elements and 65000 shells", name, describe().c_str());
    if (isReal())
        checkFourierSize(name, {first.size().width, height, depth > 1 ? depth : stacked});
}

int HalfSpectra::largestShell() const {
    return saturate_cast<int>(norm(Vec3d(Vec3i(width - 1, height / 2, depth / 2))));
}

bool HalfSpectra::pairsWith(const HalfSpectra& other) const {
    return arrays.size() == other.arrays.size() && type() == other.type() && depth == other.depth &&
           arrays.front().size() == other.arrays.front().size();
}

std::string HalfSpectra::describe() const {
    return format("%zu of %dx%dx%d %s", arrays.size() * stacked, arrays.front().size().width, height, depth,
                  typeToString(type()).c_str());
}

} // namespace cv::gpufeat::impl
