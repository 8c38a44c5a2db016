// The functions that replace OpenCV's robust estimators.

#include <opencv2/gpufeat/geometry.hpp>

#include "ops/geometry/one_model.hpp"
#include "ops/geometry/rotations.hpp"
#include "ops/geometry/winners.hpp"
#include "runtime/require.hpp"

#include <opencv2/core/affine.hpp>

namespace cv::gpufeat {
using namespace impl;
namespace {

/// OpenCV takes this for a threshold of 0 or less.
double orDefault(double threshold) { return threshold <= 0 ? 3 : threshold; }

Matx33d shiftBy(const Vec3d& way) { return {1, 0, way[0], 0, 1, way[1], 0, 0, 1}; }

Mat findMap(int kind, const Effort& effort, InputArray from, InputArray to, OutputArray mask) {
    const OneModel found(kind, effort, from, to);
    GPUFEAT_REQUIRE(kind != KIND_HOMOGRAPHY || found.mask.rows >= 4,
                    "there are %d points; a homography needs 4", found.mask.rows);
    copyToOutput(found.mask, mask);
    if (!found.exists)
        return {};
    const Matx33d map =
        scaledByLast(shiftBy(found.origins[1]) * matrixOf(found.numbers.matrix) * shiftBy(-found.origins[0]));
    return kind == KIND_HOMOGRAPHY ? Mat(map) : Mat(map.get_minor<2, 3>(0, 0));
}

Mat findEssential(const Effort& effort, InputArray first, InputArray second,
                  const std::array<Camera, 2>& cameras, OutputArray mask) {
    const OneModel found(KIND_ESSENTIAL, effort, first, second, cameras);
    copyToOutput(found.mask, mask);
    return found.exists ? Mat(essentialOf(orthonormal(matrixOf(found.numbers.rotation)),
                                          vectorOf(found.numbers.translation)))
                        : Mat();
}

/// Keeps the type and the shape of a guess, as OpenCV does.
void writeVector(const Vec3d& vector, OutputArray output, bool wasGuess) {
    Mat column(vector);
    const Array before(output, "the guess");
    if (wasGuess && before.size().area() * CV_MAT_CN(before.type()) == 3)
        column.reshape(CV_MAT_CN(before.type()), before.size().height).convertTo(column, before.type());
    copyToOutput(column, output);
}

} // namespace

Mat findHomography(InputArray srcPoints, InputArray dstPoints, int method, double ransacReprojThreshold,
                   OutputArray mask, int maxIters, double confidence) {
    // Least squares start from a sample, and can need many draws if most points lie on a line.
    Effort effort = method == 0 ? effortFor(RANSAC, DBL_MAX, 0.5, 1e5)
                                : effortFor(method, orDefault(ransacReprojThreshold), confidence, maxIters);
    effort.isLeastSquares = method == 0;
    if (method != 0)
        return findMap(KIND_HOMOGRAPHY, effort, srcPoints, dstPoints, mask);
    // A mask of the points that the fit leaves within the threshold.
    const Mat_<double> from = pointsOf(srcPoints, "srcPoints").clone();
    const Mat_<double> to = pointsOf(dstPoints, "dstPoints").clone();
    Mat_<uchar> fits;
    Mat homography = findMap(KIND_HOMOGRAPHY, effort, srcPoints, dstPoints, fits);
    if (mask.needed() && !homography.empty()) {
        perspectiveTransform(from.reshape(2), from.reshape(2), homography);
        for (int i = 0; i < from.rows; ++i)
            fits(i) =
                std::hypot(from(i, 0) - to(i, 0), from(i, 1) - to(i, 1)) <= orDefault(ransacReprojThreshold);
    }
    copyToOutput(fits, mask);
    return homography;
}

Mat findHomography(InputArray srcPoints, InputArray dstPoints, OutputArray mask, int method,
                   double ransacReprojThreshold) {
    return gpufeat::findHomography(srcPoints, dstPoints, method, ransacReprojThreshold, mask);
}

Mat estimateAffine2D(InputArray from, InputArray to, OutputArray inliers, int method,
                     double ransacReprojThreshold, size_t maxIters, double confidence,
                     size_t /*refineIters*/) {
    return findMap(
        KIND_AFFINE,
        effortFor(method, orDefault(ransacReprojThreshold), confidence, static_cast<double>(maxIters)), from,
        to, inliers);
}

Mat estimateAffinePartial2D(InputArray from, InputArray to, OutputArray inliers, int method,
                            double ransacReprojThreshold, size_t maxIters, double confidence,
                            size_t /*refineIters*/) {
    return findMap(
        KIND_SIMILARITY,
        effortFor(method, orDefault(ransacReprojThreshold), confidence, static_cast<double>(maxIters)), from,
        to, inliers);
}

Mat findFundamentalMat(InputArray points1, InputArray points2, int method, double ransacReprojThreshold,
                       double confidence, int maxIters, OutputArray mask) {
    GPUFEAT_REQUIRE(method != FM_7POINT && method != FM_8POINT,
                    "method is %s, which is not robust; use FM_RANSAC, or cv::findFundamentalMat",
                    method == FM_7POINT ? "FM_7POINT" : "FM_8POINT");
    // OpenCV replaces a senseless confidence here too.
    const Effort effort = effortFor(method, orDefault(ransacReprojThreshold),
                                    confidence > 0 && confidence < 1 ? confidence : 0.99, maxIters);
    const OneModel found(KIND_FUNDAMENTAL, effort, points1, points2);
    copyToOutput(found.mask, mask);
    if (!found.exists)
        return {};
    return Mat(scaledByLast(shiftBy(-found.origins[1]).t() * ofRankTwo(matrixOf(found.numbers.matrix)) *
                            shiftBy(-found.origins[0])));
}

Mat findFundamentalMat(InputArray points1, InputArray points2, int method, double ransacReprojThreshold,
                       double confidence, OutputArray mask) {
    return gpufeat::findFundamentalMat(points1, points2, method, ransacReprojThreshold, confidence, 1000,
                                       mask);
}

Mat findFundamentalMat(InputArray points1, InputArray points2, OutputArray mask, int method,
                       double ransacReprojThreshold, double confidence) {
    return gpufeat::findFundamentalMat(points1, points2, method, ransacReprojThreshold, confidence, 1000,
                                       mask);
}

Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix, int method, double prob,
                     double threshold, int maxIters, OutputArray mask) {
    const Camera camera = Intrinsics(cameraMatrix, noArray()).onDevice();
    return findEssential(effortFor(method, threshold, prob, maxIters), points1, points2, {camera, camera},
                         mask);
}

Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix, int method, double prob,
                     double threshold, OutputArray mask) {
    return gpufeat::findEssentialMat(points1, points2, cameraMatrix, method, prob, threshold, 1000, mask);
}

