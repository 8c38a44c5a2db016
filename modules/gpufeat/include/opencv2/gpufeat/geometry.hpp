#ifndef OPENCV_GPUFEAT_GEOMETRY_HPP
#define OPENCV_GPUFEAT_GEOMETRY_HPP

#include "opencv2/gpufeat/device.hpp"

namespace cv {
namespace gpufeat {

//! @addtogroup gpufeat
//! @{

//! OpenCV's robust methods, with its values. All of them choose the same estimator here.
enum {
    LMEDS = 4,
    RANSAC = 8,
    RHO = 16,
    USAC_DEFAULT = 32,
    USAC_PARALLEL = 33,
    USAC_FM_8PTS = 34,
    USAC_FAST = 35,
    USAC_ACCURATE = 36,
    USAC_PROSAC = 37,
    USAC_MAGSAC = 38,
    FM_LMEDS = 4,
    FM_RANSAC = 8
};

//! The methods of cv::findFundamentalMat that are not robust, which are refused.
enum { FM_7POINT = 1, FM_8POINT = 2 };

//! OpenCV 4's `flags` for solvePnPRansac. All of them choose the same estimator here.
enum {
    SOLVEPNP_ITERATIVE = 0,
    SOLVEPNP_EPNP = 1,
    SOLVEPNP_P3P = 2,
    SOLVEPNP_DLS = 3,
    SOLVEPNP_UPNP = 4,
    SOLVEPNP_AP3P = 5,
    SOLVEPNP_IPPE = 6,
    SOLVEPNP_IPPE_SQUARE = 7,
    SOLVEPNP_SQPNP = 8
};

/** @brief cv::findHomography on the GPU. It returns an empty matrix if there is no homography.

A point with NaN or infinity counts as a wrong match. With fewer than four points it throws, as OpenCV does.

#LMEDS starts from the threshold, or from 1% of the points' spread if that is less. It raises that, by up to
32 times, if it must to make most points fit.

@param srcPoints,dstPoints The matched points, in any container and of any depth.
@param method A robust method, or 0 for least squares over all points.
@param ransacReprojThreshold How far an inlier may lie from where the homography takes its partner.
@param mask Receives 1 for each inlier, and 0 for the others.
@param maxIters The most samples to draw, if that is more than 1024.
@param confidence From 0 to 1: how sure it must be of the model to stop sooner.
*/
CV_EXPORTS_W Mat findHomography(InputArray srcPoints, InputArray dstPoints, int method = 0,
                                double ransacReprojThreshold = 3, OutputArray mask = noArray(),
                                int maxIters = 2000, double confidence = 0.995);
//! @overload
CV_EXPORTS Mat findHomography(InputArray srcPoints, InputArray dstPoints, OutputArray mask, int method = 0,
                              double ransacReprojThreshold = 3);

//! cv::estimateAffine2D on the GPU; see findHomography. The result is always refined.
CV_EXPORTS_W Mat estimateAffine2D(InputArray from, InputArray to, OutputArray inliers = noArray(),
                                  int method = RANSAC, double ransacReprojThreshold = 3,
                                  size_t maxIters = 2000, double confidence = 0.99, size_t refineIters = 10);

//! The same for a rotation, a scale and a shift.
CV_EXPORTS_W Mat estimateAffinePartial2D(InputArray from, InputArray to, OutputArray inliers = noArray(),
                                         int method = RANSAC, double ransacReprojThreshold = 3,
                                         size_t maxIters = 2000, double confidence = 0.99,
                                         size_t refineIters = 10);

//! cv::findFundamentalMat on the GPU, for the robust methods; see findHomography. The error is Sampson's.
CV_EXPORTS_W Mat findFundamentalMat(InputArray points1, InputArray points2, int method,
                                    double ransacReprojThreshold, double confidence, int maxIters,
                                    OutputArray mask = noArray());
//! @overload
CV_EXPORTS_W Mat findFundamentalMat(InputArray points1, InputArray points2, int method = FM_RANSAC,
                                    double ransacReprojThreshold = 3., double confidence = 0.99,
                                    OutputArray mask = noArray());
//! @overload
CV_EXPORTS Mat findFundamentalMat(InputArray points1, InputArray points2, OutputArray mask,
                                  int method = FM_RANSAC, double ransacReprojThreshold = 3.,
                                  double confidence = 0.99);

//! cv::findEssentialMat on the GPU; see findHomography. It returns one matrix, or an empty one.
CV_EXPORTS_W Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix,
                                  int method = RANSAC, double prob = 0.999, double threshold = 1.0,
                                  int maxIters = 1000, OutputArray mask = noArray());
//! @overload
CV_EXPORTS Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix, int method,
                                double prob, double threshold, OutputArray mask);
