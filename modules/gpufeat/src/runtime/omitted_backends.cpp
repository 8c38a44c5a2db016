#include "runtime/backends.hpp"

namespace cv::gpufeat::impl {

#ifndef GPUFEAT_HAVE_CUDA
DeviceSearch findCudaDevice() {
    return {nullptr, "not in this build; install the CUDA Toolkit and build gpufeat again"};
}

void checkCudaStream(QueueHandle /*stream*/) {}
#endif

#ifndef GPUFEAT_HAVE_OPENCL
DeviceSearch findOpenClDevice() {
    return {nullptr, "not in this build; install ocl-icd-opencl-dev and build gpufeat again"};
}

DeviceSearch findOpenClDeviceOf(QueueHandle /*queue*/) { return findOpenClDevice(); }
#endif

} // namespace cv::gpufeat::impl
