#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#ifdef GPUFEAT_OPENCL_THROUGH_OPENCV
// A static OpenCV's own entry points, which find the loader at run time. The Python package then needs none
// to build or to import.
#define HAVE_OPENCL
#include <opencv2/core/opencl/runtime/opencl_core.hpp>
#elif defined(__APPLE__)
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include <opencv2/core.hpp>

#include <memory>
#include <string>

namespace cv::gpufeat::impl {

inline bool isOutOfMemory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_INVALID_BUFFER_SIZE;
}

/// Throws unless the status is CL_SUCCESS. `action` completes "OpenCL could not".
void checkCl(cl_int status, const char* action);

/// A fixed-size property through one of the clGet...Info functions.
template <class Value, class Query, class Object>
Value clProperty(Query query, Object object, cl_uint name) {
    Value value{};
    checkCl(query(object, name, sizeof(Value), &value, nullptr), "read a property"); // NOLINT(*-sizeof-*)
    return value;
}

/// The text that `query(bytes, destination, &neededBytes)` gives.
template <class Query>
std::string clText(Query query) {
    size_t bytes = 0;
    checkCl(query(0, nullptr, &bytes), "read a property");
    std::vector<char> text(bytes + 1);
    checkCl(query(bytes, text.data(), nullptr), "read a property");
    return text.data();
}

inline std::string clDeviceText(cl_device_id device, cl_device_info name) {
    return clText([&](size_t bytes, void* to, size_t* needed) {
        return clGetDeviceInfo(device, name, bytes, to, needed);
    });
}

/// Its deleter is one of the clRelease... functions.
template <class Object>
using ClOwner = std::unique_ptr<Object, int(CL_API_CALL*)(Object*)>;
using ClProgram = ClOwner<_cl_program>;

} // namespace cv::gpufeat::impl
