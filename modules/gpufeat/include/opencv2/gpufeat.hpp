#ifndef OPENCV_GPUFEAT_HPP
#define OPENCV_GPUFEAT_HPP

/** @defgroup gpufeat GPU features with the CPU's answers

Replacements for OpenCV classes that run on CUDA or OpenCL and return what the CPU class returns.
They take Mat, UMat and cuda::GpuMat in any mix.
*/

#include "opencv2/gpufeat/arithmetic.hpp"
#include "opencv2/gpufeat/convolution.hpp"
#include "opencv2/gpufeat/corners.hpp"
#include "opencv2/gpufeat/cuda_scope.hpp"
#include "opencv2/gpufeat/device.hpp"
#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/disparity.hpp"
#include "opencv2/gpufeat/fast.hpp"
#include "opencv2/gpufeat/fourier.hpp"
#include "opencv2/gpufeat/geometry.hpp"
#include "opencv2/gpufeat/good_features.hpp"
#include "opencv2/gpufeat/image_warps.hpp"
#include "opencv2/gpufeat/matcher.hpp"
#include "opencv2/gpufeat/mean_shift.hpp"
#include "opencv2/gpufeat/optical_flow.hpp"
#include "opencv2/gpufeat/orb.hpp"
#include "opencv2/gpufeat/panorama.hpp"
#include "opencv2/gpufeat/point_tracker.hpp"
#include "opencv2/gpufeat/recycling.hpp"
#include "opencv2/gpufeat/residuals.hpp"
#include "opencv2/gpufeat/scope.hpp"
#include "opencv2/gpufeat/sift.hpp"
#include "opencv2/gpufeat/template_matcher.hpp"
#include "opencv2/gpufeat/template_search.hpp"
#include "opencv2/gpufeat/two_view_verifier.hpp"
#include "opencv2/gpufeat/warper.hpp"

#endif
