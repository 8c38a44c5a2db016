#include "warp/stages.hpp"

#include "runtime/require.hpp"
#include "warp/kernels.hpp"

#include <opencv2/core/check.hpp>
#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

constexpr int depths[] = {CV_8U, CV_16U, CV_16S, CV_32F};

size_t depthIndexOf(int type) {
    return std::find(std::begin(depths), std::end(depths), CV_MAT_DEPTH(type)) - std::begin(depths);
}

/// By interpolation and depth.
constexpr Kernel generalKernels[][std::size(depths)] = {
    {kernel::warpNearest8, kernel::warpNearest16, kernel::warpNearest16, kernel::warpNearest32},
    {kernel::warpLinear8U, kernel::warpLinear16U, kernel::warpLinear16S, kernel::warpLinear32F},
    {kernel::warpCubic8U, kernel::warpCubic16U, kernel::warpCubic16S, kernel::warpCubic32F}};

/// The faster kernel for a forward linear warp, if that type has one.
const Kernel* wordKernelFor(int type) {
    return type == CV_8UC1   ? &kernel::warpLinear8UC1
           : type == CV_8UC3 ? &kernel::warpLinear8UC3
           : type == CV_8UC4 ? &kernel::warpLinear8UC4
                             : nullptr;
}

/// See Sampling::innerWidth.
unsigned innerSteps(int length, int pixelsRead, int interpolation) {
    const int stepsPerPixel = interpolation == INTER_NEAREST ? 1 : INTER_TAB_SIZE;
    return std::clamp((length - pixelsRead + 1) * stepsPerPixel, 0, (1 << 22) - stepsPerPixel);
}

/// Tall tiles share their sines among more pixels, and low ones spread a small image over the device.
Grid chooseTiles(const Job& job, Mapping& mapping) {
    const auto gridFor = [&] {
        return Grid{divUp(mapping.width, WARP_TILE_COLUMNS), divUp(mapping.height, mapping.tileRows)};
    };
    mapping.tileRows = WARP_MAX_TILE_ROWS;
    while (mapping.tileRows > 2 * WARP_ROWS_AT_ONCE &&
           gridFor().x * gridFor().y < 12 * job.device().computeUnits())
        mapping.tileRows /= 2;
    return gridFor();
}

} // namespace

Resampler::Resampler(InputArray source, int interpolation, int border)
    : source_(source, "src"),
      interpolation_(interpolation == INTER_AREA ? INTER_LINEAR : interpolation), // as in cv::remap
      border_(border & ~BORDER_ISOLATED) {
    GPUFEAT_REQUIRE(!source_.empty(), "src is empty; it must be an image");
    GPUFEAT_REQUIRE(depthIndexOf(source_.type()) < std::size(depths) && CV_MAT_CN(source_.type()) <= 4,
                    "src is %s; it must have 1 to 4 channels of CV_8U, CV_16U, CV_16S or CV_32F",
                    typeToString(source_.type()).c_str());
    GPUFEAT_REQUIRE(interpolation_ >= INTER_NEAREST && interpolation_ <= INTER_CUBIC,
                    "interp_mode is %d; it must be INTER_NEAREST, INTER_LINEAR or INTER_CUBIC",
                    interpolation);
    GPUFEAT_REQUIRE(border_ >= BORDER_CONSTANT && border_ <= BORDER_REFLECT_101,
                    "border_mode is %d; it must be BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, "
                    "BORDER_WRAP or BORDER_REFLECT_101",
                    border);
}

void Resampler::enqueue(Job& job, Mapping mapping, DeviceRows target, DeviceRows mask) const {
    const DeviceRows source = source_.bind(job);
    const Size size = source_.size();
    const int channels = CV_MAT_CN(source_.type());
    const bool suitsWords = interpolation_ == INTER_LINEAR && !mapping.isBackward &&
                            source.offset + size.height * source.step <= UINT32_MAX;
    const Kernel* wordKernel = suitsWords ? wordKernelFor(source_.type()) : nullptr;
    const int taps = 1 << interpolation_;
    const int columnsRead = wordKernel ? divUp(WARP_WORD_REACH, channels) : taps;
    const Sampling sampling{source.layout(),
                            target.layout(),
                            mask.layout(),
                            size.width,
                            size.height,
                            innerSteps(size.width, columnsRead, interpolation_),
                            innerSteps(size.height, taps, interpolation_),
                            channels,
                            border_,
                            mask.buffer != nullptr};
    const Grid grid = chooseTiles(job, mapping);
    job.launch(wordKernel ? *wordKernel : generalKernels[interpolation_][depthIndexOf(source_.type())], grid,
               source.buffer, target.buffer, mask.buffer, mapping, sampling);
}

void enqueueMaps(Job& job, Mapping mapping, DeviceRows xMap, DeviceRows yMap) {
    mapping.isSteep = false; // nothing is read
    const Grid grid = chooseTiles(job, mapping);
    job.launch(kernel::buildMaps, grid, xMap.buffer, xMap.layout(), yMap.buffer, yMap.layout(), mapping);
}

} // namespace cv::gpufeat::impl
