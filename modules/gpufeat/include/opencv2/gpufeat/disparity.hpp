#ifndef OPENCV_GPUFEAT_DISPARITY_HPP
#define OPENCV_GPUFEAT_DISPARITY_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief Colours a disparity map as cuda::drawColorDisp does, from blue at 0 to red at `ndisp`.

The hue is (ndisp - d) * 240 / ndisp, truncated, at full saturation and value. From 0 to `ndisp` the bytes
equal those of cv::cuda.

@param src_disp One channel of `CV_8U`, `CV_16S`, `CV_32S` or `CV_32F`, clamped to 0 to `ndisp`. NaN counts
as 0. Nothing is divided by 16.
@param dst_disp BGRA.
@param ndisp The number of disparities, 1 to 65536.
*/
CV_EXPORTS_W void drawColorDisp(InputArray src_disp, OutputArray dst_disp, int ndisp);
//! Only enqueues.
CV_EXPORTS_W void drawColorDisp(InputArray src_disp, OutputArray dst_disp, int ndisp, const Queue& queue);

/** @brief cv::reprojectImageTo3D: the point Q·(x, y, disparity, 1) of each pixel.

Each float coordinate is within 1e-5 of OpenCV's, relatively, with zeros, infinities and NaN in the same
places. Integer results are equal; they need doubles throughout, which is slower on most GPUs. A NaN disparity
gives a NaN point, and never counts as the lowest.

@param disparity One channel of `CV_8U`, `CV_16S`, `CV_32S` or `CV_32F`. Nothing is divided by 16.
@param _3dImage X, Y and Z.
@param Q A 4×4 matrix, as from stereoRectify, which must be finite. It is read on the host.
@param handleMissingValues Whether the pixels of the lowest disparity get a Z of 10000.
@param ddepth `CV_16S`, `CV_32S` or `CV_32F`; -1 for the last.
*/
CV_EXPORTS_W void reprojectImageTo3D(InputArray disparity, OutputArray _3dImage, InputArray Q,
                                     bool handleMissingValues = false, int ddepth = -1);
//! Only enqueues.
CV_EXPORTS_W void reprojectImageTo3D(InputArray disparity, OutputArray _3dImage, InputArray Q,
                                     bool handleMissingValues, int ddepth, const Queue& queue);

//! @cond IGNORED
// cv::cuda's fourth argument is a count of channels. Leave it out for three, or call reprojectImageToXYZW.
void reprojectImageTo3D(InputArray, OutputArray, InputArray, int) = delete;
//! @endcond

//! As reprojectImageTo3D(), into `CV_32FC4` with a fourth channel of 1, which is cv::cuda's default.
CV_EXPORTS_W void reprojectImageToXYZW(InputArray disparity, OutputArray xyzw, InputArray Q,
                                       bool handleMissingValues = false);
//! Only enqueues.
CV_EXPORTS_W void reprojectImageToXYZW(InputArray disparity, OutputArray xyzw, InputArray Q,
                                       bool handleMissingValues, const Queue& queue);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
