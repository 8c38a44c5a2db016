#pragma once

#include "objects.hpp"
#include "stitcher.hpp"

namespace cv::gpufeat::python {

/// All that the public headers declare. The build writes this one.
void defineGenerated(nb::module_& module);
void defineQueue(nb::module_& module);
void defineHostMemory(nb::module_& module);
void definePictures(nb::module_& module);
void defineDevicePhoto(nb::module_& module);
void defineResidentFeatures(nb::module_& module);

/// Python's setRecycleResults. Device results are their own library's to recycle.
nb::object setRecycling(Call& call);

} // namespace cv::gpufeat::python
