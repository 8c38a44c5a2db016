#include "runtime/gpumat.hpp"

#include "runtime/backends.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/cuda_scope.hpp>
#include <opencv2/gpufeat/recycling.hpp>

#include <atomic>

namespace cv::gpufeat::impl {
namespace {

std::atomic<bool> recyclesResults{false};

bool openCvHasCuda() { return cuda::GpuMat::defaultAllocator() != nullptr; }

/// Takes results from the device's own memory pool, where neither allocating nor freeing waits.
class RecyclingAllocator final : public cuda::GpuMat::Allocator {
public:
    bool allocate(cuda::GpuMat* matrix, int rows, int cols, size_t elemSize) override {
        constexpr int rowAlignment = 512; // as cudaMallocPitch's
        Device* device = findCudaDevice(ANY_DEVICE).device;
        if (!device)
            return false;
        // OpenCV relies on a single row or column being continuous.
        const size_t step = alignSize(cols * elemSize, rows > 1 && cols > 1 ? rowAlignment : 1);
        Buffer buffer = device->allocate(Memory::device, step * rows);
        matrix->data = static_cast<uchar*>(buffer.handle());
        matrix->step = step;
        attach(*matrix, *device, std::move(buffer));
        return true;
    }

    void attach(cuda::GpuMat& matrix, Device& device, Buffer buffer) {
        matrix.refcount = &(new Block{1, &device, std::move(buffer)})->refcount;
        matrix.allocator = this;
    }

    void free(cuda::GpuMat* matrix) override {
        const std::unique_ptr<Block> block(reinterpret_cast<Block*>(matrix->refcount));
        block->device->markEveryQueue();
    }

    /// Never destroyed, since matrices may be at process exit.
    static RecyclingAllocator* instance() {
        static auto* allocator = new RecyclingAllocator;
        return allocator;
    }

private:
    struct Block {
        int refcount = 0; // first, since it is all that a GpuMat points to
        Device* device = nullptr;
        Buffer buffer;
    };
};

/// OpenCV's own copies would not wait for a scope's stream.
bool openCvCanCopy() { return openCvHasCuda() && Scope::current().queue.backend() != BACKEND_CUDA; }

} // namespace

void createGpuMat(Device& device, Size size, int type, OutputArray output) {
    cuda::GpuMat& matrix = output.getGpuMatRef();
    // A failed allocation leaves the size that it was asked for, and no memory.
    if (matrix.size() == size && matrix.type() == type && (matrix.data || size.empty()))
        return;
    const CudaScope* scope = CudaScope::current();
    if (!scope || !scope->allocator() || output.fixedSize()) {
        GPUFEAT_REQUIRE(
            openCvHasCuda(),
            "a GpuMat output must be %dx%d %s, and this OpenCV cannot allocate one; pass a header "
            "of that size, or give a CudaScope an allocator",
            size.width, size.height, typeToString(type).c_str());
        if (recyclesResults && matrix.allocator == cuda::GpuMat::defaultAllocator() && !output.fixedSize() &&
            !output.fixedType())
            matrix = cuda::GpuMat(RecyclingAllocator::instance());
        device.create(output, size, type);
        return;
    }
    const cuda::GpuMat made = size.empty() ? cuda::GpuMat() : scope->allocator()(size, type);
    GPUFEAT_REQUIRE(size.empty() || (made.data && made.size() == size && made.type() == type),
                    "the CudaScope's allocator did not return the %dx%d %s that it was asked for", size.width,
                    size.height, typeToString(type).c_str());
    matrix = made;
}

void shareOwnership(cuda::GpuMat& header, Device& device, const Buffer& buffer) {
    // Without CUDA, OpenCV counts no references.
    if (openCvHasCuda())
        RecyclingAllocator::instance()->attach(header, device, buffer);
}

void releaseOutput(OutputArray output) {
    if (output.isGpuMat() && !output.fixedSize())
        output.getGpuMatRef() = cuda::GpuMat(output.getGpuMatRef().allocator);
    else
        output.release();
}

Mat downloadGpuMat(const cuda::GpuMat& from) {
    Mat copy;
    if (from.empty())
        return copy;
    if (openCvCanCopy()) {
        from.download(copy);
        return copy;
    }
    Job job(targetOfGpuMats());
    const size_t rowBytes = from.cols * from.elemSize();
    const DeviceRows packed = job.scratchRows(rowBytes, from.rows);
    job.copy(packed, Array(from, "a GpuMat").bind(job), rowBytes, from.rows);
    writeOutput(job, {from.size(), from.type(), packed}, copy);
    return copy;
}

void uploadGpuMat(const Mat& from, OutputArray output) {
    if (openCvCanCopy()) {
        output.getGpuMatRef().upload(from);
        return;
    }
    Job job(targetOfGpuMats());
    writeOutput(job, {from.size(), from.type(), Array(from, "a result").bind(job)}, output);
    job.wait();
}

} // namespace cv::gpufeat::impl

void cv::gpufeat::setRecycleResults(bool recycle) { impl::recyclesResults = recycle; }
