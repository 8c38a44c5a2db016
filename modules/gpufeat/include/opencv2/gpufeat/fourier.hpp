#ifndef OPENCV_GPUFEAT_FOURIER_HPP
#define OPENCV_GPUFEAT_FOURIER_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::dft on the GPU, at any size. It needs cuFFT on CUDA and clFFT on OpenCL.

@param src `CV_32F` or `CV_64F`, with one channel for real numbers or a packed spectrum, and two for complex
ones. Doubles need a device that has them.
@param dst Of the same size and depth. It may be `src`.
@param flags Any of `DFT_INVERSE`, `DFT_SCALE`, `DFT_ROWS`, `DFT_COMPLEX_OUTPUT`, `DFT_REAL_OUTPUT` and
`DFT_COMPLEX_INPUT`. Without `DFT_COMPLEX_OUTPUT`, the spectrum of real numbers has OpenCV's CCS layout.
@param nonzeroRows If it is positive, the later rows of the input count as zeros. In an inverse transform to
real numbers, the later rows of the output are set to zero instead.
*/
CV_EXPORTS_W void dft(InputArray src, OutputArray dst, int flags = 0, int nonzeroRows = 0);

/** @brief cv::idft on the GPU: dft() with `DFT_INVERSE`. It scales its result only with `DFT_SCALE`.

@param src A packed or a complex spectrum.
@param dst Real numbers if `src` is packed or `DFT_REAL_OUTPUT` is given, and otherwise complex ones.
@param flags See dft().
@param nonzeroRows See dft().
*/
CV_EXPORTS_W void idft(InputArray src, OutputArray dst, int flags = 0, int nonzeroRows = 0);

/** @brief cv::phaseCorrelate on the GPU: the shift from one image to another, to a fraction of a pixel.

@param src1 `CV_32FC1` or `CV_64FC1`.
@param src2 Of the same size and type.
@param window Optional weights of that size and type, such as those of cv::createHanningWindow.
@param response The share of the correlation that lies in the 5x5 pixels around its peak. It is near 1 for a
clear shift.
*/
CV_EXPORTS_W Point2d phaseCorrelate(InputArray src1, InputArray src2, InputArray window = noArray(),
                                    CV_OUT double* response = 0); // NOLINT(modernize-use-nullptr)

/** @brief phaseCorrelate() with its result in an array, so that it only enqueues within an EnqueueScope.

@param src1 See phaseCorrelate().
@param src2 See phaseCorrelate().
@param dst One row of three `CV_64F`: the shift's x and y, and the response.
@param window See phaseCorrelate().
*/
CV_EXPORTS_W void calcPhaseCorrelation(InputArray src1, InputArray src2, OutputArray dst,
                                       InputArray window = noArray());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
