#include "ops/warp/stages.hpp"

#include "ops/warp/kernels.hpp"
#include "ops/warp/tuning.hpp"
#include "runtime/require.hpp"

#include <opencv2/core/check.hpp>
#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

constexpr int depths[] = {CV_8U, CV_16U, CV_16S, CV_32F};

size_t depthIndexOf(int type) {
    return std::find(std::begin(depths), std::end(depths), CV_MAT_DEPTH(type)) - std::begin(depths);
}

using WarpKernel = decltype(kernel::warpNearest8);

/// By interpolation and depth.
constexpr WarpKernel generalKernels[][std::size(depths)] = {
    {kernel::warpNearest8, kernel::warpNearest16, kernel::warpNearest16, kernel::warpNearest32},
    {kernel::warpLinear8U, kernel::warpLinear16U, kernel::warpLinear16S, kernel::warpLinear32F},
    {kernel::warpCubic8U, kernel::warpCubic16U, kernel::warpCubic16S, kernel::warpCubic32F}};

/// The faster kernel for a forward linear warp, if that type has one.
WarpKernel* wordKernelFor(int type) {
    return type == CV_8UC1   ? &kernel::warpLinear8UC1
           : type == CV_8UC3 ? &kernel::warpLinear8UC3
           : type == CV_8UC4 ? &kernel::warpLinear8UC4
                             : nullptr;
}

int tapCountOf(int interpolation) { return interpolation == INTER_LANCZOS4 ? 8 : 1 << interpolation; }

/// The weight of a pixel at that distance, before the weights are scaled to add up to 1.
double tapWeight(int taps, double distance) {
    if (taps <= 2)
        return taps == 1 ? 1 : 1 - distance;
    if (taps == 4) // Keys' kernel with a = -3/4
        return distance <= 1 ? (1.25 * distance - 2.25) * distance * distance + 1
                             : ((-0.75 * distance + 3.75) * distance - 6) * distance + 3;
    const double angle = CV_PI * distance;
    if (distance == std::floor(distance))
        return distance == 0 ? 1 : 0;
    return 4 * std::sin(angle) * std::sin(angle / 4) / (angle * angle);
}

/// The table of warpAnyImage.
struct TapWeights {
    /// How many taps there are.
    using Key = int;

    TapWeights(Device& device, Key taps) : key(taps) {
        Mat1d weights(INTER_TAB_SIZE, MOST_TAPS, 0.0);
        const int centre = (taps - 1) / 2;
        for (int step = 0; step < INTER_TAB_SIZE; ++step) {
            for (int i = 0; i < taps; ++i)
                weights(step, i) = tapWeight(taps, std::abs(i - centre - 1.0 * step / INTER_TAB_SIZE));
            weights.row(step) /= cv::sum(weights.row(step))[0];
        }
        table = device.allocateFilled(std::vector<float>(weights.begin(), weights.end()));
    }

    Key key;
    DeviceTable<float> table;
};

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
           gridFor().x * gridFor().y < tuning::leastTilesPerUnit * job.device().computeUnits())
        mapping.tileRows /= 2;
    return gridFor();
}

} // namespace

Resampler::Resampler(InputArray source, int interpolation, int border)
    : source_(source, "src"),
      interpolation_(interpolation == INTER_AREA ? INTER_LINEAR : interpolation), // as in cv::remap
      border_(border & ~BORDER_ISOLATED) {
    GPUFEAT_REQUIRE(!source_.empty(), "src is empty; it must be an image");
    GPUFEAT_REQUIRE(
        interpolation_ >= INTER_NEAREST && interpolation_ <= INTER_LANCZOS4,
        "interp_mode is %d; it must be INTER_NEAREST, INTER_LINEAR, INTER_CUBIC or INTER_LANCZOS4",
        interpolation);
    GPUFEAT_REQUIRE(interpolation_ == INTER_NEAREST || depthIndexOf(source_.type()) < std::size(depths) ||
                        CV_MAT_DEPTH(source_.type()) == CV_64F,
                    "src is %s; except with INTER_NEAREST it must be CV_8U, CV_16U, CV_16S, CV_32F or CV_64F",
                    typeToString(source_.type()).c_str());
    GPUFEAT_REQUIRE(int64{source_.size().width} * CV_ELEM_SIZE(source_.type()) <= INT_MAX,
                    "src is %d pixels wide and %s; a row must have under 2^31 bytes", source_.size().width,
                    typeToString(source_.type()).c_str());
    GPUFEAT_REQUIRE(border_ >= BORDER_CONSTANT && border_ <= BORDER_TRANSPARENT,
                    "border_mode is %d; it must be BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, "
                    "BORDER_WRAP, BORDER_REFLECT_101 or BORDER_TRANSPARENT",
                    border);
}

void Resampler::enqueue(Job& job, Mapping mapping, DeviceRows target, DeviceRows mask) const {
    const DeviceRows source = source_.bind(job);
    const Size size = source_.size();
    const int channels = CV_MAT_CN(source_.type());
    const bool suitsWords = interpolation_ == INTER_LINEAR && !mapping.isBackward &&
                            source.offset + size.height * source.step <= UINT32_MAX;
    WarpKernel* wordKernel = suitsWords ? wordKernelFor(source_.type()) : nullptr;
    const int taps = tapCountOf(interpolation_);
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
                            static_cast<bool>(mask.buffer)};
    const Grid grid = chooseTiles(job, mapping);
    if (interpolation_ == INTER_LANCZOS4 || isTransparent() || channels > 4 ||
        depthIndexOf(source_.type()) == std::size(depths)) {
        job.launch(kernel::warpAnyImage, grid, source.buffer, job.plan<TapWeights>(taps)->table,
                   target.buffer, mask.buffer, mapping, sampling,
                   AnyFormat{CV_MAT_DEPTH(source_.type()), CV_ELEM_SIZE(source_.type()), taps});
        return;
    }
    job.launch(wordKernel ? *wordKernel : generalKernels[interpolation_][depthIndexOf(source_.type())], grid,
               source.buffer, target.buffer, mask.buffer, mapping, sampling);
}

void enqueueMaps(Job& job, Mapping mapping, DeviceRows xMap, DeviceRows yMap) {
    mapping.isSteep = false; // nothing is read
    const Grid grid = chooseTiles(job, mapping);
    job.launch(kernel::buildMaps, grid, xMap.buffer, xMap.layout(), yMap.buffer, yMap.layout(), mapping);
}

} // namespace cv::gpufeat::impl
