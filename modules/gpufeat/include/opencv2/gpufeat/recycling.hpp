#ifndef OPENCV_GPUFEAT_RECYCLING_HPP
#define OPENCV_GPUFEAT_RECYCLING_HPP

#include "opencv2/core.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Whether a new cuda::GpuMat result takes the memory of a released one. It is on in Python only.

That saves `cudaMalloc` and `cudaFree` where results are made anew, or change their size, on every call. It
applies to outputs that have the default allocator. Releasing such a result waits for the device, and so must
not happen while a graph is being captured. deviceMemoryInUse() counts these results, and
releaseDeviceMemory() frees the released ones. In Python it also applies to large NumPy results.
*/
CV_EXPORTS_W void setRecycleResults(bool recycle);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