//! @overload
CV_EXPORTS_W Mat findEssentialMat(InputArray points1, InputArray points2, double focal = 1.0,
                                  Point2d pp = Point2d(0, 0), int method = RANSAC, double prob = 0.999,
                                  double threshold = 1.0, int maxIters = 1000, OutputArray mask = noArray());
//! @overload
CV_EXPORTS Mat findEssentialMat(InputArray points1, InputArray points2, double focal, Point2d pp, int method,
                                double prob, double threshold, OutputArray mask);
//! The same for two cameras with distortion.
CV_EXPORTS_W Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix1,
                                  InputArray distCoeffs1, InputArray cameraMatrix2, InputArray distCoeffs2,
                                  int method = RANSAC, double prob = 0.999, double threshold = 1.0,
                                  OutputArray mask = noArray());

//! findEssentialMat and recoverPose in one call. Without an essential matrix it returns 0 and empty matrices.
CV_EXPORTS_W int recoverPose(InputArray points1, InputArray points2, InputArray cameraMatrix1,
                             InputArray distCoeffs1, InputArray cameraMatrix2, InputArray distCoeffs2,
                             OutputArray E, OutputArray R, OutputArray t, int method = RANSAC,
                             double prob = 0.999, double threshold = 1.0, InputOutputArray mask = noArray());

/** @brief cv::recoverPose: of the four poses of an essential matrix, the one with most points in front.

It returns their number. A point that `mask` leaves out does not count, and `mask` then has those that do.
*/
CV_EXPORTS_W int recoverPose(InputArray E, InputArray points1, InputArray points2, InputArray cameraMatrix,
                             OutputArray R, OutputArray t, InputOutputArray mask = noArray());
//! The same with a limit on the depth other than 50 baselines, and with the points in homogeneous columns.
CV_EXPORTS_W int recoverPose(InputArray E, InputArray points1, InputArray points2, InputArray cameraMatrix,
                             OutputArray R, OutputArray t, double distanceThresh,
                             InputOutputArray mask = noArray(), OutputArray triangulatedPoints = noArray());
//! @overload
CV_EXPORTS_W int recoverPose(InputArray E, InputArray points1, InputArray points2, OutputArray R,
                             OutputArray t, double focal = 1.0, Point2d pp = Point2d(0, 0),
                             InputOutputArray mask = noArray());

/** @brief cv::solvePnPRansac on the GPU. It returns whether it found a pose with four or more inliers.

Every value of `flags` chooses the same estimator. That needs no guess, and leaves one as it is if it fails.
*/
CV_EXPORTS_W bool solvePnPRansac(InputArray objectPoints, InputArray imagePoints, InputArray cameraMatrix,
                                 InputArray distCoeffs, OutputArray rvec, OutputArray tvec,
                                 bool useExtrinsicGuess = false, int iterationsCount = 100,
                                 float reprojectionError = 8.0, double confidence = 0.99,
                                 OutputArray inliers = noArray(), int flags = SOLVEPNP_ITERATIVE);

//! @}

} // namespace gpufeat
} // namespace cv

#endif
