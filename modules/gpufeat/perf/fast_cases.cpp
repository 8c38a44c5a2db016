#include "detector_cases.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;
using FastWorkload = Workload<gpufeat::FastFeatureDetector>;
using StockFast = cv::FastFeatureDetector;

FastWorkload workload(const std::string& name, const std::function<Mat()>& image, int threshold = 20,
                      bool suppresses = true, StockFast::DetectorType type = StockFast::TYPE_9_16) {
    return {"fast/" + name,
            image,
            [=] { return gpufeat::FastFeatureDetector::create(threshold, suppresses, type); },
            [=] { return StockFast::create(threshold, suppresses, type); },
            [=] {
                Features features;
                StockFast::create(threshold, suppresses, type)->detect(image(), features.keypoints);
                return features;
            },
            requireEqual};
}

std::vector<FastWorkload> workloads() {
    std::vector<FastWorkload> all;
    for (const char* size : {"small", "hd", "4k"})
        all.emplace_back(workload(size, [=] { return mosaic(size); })).isStandard = true;
    // Inputs and settings that nothing was tuned on.
    const auto hd = [] { return mosaic("hd"); };
    all.push_back(workload("aloe-1282x1110", [] { return sampleImage("aloeR.jpg"); }));
    all.push_back(workload("8k", [] { return repeat(mosaic("4k"), 2, 2); }));
    all.push_back(workload("hd-bgr", [] { return mosaic("hd", IMREAD_COLOR); }));
    all.push_back(workload("hd-noise", [] { return noiseImage(Size(1920, 1080)); }));
    all.push_back(workload("hd-threshold10", hd, 10));
    all.push_back(workload("hd-unsuppressed", hd, 20, false));
    all.push_back(workload("hd-5_8", hd, 20, true, StockFast::TYPE_5_8));
    all.push_back(workload("hd-7_12", hd, 20, true, StockFast::TYPE_7_12));
    return all;
}

std::string countBesideStock(const FastWorkload& work, size_t count) {
    return format("%zu keypoints; the CPU finds %zu", count, work.expected().keypoints.size());
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
PreparedCase cudaPeer(const FastWorkload& work, bool fromHost) {
    struct State {
        cuda::Stream stream;
        cuda::GpuMat image, rows;
        std::vector<KeyPoint> keypoints;
    };
    const auto settings = work.create();
    const Mat image = work.image();
    // It drops the corners that exceed this before suppression.
    const int room = image.rows * image.cols / 3;
    const auto fast = cuda::FastFeatureDetector::create(
        settings->getThreshold(), settings->getNonmaxSuppression(), StockFast::TYPE_9_16, room);
    const auto state = std::make_shared<State>();
    state->image.upload(image);
    return {[=] {
                if (fromHost)
                    state->image.upload(image, state->stream);
                fast->detectAsync(state->image, state->rows, noArray(), state->stream);
                state->stream.waitForCompletion();
                if (fromHost)
                    fast->convert(state->rows, state->keypoints);
            },
            [=] { return countBesideStock(work, state->rows.cols); }};
}
#endif

std::vector<BenchmarkCase> fastCases() {
    std::vector<BenchmarkCase> cases;
    for (const FastWorkload& work : workloads()) {
        addDetectorCases(cases, work);
#ifdef HAVE_OPENCV_CUDAFEATURES2D
        // cv::cuda takes no colour and has one type.
        if (OnCuda::hasContainer() && work.name != "fast/hd-bgr" &&
            work.create()->getType() == StockFast::TYPE_9_16) {
            cases.push_back({work.name, "cv::cuda", [=] { return cudaPeer(work, false); }});
            cases.push_back({work.name + "/host", "cv::cuda", [=] { return cudaPeer(work, true); }});
        }
#endif
        const auto count = [=](const Features& features) {
            return countBesideStock(work, features.keypoints.size());
        };
        if (work.isStandard && OnOpenCl::hasContainer())
            cases.push_back({work.name, "cv-opencl", [=] {
                                 return blockingCase(work.createStock, copyTo<OnOpenCl>(work.image()), count);
                             }});
    }
    return cases;
}

const RegisteredCases registered(fastCases);

} // namespace
} // namespace opencv_test
