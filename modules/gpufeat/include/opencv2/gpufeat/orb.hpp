#ifndef OPENCV_GPUFEAT_ORB_HPP
#define OPENCV_GPUFEAT_ORB_HPP

#include "opencv2/gpufeat/device_features.hpp"
#include "opencv2/gpufeat/opencv_versions.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! What a keypoint's partner in the right image has to meet in ORB::matchStereo.
struct CV_EXPORTS_W_SIMPLE StereoFilter {
    //! Each argument sets the field of its name.
    CV_WRAP explicit StereoFilter(float minDisparity = 0, float maxDisparity = 256, float maxDistance = 75,
                                  float rowTolerance = 2, int octaveTolerance = 1,
                                  float outlierFactor = 2.1f);

    //! The least disparity, which is x in the left image minus x in the right one.
    CV_PROP_RW float minDisparity;
    //! The greatest disparity: the focal length times the baseline, divided by the least depth.
    CV_PROP_RW float maxDisparity;
    //! The greatest distance between the two descriptors.
    CV_PROP_RW float maxDistance;
    //! How many rows apart the two may be, in pixels of the left keypoint's level.
    CV_PROP_RW float rowTolerance;
    //! How many levels apart they may be.
    CV_PROP_RW int octaveTolerance;
    //! A pair whose patches differ by more than this many times the median of all pairs is dropped. 0 keeps
    //! all.
    CV_PROP_RW float outlierFactor;
};

/** @brief cv::ORB on the GPU, with the same keypoints and the same descriptor bytes.

Detected keypoints are ordered by octave, then row, then column. Images are grey, BGR or BGRA, of 8 bits,
or of 16 bits or float once their range is set. Any number of threads may call one object.

As in cv::ORB, `compute` keeps the order of the supplied keypoints within each octave. It drops those whose
position or angle is not finite, or that lie outside the image, and refuses an octave that names no level.
With an `edgeThreshold` below about 0.7 * `patchSize` + 3, a grey view is read with its parent's pixels around
it.

Unlike in cv::ORB, an empty image empties the outputs, and a level that rounds to no pixels has no keypoints
instead of causing an error. Any value but 0 in a mask selects a pixel on all levels, also with OpenCV 4.6.
*/
class CV_EXPORTS_W ORB : public cv::ORB
#ifndef OPENCV_BINDING_PARSER // which would ignore both of two bases
    ,
                         public AsyncDetector
