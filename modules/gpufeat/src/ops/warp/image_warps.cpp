#include <opencv2/gpufeat/image_warps.hpp>

#include "ops/warp/stages.hpp"
#include "ops/warp/tuning.hpp"
#include "primitives/resampling/resize.hpp"
#include "runtime/require.hpp"
#include "runtime/test_overrides.hpp"

#include <cstring>

namespace cv::gpufeat {
using namespace impl;
namespace {

constexpr int relativeMapFlag = 32; // WARP_RELATIVE_MAP, which came with OpenCV 4.10
constexpr int longestSide = 1 << 19;

void checkSize(Size size, const char* name) {
    GPUFEAT_REQUIRE(!size.empty() && std::max(size.width, size.height) <= longestSide &&
                        Size2d(size).area() <= 1 << 30,
                    "%s is %dx%d; each side must be from 1 to %d, with at most 2^30 pixels", name, size.width,
                    size.height, longestSide);
}

/// See Mapping::steps. OpenCV 5 rounds only for the types and interpolations that have kept their old code.
int stepsFor(const Resampler& resampler, bool hasFloatPositions) {
    const int depth = CV_MAT_DEPTH(resampler.source().type());
    const int channels = CV_MAT_CN(resampler.source().type());
    const bool hasNewCode = resampler.interpolation() == INTER_CUBIC
                                ? channels <= 4
                                : resampler.interpolation() != INTER_LANCZOS4 && hasFloatPositions &&
                                      channels != 2 && channels <= 4 &&
                                      (depth == CV_8U || depth == CV_16U || depth == CV_32F);
    if (hasNewCode && (CV_VERSION_MAJOR >= 5) != testOverrides.warpsAsOtherRelease)
        return 0;
    return resampler.interpolation() == INTER_NEAREST ? 1 : INTER_TAB_SIZE;
}

/// @param bindMaps Fills in where the mapping's maps are.
template <class BindMaps>
void resample(const Resampler& resampler, std::vector<Array> inputs, Mapping mapping, Size size,
              OutputArray dst, const BindMaps& bindMaps) {
    checkSize(resampler.source().size(), "src");
    GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be given");
    mapping.width = size.width;
    mapping.height = size.height;
    // A camera's frame on the host goes to where its maps, or else its result, are kept.
    const bool isOnHost = resampler.source().residence() == Residence::host;
    const Target chosen = targetFor({}, isOnHost ? inputs : std::vector{resampler.source()}, {dst});
    inputs.push_back(resampler.source());
    runCallOn(chosen, inputs, [&](Call& call) {
        const DeviceRows target = resampler.outputOf(call, dst, size);
        const MapBuffers maps = bindMaps(call.job(), mapping.maps);
        resampler.enqueue(call.job(), mapping, target, {}, maps);
    });
}

/// In OpenCV's order of operations. A singular matrix gives zeros.
Matx33d inverseOfAffine(const Matx33d& m) {
    const double determinant = m(0, 0) * m(1, 1) - m(0, 1) * m(1, 0);
    const double scale = determinant != 0 ? 1 / determinant : 0;
    const Matx22d turn(m(1, 1) * scale, -m(0, 1) * scale, -m(1, 0) * scale, m(0, 0) * scale);
    const auto shift = [&](int row) { return -turn(row, 0) * m(0, 2) - turn(row, 1) * m(1, 2); };
    return {turn(0, 0), turn(0, 1), shift(0), turn(1, 0), turn(1, 1), shift(1), 0, 0, 1};
}

/// From the result to the source.
Matx33d backwardMatrixOf(InputArray argument, int rows, int flags) {
    const Array given(argument, "M");
    GPUFEAT_REQUIRE(given.size() == Size(3, rows) && (given.type() == CV_32FC1 || given.type() == CV_64FC1),
                    "M has %d rows of %d %s; it must have %d rows of 3 CV_32FC1 or CV_64FC1",
                    given.size().height, given.size().width, typeToString(given.type()).c_str(), rows);
    Matx33d matrix = Matx33d::eye();
    given.toHost().convertTo(Mat(rows, 3, CV_64F, matrix.val), CV_64F);
    if (!(flags & WARP_INVERSE_MAP) && rows == 2)
        matrix = inverseOfAffine(matrix);
    else if (!(flags & WARP_INVERSE_MAP))
        matrix = matrix.inv(); // cv::invert has the same formula, but fuses it on ARM
    GPUFEAT_REQUIRE(checkRange(matrix, true, nullptr, -1e30, 1e30),
                    "M or its inverse has NaN, or a number beyond 1e30; they must be finite");
    return matrix;
}

/// Whether an affine map's positions fit an int in 1024ths of a pixel.
bool fitsFixedPoint(const Matx33d& m, Size size) {
    const auto reach = [&](int row) {
        return std::abs(m(row, 0)) * size.width + std::abs(m(row, 1)) * size.height + std::abs(m(row, 2));
    };
    return std::max(reach(0), reach(1)) < 2e6;
}

void transform(InputArray src, OutputArray dst, InputArray M, int rows, Size dsize, int flags, int borderMode,
               const Scalar& borderValue) {
    const Resampler resampler(Array(src, "src"), flags & ~(WARP_INVERSE_MAP | WARP_FILL_OUTLIERS), borderMode,
                              borderValue, {"the interpolation in flags", "borderMode"});
    const Size size = dsize.empty() ? resampler.source().size() : dsize;
    checkSize(size, "dsize");
    const Matx33d matrix = backwardMatrixOf(M, rows, flags);
    Mapping mapping{};
    std::memcpy(mapping.exactMatrix, matrix.val, sizeof(matrix));
    std::copy_n(Matx33f(matrix).val, 9, mapping.matrix);
    mapping.steps = stepsFor(resampler, true);
    mapping.kind = mapping.steps == 0                          ? MAPPING_FLOAT_MATRIX
                   : rows == 2 && fitsFixedPoint(matrix, size) ? MAPPING_AFFINE
                                                               : MAPPING_PERSPECTIVE;
    mapping.blockColumns = 1024 / std::min(16, size.height);
    mapping.isSteep = std::abs(matrix(0, 0)) < tuning::steepCosine * std::hypot(matrix(0, 0), matrix(1, 0));
    resample(resampler, {}, mapping, size, dst,
             [](Job& /*job*/, MapLayout& /*layout*/) { return MapBuffers(); });
}

} // namespace

void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2, int interpolation,
           int borderMode, const Scalar& borderValue) {
    const Resampler resampler(Array(src, "src"), interpolation & ~relativeMapFlag, borderMode, borderValue,
                              {"interpolation", "borderMode"});
    Array first(map1, "map1");
    Array second(map2, "map2");
    checkSize(first.size(), "map1");
    GPUFEAT_REQUIRE(second.empty() || second.size() == first.size(),
                    "map2 is %dx%d; it must have the size of map1", second.size().width,
                    second.size().height);
    if (!second.empty() && second.type() == CV_16SC2)
        std::swap(first, second);
    const bool isFixed = first.type() == CV_16SC2 &&
                         (second.empty() || second.type() == CV_16UC1 || second.type() == CV_16SC1);
    const bool isInterleaved = first.type() == CV_32FC2 && second.empty();
    GPUFEAT_REQUIRE(isFixed || isInterleaved ||
                        (first.type() == CV_32FC1 && !second.empty() && second.type() == CV_32FC1),
                    "map1 is %s and map2 %s; they must be two CV_32FC1, one CV_32FC2, or CV_16SC2 with or "
                    "without CV_16UC1",
                    typeToString(first.type()).c_str(),
                    second.empty() ? "empty" : typeToString(second.type()).c_str());
    Mapping mapping{};
    mapping.kind = MAPPING_MAPS;
    mapping.steps = stepsFor(resampler, !isFixed);
    resample(resampler, {first, second}, mapping, first.size(), dst, [&](Job& job, MapLayout& layout) {
        const DeviceRows x = first.bind(job);
        const DeviceRows y =
            isInterleaved ? DeviceRows{x.buffer, x.offset + sizeof(float), x.step} : second.bind(job);
        layout = {x.layout(), y.layout(),
                  isFixed         ? 0
                  : isInterleaved ? 2
                                  : 1,
                  interpolation & relativeMapFlag};
        return MapBuffers{x.buffer, y.buffer ? y.buffer : x.buffer};
    });
}

