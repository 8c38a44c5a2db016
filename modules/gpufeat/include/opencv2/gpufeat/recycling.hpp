#ifndef OPENCV_GPUFEAT_RECYCLING_HPP
#define OPENCV_GPUFEAT_RECYCLING_HPP

#include "opencv2/core.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Whether a new cuda::GpuMat result takes the memory of a released one. It is off at first.

That saves `cudaMalloc` and `cudaFree`, which waits for every stream, where results are made anew or change
their size on every call. It applies to outputs that have the default allocator, and deviceMemoryInUse()
counts them. A released result's memory is reused once the work that was queued on any stream has finished, so
do not release one while a graph is being captured. With a driver older than CUDA 12.5, the library has to
wait for that work. The same holds for the memory behind DeviceFeatures::view.

In the Python package it applies to large NumPy results instead, and is on at first.
*/
CV_EXPORTS_W void setRecycleResults(bool recycle);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
