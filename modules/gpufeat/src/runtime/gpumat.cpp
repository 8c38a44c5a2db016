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

/// OpenCV's own copies would not wait for a scope's stream.
bool openCvCanCopy() { return openCvHasCuda() && !CudaScope::current(); }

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
            matrix = cuda::GpuMat(recyclingAllocator());
        device.create(output, size, type);
        return;
    }
    const cuda::GpuMat made = size.empty() ? cuda::GpuMat() : scope->allocator()(size, type);
    GPUFEAT_REQUIRE(size.empty() || (made.data && made.size() == size && made.type() == type),
                    "the CudaScope's allocator did not return the %dx%d %s that it was asked for", size.width,
                    size.height, typeToString(type).c_str());
    matrix = made;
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
    Job job(chooseTarget(BACKEND_CUDA, Residence::cuda));
    const size_t rowBytes = from.cols * from.elemSize();
    const DeviceRows packed{job.scratch(rowBytes * from.rows), 0, rowBytes};
    job.copy(packed, Array(from, "a GpuMat").bind(job), rowBytes, from.rows);
    writeOutput(job, {from.size(), from.type(), packed}, copy);
    return copy;
}

void uploadGpuMat(const Mat& from, OutputArray output) {
    if (openCvCanCopy()) {
        output.getGpuMatRef().upload(from);
        return;
    }
    Job job(chooseTarget(BACKEND_CUDA, Residence::cuda));
    writeOutput(job, {from.size(), from.type(), Array(from, "a result").bind(job)}, output);
    job.wait();
}

} // namespace cv::gpufeat::impl

void cv::gpufeat::setRecycleResults(bool recycle) { impl::recyclesResults = recycle; }
