// Read by OpenCV's Python generator and by no compiler. A class that has no CV_EXPORTS_W here adds its
// methods to the one that is already wrapped.

namespace cv {

// Declared once on the base, these reach every gpufeat detector. Stock ones refuse a GpuMat, as in C++.
class Feature2D {
public:
    CV_WRAP void detect(const cuda::GpuMat& image, CV_OUT std::vector<KeyPoint>& keypoints,
                        const cuda::GpuMat& mask = cuda::GpuMat());
    CV_WRAP void detect(const std::vector<cuda::GpuMat>& images,
                        CV_OUT std::vector<std::vector<KeyPoint>>& keypoints,
                        const std::vector<cuda::GpuMat>& masks = std::vector<cuda::GpuMat>());
    CV_WRAP void compute(const cuda::GpuMat& image, CV_IN_OUT std::vector<KeyPoint>& keypoints,
                         CV_OUT cuda::GpuMat& descriptors);
    CV_WRAP void compute(const std::vector<cuda::GpuMat>& images,
                         CV_IN_OUT std::vector<std::vector<KeyPoint>>& keypoints,
                         CV_OUT std::vector<cuda::GpuMat>& descriptors);
    CV_WRAP void detectAndCompute(const cuda::GpuMat& image, const cuda::GpuMat& mask,
                                  CV_OUT std::vector<KeyPoint>& keypoints, CV_OUT cuda::GpuMat& descriptors,
                                  bool useProvidedKeypoints = false);
};

namespace gpufeat {

/** @brief The stream or queue that an enqueue-only call adds its work to. */
class CV_EXPORTS_W Queue {
public:
    /** @brief One of the library's own queues. */
    CV_WRAP Queue();
    /** @brief An OpenCV stream, which the queue keeps alive. */
    CV_WRAP_PHANTOM(Queue(Ptr<cuda::Stream> stream));
    /** @brief The address of a cudaStream_t, which the caller keeps alive. */
    CV_WRAP_PHANTOM(Queue(size_t address));
    /** @brief OpenCV's OpenCL queue for this thread, which UMat uses. */
    CV_WRAP_PHANTOM(static Ptr<gpufeat::Queue> openCL());
    CV_WRAP Backend backend() const;
};

class BFMatcher {
public:
    /** @brief A copy of this class, where the base's method would return a DescriptorMatcher. */
    CV_WRAP_PHANTOM(Ptr<gpufeat::BFMatcher> clone(bool emptyTrainData = false));
};

class DeviceFeatures {
public:
    /** @brief Headers for results on CUDA, valid until this object is filled again. */
    CV_WRAP_AS(viewGpuMat)
    void view(CV_OUT cuda::GpuMat& keypoints, CV_OUT cuda::GpuMat& descriptors, CV_OUT cuda::GpuMat& summary,
              int image = 0) const;
    /** @brief Headers for results on Queue.openCL(), valid until this object is filled again. */
    CV_WRAP_AS(viewUMat)
    void view(CV_OUT UMat& keypoints, CV_OUT UMat& descriptors, CV_OUT UMat& summary, int image = 0) const;
};

class DeviceMatches {
public:
    /** @brief Headers for results on CUDA, valid until this object is filled again. */
    CV_WRAP_AS(viewGpuMat)
    void view(CV_OUT cuda::GpuMat& matches, CV_OUT cuda::GpuMat& summary, int pair = 0) const;
    /** @brief Headers for results on Queue.openCL(), valid until this object is filled again. */
    CV_WRAP_AS(viewUMat)
    void view(CV_OUT UMat& matches, CV_OUT UMat& summary, int pair = 0) const;
};

} // namespace gpufeat
} // namespace cv
