#ifndef OPENCV_GPUFEAT_FAST_HPP
#define OPENCV_GPUFEAT_FAST_HPP

#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

/** @brief cv::FastFeatureDetector on the GPU, with the same keypoints in the same order.

Images are grey, BGR or BGRA, of 8 bits, or of 16 bits or float once their range is set. Any number of threads
may call one object.

As in OpenCV, keypoints are ordered by row and then column, none is within 3 pixels of an edge, and a mask
applies after suppression. The `response` is the highest threshold at which the corner has an arc, or 0
without suppression.

`TYPE_5_8` and `TYPE_7_12` follow OpenCV and not the textbook. Of any two ring pixels that are 8 apart, one
must differ from the centre as the arc does. So `TYPE_7_12` finds fewer corners, and `TYPE_5_8` only finds
pixels that are brighter or darker than all eight neighbours.

Unlike OpenCV, it gives the same corners for a UMat as for a Mat, and it refuses an unknown type.

A default DeviceFeatures has room for a corner in every 4 pixels, or in every pixel without suppression. A
corner takes 24 bytes.
*/
class CV_EXPORTS_W FastFeatureDetector : public cv::FastFeatureDetector
#ifndef OPENCV_BINDING_PARSER // which would ignore both of two bases
    ,
                                         public AsyncDetector
#endif
{
public:
    /** @brief Creates a detector. The arguments are those of cv::FastFeatureDetector::create.

    @param threshold The contrast that a corner needs, 0 to 255.
    @param nonmaxSuppression Whether a corner must have a higher score than its eight neighbours.
    @param type The ring of pixels around a corner.
    */
    CV_WRAP static Ptr<gpufeat::FastFeatureDetector>
    create(int threshold = 10, bool nonmaxSuppression = true,
           cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16);

    /** @brief As detect, with the keypoints as a matrix.

    @param image The image.
    @param mask Where to look, or noArray().
    @param keypoints A row of `CV_32F` for each keypoint; see #KeypointColumn.
    */
    CV_WRAP virtual void detectArrays(InputArray image, InputArray mask CV_WRAP_DEFAULT(noArray()),
                                      OutputArray keypoints) = 0;

    //! @copydoc cv::gpufeat::AsyncDetector::detectAsync
    CV_WRAP void detectAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                             CV_IN_OUT DeviceFeatures& features,
                             const Queue& queue = Queue()) CV_OVERRIDE = 0;

    //! @copydoc cv::gpufeat::ORB::setInputRange
    CV_WRAP virtual void setInputRange(double low, double high) = 0;
    //! @copydoc cv::gpufeat::ORB::getInputRange
    CV_WRAP virtual Vec2d getInputRange() const = 0;

    //! @copydoc cv::gpufeat::ORB::setAutoInputRange
    CV_WRAP virtual void setAutoInputRange(bool automatic) = 0;
    //! @see setAutoInputRange
    CV_WRAP virtual bool getAutoInputRange() const = 0;

    //! @copydoc cv::gpufeat::ORB::setBackend
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    //! @see setBackend
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

/** @brief cv::FAST on the GPU, for an 8-bit image. Colour becomes grey.

See FastFeatureDetector::create for the settings.
*/
CV_EXPORTS_W void FAST(InputArray image, CV_OUT std::vector<KeyPoint>& keypoints, int threshold,
                       bool nonmaxSuppression = true,
                       cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16);

/** @brief Only enqueues, as FastFeatureDetector::detectAsync does. */
CV_EXPORTS_W void FAST(InputArray image, CV_IN_OUT DeviceFeatures& features, int threshold,
                       bool nonmaxSuppression = true,
                       cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16,
                       const Queue& queue = Queue());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
