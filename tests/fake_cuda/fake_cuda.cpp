#include "fake_cuda.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

struct CUstream_st {
    int device;
};
struct CUmemPoolHandle_st {
    int device;
};
struct CUevent_st {
    int device;
};

namespace {

int current = 0;
int eventCount = 0;
std::set<int> devicesUsed;
/// The device of each allocation, by its last byte.
auto& owners = *new std::map<const void*, int>;

/// As in CUDA, a stream takes work only while its device is current.
cudaError_t enqueue(cudaStream_t stream) {
    devicesUsed.insert(current);
    return !stream || stream->device == current ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

template <class Value>
cudaError_t give(Value* to, Value value) {
    *to = value;
    return cudaSuccess;
}

} // namespace

std::set<int> fake_cuda::takeDevicesUsed() { return std::exchange(devicesUsed, {}); }

int fake_cuda::eventsCreated() { return eventCount; }

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-named-parameter)
extern "C" {

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "a fake error"; }
cudaError_t cudaGetDeviceCount(int* count) { return give(count, fake_cuda::deviceCount); }
cudaError_t cudaGetDevice(int* device) { return give(device, current); }
cudaError_t cudaSetDevice(int device) { return give(&current, device); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    *properties = {};
    std::snprintf(properties->name, sizeof(properties->name), "Fake GPU %d", device);
    properties->major = device == fake_cuda::oldDevice ? 6 : 9;
    properties->totalGlobalMem = size_t{1} << 32;
    properties->multiProcessorCount = 8;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) { return give(value, 2); }

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void*) {
    return current == fake_cuda::oldDevice ? cudaErrorNoKernelImageForDevice
                                           : give(&attributes->ptxVersion, 90);
}

cudaError_t cudaMallocHost(void** block, size_t bytes) { return give(block, std::calloc(bytes, 1)); }

cudaError_t cudaMalloc(void** block, size_t bytes) {
    cudaMallocHost(block, bytes);
    owners[static_cast<char*>(*block) + bytes - 1] = current;
    return enqueue(nullptr);
}

cudaError_t cudaMallocPitch(void** block, size_t* pitch, size_t width, size_t height) {
    *pitch = width;
    return cudaMalloc(block, width * height);
}

cudaError_t cudaFreeHost(void* block) {
    std::free(block);
    return cudaSuccess;
}

cudaError_t cudaFree(void* block) {
    if (block)
        owners.erase(owners.lower_bound(block));
    return cudaFreeHost(block);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return give(pool, new CUmemPoolHandle_st{properties->location.id});
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** block, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
    cudaMalloc(block, bytes);
    return pool->device == current ? enqueue(stream) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaFreeAsync(void* block, cudaStream_t) { return cudaFree(block); }

cudaError_t cudaGetDriverEntryPointByVersion(const char*, void**, unsigned, unsigned long long,
                                             cudaDriverEntryPointQueryResult*) {
    return cudaErrorNotSupported;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
    attributes->type = cudaMemoryTypeDevice;
    return give(&attributes->device, owners.lower_bound(address)->second);
}

// Nothing arrives on a device, so that every count there stays 0.
cudaError_t cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind,
                              cudaStream_t stream) {
    return enqueue(stream);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    if (kind == cudaMemcpyDeviceToHost)
        std::memcpy(to, from, bytes);
    return enqueue(stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void*, void**) {
    return enqueue(launch->stream);
}
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return enqueue(nullptr); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
    return give(stream, new CUstream_st{current});
}
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return give(device, stream ? stream->device : current);
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return give(id, reinterpret_cast<unsigned long long>(stream));
}
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status) {
    return give(status, cudaStreamCaptureStatusNone);
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode*) { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return enqueue(nullptr); }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return enqueue(stream); }
cudaError_t cudaStreamQuery(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t, unsigned) { return enqueue(stream); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned) {
    ++eventCount;
    return give(event, new CUevent_st{current});
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return event->device == current ? enqueue(stream) : cudaErrorInvalidResourceHandle;
}
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return cudaSuccess;
}

// What nvcc's own code refers to.
void** __cudaRegisterFatBinary() { return nullptr; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
void __cudaInitModule() {}
void __cudaGetKernel() {}
void __cudaLaunchKernel() {}
void __cudaPopCallConfiguration() {}
cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, cudaStream_t stream) {
    return enqueue(stream);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name,
// readability-named-parameter)
