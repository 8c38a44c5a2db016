#ifndef OPENCV_GPUFEAT_ARITHMETIC_HPP
#define OPENCV_GPUFEAT_ARITHMETIC_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief The integral image, as cv::integral makes it.

Input of up to 16 bits is summed exactly, and wider input in double precision. The sum is then rounded once to
the output's depth, so CV_32F sums are more accurate than OpenCV's. A NaN or infinity reaches only the sums
that include it. There is no tilted integral.

@param src An image of any depth from CV_8U to CV_64F, with 1 to 4 channels.
@param sum One row and one column larger than `src`.
@param sdepth CV_32S (for whole-number input of up to 16 bits), CV_32F or CV_64F. The default is CV_32S for
CV_8U, and otherwise CV_64F. CV_32S wraps around as in OpenCV, which can happen from 8.4 megapixels up.
*/
CV_EXPORTS_W void integral(InputArray src, OutputArray sum, int sdepth = -1);
/** @brief The integral image and that of the squares.

@param src,sum,sdepth As without squares.
@param sqsum The sums of squares.
@param sqdepth As `sdepth`, but the default is always CV_64F.
*/
CV_EXPORTS_AS(integral2)
void integral(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth = -1, int sqdepth = -1);
//! The enqueue-only form.
CV_EXPORTS_W void integral(InputArray src, OutputArray sum, int sdepth, const Queue& queue);
//! The enqueue-only form.
CV_EXPORTS_AS(integral2)
void integral(InputArray src, OutputArray sum, OutputArray sqsum, int sdepth, int sqdepth,
              const Queue& queue);

/** @brief Running sums down each column.

@param src As for integral().
@param sum Of the size of `src`: each element is the sum of that one and those above it.
@param sdepth As for integral().
*/
CV_EXPORTS_W void columnSum(InputArray src, OutputArray sum, int sdepth = -1);
//! The enqueue-only form.
CV_EXPORTS_W void columnSum(InputArray src, OutputArray sum, int sdepth, const Queue& queue);

/** @brief Multiplies two Fourier spectra element by element, as cv::mulSpectrums does.

@param a,b Of one size and type: CV_32F or CV_64F, complex (2 channels) or in OpenCV's packed real layout.
@param c The product.
@param flags #DFT_ROWS if each row is a spectrum of its own, or 0.
@param conjB Whether to multiply by the conjugate of `b`, which gives a correlation.
*/
CV_EXPORTS_W void mulSpectrums(InputArray a, InputArray b, OutputArray c, int flags, bool conjB = false);
//! The enqueue-only form.
CV_EXPORTS_W void mulSpectrums(InputArray a, InputArray b, OutputArray c, int flags, bool conjB,
                               const Queue& queue);

//! As mulSpectrums(), and then multiplies the result by `scale`.
CV_EXPORTS_W void mulAndScaleSpectrums(InputArray src1, InputArray src2, OutputArray dst, int flags,
                                       float scale, bool conjB = false);
//! The enqueue-only form.
CV_EXPORTS_W void mulAndScaleSpectrums(InputArray src1, InputArray src2, OutputArray dst, int flags,
                                       float scale, bool conjB, const Queue& queue);

//! What statistics() can compute. Combine them with `|`.
enum Statistic {
    STAT_COUNT = 1 << 0,     //!< The pixels inside the mask.
    STAT_SUM = 1 << 1,       //!< The sum.
    STAT_ABS_SUM = 1 << 2,   //!< The sum of the absolute values.
    STAT_SQR_SUM = 1 << 3,   //!< The sum of the squares.
    STAT_MEAN = 1 << 4,      //!< The mean.
    STAT_STDDEV = 1 << 5,    //!< The standard deviation, with the count as the divisor.
    STAT_MIN = 1 << 6,       //!< The lowest value.
    STAT_MAX = 1 << 7,       //!< The highest value.
    STAT_ABS_MIN = 1 << 8,   //!< The lowest absolute value.
    STAT_ABS_MAX = 1 << 9,   //!< The highest absolute value.
    STAT_ALL = (1 << 10) - 1 //!< All ten.
};

/** @brief Statistics of each channel, in one pass.

Sums of input of up to 16 bits are exact. A NaN makes the sums, the mean and the deviation NaN, and is left
out of the extremes. The image may be empty.

@param src An image of any depth from CV_8U to CV_64F, with 1 to 4 channels.
@param dst CV_64FC1, with a column for each channel and a row for each statistic asked for, in the order of
#Statistic. All are 0 where no pixel counts.
@param which One or more of #Statistic.
@param mask 8-bit, of the size of `src`: only pixels where it is not 0 count.
*/
CV_EXPORTS_W void statistics(InputArray src, OutputArray dst, int which = STAT_ALL,
                             InputArray mask = noArray());
//! The enqueue-only form.
CV_EXPORTS_W void statistics(InputArray src, OutputArray dst, int which,
                             InputArray mask CV_WRAP_DEFAULT(noArray()),
                             const Queue& queue CV_WRAP_DEFAULT(Queue()));

//! The sum of each channel. Python calls it `sumElems`, as for cv::sum.
CV_EXPORTS_AS(sumElems) Scalar sum(InputArray src, InputArray mask = noArray());
//! The sum of each channel's absolute values.
CV_EXPORTS_W Scalar absSum(InputArray src, InputArray mask = noArray());
//! The sum of each channel's squares.
CV_EXPORTS_W Scalar sqrSum(InputArray src, InputArray mask = noArray());
//! The mean of each channel.
CV_EXPORTS_W Scalar mean(InputArray src, InputArray mask = noArray());
//! The mean and standard deviation of each channel, into a Scalar or a column as with cv::meanStdDev.
CV_EXPORTS_W void meanStdDev(InputArray src, OutputArray mean, OutputArray stddev,
                             InputArray mask = noArray());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
