#ifndef OPENCV_GPUFEAT_TWO_VIEW_VERIFIER_HPP
#define OPENCV_GPUFEAT_TWO_VIEW_VERIFIER_HPP

#include "opencv2/gpufeat/matcher.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! What a TwoViewVerifier fits.
enum TwoViewModel {
    MODEL_AUTO = 0, //!< H, F and, for cameras with intrinsics, E. COLMAP's rules choose among them.
    MODEL_HOMOGRAPHY = 1,
    MODEL_AFFINE = 2,
    MODEL_SIMILARITY = 3,
    MODEL_FUNDAMENTAL = 4,
    MODEL_ESSENTIAL = 5
};

//! How two views are related. The values are those of COLMAP's database.
enum PairKind {
    PAIR_UNDEFINED = 0,           //!< The features of one image did not all fit their capacity.
    PAIR_DEGENERATE = 1,          //!< No model has enough inliers.
    PAIR_CALIBRATED = 2,          //!< An essential matrix explains the matches.
    PAIR_UNCALIBRATED = 3,        //!< A fundamental matrix does.
    PAIR_PLANAR_OR_PANORAMIC = 6, //!< A homography does.
    PAIR_WATERMARK = 7            //!< They are a shifted pattern near the images' borders.
};

//! What was found for one pair. Its matrices are `CV_64F`, and empty if they were not found.
struct CV_EXPORTS_W_SIMPLE TwoViewGeometry {
    CV_WRAP TwoViewGeometry() = default;

    //! A #PairKind.
    CV_PROP_RW int kind = PAIR_UNDEFINED;
    //! A row of two `CV_32S` for each inlier, in the order of the matches: its query and its train index.
    CV_PROP_RW Mat inliers;
    //! From the query image to the train image. An affine map or a similarity is 3x3 too.
    CV_PROP_RW Mat H;
    //! The fundamental matrix, which takes a query point to its line in the train image.
    CV_PROP_RW Mat F;
    //! The essential matrix.
    CV_PROP_RW Mat E;
    //! The rotation that goes with E, or that of a camera's pose.
    CV_PROP_RW Mat R;
    //! Its translation, which with E is a unit vector.
    CV_PROP_RW Mat t;
};

/** @brief The models and inliers that an enqueue-only call leaves on the device.

Pass the same object to each call and its memory is reused. Copies share their contents, as those of a Mat
do. One thread at a time may fill it.
*/
class CV_EXPORTS_W_SIMPLE DeviceGeometry {
public:
    CV_WRAP DeviceGeometry();

    //! How many pairs the last call had.
    CV_WRAP int pairCount() const;

    //! Waits, then fetches one pair's result. Throws if its features had overflowed.
    CV_WRAP gpufeat::TwoViewGeometry download(int pair = 0) const;

    //! Waits, then fetches the results of all pairs. One whose features had overflowed is #PAIR_UNDEFINED.
    CV_WRAP void downloadAll(CV_OUT std::vector<TwoViewGeometry>& geometries) const;

    //! @cond IGNORED
    class State;
    State& state() const { return *state_; }
    //! @endcond

private:
    Ptr<State> state_;
};

/** @brief Finds the geometry of many pairs of images at once, and the matches that agree with it.

A pair's result does not depend on the others in its batch. Any number of threads may use one object.

With #MODEL_AUTO it fits a homography H, a fundamental matrix F and, if both cameras are known, an essential
matrix E, for which only points in front of both cameras count. It then follows COLMAP's rules. The pair is
#PAIR_CALIBRATED if E has over 95% as many inliers as F, and otherwise #PAIR_UNCALIBRATED. It is
#PAIR_PLANAR_OR_PANORAMIC instead if H has over 80% as many inliers as that model. It is #PAIR_WATERMARK if
70% of the inliers are near the images' borders and differ by one shift, which needs the images' sizes.

Unlike in COLMAP, a pair is also #PAIR_DEGENERATE if no model has clearly more inliers than chance would give
it.
*/
class CV_EXPORTS_W TwoViewVerifier : public Algorithm {
public:
    /** The defaults are COLMAP's.

    @param model What to fit.
    @param maxError The largest error of an inlier, in pixels.
    @param minInliers A pair with fewer is #PAIR_DEGENERATE.
    @param confidence From 0 to 1: how sure it must be of a model to stop sampling.
    @param maxIterations The most samples to draw for each model, if that is more than 1024.
    */
    CV_WRAP static Ptr<gpufeat::TwoViewVerifier> create(gpufeat::TwoViewModel model = gpufeat::MODEL_AUTO,
                                                        double maxError = 4, int minInliers = 15,
                                                        double confidence = 0.999, int maxIterations = 10000);

