#ifndef OPENCV_GPUFEAT_POINT_TRACKER_HPP
#define OPENCV_GPUFEAT_POINT_TRACKER_HPP

#include "opencv2/gpufeat/two_view_verifier.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! One camera's tracks in one frame. Each matrix has a row for each track, the oldest first.
struct CV_EXPORTS_W_SIMPLE TrackedPoints {
    CV_WRAP TrackedPoints() = default;

    //! `CV_32S`: a number that stays with the track. Each camera counts from 0.
    CV_PROP_RW Mat ids;
    //! `CV_32S`: how many frames it has been followed for. It is 0 for a new track.
    CV_PROP_RW Mat ages;
    //! `CV_32F`: its x and y.
    CV_PROP_RW Mat points;
    //! The same in the frame before, or NaN for a new track.
    CV_PROP_RW Mat previous;
    //! The same in the right image of a stereo pair, or NaN where it was not found there.
    CV_PROP_RW Mat right;
    /** If outliers are rejected, the motion from the frame before. It lists no inliers, because those are the
    tracks that are left. */
    CV_PROP_RW TwoViewGeometry motion;
};

/** @brief Follows corners through a video, with its state on the device.

For each frame it follows the tracks with calcOpticalFlowPyrLK, and drops those that leave the image or do not
lead back to where they came from. It can then reject outliers. Last, it adds corners away from the live
tracks, and refines them with cornerSubPix. A corner stays unrefined if it would leave the mask, or move by
more than a quarter of `minDistance`. Settings may change between frames.

Images are grey, BGR or BGRA, of 8 bits, or of 16 bits or float once their range is set. A call that throws
leaves the tracks as they were. Calls from several threads take turns.
*/
class CV_EXPORTS_W PointTracker : public Algorithm {
public:
    /** @param maxPoints How many tracks to keep, from 1 to 1,000,000.
    @param qualityLevel,minDistance For new corners, as in goodFeaturesToTrack.
    @param winSize,maxLevel As in calcOpticalFlowPyrLK.
    */
    CV_WRAP static Ptr<gpufeat::PointTracker> create(int maxPoints = 300, double qualityLevel = 0.01,
                                                     double minDistance = 20, Size winSize = Size(21, 21),
                                                     int maxLevel = 3);

    /** @brief Takes the next frame, which must have the size of the one before.

    @param image The frame.
    @param mask `CV_8U`: no track starts or goes on where it is 0. Or noArray().
    */
    CV_WRAP virtual gpufeat::TrackedPoints track(InputArray image, InputArray mask = noArray()) = 0;

    //! As track() on the left image. It then follows each track into the right one, with the same check.
    CV_WRAP virtual gpufeat::TrackedPoints trackStereo(InputArray left, InputArray right,
                                                       InputArray mask = noArray()) = 0;

    /** @brief Takes the next frame of several cameras, with shared launches.

    @param images A vector with each camera's image, all of one size.
    @param tracks Each camera's tracks.
    @param masks A vector with each camera's mask, or noArray().
    @param rightImages For stereo cameras, a vector with each one's right image; or noArray().
    */
    CV_WRAP virtual void trackBatch(InputArrayOfArrays images, CV_OUT std::vector<TrackedPoints>& tracks,
                                    InputArrayOfArrays masks = noArray(),
                                    InputArrayOfArrays rightImages = noArray()) = 0;

    /** @brief Enqueues trackBatch. Each list may also be a single image.

    A Mat is copied before the call returns. A UMat or cuda::GpuMat must stay alive and unchanged until the
    queue has done the work.
    */
    CV_WRAP virtual void trackAsync(InputArrayOfArrays images, InputArrayOfArrays masks = noArray(),
                                    InputArrayOfArrays rightImages = noArray(),
                                    const Queue& queue = Queue()) = 0;

    //! Waits, then fetches each camera's tracks in the last frame.
    CV_WRAP virtual void download(CV_OUT std::vector<TrackedPoints>& tracks) const = 0;

    //! Forgets all tracks and their ids. The next frame may have another size, other cameras or another
    //! device.
    CV_WRAP virtual void reset() = 0;

    //! How far from its start a track may end when it is followed back. The default is 0.5 pixels; 0 skips
    //! the check.
    CV_WRAP virtual void setMaxBackwardError(double pixels) = 0;
    CV_WRAP virtual double getMaxBackwardError() const = 0;

    /** Drops the tracks that lie further than this from the model of the frame's motion. The default, 0, fits
    none. Where no model is found, all tracks stay. */
    CV_WRAP virtual void setMaxModelError(double pixels) = 0;
    CV_WRAP virtual double getMaxModelError() const = 0;

    //! That model. The default is #MODEL_FUNDAMENTAL. The pose needs #MODEL_ESSENTIAL or #MODEL_AUTO, and
    //! setCameras().
    CV_WRAP virtual void setModel(gpufeat::TwoViewModel model) = 0;
    CV_WRAP virtual gpufeat::TwoViewModel getModel() const = 0;

    //! The intrinsics, as TwoViewVerifier::verify takes them: a row for each camera, or one for all.
    CV_WRAP virtual void setCameras(InputArray cameras) = 0;
    CV_WRAP virtual Mat getCameras() const = 0;

    //! Half of the side of the window that refines new corners. The default is 5; 0 leaves them on whole
    //! pixels.
    CV_WRAP virtual void setRefinementRadius(int pixels) = 0;
    CV_WRAP virtual int getRefinementRadius() const = 0;

    CV_WRAP virtual void setMaxPoints(int maxPoints) = 0;
    CV_WRAP virtual int getMaxPoints() const = 0;
    CV_WRAP virtual void setQualityLevel(double qualityLevel) = 0;
    CV_WRAP virtual double getQualityLevel() const = 0;
    CV_WRAP virtual void setMinDistance(double minDistance) = 0;
    CV_WRAP virtual double getMinDistance() const = 0;
    CV_WRAP virtual void setWinSize(Size winSize) = 0;
    CV_WRAP virtual Size getWinSize() const = 0;
    CV_WRAP virtual void setMaxLevel(int maxLevel) = 0;
    CV_WRAP virtual int getMaxLevel() const = 0;

    //! @copydoc cv::gpufeat::ORB::setInputRange
    CV_WRAP virtual void setInputRange(double low, double high) = 0;
    //! @copydoc cv::gpufeat::ORB::getInputRange
    CV_WRAP virtual Vec2d getInputRange() const = 0;

    CV_WRAP virtual void setBackend(Backend backend) = 0;
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
