#ifndef OPENCV_GPUFEAT_GOOD_FEATURES_HPP
#define OPENCV_GPUFEAT_GOOD_FEATURES_HPP

#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::GFTTDetector on the GPU, with the same greedy choice of corners.

Keypoints are ordered as in OpenCV: the strongest first, and of equal ones the later in the image. Images are
grey, BGR or BGRA, of 8 bits, or of 16 bits or float once their range is set. Any setting can change between
frames at no cost. Any number of threads may call one object.

Rounding can order two nearly equal responses differently from OpenCV's CPU code. A corner's response is
always positive and finite; a NaN or infinity takes no part in the threshold either.
*/
class CV_EXPORTS_W GFTTDetector : public cv::GFTTDetector
#ifndef OPENCV_BINDING_PARSER // which would ignore both of two bases
    ,
                                  public AsyncDetector
#endif
{
public:
    /** @brief Creates a detector. The arguments are those of cv::GFTTDetector::create.

    @param maxCorners The most corners to return, or 0 for no limit.
    @param qualityLevel A corner's response must exceed this share of the best one inside the mask.
    @param minDistance No two corners are nearer than this.
    @param blockSize The side of the block over which gradient products are summed, 1 to 4095.
    @param useHarrisDetector Whether the response is Harris's or the smaller eigenvalue.
    @param k Harris's constant.
    */
    CV_WRAP static Ptr<gpufeat::GFTTDetector> create(int maxCorners = 1000, double qualityLevel = 0.01,
                                                     double minDistance = 1, int blockSize = 3,
                                                     bool useHarrisDetector = false, double k = 0.04);
    //! The same, with the derivatives' aperture: 1, 3, 5, 7, or -1 (`FILTER_SCHARR`).
    CV_WRAP static Ptr<gpufeat::GFTTDetector> create(int maxCorners, double qualityLevel, double minDistance,
                                                     int blockSize, int gradientSize,
                                                     bool useHarrisDetector = false, double k = 0.04);

    //! As detect, with a row of `CV_32F` for each keypoint, in any container; see #KeypointColumn.
    CV_WRAP virtual void detectArrays(InputArray image, InputArray mask CV_WRAP_DEFAULT(noArray()),
                                      OutputArray keypoints) = 0;

    //! @copydoc cv::gpufeat::AsyncDetector::detectAsync
    CV_WRAP void detectAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                             CV_IN_OUT DeviceFeatures& features,
                             const Queue& queue = Queue()) CV_OVERRIDE = 0;

    /** @brief As detect, with every pixel that is nearer than the minimum distance to one of `points` masked
    out.

    @param image The image.
    @param points What a tracker has already, in any container: one row or column of 2 channels, such as a
    vector of Point2f; 2 columns; or the rows of detectArrays. Points that are not finite are ignored. Those
    on a device that are not `CV_32F` are converted on the host, which waits.
    @param keypoints The new corners alone.
    @param mask Where to look, or noArray().
    */
    CV_WRAP virtual void detectAwayFrom(InputArray image, InputArray points,
                                        CV_OUT std::vector<KeyPoint>& keypoints,
                                        InputArray mask = noArray()) = 0;
    //! The same, but it only enqueues the work, as detectAsync does.
    CV_WRAP virtual void detectAwayFromAsync(InputArray image, InputArray points,
                                             InputArray mask CV_WRAP_DEFAULT(noArray()),
                                             CV_IN_OUT DeviceFeatures& features,
                                             const Queue& queue = Queue()) = 0;

#ifdef GPUFEAT_STOCK_GFTT_LACKS_GRADIENT_SIZE
    //! The derivatives' aperture. Later releases of OpenCV have this in the base class.
    virtual void setGradientSize(int gradientSize) = 0;
    //! @see setGradientSize
    virtual int getGradientSize() = 0;
#endif

    //! Says which values of 16-bit and float images are black and white; see ORB::setInputRange.
    CV_WRAP virtual void setInputRange(double low, double high) = 0;
    //! The range given to setInputRange, or (0, 0) if none is in force.
    CV_WRAP virtual Vec2d getInputRange() const = 0;

    //! Takes each 16-bit or float image's lowest and highest finite value, alpha aside, as its range.
    CV_WRAP virtual void setAutoInputRange(bool automatic) = 0;
    //! @see setAutoInputRange
    CV_WRAP virtual bool getAutoInputRange() const = 0;

    //! Fixes the back end. Data held by the other one is then copied through the host.
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

/** @brief cv::goodFeaturesToTrack on the GPU. See GFTTDetector::create for the settings.

The image is `CV_8U` grey, BGR or BGRA, or `CV_32FC1`. The corners are a column of `CV_32FC2` in any
container, or a vector of points.
*/
CV_EXPORTS_W void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                      double qualityLevel, double minDistance, InputArray mask = noArray(),
                                      int blockSize = 3, bool useHarrisDetector = false, double k = 0.04);
//! The same, with the derivatives' aperture.
CV_EXPORTS_W void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners,
                                      double qualityLevel, double minDistance, InputArray mask, int blockSize,
                                      int gradientSize, bool useHarrisDetector = false, double k = 0.04);
//! The same, with each corner's response.
CV_EXPORTS_AS(goodFeaturesToTrackWithQuality)
void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, OutputArray cornersQuality, int blockSize = 3,
                         int gradientSize = 3, bool useHarrisDetector = false, double k = 0.04);
//! The same, but it only enqueues the work, as GFTTDetector::detectAsync does.
CV_EXPORTS_AS(goodFeaturesToTrackAsync)
void goodFeaturesToTrack(InputArray image, CV_IN_OUT DeviceFeatures& corners, int maxCorners,
                         double qualityLevel, double minDistance, InputArray mask = noArray(),
                         int blockSize = 3, int gradientSize = 3, bool useHarrisDetector = false,
                         double k = 0.04, const Queue& queue = Queue());

//! As goodFeaturesToTrack, keeping away from a tracker's `points`; see GFTTDetector::detectAwayFrom.
CV_EXPORTS_W void goodFeaturesAwayFrom(InputArray image, InputArray points, OutputArray corners,
                                       int maxCorners, double qualityLevel, double minDistance,
                                       InputArray mask = noArray(), OutputArray cornersQuality = noArray(),
                                       int blockSize = 3, int gradientSize = 3,
                                       bool useHarrisDetector = false, double k = 0.04);
//! The same, but it only enqueues the work, as GFTTDetector::detectAsync does.
CV_EXPORTS_AS(goodFeaturesAwayFromAsync)
void goodFeaturesAwayFrom(InputArray image, InputArray points, CV_IN_OUT DeviceFeatures& corners,
                          int maxCorners, double qualityLevel, double minDistance,
                          InputArray mask = noArray(), int blockSize = 3, int gradientSize = 3,
                          bool useHarrisDetector = false, double k = 0.04, const Queue& queue = Queue());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
