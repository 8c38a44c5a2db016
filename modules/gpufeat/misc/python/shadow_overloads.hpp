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
CV_EXPORTS_W void statistics(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& dst, int which, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue);
CV_EXPORTS_AS(sumElems) Scalar sum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar absSum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar sqrSum(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W Scalar mean(const cuda::GpuMat& src, const cuda::GpuMat& mask = cuda::GpuMat());
CV_EXPORTS_W void meanStdDev(const cuda::GpuMat& src, CV_OUT cuda::GpuMat& mean, CV_OUT cuda::GpuMat& stddev, const cuda::GpuMat& mask = cuda::GpuMat());

class DeviceFeatures {
public:
    CV_WRAP void download(CV_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors = cuda::GpuMat(), int image = 0) const;
};

class BFMatcher {
public:
    CV_WRAP void add(const std::vector<cuda::GpuMat>& descriptors) CV_OVERRIDE;
    CV_WRAP void match(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<DMatch>& matches, const cuda::GpuMat& mask = cuda::GpuMat()) const;
    CV_WRAP void knnMatch(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, int k, const cuda::GpuMat& mask = cuda::GpuMat(), bool compactResult = false) const;
    CV_WRAP void radiusMatch(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, float maxDistance, const cuda::GpuMat& mask = cuda::GpuMat(), bool compactResult = false) const;
    CV_WRAP void match(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<DMatch>& matches, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>());
    CV_WRAP void knnMatch(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, int k, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), bool compactResult = false);
    CV_WRAP void radiusMatch(const cuda::GpuMat& queryDescriptors, CV_OUT std::vector<std::vector<DMatch>>& matches, float maxDistance, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), bool compactResult = false);
    CV_WRAP void matchFiltered(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT std::vector<DMatch>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), const cuda::GpuMat& predictedPoints = cuda::GpuMat(), const cuda::GpuMat& trainPoints = cuda::GpuMat()) const;
    CV_WRAP void matchFilteredBatch(const std::vector<cuda::GpuMat>& queryDescriptors, const std::vector<cuda::GpuMat>& trainDescriptors, const std::vector<Vec2i>& pairs, CV_OUT std::vector<std::vector<DMatch>>& matches, const gpufeat::MatchFilter& filter = gpufeat::MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& trainPoints = std::vector<cuda::GpuMat>()) const;
    CV_WRAP void matchFilteredAsync(const std::vector<cuda::GpuMat>& queryDescriptors, const std::vector<cuda::GpuMat>& trainDescriptors, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const std::vector<cuda::GpuMat>& trainPoints = std::vector<cuda::GpuMat>(), const Queue& queue = Queue()) const;
    CV_WRAP void matchFeaturesAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures, const std::vector<Vec2i>& pairs, CV_IN_OUT DeviceMatches& matches CV_WRAP_DEFAULT(gpufeat::DeviceMatches()), const MatchFilter& filter = MatchFilter(), const std::vector<cuda::GpuMat>& predictedPoints = std::vector<cuda::GpuMat>(), const Queue& queue = Queue()) const;
    CV_WRAP void knnMatchAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT cuda::GpuMat& indices, CV_OUT cuda::GpuMat& distances, int k, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const;
    CV_WRAP void radiusMatchAsync(const cuda::GpuMat& queryDescriptors, const cuda::GpuMat& trainDescriptors, CV_OUT cuda::GpuMat& indices, CV_OUT cuda::GpuMat& distances, CV_OUT cuda::GpuMat& counts, float maxDistance, int capacity, const cuda::GpuMat& mask = cuda::GpuMat(), const Queue& queue = Queue()) const;
};

class ORB {
public:
    CV_WRAP virtual void detectAndComputeBatch(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_OUT std::vector<std::vector<KeyPoint>>& keypoints, CV_OUT std::vector<cuda::GpuMat>& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
};

class SIFT {
public:
    CV_WRAP virtual void detectAndComputeBatch(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_OUT std::vector<std::vector<KeyPoint>>& keypoints, CV_OUT std::vector<cuda::GpuMat>& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeArrays(const cuda::GpuMat& image, const cuda::GpuMat& mask = cuda::GpuMat(), CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAndComputeAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(const cuda::GpuMat& images, const cuda::GpuMat& masks = cuda::GpuMat(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(InputArrayOfArrays images, InputArrayOfArrays masks CV_WRAP_DEFAULT(noArray()), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void detectAsync(const std::vector<cuda::GpuMat>& images, const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>(), CV_IN_OUT DeviceFeatures& features, const Queue& queue = Queue()) = 0;
    CV_WRAP virtual void computeOrientations(const cuda::GpuMat& image, CV_IN_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors = cuda::GpuMat()) = 0;
    CV_WRAP virtual void readLevel(const cuda::GpuMat& image, gpufeat::SIFT::LevelKind kind, int octave, int layer, CV_OUT cuda::GpuMat& level) = 0;
};

}
}
