#ifndef OPENCV_GPUFEAT_CONVOLUTION_HPP
#define OPENCV_GPUFEAT_CONVOLUTION_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Convolves or correlates each channel of an image, through an FFT where that is quicker.

Arithmetic is in float. The error is below 1e-6 of the image's largest magnitude times the sum of the weights'
magnitudes. With the FFT, a dark place has the absolute error of the bright places near it. A NaN or infinity
spoils only the windows that contain it, and a view's parent is not read.

Working memory stays near 100 MB, unless the weights have a side of thousands of pixels.

@param image `CV_8U`, `CV_16U`, `CV_16S` or `CV_32F`, with 1 to 4 channels.
@param templ The weights, of any of those depths: one channel for all of the image's, or one for each.
@param result `CV_32F` with the image's channels.
@param ccorr Whether to correlate, as cv::filter2D does. A convolution first turns the weights by 180 degrees.
@param sameSize If false, the result has the places where the weights lie wholly in the image, as in
cv::cuda::Convolution. If true it has the image's size: the image has zeros around it, and the anchor is
(width / 2, height / 2) of the weights as they are applied.
*/
CV_EXPORTS_W void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr = false,
                           bool sameSize = false);
//! The enqueue-only form.
CV_EXPORTS_W void convolve(InputArray image, InputArray templ, OutputArray result, bool ccorr, bool sameSize,
                           const Queue& queue);

//! @cond IGNORED
// cv::cuda's fifth argument is the stream, which converts to bool. Give `sameSize` before it.
void convolve(InputArray, InputArray, OutputArray, bool, const cuda::Stream&) = delete;
//! @endcond

//! @}

} // namespace gpufeat
} // namespace cv

#endif
