#pragma once

#include "runtime/device.hpp"

// What GpuMat's own methods do, but within a CudaScope, and also where OpenCV was built without CUDA.

namespace cv::gpufeat::impl {

void createGpuMat(Device& device, Size size, int type, OutputArray output);
/// Empties an output of any kind.
void releaseOutput(OutputArray output);
Mat downloadGpuMat(const cuda::GpuMat& from);
void uploadGpuMat(const Mat& from, OutputArray output);

/// Makes a header around part of `buffer` keep that alive.
void shareOwnership(cuda::GpuMat& header, Device& device, const Buffer& buffer);

} // namespace cv::gpufeat::impl
