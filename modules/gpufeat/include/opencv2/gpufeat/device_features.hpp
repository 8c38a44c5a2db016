#ifndef OPENCV_GPUFEAT_DEVICE_FEATURES_HPP
#define OPENCV_GPUFEAT_DEVICE_FEATURES_HPP

#include "opencv2/gpufeat/device.hpp"

#include <vector>

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! The columns of a `CV_32F` matrix that has a keypoint in each row. They mean what KeyPoint's fields do.
enum KeypointColumn {
    KEYPOINT_X = 0,
    KEYPOINT_Y = 1,
    KEYPOINT_SIZE = 2,
    KEYPOINT_ANGLE = 3,
    KEYPOINT_RESPONSE = 4,
    KEYPOINT_OCTAVE = 5,
    KEYPOINT_COLUMNS = 6 //!< How many columns there are.
};

//! How an enqueue-only call ended for one image.
enum FeatureStatus {
    FEATURES_COMPLETE = 0, //!< Every feature is stored.
    FEATURES_OVERFLOW = 1, //!< There are more than the capacity. Those with the highest responses are stored.
    FEATURES_TOO_DENSE = 2 //!< No call reports this.
};

/** @brief The keypoints, descriptors and counts that an enqueue-only call leaves on the device.

Pass the same object to each call and its memory is reused. Copies share their contents, as those of a Mat
do. It outlives the detector that filled it. One thread at a time may fill it.
*/
class CV_EXPORTS_W_SIMPLE DeviceFeatures {
public:
    /** @param capacity The most features to store for each image. With 0 the detector chooses: a quarter
    more than `nfeatures`, plus 256, or less if the image is too small to have so many. ORB and SIFT add one
    row for every 1024 pixels, for the ties of a calibration target. SIFT without `nfeatures` has a row for
    about every 25 pixels, and FAST has room for any image.
    */
    CV_WRAP explicit DeviceFeatures(int capacity = 0);

    //! How many images the last call had.
    CV_WRAP int imageCount() const;

    //! The most features that the last call could store for each image.
    CV_WRAP int capacity() const;

    //! Waits, then returns how many of an image's features are stored: the number of valid rows.
    CV_WRAP int count(int image = 0) const;

    //! Waits, then returns how many features an image has, even if that is more than the capacity.
    CV_WRAP int total(int image = 0) const;

    //! Waits, then says whether an image's features all fit.
    CV_WRAP gpufeat::FeatureStatus status(int image = 0) const;

    /** @brief Waits, then fetches an image's features. Throws if they did not all fit.

    @param keypoints The keypoints.
    @param descriptors A row for each keypoint, in any container; empty after a call that only detected.
    @param image The image's position in the batch.
    */
    CV_WRAP void download(CV_OUT std::vector<KeyPoint>& keypoints, OutputArray descriptors = noArray(),
                          int image = 0) const;

    /** @brief Points matrix headers at an image's results, without copying.

    Pass cuda::GpuMat for results on CUDA, and UMat for results on OpenCV's OpenCL queue. The headers are
    valid until this object is filled again or destroyed. Rows beyond the count are zero. It does not wait,
    except the first time if the object has been refilled by then.

    @param keypoints capacity() rows of `CV_32F`; see #KeypointColumn.
    @param descriptors capacity() rows.
    @param summary Two rows of two `CV_32S`: count() and status(), then total() and capacity().
    @param image The image's position in the batch.
    */
    void view(OutputArray keypoints, OutputArray descriptors, OutputArray summary, int image = 0) const;

    /** @brief Enqueues a copy of what view() shows, which lasts when this object is refilled or destroyed.

    It waits only to fill an output that is not on the results' device.
    */
    CV_WRAP void copyToAsync(OutputArray keypoints, OutputArray descriptors, OutputArray summary,
                             int image = 0, const Queue& queue = Queue()) const;

    //! @cond IGNORED
    class State;
    State& state() const { return *state_; }
    //! @endcond

private:
    Ptr<State> state_;
};

/** @brief The enqueue-only call that every detector has, so that a program can hold any of them as one type.

A `Ptr` to an ORB, SIFT, FastFeatureDetector or GFTTDetector converts to a `Ptr<AsyncDetector>`.
*/
class CV_EXPORTS AsyncDetector {
public:
    virtual ~AsyncDetector() = default;

    /** @brief Enqueues detection, and leaves the results on the device.

    A Mat is copied before the call returns. A UMat or cuda::GpuMat must stay alive and unchanged until the
    queue has done the work.

    @param images One image, or a vector of them.
    @param masks One mask or a vector to match, or noArray().
    @param features Receives the results.
    @param queue A cuda::Stream, a `cudaStream_t` or an ocl::Queue.
    */
    virtual void detectAsync(InputArray images, InputArray masks, DeviceFeatures& features,
                             const Queue& queue = Queue()) = 0;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
