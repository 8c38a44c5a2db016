#include "runtime/backends.hpp"

namespace cv::gpufeat::impl {

#ifndef GPUFEAT_HAVE_CUDA
int cudaDeviceCount() { return 0; }

DeviceSearch findCudaDevice(int /*number*/) {
    return {nullptr, "not in this build; install the CUDA Toolkit and build gpufeat again"};
}
#endif

#ifndef GPUFEAT_HAVE_OPENCL
int openClDeviceCount() { return 0; }

DeviceSearch findOpenClDevice(int /*number*/) {
    return {nullptr, "not in this build; install ocl-icd-opencl-dev and build gpufeat again"};
}

DeviceSearch findOpenClDeviceOf(QueueHandle /*queue*/) { return findOpenClDevice(ANY_DEVICE); }

void releaseBorrowedContexts() {}
#endif

} // namespace cv::gpufeat::impl
