#ifndef OPENCV_GPUFEAT_IMAGE_WARPS_HPP
#define OPENCV_GPUFEAT_IMAGE_WARPS_HPP

#include "opencv2/gpufeat/device.hpp"
#include "opencv2/imgproc.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::remap on the GPU, within 1 of the OpenCV that gpufeat is built with.

It is slower with #BORDER_TRANSPARENT, #INTER_LANCZOS4 or more than 4 channels, and with other depths than
`CV_8U`, `CV_16U`, `CV_16S` and `CV_32F`. #INTER_AREA means linear, as in OpenCV. With both maps of a
fixed-point pair, #INTER_NEAREST takes the nearest pixel, as OpenCV 5 does. A NaN or infinity spoils only the
pixels that are interpolated from it.

@param src An image of `CV_8U`, `CV_16U`, `CV_16S`, `CV_32F` or `CV_64F`, or of any depth with #INTER_NEAREST.
@param dst The result, which has the maps' size. It may be `src`.
@param map1 Each pixel's x in `src` as `CV_32FC1`, or its x and y as `CV_32FC2` or `CV_16SC2`.
@param map2 Its y, or the fractions that cv::convertMaps makes, or noArray().
@param interpolation #INTER_NEAREST, #INTER_LINEAR, #INTER_CUBIC or #INTER_LANCZOS4. With `WARP_RELATIVE_MAP`
added, the maps hold offsets.
@param borderMode What lies beyond `src`; one of cv::BorderTypes.
@param borderValue The colour of #BORDER_CONSTANT.
*/
CV_EXPORTS_W void remap(InputArray src, OutputArray dst, InputArray map1, InputArray map2, int interpolation,
                        int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar());

/** @brief cv::warpAffine on the GPU, as exact as remap().

@param src,dst,borderMode,borderValue As for remap().
@param M Two rows of three numbers, from `src` to `dst`. It is read on the host.
@param dsize The result's size. An empty one stands for that of `src`.
@param flags An interpolation as for remap(). Add #WARP_INVERSE_MAP if M goes from `dst` to `src`.
*/
CV_EXPORTS_W void warpAffine(InputArray src, OutputArray dst, InputArray M, Size dsize,
                             int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                             const Scalar& borderValue = Scalar());

//! cv::warpPerspective on the GPU. It is warpAffine() for an M of three rows.
CV_EXPORTS_W void warpPerspective(InputArray src, OutputArray dst, InputArray M, Size dsize,
                                  int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT,
                                  const Scalar& borderValue = Scalar());

/** @brief cv::resize on the GPU, within 1 of it.

@param src An image of `CV_8U`, `CV_16U`, `CV_16S` or `CV_32F`, with up to four channels.
@param dst The result. It may be `src`.
@param dsize The result's size, or an empty one if the factors give it.
@param fx,fy The factors for the width and the height.
@param interpolation #INTER_NEAREST, #INTER_LINEAR, #INTER_LINEAR_EXACT or #INTER_AREA.
*/
CV_EXPORTS_W void resize(InputArray src, OutputArray dst, Size dsize, double fx = 0, double fy = 0,
                         int interpolation = INTER_LINEAR);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
