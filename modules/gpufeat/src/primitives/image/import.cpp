#include "primitives/image/import.hpp"

#include "primitives/image/device_image.hpp"
#include "primitives/image/kernels.hpp"
#include "primitives/pyramid/pyramid.hpp"

namespace cv::gpufeat::impl {
namespace {

static_assert(int{EXTREMES_GROUPS} == int{IMPORT_THREADS},
              "each importing thread reads one group's extremes");
static_assert(SAMPLE_8U == CV_8U && SAMPLE_16U == CV_16U && SAMPLE_16S == CV_16S && SAMPLE_32S == CV_32S &&
              SAMPLE_32F == CV_32F);

ImportParams paramsFor(const Array& source, DeviceRows rows, const ImportTarget& target, Margins margins) {
    ImportParams params{};
    params.source = DeviceImage{rows, source.size(), source.type()}.layout();
    params.lead = -margins.left & 3;
    params.target = target.imageOffset +
                    (target.level.origin - margins.top * target.level.pitch - margins.left - params.lead);
    params.targetPitch = target.level.pitch;
    params.tilesAcross = divUp(params.lead + source.size().width, 4 * IMPORT_TILE_WORDS);
    return params;
}

Grid gridFor(const ImportParams& params) {
    return {params.tilesAcross * divUp(params.source.height, IMPORT_TILE_ROWS)};
}

Margins marginsOf(const Level& level) {
    return {-level.left, -level.top, level.right - level.width, level.bottom - level.height};
}

/// `source` has the level's margins, and is at `rows`.
void importBound(Job& job, const Array& source, DeviceRows rows, const InputRange& range,
                 const ImportTarget& target, Counters counters) {
    const Level& level = target.level;
    const Margins margins = marginsOf(level);
    ImportParams params = paramsFor(source, rows, target, margins);
    params.low = static_cast<float>(range.low);
    params.high = static_cast<float>(range.high);
    params.useExtremes = range.automatic && params.source.sampleType != SAMPLE_8U;
    params.clearedWords = counters.words;

    DevicePointer<Extremes> extremes;
    if (params.useExtremes) {
        SourceImage view = params.source;
        view.offset += margins.top * view.step + size_t{1} * margins.left * CV_ELEM_SIZE(source.type());
        view.width = level.width;
        view.height = level.height;
        extremes = job.scratch<Extremes>(EXTREMES_GROUPS);
        job.launch(kernel::findExtremes, {EXTREMES_GROUPS}, rows.buffer, extremes, view);
    }
    job.launch(kernel::importGray, gridFor(params), rows.buffer, extremes, target.pyramids, counters.buffer,
               params);
}

} // namespace

void importImage(Job& job, const Array& image, const InputRange& range, const ImportTarget& target,
                 Counters counters) {
    const Array source = image.widened(marginsOf(target.level));
    importBound(job, source, source.bind(job), range, target, counters);
}

void importMask(Job& job, const Array& mask, const ImportTarget& target) {
    const DeviceRows rows = mask.bind(job);
    ImportParams params = paramsFor(mask, rows, target, {});
    params.isMask = 1;
    job.launch(kernel::importGray, gridFor(params), rows.buffer, nullptr, target.pyramids, nullptr, params);
}

GrayBatch importBatch(Job& job, const std::vector<Array>& images, const InputRange& range) {
    const Size size = images[0].size();
    size_t stride = 0;
    Level level = placeLevel(size, {}, stride);
    const DeviceRows first = images[0].bind(job);
    if (images.size() == 1 && CV_ELEM_SIZE(images[0].type()) == 1 && (first.offset | first.step) % 4 == 0 &&
        first.step * size.height <= INT_MAX) {
        level.pitch = static_cast<int>(first.step);
        return {first.buffer, {first.offset, 0, level}};
    }
    const DeviceBytes buffer = job.scratch(stride * images.size());
    for (size_t i = 0; i < images.size(); ++i)
        importBound(job, images[i], i == 0 ? first : images[i].bind(job), range, {buffer, i * stride, level},
                    {});
    return {buffer, {0, stride, level}};
}

} // namespace cv::gpufeat::impl
