#pragma once

#include "image/input_range.hpp"
#include "kernels/pyramid.h"
#include "kernels/source_image.h"

namespace cv::gpufeat::impl {

SourceImage sourceImageOf(DeviceRows rows, Size size, int type);

/// A level of one image's pyramid.
struct ImportTarget {
    BufferHandle pyramids;
    size_t imageOffset;
    Level level;
};

/// Words that an import sets to zero on its way.
struct Counters {
    BufferHandle buffer = nullptr;
    int words = 0;
};

/// Fills all that the level stores with 8-bit grey, from around a view too if the level has room for that.
CV_EXPORTS void importImage(Job& job, const Array& image, const InputRange& range, const ImportTarget& target,
                            Counters counters = {});

/// Fills the level itself with 0 and 255.
CV_EXPORTS void importMask(Job& job, const Array& mask, const ImportTarget& target);

struct GrayBatch {
    BufferHandle buffer = nullptr;
    GrayImages layout{};
};

/// Images of one size as 8-bit grey. A single one that is so already, with rows on words, is not copied.
GrayBatch importBatch(Job& job, const std::vector<Array>& images, const InputRange& range);

} // namespace cv::gpufeat::impl
