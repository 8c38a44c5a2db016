#pragma once

#include "primitives/image/device_image.hpp"
#include "primitives/pyramid/kernels/float_pyramid.h"

namespace cv::gpufeat::impl {

/// The layout of levels 0 to `topLevel`.
FloatPyramid floatPyramidOf(Size size, int topLevel);

/// For a kernel that uses plane_tiles.cl.
inline Grid planeGrid(int width, int height, int planes = 1) {
    return {divUp(width, PLANE_TILE_WIDTH) * divUp(height, PLANE_TILE_HEIGHT), planes};
}

/// Builds the pyramid of an image's grey values in scratch memory. With a `mask`, even one of no size, the
/// pixels outside it are 0 and a pyramid of the mask follows.
DevicePointer<float> buildFloatPyramid(Job& job, FloatPyramid pyramid, const DeviceImage& image,
                                       const DeviceImage* mask = nullptr);

/// Fills a plane whose pixels are `spacing` of the image's apart, smoothed as much as that needs.
void resamplePyramid(Job& job, DevicePointer<const float> floats, FloatPyramid pyramid,
                     DevicePointer<float> target, Plane plane, float spacing);

} // namespace cv::gpufeat::impl
