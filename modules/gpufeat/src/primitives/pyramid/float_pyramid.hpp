#pragma once

#include "primitives/image/device_image.hpp"
#include "primitives/pyramid/kernels/float_pyramid.h"

namespace cv::gpufeat::impl {

/// The layout of levels 0 to `topLevel`.
FloatPyramid floatPyramidOf(Size size, int topLevel);

/// For a kernel that uses plane_tiles.cl.
inline Grid planeGrid(int width, int height) {
    return {divUp(width, PLANE_TILE_WIDTH) * divUp(height, PLANE_TILE_HEIGHT)};
}

/// COLOR_BGR2GRAY's shares of blue, green and red.
inline const Vec3f grayWeights(0.114F, 0.587F, 0.299F);

/// Builds the pyramid of an image's grey values in scratch memory.
DevicePointer<float> buildFloatPyramid(Job& job, FloatPyramid pyramid, const DeviceImage& image,
                                       const Vec3f& weights = grayWeights);

/// Fills a plane whose pixels are `spacing` of the image's apart, smoothed as much as that needs.
void resamplePyramid(Job& job, DevicePointer<const float> floats, FloatPyramid pyramid,
                     DevicePointer<float> target, Plane plane, float spacing);

} // namespace cv::gpufeat::impl
