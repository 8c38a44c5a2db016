#include "cuda/api.hpp"
#include "runtime/backends.hpp"

#include <list>

namespace cv::gpufeat::impl {
namespace {

constexpr size_t rowAlignment = 512; // as cudaMallocPitch's
constexpr size_t mostSpares = 32;
constexpr size_t sparePartOfMemory = 16;

/// Adds at most an eighth, so that results of about one size fit the same blocks.
size_t blockBytesFor(size_t bytes) {
    size_t unit = rowAlignment;
    while (unit * 16 <= bytes)
        unit *= 2;
    return (bytes + unit - 1) / unit * unit;
}

struct Block {
    int refcount = 0; // first, since it is all that a GpuMat points to
    Device* device = nullptr;
    Buffer buffer;
};

bool waitUntilIdle(const Device& device) try {
    const DeviceScope scope(device.number());
    return !failed(cudaDeviceSynchronize());
} catch (const Exception&) { // at process exit
    return false;
}

class RecyclingAllocator final : public cuda::GpuMat::Allocator {
public:
    bool allocate(cuda::GpuMat* matrix, int rows, int cols, size_t elemSize) override {
        Device* device = findCudaDevice(ANY_DEVICE).device;
        if (!device)
            return false;
        // OpenCV relies on a single row or column being continuous.
        const size_t step = alignSize(cols * elemSize, rows > 1 && cols > 1 ? rowAlignment : 1);
        const size_t bytes = blockBytesFor(step * rows);
        Buffer buffer = takeSpare(*device, bytes);
        if (!buffer.owner)
            buffer = device->allocate(Memory::device, bytes);
        matrix->data = static_cast<uchar*>(buffer.handle());
        matrix->step = step;
        matrix->refcount = &(new Block{1, device, std::move(buffer)})->refcount;
        return true;
    }

    void free(cuda::GpuMat* matrix) override {
        const std::unique_ptr<Block> block(reinterpret_cast<Block*>(matrix->refcount));
        // Work on any stream may still use it.
        if (!waitUntilIdle(*block->device))
            return;
        const std::lock_guard lock(mutex_);
        spares_.push_front(*block);
        size_t bytes = 0;
        size_t count = 0;
        spares_.remove_if([&, room = block->device->largestBuffer() / sparePartOfMemory](const Block& spare) {
            bytes += spare.buffer.bytes;
            return ++count > mostSpares || bytes > room;
        });
    }

    void releaseSpares(const Device& device) {
        const std::lock_guard lock(mutex_);
        spares_.remove_if([&](const Block& spare) { return spare.device == &device; });
    }

private:
    Buffer takeSpare(const Device& device, size_t bytes) {
        const std::lock_guard lock(mutex_);
        const auto found = std::find_if(spares_.begin(), spares_.end(), [&](const Block& spare) {
            return spare.device == &device && spare.buffer.bytes == bytes;
        });
        if (found == spares_.end())
            return {};
        Buffer buffer = std::move(found->buffer);
        spares_.erase(found);
        return buffer;
    }

    std::mutex mutex_;
    std::list<Block> spares_; // the newest first
};

/// Never destroyed, since matrices may be at process exit.
RecyclingAllocator& recycler() {
    static auto* instance = new RecyclingAllocator;
    return *instance;
}

} // namespace

cuda::GpuMat::Allocator* recyclingAllocator() { return &recycler(); }

void releaseRecycledMemory(const Device& device) { recycler().releaseSpares(device); }

} // namespace cv::gpufeat::impl