Mat findEssentialMat(InputArray points1, InputArray points2, double focal, Point2d pp, int method,
                     double prob, double threshold, int maxIters, OutputArray mask) {
    return gpufeat::findEssentialMat(points1, points2, Matx33d(focal, 0, pp.x, 0, focal, pp.y, 0, 0, 1),
                                     method, prob, threshold, maxIters, mask);
}

Mat findEssentialMat(InputArray points1, InputArray points2, double focal, Point2d pp, int method,
                     double prob, double threshold, OutputArray mask) {
    return gpufeat::findEssentialMat(points1, points2, focal, pp, method, prob, threshold, 1000, mask);
}

Mat findEssentialMat(InputArray points1, InputArray points2, InputArray cameraMatrix1, InputArray distCoeffs1,
                     InputArray cameraMatrix2, InputArray distCoeffs2, int method, double prob,
                     double threshold, OutputArray mask) {
    return findEssential(effortFor(method, threshold, prob, 1000), points1, points2,
                         {Intrinsics(cameraMatrix1, distCoeffs1).onDevice(),
                          Intrinsics(cameraMatrix2, distCoeffs2).onDevice()},
                         mask);
}

bool solvePnPRansac(InputArray objectPoints, InputArray imagePoints, InputArray cameraMatrix,
                    InputArray distCoeffs, OutputArray rvec, OutputArray tvec, bool useExtrinsicGuess,
                    int iterationsCount, float reprojectionError, double confidence, OutputArray inliers,
                    int /*flags*/) {
    const OneModel found(KIND_POSE, effortFor(RANSAC, reprojectionError, confidence, iterationsCount),
                         objectPoints, imagePoints,
                         {Camera{}, Intrinsics(cameraMatrix, distCoeffs).onDevice()});
    GPUFEAT_REQUIRE(found.mask.rows >= 4, "there are %d points; a pose needs 4", found.mask.rows);
    std::vector<int> indices;
    for (int i = 0; i < found.mask.rows; ++i)
        if (found.mask(i))
            indices.push_back(i);
    copyToOutput(Mat(indices), inliers);
    if (found.exists) {
        // The translation must go with the very rotation that the caller will get from the vector.
        const Vec3d axis = rotationVectorOf(orthonormal(matrixOf(found.numbers.rotation)));
        writeVector(axis, rvec, useExtrinsicGuess);
        writeVector(vectorOf(found.numbers.translation) - Affine3d(axis).rotation() * found.origins[0], tvec,
                    useExtrinsicGuess);
    } else if (!useExtrinsicGuess) {
        writeVector({}, rvec, false);
        writeVector({}, tvec, false);
    }
    return found.exists;
}

} // namespace cv::gpufeat
