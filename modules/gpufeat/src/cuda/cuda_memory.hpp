#pragma once

#include "cuda/cuda_fence.hpp"

namespace cv::gpufeat::impl {

/// One GPU's memory, freed in stream order: cudaFree would wait for every stream of the process.
class CudaMemory {
public:
    CudaMemory(int ordinal, size_t totalBytes);

    /// False in a forked child, and after cudaDeviceReset().
    bool isAlive() const;
    /// Ready for use on any stream. Null if memory has run out.
    std::shared_ptr<void> tryAllocate(size_t bytes);
    /// Memory that is let go from now on is freed behind this fence.
    void freeBehind(std::shared_ptr<CudaFence> fence);
    /// The same for all that any stream of the process holds now.
    void freeBehindEveryStream(SpareEvents& events);
    /// Waits for the frees so far, and hands the unused memory back to the driver.
    void trim();

private:
    void free(void* address) noexcept;

    int ordinal_;
    unsigned long long contextId_ = currentContextId();
    cudaMemPool_t pool_ = nullptr; // null where the driver has no pools, as on some virtual GPUs
    cudaStream_t allocating_ = nullptr;
    cudaStream_t freeing_ = nullptr;
    std::mutex mutex_;
    std::vector<std::shared_ptr<CudaFence>> fences_; // the last of each stream, unless freeing_ follows it
};

} // namespace cv::gpufeat::impl
