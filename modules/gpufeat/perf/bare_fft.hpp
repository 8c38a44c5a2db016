#pragma once

// cuFFT and clFFT by themselves, as peers.

#include "cases.hpp"

#include <opencv2/core.hpp>

namespace opencv_test {

enum class BareKind { realToHalf, halfToReal, complex, complexRows };

/// Adds NAME and NAME/queued for "cufft" and "clfft", if the benchmark was built with them. They run the
/// library's own plans for those transforms of floats, on rows without gaps, and neither pack nor scale.
void addBareFftCases(std::vector<BenchmarkCase>& cases, const std::string& name, cv::Size size,
                     const std::vector<BareKind>& kinds);

} // namespace opencv_test
