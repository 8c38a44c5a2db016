#include "ops/warp/stages.hpp"

#include "ops/warp/kernels.hpp"
#include "ops/warp/tuning.hpp"
#include "runtime/require.hpp"

#include <opencv2/core/check.hpp>
#include <opencv2/imgproc.hpp>

#include <cstring>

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

/// Faster kernels, each for one type and interpolation.
struct OwnKernels {
    int type;
    int interpolation;
    /// For a surface, maps, an affine matrix and a perspective one. The general kernel serves where it is
    /// null.
    WarpKernel* ofMapping[MAPPING_FLOAT_MATRIX + 1];
};

constexpr OwnKernels ownKernels[] = {
    {CV_8UC1,
     INTER_LINEAR,
     {&kernel::warpBytesC1, &kernel::remapBytesC1, &kernel::warpAffineBytesC1,
      &kernel::warpPerspectiveBytesC1}},
    {CV_8UC3,
     INTER_LINEAR,
     {&kernel::warpBytesC3, &kernel::remapBytesC3, &kernel::warpAffineBytesC3,
      &kernel::warpPerspectiveBytesC3}},
    {CV_8UC4,
     INTER_LINEAR,
     {&kernel::warpBytesC4, &kernel::remapBytesC4, &kernel::warpAffineBytesC4,
      &kernel::warpPerspectiveBytesC4}},
    {CV_16UC1,
     INTER_LINEAR,
     {nullptr, &kernel::remapWordsC1, &kernel::warpAffineWordsC1, &kernel::warpPerspectiveWordsC1}},
    {CV_16UC3, INTER_LINEAR, {&kernel::warpWordsC3}},
    {CV_16SC3, INTER_LINEAR, {&kernel::warpShortsC3}},
    {CV_32FC1,
     INTER_LINEAR,
     {&kernel::warpFloatsC1, &kernel::remapFloatsC1, &kernel::warpAffineFloatsC1,
      &kernel::warpPerspectiveFloatsC1}},
    {CV_32FC3,
     INTER_LINEAR,
     {&kernel::warpFloatsC3, &kernel::remapFloatsC3, &kernel::warpAffineFloatsC3,
      &kernel::warpPerspectiveFloatsC3}},
    {CV_8UC1,
     INTER_NEAREST,
     {nullptr, &kernel::remapNearestC1, &kernel::warpAffineNearestC1, &kernel::warpPerspectiveNearestC1}},
    {CV_8UC3,
     INTER_NEAREST,
     {nullptr, &kernel::remapNearestC3, &kernel::warpAffineNearestC3, &kernel::warpPerspectiveNearestC3}},
};

WarpKernel* ownKernelFor(const Mapping& mapping, int type, int interpolation) {
    if (mapping.kind == MAPPING_SURFACE ? mapping.isBackward : mapping.steps == 0)
        return nullptr;
    for (const OwnKernels& kernels : ownKernels)
        if (kernels.type == type && kernels.interpolation == interpolation)
            return kernels.ofMapping[mapping.kind];
    return nullptr;
}

void setFill(Sampling& sampling, const Scalar& fill, int depth) {
    Mat samples;
    Mat(fill).convertTo(samples, depth);
    const Mat_<float> numbers = samples;
    for (int channel = 0; channel < 4; ++channel) {
        std::memcpy(&sampling.fillBits[channel], samples.ptr(channel), samples.elemSize());
        sampling.fill[channel] = numbers(channel);
    }
}

