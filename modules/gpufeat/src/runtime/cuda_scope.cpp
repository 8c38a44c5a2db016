#include <opencv2/gpufeat/cuda_scope.hpp>

#include "runtime/require.hpp"

namespace cv::gpufeat {
namespace {

thread_local const CudaScope* innermost = nullptr;

} // namespace

CudaScope::CudaScope(const Queue& stream, Allocator allocator)
    : stream_(stream), allocator_(std::move(allocator)), outer_(innermost) {
    GPUFEAT_REQUIRE(stream.backend() == BACKEND_CUDA,
                    "stream is not on CUDA; it must be a cuda::Stream or a cudaStream_t");
    innermost = this;
}

CudaScope::~CudaScope() { innermost = outer_; }

const CudaScope* CudaScope::current() { return innermost; }

} // namespace cv::gpufeat
