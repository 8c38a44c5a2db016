// Written by write_overloads.py, for OpenCV's generator alone. scripts/lint --fix renews it.
// clang-format off

namespace cv {
namespace gpufeat {
CV_EXPORTS_W void integral(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, int sdepth = -1);
CV_EXPORTS_AS(integral2) void integral(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, CV_OUT cuda::GpuMat& sqsum, int sdepth = -1, int sqdepth = -1);
CV_EXPORTS_W void integral(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, int sdepth, const Queue& queue);
CV_EXPORTS_AS(integral2) void integral(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, CV_OUT cuda::GpuMat& sqsum, int sdepth, int sqdepth, const Queue& queue);
CV_EXPORTS_W void columnSum(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, int sdepth = -1);
CV_EXPORTS_W void columnSum(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& sum, int sdepth, const Queue& queue);
CV_EXPORTS_W void mulSpectrums(const cuda::GpuMat& a, const cuda::GpuMat& b, CV_OUT cuda::GpuMat& c, int flags, bool conjB = false);
CV_EXPORTS_W void mulSpectrums(const cuda::GpuMat& a, const cuda::GpuMat& b, CV_OUT cuda::GpuMat& c, int flags, bool conjB, const Queue& queue);
CV_EXPORTS_W void mulAndScaleSpectrums(const cuda::GpuMat& src1, const cuda::GpuMat& src2, CV_OUT cuda::GpuMat& dst, int flags, float scale, bool conjB = false);
CV_EXPORTS_W void mulAndScaleSpectrums(const cuda::GpuMat& src1, const cuda::GpuMat& src2, CV_OUT cuda::GpuMat& dst, int flags, float scale, bool conjB, const Queue& queue);
CV_EXPORTS_W void statistics(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int which = STAT_ALL, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W void statistics(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int which, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue CV_WRAP_DEFAULT(Queue()));
CV_EXPORTS_AS(sumElems) Scalar sum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar absSum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar sqrSum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar mean(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W void meanStdDev(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& mean, CV_OUT cuda::GpuMat& stddev, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W void convolve(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, bool ccorr = false, bool sameSize = false);
CV_EXPORTS_W void convolve(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, bool ccorr, bool sameSize, const Queue& queue);

class CornerResponse {
public:
    CV_WRAP virtual void compute(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst) = 0;
    CV_WRAP virtual void computeAsync(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void gradientProducts(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& xx, CV_OUT cuda::GpuMat& xy, CV_OUT cuda::GpuMat& yy) = 0;
    CV_WRAP virtual void gradientProductsAsync(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& xx, CV_OUT cuda::GpuMat& xy, CV_OUT cuda::GpuMat& yy, const Queue& queue = Queue()) = 0;
    CV_WRAP_PHANTOM(CornerResponse());
};
CV_EXPORTS_W void cornerHarris(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int blockSize, int ksize, double k, int borderType = BORDER_DEFAULT);
CV_EXPORTS_W void cornerHarris(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int blockSize, int ksize, double k, int borderType, const Queue& queue);
CV_EXPORTS_W void cornerMinEigenVal(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int blockSize, int ksize = 3, int borderType = BORDER_DEFAULT);
CV_EXPORTS_W void cornerMinEigenVal(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int blockSize, int ksize, int borderType, const Queue& queue);

class DeviceFeatures {
public:
    CV_WRAP void download(CV_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors = cuda::GpuMat(), int image = 0) const;
    CV_WRAP void copyToAsync(CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors, CV_OUT cuda::GpuMat& summary, int image = 0, const Queue& queue = Queue()) const;
};
CV_EXPORTS_W void drawColorDisp(const cuda::GpuMat& src_disp, CV_OUT cuda::GpuMat& dst_disp, int ndisp);
CV_EXPORTS_W void drawColorDisp(const cuda::GpuMat& src_disp, CV_OUT cuda::GpuMat& dst_disp, int ndisp, const Queue& queue);
CV_EXPORTS_W void reprojectImageTo3D(const cuda::GpuMat& disparity, CV_OUT cuda::GpuMat& _3dImage, InputArray Q, bool handleMissingValues = false, int ddepth = -1);
CV_EXPORTS_W void reprojectImageTo3D(const cuda::GpuMat& disparity, CV_OUT cuda::GpuMat& _3dImage, InputArray Q, bool handleMissingValues, int ddepth, const Queue& queue);
CV_EXPORTS_W void reprojectImageToXYZW(const cuda::GpuMat& disparity, CV_OUT cuda::GpuMat& xyzw, InputArray Q, bool handleMissingValues = false);
CV_EXPORTS_W void reprojectImageToXYZW(const cuda::GpuMat& disparity, CV_OUT cuda::GpuMat& xyzw, InputArray Q, bool handleMissingValues, const Queue& queue);

class FastFeatureDetector {
public:
    CV_WRAP virtual void detectArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints) = 0;
    CV_WRAP void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP_PHANTOM(FastFeatureDetector());
};
CV_EXPORTS_W void FAST(const cuda::GpuMat& image, CV_OUT std::vector<KeyPoint>& keypoints, int threshold, bool nonmaxSuppression = true, cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16);
CV_EXPORTS_W void FAST(const cuda::GpuMat& image, CV_IN_OUT DeviceFeatures& features, int threshold, bool nonmaxSuppression = true, cv::FastFeatureDetector::DetectorType type = cv::FastFeatureDetector::TYPE_9_16, const Queue& queue = Queue());
CV_EXPORTS_W void dft(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int flags = 0, int nonzeroRows = 0);
CV_EXPORTS_W void idft(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int flags = 0, int nonzeroRows = 0);
CV_EXPORTS_W Point2d phaseCorrelate(const cuda::GpuMat& src1, const cuda::GpuMat& src2, const cuda::GpuMat& window = cuda::GpuMat(), CV_OUT double* response = 0);
CV_EXPORTS_W void calcPhaseCorrelation(const cuda::GpuMat& src1, const cuda::GpuMat& src2, CV_OUT cuda::GpuMat& dst, const cuda::GpuMat& window = cuda::GpuMat());
CV_EXPORTS_W Mat findHomography(const cuda::GpuMat& srcPoints, const cuda::GpuMat& dstPoints, int method = 0, double ransacReprojThreshold = 3, CV_OUT cuda::GpuMat& mask = cuda::GpuMat(), int maxIters = 2000, double confidence = 0.995);
CV_EXPORTS_W Mat estimateAffine2D(const cuda::GpuMat& from, const cuda::GpuMat& to, CV_OUT cuda::GpuMat& inliers = cuda::GpuMat(), int method = RANSAC, double ransacReprojThreshold = 3, size_t maxIters = 2000, double confidence = 0.99, size_t refineIters = 10);
CV_EXPORTS_W Mat estimateAffinePartial2D(const cuda::GpuMat& from, const cuda::GpuMat& to, CV_OUT cuda::GpuMat& inliers = cuda::GpuMat(), int method = RANSAC, double ransacReprojThreshold = 3, size_t maxIters = 2000, double confidence = 0.99, size_t refineIters = 10);
CV_EXPORTS_W Mat findFundamentalMat(const cuda::GpuMat& points1, const cuda::GpuMat& points2, int method, double ransacReprojThreshold, double confidence, int maxIters, CV_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Mat findFundamentalMat(const cuda::GpuMat& points1, const cuda::GpuMat& points2, int method = FM_RANSAC, double ransacReprojThreshold = 3., double confidence = 0.99, CV_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Mat findEssentialMat(const cuda::GpuMat& points1, const cuda::GpuMat& points2, const cuda::GpuMat& cameraMatrix, int method = RANSAC, double prob = 0.999, double threshold = 1.0, int maxIters = 1000, CV_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Mat findEssentialMat(const cuda::GpuMat& points1, const cuda::GpuMat& points2, double focal = 1.0, Point2d pp = Point2d(0, 0), int method = RANSAC, double prob = 0.999, double threshold = 1.0, int maxIters = 1000, CV_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Mat findEssentialMat(const cuda::GpuMat& points1, const cuda::GpuMat& points2, const cuda::GpuMat& cameraMatrix1, const cuda::GpuMat& distCoeffs1, const cuda::GpuMat& cameraMatrix2, const cuda::GpuMat& distCoeffs2, int method = RANSAC, double prob = 0.999, double threshold = 1.0, CV_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W int recoverPose(const cuda::GpuMat& points1, const cuda::GpuMat& points2, const cuda::GpuMat& cameraMatrix1, const cuda::GpuMat& distCoeffs1, const cuda::GpuMat& cameraMatrix2, const cuda::GpuMat& distCoeffs2, OutputArray E, OutputArray R, CV_OUT cuda::GpuMat& t, int method = RANSAC, double prob = 0.999, double threshold = 1.0, CV_IN_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W int recoverPose(InputArray E, const cuda::GpuMat& points1, const cuda::GpuMat& points2, const cuda::GpuMat& cameraMatrix, OutputArray R, CV_OUT cuda::GpuMat& t, CV_IN_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W int recoverPose(InputArray E, const cuda::GpuMat& points1, const cuda::GpuMat& points2, const cuda::GpuMat& cameraMatrix, OutputArray R, CV_OUT cuda::GpuMat& t, double distanceThresh, CV_IN_OUT cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& triangulatedPoints = cuda::GpuMat());
CV_EXPORTS_W int recoverPose(InputArray E, const cuda::GpuMat& points1, const cuda::GpuMat& points2, OutputArray R, CV_OUT cuda::GpuMat& t, double focal = 1.0, Point2d pp = Point2d(0, 0), CV_IN_OUT cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W bool solvePnPRansac(const cuda::GpuMat& objectPoints, const cuda::GpuMat& imagePoints, const cuda::GpuMat& cameraMatrix, const cuda::GpuMat& distCoeffs, CV_OUT cuda::GpuMat& rvec, CV_OUT cuda::GpuMat& tvec, bool useExtrinsicGuess = false, int iterationsCount = 100, float reprojectionError = 8.0, double confidence = 0.99, CV_OUT cuda::GpuMat& inliers = cuda::GpuMat(), int flags = SOLVEPNP_ITERATIVE);

class GFTTDetector {
public:
    CV_WRAP virtual void detectArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints) = 0;
    CV_WRAP void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAwayFrom(const cuda::GpuMat& image, const cuda::GpuMat& points, CV_OUT std::vector<KeyPoint>& keypoints, const cuda::GpuMat& mask = cuda::GpuMat()) = 0;
    CV_WRAP virtual void detectAwayFromAsync(const cuda::GpuMat& image, const cuda::GpuMat& points, const cuda::GpuMat& mask = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP_PHANTOM(GFTTDetector());
};
CV_EXPORTS_W void goodFeaturesToTrack(const cuda::GpuMat& image, CV_OUT cuda::GpuMat& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask = cuda::GpuMat(), int blockSize = 3, bool useHarrisDetector = false, double k = 0.04);
CV_EXPORTS_W void goodFeaturesToTrack(const cuda::GpuMat& image, CV_OUT cuda::GpuMat& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask, int blockSize, int gradientSize, bool useHarrisDetector = false, double k = 0.04);
CV_EXPORTS_AS(goodFeaturesToTrackWithQuality) void goodFeaturesToTrack(const cuda::GpuMat& image, CV_OUT cuda::GpuMat& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask, CV_OUT cuda::GpuMat& cornersQuality, int blockSize = 3, int gradientSize = 3, bool useHarrisDetector = false, double k = 0.04);
CV_EXPORTS_AS(goodFeaturesToTrackAsync) void goodFeaturesToTrack(const cuda::GpuMat& image, CV_IN_OUT DeviceFeatures& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask = cuda::GpuMat(), int blockSize = 3, int gradientSize = 3, bool useHarrisDetector = false, double k = 0.04, const Queue& queue = Queue());
CV_EXPORTS_W void goodFeaturesAwayFrom(const cuda::GpuMat& image, const cuda::GpuMat& points, CV_OUT cuda::GpuMat& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& cornersQuality = cuda::GpuMat(), int blockSize = 3, int gradientSize = 3, bool useHarrisDetector = false, double k = 0.04);
CV_EXPORTS_AS(goodFeaturesAwayFromAsync) void goodFeaturesAwayFrom(const cuda::GpuMat& image, const cuda::GpuMat& points, CV_IN_OUT DeviceFeatures& corners, int maxCorners, double qualityLevel, double minDistance, const cuda::GpuMat& mask = cuda::GpuMat(), int blockSize = 3, int gradientSize = 3, bool useHarrisDetector = false, double k = 0.04, const Queue& queue = Queue());
CV_EXPORTS_W void remap(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, const cuda::GpuMat& map1, const cuda::GpuMat& map2, int interpolation, int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar());
CV_EXPORTS_W void warpAffine(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, InputArray M, Size dsize, int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar());
CV_EXPORTS_W void warpPerspective(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, InputArray M, Size dsize, int flags = INTER_LINEAR, int borderMode = BORDER_CONSTANT, const Scalar& borderValue = Scalar());
CV_EXPORTS_W void resize(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, Size dsize, double fx = 0, double fy = 0, int interpolation = INTER_LINEAR);

class DeviceMatches {
public:
    CV_WRAP void copyToAsync(CV_OUT cuda::GpuMat& matches, CV_OUT cuda::GpuMat& summary, int pair = 0, const Queue& queue = Queue()) const;
};

class BFMatcher {
public:
    CV_WRAP void add(const std::vector<cuda::GpuMat>& descriptors);
    CV_WRAP void match(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<DMatch>& matches, const cuda::GpuMat& mask = cuda::GpuMat()) const;
    CV_WRAP void knnMatch(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, int k, const cuda::GpuMat& mask = cuda::GpuMat(), bool compactResult = false) const;
    CV_WRAP void radiusMatch(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, float maxDistance, const cuda::GpuMat& mask = cuda::GpuMat(), bool compactResult = false) const;
    CV_WRAP void match(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<DMatch>& matches, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>());
    CV_WRAP void knnMatch(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, int k, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), bool compactResult = false);
    CV_WRAP void radiusMatch(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, float maxDistance, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), bool compactResult = false);
    CV_WRAP void matchFiltered(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<DMatch>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), const cuda::GpuMat& predictedPoints = cuda::GpuMat(), const cuda::GpuMat& trainPoints = cuda::GpuMat()) const;
    CV_WRAP void matchFilteredBatch(const std::vector<cuda::GpuMat>& queryDescriptors, const std::vector<cuda::GpuMat>& trainDescriptors, const std::vector<Vec2i>& pairs, CV_OUT std::vector<std::vector<DMatch>>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& trainPoints = std::vector<cuda::GpuMat>()) const;
    CV_WRAP void matchFilteredBatch(InputArray queryDescriptors, InputArray trainDescriptors, const std::vector<Vec2i>& pairs, CV_OUT std::vector<std::vector<DMatch>>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), InputArray predictedPoints = noArray(), InputArray trainPoints = noArray()) const;
    CV_WRAP void matchFilteredBatch(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, const std::vector<Vec2i>& pairs, CV_OUT std::vector<std::vector<DMatch>>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), const cuda::GpuMat& predictedPoints = cuda::GpuMat(), const cuda::GpuMat& trainPoints = cuda::GpuMat()) const;
    CV_WRAP void matchFilteredAsync(const std::vector<cuda::GpuMat>& queryDescriptors, const std::vector<cuda::GpuMat>& trainDescriptors, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& trainPoints = std::vector<cuda::GpuMat>(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFilteredAsync(InputArray queryDescriptors, InputArray trainDescriptors, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), InputArray predictedPoints = noArray(), InputArray trainPoints = noArray(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFilteredAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const cuda::GpuMat& predictedPoints = cuda::GpuMat(), const cuda::GpuMat& trainPoints = cuda::GpuMat(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), InputArray predictedPoints = noArray(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const cuda::GpuMat& predictedPoints = cuda::GpuMat(), const Queue& queue = Queue()) const;
    CV_WRAP void matchInWindows(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& windows, const std::vector<KeyPoint>& trainKeypoints, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<DMatch>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter()) const;
    CV_WRAP void matchInWindowsAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& windows, const DeviceFeatures& trainFeatures, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), int image = 0, const Queue& queue = Queue()) const;
    CV_WRAP void knnMatchAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT cuda::GpuMat& indices, CV_OUT cuda::GpuMat& distances, int k, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const;
    CV_WRAP void radiusMatchAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT cuda::GpuMat& indices, CV_OUT cuda::GpuMat& distances, CV_OUT cuda::GpuMat& counts, float maxDistance, int capacity, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const;
};

class MeanShift {
public:
    CV_WRAP virtual void filter(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst) const = 0;
    CV_WRAP virtual void findModes(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dstr, CV_OUT cuda::GpuMat& dstsp) const = 0;
    CV_WRAP virtual void segment(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& labels = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void filterAsync(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void findModesAsync(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dstr, CV_OUT cuda::GpuMat& dstsp, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void segmentAsync(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& labels = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(MeanShift());
};
CV_EXPORTS_W void meanShiftFiltering(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int sp, int sr, TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
CV_EXPORTS_W void meanShiftFiltering(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int sp, int sr, TermCriteria criteria, const Queue& queue);
CV_EXPORTS_W void meanShiftProc(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dstr, CV_OUT cuda::GpuMat& dstsp, int sp, int sr, TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
CV_EXPORTS_W void meanShiftProc(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dstr, CV_OUT cuda::GpuMat& dstsp, int sp, int sr, TermCriteria criteria, const Queue& queue);
CV_EXPORTS_W void meanShiftSegmentation(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int sp, int sr, int minsize, TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
CV_EXPORTS_W void meanShiftSegmentation(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int sp, int sr, int minsize, TermCriteria criteria, const Queue& queue);
CV_EXPORTS_W void meanShiftLabels(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& labels, int sp, int sr, int minsize, TermCriteria criteria = TermCriteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 5, 1));
CV_EXPORTS_W void meanShiftLabels(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& labels, int sp, int sr, int minsize, TermCriteria criteria, const Queue& queue);
CV_EXPORTS_W void calcOpticalFlowPyrLK(const cuda::GpuMat& prevImg, const cuda::GpuMat& nextImg, const cuda::GpuMat& prevPts, CV_IN_OUT cuda::GpuMat& nextPts, CV_OUT cuda::GpuMat& status, CV_OUT cuda::GpuMat& err, Size winSize = Size(21, 21), int maxLevel = 3, TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01), int flags = 0, double minEigThreshold = 1e-4);
CV_EXPORTS_W void calcOpticalFlowPyrLK(const FlowPyramid& prevImg, const FlowPyramid& nextImg, const cuda::GpuMat& prevPts, CV_IN_OUT cuda::GpuMat& nextPts, CV_OUT cuda::GpuMat& status, CV_OUT cuda::GpuMat& err, Size winSize = Size(21, 21), int maxLevel = 3, TermCriteria criteria = TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01), int flags = 0, double minEigThreshold = 1e-4);
CV_EXPORTS_W int buildOpticalFlowPyramid(const cuda::GpuMat& img, CV_OUT FlowPyramid& pyramid, Size winSize, int maxLevel);
CV_EXPORTS_W void cornerSubPix(const cuda::GpuMat& image, CV_IN_OUT cuda::GpuMat& corners, Size winSize, Size zeroZone, TermCriteria criteria);

class ORB {
public:
    CV_WRAP virtual void detectAndComputeBatch(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_OUT std::vector<std::vector<KeyPoint>>& keypoints, CV_OUT std::vector<cuda::GpuMat>& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void readLevels(const cuda::GpuMat& image, CV_OUT std::vector<cuda::GpuMat>& levels) = 0;
    CV_WRAP virtual void readLevelsAsync(const cuda::GpuMat& image, CV_OUT std::vector<cuda::GpuMat>& levels, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void matchStereo(const cuda::GpuMat& left, const cuda::GpuMat& right, const std::vector<KeyPoint>& leftKeypoints, const cuda::GpuMat& leftDescriptors, const std::vector<KeyPoint>& rightKeypoints, const cuda::GpuMat& rightDescriptors, CV_OUT cuda::GpuMat& disparities, CV_OUT cuda::GpuMat& partners = cuda::GpuMat(), const gpufeat::StereoFilter& filter = gpufeat::StereoFilter()) = 0;
    CV_WRAP virtual void matchStereoAsync(const cuda::GpuMat& left, const cuda::GpuMat& right, const DeviceFeatures& features, CV_OUT cuda::GpuMat& disparities, CV_OUT cuda::GpuMat& partners = cuda::GpuMat(), const StereoFilter& filter = StereoFilter(), const Queue& queue = Queue()) = 0;
    CV_WRAP_PHANTOM(ORB());
};

class ImageBlender {
public:
    CV_WRAP virtual void feed(const cuda::GpuMat& img, const cuda::GpuMat& mask, Point tl) = 0;
    CV_WRAP virtual void blend(CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& dst_mask = cuda::GpuMat()) = 0;
    CV_WRAP_PHANTOM(ImageBlender());
};

class Rig {
public:
    CV_WRAP virtual void addCamera(Size size, InputArray K, InputArray R, const cuda::GpuMat& gains = cuda::GpuMat(), const cuda::GpuMat& seamMask = cuda::GpuMat()) = 0;
    CV_WRAP virtual void compose(const std::vector<cuda::GpuMat>& images, CV_OUT cuda::GpuMat& pano, CV_OUT cuda::GpuMat& mask = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void compose(InputArray images, OutputArray pano, OutputArray mask = noArray()) const = 0;
    CV_WRAP virtual void compose(const cuda::GpuMat& images, CV_OUT cuda::GpuMat& pano, CV_OUT cuda::GpuMat& mask = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void composeAsync(const std::vector<cuda::GpuMat>& images, CV_OUT cuda::GpuMat& pano, CV_OUT cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void composeAsync(InputArray images, OutputArray pano, OutputArray mask = noArray(), const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void composeAsync(const cuda::GpuMat& images, CV_OUT cuda::GpuMat& pano, CV_OUT cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(Rig());
};
CV_EXPORTS_W void findGains(const std::vector<cuda::GpuMat>& images, const cuda::GpuMat& corners, const std::vector<cuda::GpuMat>& masks, CV_OUT std::vector<cuda::GpuMat>& gains, Size blockSize = Size(32, 32), bool perChannel = false, int feeds = 1, int smoothings = 2, double similarityThreshold = 1);
CV_EXPORTS_W void applyGains(const cuda::GpuMat& src, const cuda::GpuMat& gains, CV_OUT cuda::GpuMat& dst);
CV_EXPORTS_W void findSeams(const std::vector<cuda::GpuMat>& images, const cuda::GpuMat& corners, const std::vector<cuda::GpuMat>& masks, CV_OUT std::vector<cuda::GpuMat>& seamMasks, int costType = SEAM_COST_COLOR, float terminalCost = 10000.f, float badRegionPenalty = 1000.f);

class PointTracker {
public:
    CV_WRAP virtual gpufeat::TrackedPoints track(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat()) = 0;
    CV_WRAP virtual gpufeat::TrackedPoints trackStereo(const cuda::GpuMat& left, const cuda::GpuMat& right, const cuda::GpuMat& mask = cuda::GpuMat()) = 0;
    CV_WRAP virtual void trackBatch(const std::vector<cuda::GpuMat>& images, CV_OUT std::vector<TrackedPoints>& tracks, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& rightImages = std::vector<cuda::GpuMat>()) = 0;
    CV_WRAP virtual void trackAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& rightImages = std::vector<cuda::GpuMat>(), const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void setCameras(const cuda::GpuMat& cameras) = 0;
    CV_WRAP_PHANTOM(PointTracker());
};
CV_EXPORTS_W double residualDivergence(const cuda::GpuMat& observed, const cuda::GpuMat& reference, const cuda::GpuMat& variances, CV_OUT cuda::GpuMat& p = cuda::GpuMat(), CV_OUT cuda::GpuMat& q = cuda::GpuMat(), int firstShell = 0, int lastShell = -1, int depth = 1);
CV_EXPORTS_W void countResiduals(const std::vector<cuda::GpuMat>& observed, const std::vector<cuda::GpuMat>& reference, const cuda::GpuMat& variances, CV_OUT cuda::GpuMat& counts, int firstShell = 0, int lastShell = -1, int depth = 1, int stacked = 1);
CV_EXPORTS_W void countResiduals(InputArray observed, InputArray reference, InputArray variances, OutputArray counts, int firstShell = 0, int lastShell = -1, int depth = 1, int stacked = 1);
CV_EXPORTS_W void countResiduals(const cuda::GpuMat& observed, const cuda::GpuMat& reference, const cuda::GpuMat& variances, CV_OUT cuda::GpuMat& counts, int firstShell = 0, int lastShell = -1, int depth = 1, int stacked = 1);
CV_EXPORTS_W void countResiduals(const std::vector<cuda::GpuMat>& observed, const std::vector<cuda::GpuMat>& reference, const cuda::GpuMat& variances, CV_OUT cuda::GpuMat& counts, int firstShell, int lastShell, int depth, int stacked, const Queue& queue);
CV_EXPORTS_W void countResiduals(InputArray observed, InputArray reference, InputArray variances, OutputArray counts, int firstShell, int lastShell, int depth, int stacked, const Queue& queue);
CV_EXPORTS_W void countResiduals(const cuda::GpuMat& observed, const cuda::GpuMat& reference, const cuda::GpuMat& variances, CV_OUT cuda::GpuMat& counts, int firstShell, int lastShell, int depth, int stacked, const Queue& queue);
CV_EXPORTS_W void divergenceOfCounts(const cuda::GpuMat& counts, CV_OUT cuda::GpuMat& divergences, CV_OUT cuda::GpuMat& p = cuda::GpuMat(), CV_OUT cuda::GpuMat& q = cuda::GpuMat());

class SIFT {
public:
    CV_WRAP virtual void detectAndComputeBatch(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_OUT std::vector<std::vector<KeyPoint>>& keypoints, CV_OUT std::vector<cuda::GpuMat>& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void computeOrientations(const cuda::GpuMat& image, CV_IN_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors = cuda::GpuMat()) = 0;
    CV_WRAP virtual void readLevel(const cuda::GpuMat& image, gpufeat::SIFT::LevelKind kind, int octave, int layer, CV_OUT cuda::GpuMat& level) = 0;
    CV_WRAP_PHANTOM(SIFT());
};

class TemplateMatcher {
public:
    CV_WRAP virtual void match(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, const cuda::GpuMat& mask = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void matchAsync(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void setTemplates(const std::vector<cuda::GpuMat>& templates, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>()) = 0;
    CV_WRAP virtual void setTemplates(InputArray templates, InputArray masks = noArray()) = 0;
    CV_WRAP virtual void setTemplates(const cuda::GpuMat& templates, const cuda::GpuMat& masks = cuda::GpuMat()) = 0;
    CV_WRAP virtual void matchAll(const cuda::GpuMat& image, CV_OUT std::vector<cuda::GpuMat>& results) const = 0;
    CV_WRAP virtual void matchAllAsync(const cuda::GpuMat& image, CV_OUT std::vector<cuda::GpuMat>& results, const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(TemplateMatcher());
};
CV_EXPORTS_W void matchTemplate(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, int method, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W void matchTemplate(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& result, int method, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue CV_WRAP_DEFAULT(Queue()));

class TemplateModel {
public:
    CV_WRAP static Ptr<gpufeat::TemplateModel> create(const cuda::GpuMat& templ = cuda::GpuMat(), const cuda::GpuMat& mask = cuda::GpuMat());
    CV_WRAP_PHANTOM(TemplateModel());
};

class TemplateSearch {
public:
    CV_WRAP virtual void search(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT std::vector<TemplateMatch>& matches, const cuda::GpuMat& mask = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void searchAsync(const cuda::GpuMat& image, const cuda::GpuMat& templ, CV_OUT cuda::GpuMat& matches, CV_OUT cuda::GpuMat& count, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void searchModels(const cuda::GpuMat& image, const std::vector<Ptr<gpufeat::TemplateModel>>& models, CV_OUT std::vector<TemplateMatch>& matches, const Rect& region = Rect()) const = 0;
    CV_WRAP virtual void searchModelsAsync(const cuda::GpuMat& image, const std::vector<Ptr<gpufeat::TemplateModel>>& models, CV_OUT cuda::GpuMat& matches, CV_OUT cuda::GpuMat& count, const Rect& region = Rect(), const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(TemplateSearch());
};

class TwoViewVerifier {
public:
    CV_WRAP virtual void verify(const std::vector<cuda::GpuMat>& points, const std::vector<Vec2i>& pairs, const std::vector<cuda::GpuMat>& matches, CV_OUT std::vector<TwoViewGeometry>& geometries, const cuda::GpuMat& cameras = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void verify(InputArray points, const std::vector<Vec2i>& pairs, InputArray matches, CV_OUT std::vector<TwoViewGeometry>& geometries, InputArray cameras = noArray()) const = 0;
    CV_WRAP virtual void verify(const cuda::GpuMat& points, const std::vector<Vec2i>& pairs, const cuda::GpuMat& matches, CV_OUT std::vector<TwoViewGeometry>& geometries, const cuda::GpuMat& cameras = cuda::GpuMat()) const = 0;
    CV_WRAP virtual void verifyAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures, const DeviceMatches& matches, CV_IN_OUT DeviceGeometry& geometry CV_WRAP_DEFAULT(gpufeat::DeviceGeometry()), const cuda::GpuMat& cameras = cuda::GpuMat(), const cuda::GpuMat& trainCameras = cuda::GpuMat(), const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(TwoViewVerifier());
};
CV_EXPORTS_W void solvePnPRansacAsync(const cuda::GpuMat& objectPoints, const DeviceFeatures& features, const DeviceMatches& matches, const cuda::GpuMat& cameraMatrix, const cuda::GpuMat& distCoeffs, CV_IN_OUT DeviceGeometry& geometry CV_WRAP_DEFAULT(gpufeat::DeviceGeometry()), int iterationsCount = 100, float reprojectionError = 8.0, double confidence = 0.99, const Queue& queue = Queue());

class Warper {
public:
    CV_WRAP virtual Rect buildMaps(Size src_size, InputArray K, InputArray R, CV_OUT cuda::GpuMat& xmap, CV_OUT cuda::GpuMat& ymap) const = 0;
    CV_WRAP virtual Rect buildMapsBackward(Size dst_size, InputArray K, InputArray R, CV_OUT cuda::GpuMat& xmap, CV_OUT cuda::GpuMat& ymap) const = 0;
    CV_WRAP virtual Point warp(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, CV_OUT cuda::GpuMat& dst) const = 0;
    CV_WRAP virtual Point warpWithMask(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& mask) const = 0;
    CV_WRAP virtual void warpBackward(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, Size dst_size, CV_OUT cuda::GpuMat& dst) const = 0;
    CV_WRAP virtual Rect buildMapsAsync(Size src_size, InputArray K, InputArray R, CV_OUT cuda::GpuMat& xmap, CV_OUT cuda::GpuMat& ymap, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Rect buildMapsBackwardAsync(Size dst_size, InputArray K, InputArray R, CV_OUT cuda::GpuMat& xmap, CV_OUT cuda::GpuMat& ymap, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Point warpAsync(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, CV_OUT cuda::GpuMat& dst, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual Point warpWithMaskAsync(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, CV_OUT cuda::GpuMat& dst, CV_OUT cuda::GpuMat& mask, const Queue& queue = Queue()) const = 0;
    CV_WRAP virtual void warpBackwardAsync(const cuda::GpuMat& src, InputArray K, InputArray R, int interp_mode, int border_mode, Size dst_size, CV_OUT cuda::GpuMat& dst, const Queue& queue = Queue()) const = 0;
    CV_WRAP_PHANTOM(Warper());
};

}
}
