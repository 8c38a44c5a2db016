// Written by write_overloads.py, for OpenCV's generator alone. scripts/lint --fix renews it.
// clang-format off

namespace cv {
namespace gpufeat {

class DeviceFeatures {
public:
    CV_WRAP void download(CV_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors = cuda::GpuMat(), int image = 0) const;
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
