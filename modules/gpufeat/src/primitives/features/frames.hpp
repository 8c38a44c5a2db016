#pragma once

#include "primitives/image/input_range.hpp"

namespace cv::gpufeat::impl {

/// The checked images and masks of a detector's call.
struct Frames {
    std::vector<Array> images;
    std::vector<Array> masks; // one for each image; empty for none

    static Frames one(InputArray image, InputArray mask, const InputRange& range);
    /// Takes a single image too.
    static Frames list(InputArrayOfArrays images, InputArrayOfArrays masks, const InputRange& range);

    size_t size() const { return images.size(); }
    Frames slice(size_t first, size_t count) const;
};

} // namespace cv::gpufeat::impl
