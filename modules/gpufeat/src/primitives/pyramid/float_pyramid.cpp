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
                                       const DeviceImage* mask) {
    const int count = mask ? 2 : 1;
    const auto floats = job.scratch<float>(size_t{1} * count * pyramid.floats);
    const auto [width, height] = image.size;
    const DeviceRows maskRows = mask ? mask->rows : DeviceRows();
    job.launch(kernel::importFloatGray, planeGrid(width, height), image.rows.buffer, image.layout(),
               maskRows.buffer, maskRows.layout(), floats, mask ? pyramid.floats : 0);
    for (int level = 1; level <= pyramid.topLevel; ++level)
        job.launch(kernel::halveFloatPlane,
                   planeGrid(divUp(width, 1U << level), divUp(height, 1U << level), count), floats, pyramid,
                   level);
    return floats;
}

void resamplePyramid(Job& job, DevicePointer<const float> floats, FloatPyramid pyramid,
                     DevicePointer<float> target, Plane plane, float spacing) {
    job.launch(kernel::resampleFloatPlane, planeGrid(plane.width, plane.height), floats, pyramid, target,
               plane, spacing);
}

} // namespace cv::gpufeat::impl
