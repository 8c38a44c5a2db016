#include "cuda/probe.hpp"

namespace cv::gpufeat::impl {
namespace {

__global__ void probe() {}

} // namespace

const void* probeKernel() { return reinterpret_cast<const void*>(probe); }

} // namespace cv::gpufeat::impl