    /** @brief Verifies pairs whose points and matches are in matrices.

    @param points For each image, a vector of points or a matrix whose rows start with x and y.
    @param pairs The query image and the train image of each pair.
    @param matches For each pair, a vector of Vec2i or a matrix whose rows start with the query and the train
    index.
    @param geometries The result of each pair.
    @param cameras Nothing, or a row for each image, or one for all. It has the width and the height, and may
    go on with fx, fy, cx and cy, and then with 4, 5, 8, 12 or 14 of OpenCV's distortion coefficients. An fx
    of 0 means unknown intrinsics.
    */
    CV_WRAP virtual void verify(CV_ND InputArrayOfArrays points, const std::vector<Vec2i>& pairs,
                                CV_ND InputArrayOfArrays matches,
                                CV_OUT std::vector<TwoViewGeometry>& geometries,
                                InputArray cameras = noArray()) const = 0;

    /** @brief Enqueues the verification of what a detector and a matcher left on the device.

    @param queryFeatures,trainFeatures What BFMatcher::matchFeaturesAsync was given.
    @param matches What it filled.
    @param geometry Receives the results.
    @param cameras As for verify, for the query images. It is read on the host.
    @param trainCameras The same for the train images, if those are others.
    @param queue A queue on the features' device.
    */
    CV_WRAP virtual void
    verifyAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                const DeviceMatches& matches,
                CV_IN_OUT DeviceGeometry& geometry CV_WRAP_DEFAULT(gpufeat::DeviceGeometry()),
                InputArray cameras = noArray(), InputArray trainCameras = noArray(),
                const Queue& queue = Queue()) const = 0;

    /** @brief Enqueues matching again, among only those features that fit each pair's H or F.

    With fewer rivals, more matches pass the ratio test. A pair without a model gets none.

    @param queryFeatures,trainFeatures,geometry As in verifyAsync, with any model but #MODEL_ESSENTIAL.
    @param normType The descriptors' norm.
    @param matches Receives the results.
    @param filter The tests. The largest error takes the place of its search radius.
    @param queue A queue on the features' device.
    */
    CV_WRAP virtual void
    matchGuidedAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                     const DeviceGeometry& geometry, int normType,
                     CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()),
                     const MatchFilter& filter = MatchFilter(), const Queue& queue = Queue()) const = 0;

    CV_WRAP virtual void setModel(gpufeat::TwoViewModel model) = 0;
    CV_WRAP virtual gpufeat::TwoViewModel getModel() const = 0;
    CV_WRAP virtual void setMaxError(double maxError) = 0;
    CV_WRAP virtual double getMaxError() const = 0;
    CV_WRAP virtual void setMinInliers(int minInliers) = 0;
    CV_WRAP virtual int getMinInliers() const = 0;
    CV_WRAP virtual void setConfidence(double confidence) = 0;
    CV_WRAP virtual double getConfidence() const = 0;
    CV_WRAP virtual void setMaxIterations(int maxIterations) = 0;
    CV_WRAP virtual int getMaxIterations() const = 0;
    CV_WRAP virtual void setBackend(Backend backend) = 0;
    CV_WRAP virtual Backend getBackend() const = 0;
    //! @copydoc cv::gpufeat::ORB::setDevice
    CV_WRAP virtual void setDevice(int device) = 0;
    //! @see setDevice
    CV_WRAP virtual int getDevice() const = 0;
};

/** @brief Enqueues solvePnPRansac for the first pair of some matches.

The result has R, t and the inliers. Its kind is #PAIR_CALIBRATED, or #PAIR_DEGENERATE if there is no pose.

@param objectPoints A row of three `CV_32F` for each descriptor that the features were matched with, or a
vector of Point3f. NaN marks an unknown one.
@param features The query features, or the train features of BFMatcher::matchInWindowsAsync.
@param matches The matches.
@param cameraMatrix,distCoeffs,iterationsCount,reprojectionError,confidence As for solvePnPRansac.
@param geometry Receives the result.
@param queue A queue on the features' device.
*/
CV_EXPORTS_W void
solvePnPRansacAsync(InputArray objectPoints, const DeviceFeatures& features, const DeviceMatches& matches,
                    InputArray cameraMatrix, InputArray distCoeffs,
                    CV_IN_OUT DeviceGeometry& geometry CV_WRAP_DEFAULT(gpufeat::DeviceGeometry()),
                    int iterationsCount = 100, float reprojectionError = 8.0, double confidence = 0.99,
                    const Queue& queue = Queue());

//! @}

} // namespace gpufeat
} // namespace cv

#endif
