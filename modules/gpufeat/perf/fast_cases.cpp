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
    return {name,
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
    for (const std::string size : {"small", "hd", "4k"})
        all.emplace_back(workload("fast/" + size, imageOf(size))).isStandard = true;
    for (const Picture& picture : surveyPictures())
        all.emplace_back(workload(surveyName("fast", picture), imageOf(picture))).capacity =
            picture.size.area() / 4;
    const auto image = imageOf(surveyBaseline());
    all.push_back(workload(surveyName("fast", "type", "8UC3"), imageOf(surveyBaseline(), CV_8UC3)));
    for (const int threshold : {5, 10, 20, 40})
        all.push_back(workload(surveyName("fast", "threshold", threshold), image, threshold));
    all.push_back(workload(surveyName("fast", "suppression", "off"), image, 20, false));
    all.push_back(workload(surveyName("fast", "ring", "5_8"), image, 20, true, StockFast::TYPE_5_8));
    all.push_back(workload(surveyName("fast", "ring", "7_12"), image, 20, true, StockFast::TYPE_7_12));
    return all;
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
CudaDetectorPeer cudaPeer(const FastWorkload& work) {
    const auto settings = work.create();
    // It drops the corners that exceed this before suppression.
    const int room = work.image().size().area() / 3;
    const auto fast = cuda::FastFeatureDetector::create(
        settings->getThreshold(), settings->getNonmaxSuppression(), StockFast::TYPE_9_16, room);
    return {[=](auto& s) { fast->detectAsync(s.image, s.rows, noArray(), s.stream); },
            [=](auto& s) { fast->convert(s.rows, s.fetched.keypoints); },
            [=](auto& s) {
                return format("%d keypoints; the CPU finds %zu", s.rows.cols,
                              work.expected().keypoints.size());
            }};
}
#endif

/// The blocking call, from a matrix on the device to another.
template <class Place>
void addArraysCase(std::vector<BenchmarkCase>& cases, const FastWorkload& work) {
    if (!work.isStandard || !gpufeat::available(Place::backend) || !Place::hasContainer())
        return;
    cases.push_back(
        {work.name + "/arrays", Place::name, [=]() -> PreparedCase {
             const auto detector = work.create();
             const auto place = std::make_shared<Place>();
             place->add(work.image());
             place->images.emplace_back();
             return {
                 [=] { detector->detectArrays(place->images[0], noArray(), place->images[1]); },
                 [=] {
                     return requireEqual({keypointsOfRows(copyToMat(place->images[1])), {}}, work.expected());
                 }};
         }});
}

std::vector<BenchmarkCase> fastCases() {
    std::vector<BenchmarkCase> cases;
    for (const FastWorkload& work : workloads()) {
        addDetectorCases(cases, work);
        addArraysCase<OnCuda>(cases, work);
        addArraysCase<OnOpenCl>(cases, work);
#ifdef HAVE_OPENCV_CUDAFEATURES2D
        // cv::cuda takes no colour and has one type.
        if (work.name != "survey/fast/type/8UC3" && work.create()->getType() == StockFast::TYPE_9_16)
            addCudaPeerCases(cases, work, [=] { return cudaPeer(work); });
#endif
        addStockOpenClCase(cases, work);
    }
    return cases;
}

const RegisteredCases registered(fastCases);

} // namespace
} // namespace opencv_test
