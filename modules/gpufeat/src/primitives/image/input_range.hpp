#pragma once

#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// How a detector brings 16-bit and float images to 8 bits. With neither choice made it refuses them.
struct InputRange {
    double low = 0;
    double high = 0;
    bool automatic = false;

    static InputRange fixed(double low, double high);
    /// For a range that was read from a file.
    void check() const;
    bool isFixed() const { return low < high; }
    Vec2d bounds() const { return automatic ? Vec2d() : Vec2d(low, high); }
};

/// Refuses an image that importImage() cannot take.
void checkImage(const Array& image, const InputRange& range, const char* name);
void checkMask(const Array& mask, Size imageSize, const char* name);

} // namespace cv::gpufeat::impl