void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags, int borderMode,
                const Scalar& borderValue) {
    transform(src, dst, M, 2, dsize, flags, borderMode, borderValue);
}

void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize, int flags, int borderMode,
                     const Scalar& borderValue) {
    transform(src, dst, M, 3, dsize, flags, borderMode, borderValue);
}

void resize(InputArray src, OutputArray dst, Size dsize, double fx, double fy, int interpolation) {
    const Array source(src, "src");
    const int depth = CV_MAT_DEPTH(source.type());
    checkSize(source.size(), "src");
    GPUFEAT_REQUIRE((depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F) &&
                        CV_MAT_CN(source.type()) <= 4,
                    "src is %s; it must have up to 4 channels of CV_8U, CV_16U, CV_16S or CV_32F",
                    typeToString(source.type()).c_str());
    GPUFEAT_REQUIRE(
        interpolation == INTER_NEAREST || interpolation == INTER_LINEAR ||
            interpolation == INTER_LINEAR_EXACT || interpolation == INTER_AREA,
        "interpolation is %d; it must be INTER_NEAREST, INTER_LINEAR, INTER_LINEAR_EXACT or INTER_AREA",
        interpolation);
    GPUFEAT_REQUIRE(!dsize.empty() || (fx > 0 && fy > 0), "dsize is empty, so fx and fy must be above 0");
    GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be given");
    const int kind = interpolation == INTER_LINEAR_EXACT && depth != CV_8U ? INTER_LINEAR : interpolation;
    const Resizing resizing =
        dsize.empty() ? Resizing::by(source.size(), fx, fy, kind) : Resizing::to(source.size(), dsize, kind);
    checkSize(resizing.size(), "the result");
    runCall({}, {source}, {dst}, [&](Call& call) {
        const DeviceRows target = call.output(dst, resizing.size(), source.type());
        enqueueResize(call.job(), bound(call.job(), source), resizing, target);
    });
}

} // namespace cv::gpufeat
