#ifndef OPENCV_GPUFEAT_CORNERS_HPP
#define OPENCV_GPUFEAT_CORNERS_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! What is computed from the matrix of gradient products in each pixel's block.
enum CornerMeasure {
    CORNER_HARRIS = 0,        //!< Its determinant, less k times the square of its trace.
    CORNER_MIN_EIGENVALUE = 1 //!< Its smaller eigenvalue.
};

/** @brief cv::cornerHarris and cv::cornerMinEigenVal on the GPU, and the gradient products behind them.

An image is `CV_8U` grey, BGR or BGRA, or `CV_32FC1`. Any number of threads may call one object.

As in OpenCV, the derivatives of a grey view read its parent's pixels, unless the border has
`BORDER_ISOLATED`. Blocks of 2 and 3 with an aperture of 3 or Scharr's are the fastest.

Measured against double precision, the error is within 1e-5 of the largest response. A large constant in a
float image costs no precision, and a NaN or infinity spoils only the blocks that its derivatives reach. Where
there can be no corner, as with a block of 1, the responses are only rounding errors, and differ from
OpenCV's. An OpenCV with IPP differs from its own CPU code, and so from gpufeat, for Harris's measure with
constant or replicated borders.
*/
class CV_EXPORTS_W CornerResponse : public Algorithm {
public:
    /** @param measure What compute returns.
    @param blockSize The side of the block over which products are summed, 1 to 4095.
    @param ksize The derivatives' aperture: 1, 3, 5, 7, or -1 (`FILTER_SCHARR`).
    @param k Harris's constant.
    @param borderType Any mode but `BORDER_WRAP` and `BORDER_TRANSPARENT`, with or without `BORDER_ISOLATED`.
    */
    CV_WRAP static Ptr<gpufeat::CornerResponse> create(CornerMeasure measure = CORNER_HARRIS,
                                                       int blockSize = 3, int ksize = 3, double k = 0.04,
                                                       int borderType = BORDER_DEFAULT);

    //! Gives each pixel's response, as `CV_32FC1`.
    CV_WRAP virtual void compute(InputArray src, OutputArray dst) = 0;
    //! The same, but it only enqueues the work.
    CV_WRAP virtual void computeAsync(InputArray src, OutputArray dst, const Queue& queue = Queue()) = 0;

    /** @brief Gives the sums of dx * dx, dx * dy and dy * dy over each pixel's block, as `CV_32FC1`.

    They have OpenCV's scale, so that Harris's response is xx * yy - xy * xy - k * (xx + yy)^2. A block of 1
    gives each pixel's own products. Any output may be noArray().
    */
    CV_WRAP virtual void gradientProducts(InputArray src, OutputArray xx, OutputArray xy, OutputArray yy) = 0;
    //! The same, but it only enqueues the work.
    CV_WRAP virtual void gradientProductsAsync(InputArray src, OutputArray xx, OutputArray xy, OutputArray yy,
                                               const Queue& queue = Queue()) = 0;

    //! @name The arguments of create
    //! @{
    CV_WRAP virtual void setMeasure(CornerMeasure measure) = 0;
    CV_WRAP virtual CornerMeasure getMeasure() const = 0;
    CV_WRAP virtual void setBlockSize(int blockSize) = 0;
    CV_WRAP virtual int getBlockSize() const = 0;
    CV_WRAP virtual void setKSize(int ksize) = 0;
    CV_WRAP virtual int getKSize() const = 0;
    CV_WRAP virtual void setK(double k) = 0;
    CV_WRAP virtual double getK() const = 0;
    CV_WRAP virtual void setBorderType(int borderType) = 0;
    CV_WRAP virtual int getBorderType() const = 0;
    //! @}

    //! Fixes the back end. Data held by the other one is then copied through the host.
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! cv::cornerHarris on the GPU. See CornerResponse for what the arguments may be.
CV_EXPORTS_W void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k,
                               int borderType = BORDER_DEFAULT);
//! The same, but it only enqueues the work.
CV_EXPORTS_W void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k,
                               int borderType, const Queue& queue);

//! cv::cornerMinEigenVal on the GPU. See CornerResponse for what the arguments may be.
CV_EXPORTS_W void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize = 3,
                                    int borderType = BORDER_DEFAULT);
//! The same, but it only enqueues the work.
CV_EXPORTS_W void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize, int borderType,
                                    const Queue& queue);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
