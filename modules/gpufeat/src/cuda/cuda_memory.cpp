#include "cuda/cuda_memory.hpp"

#include "runtime/fork.hpp"

#include <utility>

namespace cv::gpufeat::impl {
namespace {

// The pool keeps freed memory for reuse while it holds less than this part of the device's.
constexpr size_t keptPartOfMemory = 16;
// Streams come and go, so the fences that have been reached are dropped beyond this number.
constexpr size_t usualStreamCount = 32;

/// Null if the driver is older than CUDA 12.5.
template <class Function>
Function* driverFunction([[maybe_unused]] const char* name) {
    void* address = nullptr;
#if CUDART_VERSION >= 12050
    cudaDriverEntryPointQueryResult found{};
    failed(cudaGetDriverEntryPointByVersion(name, &address, 12050, cudaEnableDefault, &found));
#endif
    return reinterpret_cast<Function*>(address);
}

bool recordBehindEveryStream(cudaEvent_t event) {
    static auto* const getContext = driverFunction<int(void**)>("cuCtxGetCurrent");
    static auto* const record = driverFunction<int(void*, cudaEvent_t)>("cuCtxRecordEvent");
    void* context = nullptr;
    return getContext && record && getContext(&context) == 0 && context && record(context, event) == 0;
}

} // namespace

CudaMemory::CudaMemory(int ordinal, size_t totalBytes) : ordinal_(ordinal) {
    int hasPools = 0;
    check(cudaDeviceGetAttribute(&hasPools, cudaDevAttrMemoryPoolsSupported, ordinal), "describe the device");
    if (!hasPools)
        return;
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, ordinal};
    check(cudaMemPoolCreate(&pool_, &properties), "create a memory pool");
    std::uint64_t keptBytes = totalBytes / keptPartOfMemory;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keptBytes),
          "set up a memory pool");
    // An allocation could otherwise be made to wait for a free, and so for the application's work.
    int waitsForFrees = 0;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolReuseAllowInternalDependencies, &waitsForFrees),
          "set up a memory pool");
    for (cudaStream_t* stream : {&allocating_, &freeing_})
        check(cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking), "create a stream");
}

bool CudaMemory::isAlive() const {
    if (hasInheritedDriver())
        return false;
    const CurrentDevice current(ordinal_);
    return currentContextId() == contextId_;
}

std::shared_ptr<void> CudaMemory::tryAllocate(size_t bytes) {
    void* address = nullptr;
    if (ranOutOfMemory(pool_ ? cudaMallocFromPoolAsync(&address, bytes, pool_, allocating_)
                             : cudaMalloc(&address, bytes)))
        return nullptr;
    std::shared_ptr<void> block(address, [this](void* released) { free(released); });
    if (pool_)
        check(cudaStreamSynchronize(allocating_), "allocate memory");
    return block;
}

void CudaMemory::free(void* address) noexcept try {
    if (!isAlive())
        return;
    const CurrentDevice current(ordinal_);
    const std::lock_guard lock(mutex_);
    for (; pool_ && !fences_.empty(); fences_.pop_back())
        if (!fences_.back()->reached())
            fences_.back()->holdBack(freeing_);
    failed(pool_ ? cudaFreeAsync(address, freeing_) : cudaFree(address));
} catch (const Exception&) { // CUDA has shut down, as at process exit
}

void CudaMemory::freeBehind(std::shared_ptr<CudaFence> fence) {
    const std::lock_guard lock(mutex_);
    const bool isCrowded = fences_.size() >= usualStreamCount;
    const auto isNeedless = [&](const std::shared_ptr<CudaFence>& earlier) {
        return earlier->streamId() == fence->streamId() || (isCrowded && earlier->reached());
    };
    fences_.erase(std::remove_if(fences_.begin(), fences_.end(), isNeedless), fences_.end());
    fences_.push_back(std::move(fence));
}

void CudaMemory::freeBehindEveryStream(SpareEvents& events) {
    if (!pool_)
        return;
    const SpareEvents::Event event = events.take();
    failed(cudaStreamQuery(freeing_)); // gives a thread that is new to CUDA its context
    if (recordBehindEveryStream(event.get()))
        check(cudaStreamWaitEvent(freeing_, event.get()), "order two streams");
    else
        check(cudaDeviceSynchronize(), "finish its work");
}

void CudaMemory::trim() {
    if (!pool_)
        return;
    check(cudaStreamSynchronize(freeing_), "free memory");
    check(cudaMemPoolTrimTo(pool_, 0), "free memory");
}

} // namespace cv::gpufeat::impl