#endif
{
public:
    /** @brief Creates a detector. The arguments are those of cv::ORB::create.

    @param nfeatures How many features to keep, 0 or more. Ties at the cut are kept as well.
    @param scaleFactor The ratio between pyramid levels: above 1, or 1 with a single level.
    @param nlevels Pyramid levels, 1 to 256.
    @param edgeThreshold The width of the border in which no feature is kept, 0 or more.
    @param firstLevel The level that has the image's own size, 0 to 255.
    @param WTA_K Points compared for each descriptor element: 2, 3 or 4.
    @param scoreType What ranks the features.
    @param patchSize The side of the described patch, 2 to 255.
    @param fastThreshold The contrast that a corner needs, 0 to 255.
    */
    CV_WRAP static Ptr<gpufeat::ORB> create(int nfeatures = 500, float scaleFactor = 1.2f, int nlevels = 8,
                                            int edgeThreshold = 31, int firstLevel = 0, int WTA_K = 2,
                                            cv::ORB::ScoreType scoreType = cv::ORB::HARRIS_SCORE,
                                            int patchSize = 31, int fastThreshold = 20);

    /** @brief Detects and describes a list of images, with shared launches for neighbours of equal size.

    @param images A vector of Mat, UMat or cuda::GpuMat.
    @param masks A mask for each image, any of which may be empty, or noArray().
    @param keypoints The keypoints of each image.
    @param descriptors A vector of Mat, UMat or cuda::GpuMat.
    */
    CV_WRAP virtual void detectAndComputeBatch(InputArrayOfArrays images,
                                               InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()),
                                               CV_OUT std::vector<std::vector<KeyPoint>>& keypoints,
                                               OutputArrayOfArrays descriptors) = 0;

    /** @brief As detectAndCompute, with the keypoints as a matrix.

    @param image The image.
    @param mask Where to look, or noArray().
    @param keypoints A row of `CV_32F` for each keypoint; see #KeypointColumn.
    @param descriptors A row for each keypoint, or noArray() to detect only.
    */
    CV_WRAP virtual void detectAndComputeArrays(InputArray image, InputArray mask CV_WRAP_DEFAULT(noArray()),
                                                OutputArray keypoints, OutputArray descriptors) = 0;

    /** @brief Enqueues detection and description, and leaves the results on the device.

    A Mat is copied before the call returns. A UMat or cuda::GpuMat must stay alive and unchanged until the
    queue has done the work.

    @param images One image, or a vector of them.
    @param masks One mask or a vector to match, or noArray().
    @param features Receives the results.
    @param queue A cuda::Stream, a `cudaStream_t` or an ocl::Queue.
    */
    CV_WRAP virtual void detectAndComputeAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                                               CV_IN_OUT DeviceFeatures& features,
                                               const Queue& queue = Queue()) = 0;

    //! @copydoc cv::gpufeat::AsyncDetector::detectAsync
    CV_WRAP void detectAsync(InputArray images, InputArray masks CV_WRAP_DEFAULT(noArray()),
                             CV_IN_OUT DeviceFeatures& features,
                             const Queue& queue = Queue()) CV_OVERRIDE = 0;

    /** @brief Returns an image's pyramid as detection sees it: 8-bit grey, and not blurred.

    @param image The image.
    @param levels A vector of Mat, UMat or cuda::GpuMat, indexed by KeyPoint::octave. Levels that round to no
    pixels are left out.
    */
    CV_WRAP virtual void readLevels(InputArray image, OutputArrayOfArrays levels) = 0;

    /** @brief As readLevels, but it waits only for levels that are not on the queue's device.

    Keep the image and all the levels alive until the queue has done the work.
    */
    CV_WRAP virtual void readLevelsAsync(InputArray image, OutputArrayOfArrays levels,
                                         const Queue& queue = Queue()) = 0;

    /** @brief Finds each left keypoint's partner in a rectified pair, and their sub-pixel disparity.

    The partner has the nearest descriptor among those that the filter allows. A patch of 11x11 pixels on the
    left keypoint's level then slides along the row, up to 5 pixels either way. Each patch's mean is
    subtracted, so the cameras may differ in brightness. A pair is dropped if its best place is at the end of
    that range, or if the patch would leave the image.

    @param left,right The two images, of one size.
    @param leftKeypoints,leftDescriptors,rightKeypoints,rightDescriptors What this object found in them.
    @param disparities A `CV_32F` for each left keypoint, or NaN if it has no partner.
    @param partners A `CV_32S` for each: its partner's index, or -1. It may be noArray().
    @param filter The limits.
    */
    CV_WRAP virtual void matchStereo(InputArray left, InputArray right,
                                     const std::vector<KeyPoint>& leftKeypoints, InputArray leftDescriptors,
                                     const std::vector<KeyPoint>& rightKeypoints, InputArray rightDescriptors,
                                     OutputArray disparities, OutputArray partners = noArray(),
                                     const gpufeat::StereoFilter& filter = gpufeat::StereoFilter()) = 0;

    /** @brief Enqueues matchStereo for the two images of a call of detectAndComputeAsync.

    The outputs have DeviceFeatures::capacity rows, and those beyond the count have no partner. It waits only
    to fill an output that is not on the features' device.
    */
    CV_WRAP virtual void matchStereoAsync(InputArray left, InputArray right, const DeviceFeatures& features,
                                          OutputArray disparities, OutputArray partners = noArray(),
                                          const StereoFilter& filter = StereoFilter(),
                                          const Queue& queue = Queue()) = 0;

    //! For each level, what its coordinates are multiplied by to give a keypoint's.
    CV_WRAP virtual std::vector<float> getLevelScales() const = 0;

    /** @brief Spreads each level's features over the image, as SLAM needs, instead of keeping the strongest.

    It is false by default. Each level keeps its share of `nfeatures`, and each feature is the one that
    cv::ORB gives for that corner. A mask applies first, so the features spread over what it selects.

    Corners are sought in cells of about 30 pixels. A cell with no corner at the FAST threshold offers those
    at the low threshold. The level is then divided into as many boxes as its share allows, by halving or
    joining those of a 16x10 grid, and each box keeps its corner with the highest FAST score. While some of
    the share is left, the boxes are halved again, and where that offers too many, the highest responses are
    kept. After five halvings, or at boxes of under 64 pixels, the rest goes to the highest responses
    anywhere.
    */
    CV_WRAP virtual void setSpreadEvenly(bool spread) = 0;
    //! @see setSpreadEvenly
    CV_WRAP virtual bool getSpreadEvenly() const = 0;

    //! The FAST threshold in empty cells when features are spread: 0 to 255, and 7 by default.
    CV_WRAP virtual void setLowFastThreshold(int threshold) = 0;
    //! @see setLowFastThreshold
    CV_WRAP virtual int getLowFastThreshold() const = 0;

    /** @brief Whether levels are blurred before they are described. True by default, as in cv::ORB.

    False is the default of cv::cuda::ORB. The keypoints stay the same, but the descriptors then differ from
    cv::ORB's and are more sensitive to noise.
    */
    CV_WRAP virtual void setBlurForDescriptor(bool blur) = 0;
    //! @see setBlurForDescriptor
    CV_WRAP virtual bool getBlurForDescriptor() const = 0;

    /** @brief Says which values of 16-bit and float images are black and white.

    Each channel becomes round((value - low) * (255 / (high - low))) in float, clamped to 0..255, and NaN
    becomes 0. 8-bit images are always used as they are.
    */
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
    //! Binds the object to one device of its back end: a number below deviceCount(), or #ANY_DEVICE.
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

//! @}

} // namespace gpufeat
} // namespace cv

#endif
