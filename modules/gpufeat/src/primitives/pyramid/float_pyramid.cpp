#include "primitives/pyramid/float_pyramid.hpp"

#include "primitives/pyramid/kernels.hpp"

namespace cv::gpufeat::impl {

FloatPyramid floatPyramidOf(Size size, int topLevel) {
    FloatPyramid pyramid{{size.width, size.height}, topLevel, 0};
    for (int level = 0; level <= topLevel; ++level)
        pyramid.floats += divUp(size.width, 1U << level) * divUp(size.height, 1U << level);
    return pyramid;
}

DevicePointer<float> buildFloatPyramid(Job& job, FloatPyramid pyramid, const DeviceImage& image,
                                       const Vec3f& weights) {
    const auto floats = job.scratch<float>(pyramid.floats);
    const auto [width, height] = image.size;
    job.launch(kernel::importFloatGray, planeGrid(width, height), image.rows.buffer, image.layout(),
               weights[0] + weights[1] + weights[2], weights[1], weights[2], floats);
    for (int level = 1; level <= pyramid.topLevel; ++level)
        job.launch(kernel::halveFloatPlane, planeGrid(divUp(width, 1U << level), divUp(height, 1U << level)),
                   floats, pyramid, level);
    return floats;
}

void resamplePyramid(Job& job, DevicePointer<const float> floats, FloatPyramid pyramid,
                     DevicePointer<float> target, Plane plane, float spacing) {
    job.launch(kernel::resampleFloatPlane, planeGrid(plane.width, plane.height), floats, pyramid, target,
               plane, spacing);
}

} // namespace cv::gpufeat::impl
