#ifndef OPENCV_GPUFEAT_DEVICE_HPP
#define OPENCV_GPUFEAT_DEVICE_HPP

#include "opencv2/core.hpp"
#include "opencv2/core/cuda.hpp"
#include "opencv2/core/ocl.hpp"

// What cudaStream_t points to, so that this header needs no CUDA toolkit.
struct CUstream_st;

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! Where an operation runs.
enum Backend {
    /** The environment variable `GPUFEAT_BACKEND` (`cuda` or `opencl`) if it is set. Otherwise CUDA for a
    cuda::GpuMat, the OpenCL device that holds a UMat, and for a Mat the first of CUDA, an OpenCL GPU and
    any other OpenCL device. */
    BACKEND_AUTO = 0,
    BACKEND_CUDA = 1,  //!< The calling thread's current CUDA device, unless `setDevice` names one.
    BACKEND_OPENCL = 2 //!< The OpenCL device that holds a UMat, or else the best one.
};

//! For `setDevice`: the object is bound to no one device.
enum { ANY_DEVICE = -1 };

/** @brief How many devices a back end has. `setDevice` numbers them from 0: as CUDA does, or for OpenCL
with the best one first.

@param backend With #BACKEND_AUTO, the one that a Mat would use.
*/
CV_EXPORTS_W int deviceCount(Backend backend = BACKEND_AUTO);

//! Whether a call on a Mat would find a working device on that back end.
CV_EXPORTS_W bool available(Backend backend = BACKEND_AUTO);

/** @brief Describes the devices, one line for each back end: its device, or why it has none.

@param backend With #BACKEND_AUTO every back end is listed, the one that a Mat would use first.
@param device A number below deviceCount(), or -1 for the device that a call would use.
*/
CV_EXPORTS_W String deviceInfo(Backend backend = BACKEND_AUTO, int device = -1);

//! Bytes of device memory that the library holds: workspaces, plans and every DeviceFeatures.
CV_EXPORTS_W size_t deviceMemoryInUse();

/** Frees the workspaces and plans kept for later calls, after waiting for queued work that uses them. It also
lets go of the application's OpenCL contexts, except OpenCV's current one. Until then the library keeps the
last four contexts of each device, and the last one of each thread. */
CV_EXPORTS_W void releaseDeviceMemory();

/** @brief The stream or queue that an enqueue-only call adds its work to.

It converts implicitly from each kind and does not own it.
*/
class CV_EXPORTS Queue {
public:
    //! One of the library's own queues, on the device that a blocking call would choose.
    Queue() = default;
    //! An OpenCV stream on the call's CUDA device.
    Queue(const cuda::Stream& stream);
    //! A `cudaStream_t` on the call's CUDA device.
    Queue(CUstream_st* stream);
    //! An OpenCV OpenCL queue, usually ocl::Queue::getDefault().
    Queue(const ocl::Queue& queue);

    //! #BACKEND_AUTO for the library's own queue.
    Backend backend() const { return backend_; }
    //! The `cudaStream_t` or `cl_command_queue`.
    void* handle() const { return handle_; }

private:
    Backend backend_ = BACKEND_AUTO;
    void* handle_ = nullptr;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
