#include <opencv2/gpufeat/cuda_scope.hpp>

#include "runtime/placement.hpp"

namespace cv::gpufeat {
namespace {

thread_local Scope::Choices inForce;

} // namespace

Scope::Scope() : outer_(inForce) {}

Scope::~Scope() { inForce = outer_; }

const Scope::Choices& Scope::current() { return inForce; }

EnqueueScope::EnqueueScope(const Queue& queue) {
    inForce.onlyEnqueues = true;
    if (queue.backend() != BACKEND_AUTO)
        inForce.queue = queue;
}

DeviceScope::DeviceScope(Backend backend, int device) {
    impl::Placement(backend, device).checkPlacement();
    inForce.backend = backend;
    inForce.device = device;
}

CudaScope::CudaScope(const Queue& stream, Allocator allocator)
    : stream_(stream), allocator_(std::move(allocator)) {
    GPUFEAT_REQUIRE(stream.backend() == BACKEND_CUDA,
                    "stream is not on CUDA; it must be a cuda::Stream or a cudaStream_t");
    inForce.queue = stream;
    inForce.cudaScope = this;
}

const CudaScope* CudaScope::current() { return inForce.cudaScope; }

} // namespace cv::gpufeat
