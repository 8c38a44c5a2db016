#include "image/import.hpp"

#include "image/kernels.hpp"
#include "kernels/source_image.h"

namespace cv::gpufeat::impl {
namespace {

static_assert(int{EXTREMES_GROUPS} == int{IMPORT_THREADS},
              "each importing thread reads one group's extremes");

int sampleTypeOf(int type) {
    switch (CV_MAT_DEPTH(type)) {
    case CV_16U:
        return SAMPLE_16U;
    case CV_16S:
        return SAMPLE_16S;
    case CV_32F:
        return SAMPLE_32F;
    default:
        return SAMPLE_8U;
    }
}

ImportParams paramsFor(const Array& source, DeviceRows rows, const ImportTarget& target, Margins margins) {
    ImportParams params{};
    params.source = {rows.offset,
                     rows.step,
                     source.size().width,
                     source.size().height,
                     CV_MAT_CN(source.type()),
                     sampleTypeOf(source.type())};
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

} // namespace

void importImage(Job& job, const Array& image, const InputRange& range, const ImportTarget& target,
                 Counters counters) {
    const Level& level = target.level;
    const Margins margins{-level.left, -level.top, level.right - level.width, level.bottom - level.height};
    const Array source = image.widened(margins);
    const DeviceRows rows = source.bind(job);
    ImportParams params = paramsFor(source, rows, target, margins);
    params.low = static_cast<float>(range.low);
    params.high = static_cast<float>(range.high);
    params.useExtremes = range.automatic && params.source.sampleType != SAMPLE_8U;
    params.clearedWords = counters.words;

    BufferHandle extremes = nullptr;
    if (params.useExtremes) {
        SourceImage view = params.source;
        view.offset += margins.top * view.step + size_t{1} * margins.left * CV_ELEM_SIZE(image.type());
        view.width = level.width;
        view.height = level.height;
        extremes = job.scratch(EXTREMES_GROUPS * sizeof(Extremes));
        job.launch(kernel::findExtremes, {EXTREMES_GROUPS}, rows.buffer, extremes, view);
    }
    job.launch(kernel::importGray, gridFor(params), rows.buffer, extremes, target.pyramids, counters.buffer,
               params);
}

void importMask(Job& job, const Array& mask, const ImportTarget& target) {
    const DeviceRows rows = mask.bind(job);
    ImportParams params = paramsFor(mask, rows, target, {});
    params.isMask = 1;
    BufferHandle unused = nullptr;
    job.launch(kernel::importGray, gridFor(params), rows.buffer, unused, target.pyramids, unused, params);
}

} // namespace cv::gpufeat::impl