/// Stores a mapping's positions, for a kernel that cannot compute them.
MapBuffers turnIntoMaps(Job& job, Mapping& mapping) {
    const DeviceRows x = job.scratchRows(mapping.width * sizeof(float), mapping.height);
    const DeviceRows y = job.scratchRows(mapping.width * sizeof(float), mapping.height);
    enqueueMaps(job, mapping, x, y);
    mapping.kind = MAPPING_MAPS;
    mapping.maps = {x.layout(), y.layout(), 1, 0};
    return {x.buffer, y.buffer};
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

unsigned innerSteps(int length, int pixelsRead, int interpolation) {
    const int stepsPerPixel = interpolation == INTER_NEAREST ? 1 : INTER_TAB_SIZE;
    return std::clamp((length - pixelsRead + 1) * stepsPerPixel, 0, (1 << 22) - stepsPerPixel);
}

Resampler::Resampler(Array source, int interpolation, int border, const Scalar& fill, Names names)
    : source_(std::move(source)),
      interpolation_(interpolation == INTER_AREA ? INTER_LINEAR : interpolation), // as in cv::remap
      border_(border & ~BORDER_ISOLATED), fill_(fill) {
    GPUFEAT_REQUIRE(!source_.empty(), "src is empty; it must be an image");
    GPUFEAT_REQUIRE(interpolation_ >= INTER_NEAREST && interpolation_ <= INTER_LANCZOS4,
                    "%s is %d; it must be INTER_NEAREST, INTER_LINEAR, INTER_CUBIC or INTER_LANCZOS4",
                    names.interpolation, interpolation);
    GPUFEAT_REQUIRE(interpolation_ == INTER_NEAREST || depthIndexOf(source_.type()) < std::size(depths) ||
                        CV_MAT_DEPTH(source_.type()) == CV_64F,
                    "src is %s; except with INTER_NEAREST it must be CV_8U, CV_16U, CV_16S, CV_32F or CV_64F",
                    typeToString(source_.type()).c_str());
    GPUFEAT_REQUIRE(int64{source_.size().width} * CV_ELEM_SIZE(source_.type()) <= INT_MAX,
                    "src is %d pixels wide and %s; a row must have under 2^31 bytes", source_.size().width,
                    typeToString(source_.type()).c_str());
    GPUFEAT_REQUIRE(border_ >= BORDER_CONSTANT && border_ <= BORDER_TRANSPARENT,
                    "%s is %d; it must be BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, "
                    "BORDER_WRAP, BORDER_REFLECT_101 or BORDER_TRANSPARENT",
                    names.border, border);
}

DeviceRows Resampler::outputOf(Call& call, OutputArray dst, Size size) const {
    return border_ == BORDER_TRANSPARENT ? call.updatedOutput(dst, size, source_.type())
                                         : call.output(dst, size, source_.type());
}

void Resampler::enqueue(Job& job, Mapping mapping, DeviceRows target, DeviceRows mask,
                        MapBuffers maps) const {
    const DeviceRows source = source_.bind(job);
    const Size size = source_.size();
    const int type = source_.type();
    const int channels = CV_MAT_CN(type);
    const bool isUnrounded =
        mapping.kind != MAPPING_SURFACE && mapping.steps == 0 && interpolation_ != INTER_NEAREST;
    const bool isUsual = !isUnrounded && interpolation_ != INTER_LANCZOS4 && border_ != BORDER_TRANSPARENT &&
                         channels <= 4 && depthIndexOf(type) < std::size(depths);
    // The linear kernels for bytes read whole words, at 32-bit offsets.
    const bool readsWords = CV_MAT_DEPTH(type) == CV_8U && interpolation_ == INTER_LINEAR;
    const bool isTooLarge = readsWords && source.offset + size.height * source.step > UINT32_MAX;
    WarpKernel* ownKernel = isUsual && !isTooLarge ? ownKernelFor(mapping, type, interpolation_) : nullptr;
    if (!ownKernel && !isUnrounded && mapping.kind > (isUsual ? MAPPING_AFFINE : MAPPING_MAPS))
        maps = turnIntoMaps(job, mapping);

    const int taps = tapCountOf(interpolation_);
    const int columnsRead = ownKernel && readsWords ? divUp(WARP_WORD_REACH, channels) : taps;
    Sampling sampling{source.layout(),
                      target.layout(),
                      mask.layout(),
                      {},
                      {},
                      size.width,
                      size.height,
                      innerSteps(size.width, columnsRead, interpolation_),
                      innerSteps(size.height, taps, interpolation_),
                      channels,
                      border_,
                      static_cast<bool>(mask.buffer)};
    if (fill_ != Scalar())
        setFill(sampling, fill_, CV_MAT_DEPTH(type));
    const Grid grid = chooseTiles(job, mapping);
    if (isUsual)
        job.launch(ownKernel ? *ownKernel : generalKernels[interpolation_][depthIndexOf(type)], grid,
                   source.buffer, target.buffer, mask.buffer, maps.first, maps.second, mapping, sampling);
    else
        job.launch(!isUnrounded ? kernel::warpAnyImage
                   : taps == 2  ? kernel::warpUnroundedLinear
                                : kernel::warpUnroundedCubic,
                   grid, source.buffer, job.plan<TapWeights>(taps)->table, target.buffer, mask.buffer,
                   maps.first, maps.second, mapping, sampling,
                   AnyFormat{CV_MAT_DEPTH(type), CV_ELEM_SIZE(type), taps});
}

void enqueueMaps(Job& job, Mapping mapping, DeviceRows xMap, DeviceRows yMap) {
    mapping.isSteep = false; // nothing is read
    const Grid grid = chooseTiles(job, mapping);
    job.launch(mapping.kind == MAPPING_SURFACE ? kernel::buildMaps : kernel::buildPlaneMaps, grid,
               xMap.buffer, xMap.layout(), yMap.buffer, yMap.layout(), mapping);
}

} // namespace cv::gpufeat::impl
