#pragma once

#include "primitives/image/input_range.hpp"
#include "primitives/pyramid/kernels/pyramid.h"

namespace cv::gpufeat::impl {

/// A level of one image's pyramid.
struct ImportTarget {
    DeviceBytes pyramids;
    size_t imageOffset;
    Level level;
};

/// Words that an import sets to zero on its way.
struct Counters {
    DevicePointer<uint> buffer = nullptr;
    int words = 0;
};

/// Fills all that the level stores with 8-bit grey, from around a view too if the level has room for that.
void importImage(Job& job, const Array& image, const InputRange& range, const ImportTarget& target,
                 Counters counters = {});

/// Fills the level itself with 0 and 255.
void importMask(Job& job, const Array& mask, const ImportTarget& target);

struct GrayBatch {
    DeviceBytes buffer = nullptr;
    GrayImages layout{};
};

/// Images of one size as 8-bit grey. A single one that is so already, with rows on words, is not copied.
GrayBatch importBatch(Job& job, const std::vector<Array>& images, const InputRange& range);

} // namespace cv::gpufeat::impl
