#include "detector_cases.hpp"

#ifdef HAVE_OPENCV_CUDAFEATURES2D
#include <opencv2/cudafeatures2d.hpp>
#endif

#include <map>
#include <regex>

namespace opencv_test {
namespace {

using namespace cv;
using OrbWorkload = Workload<gpufeat::ORB>;

OrbWorkload workload(
    const std::string& name, const std::function<Mat()>& image, int features,
    const std::function<void(cv::ORB&)>& change = [](cv::ORB&) {}) {
    const auto changed = [=](auto orb) {
        change(*orb);
        return orb;
    };
    const auto stock = [=] { return changed(cv::ORB::create(features)); };
    return {name,
            image,
            [=] { return changed(gpufeat::ORB::create(features)); },
            stock,
            [=] { return inRasterOrder(detectWith(*stock(), image())); },
            requireEqual};
}

void addSurvey(std::vector<OrbWorkload>& all) {
    for (const Picture& picture : surveyPictures())
        all.push_back(workload(surveyName("orb", picture), imageOf(picture), 2000));
    const auto image = imageOf(surveyBaseline());
    all.push_back(workload(surveyName("orb", "type", "8UC3"), imageOf(surveyBaseline(), CV_8UC3), 2000));
    const auto vary = [&](const char* axis, std::initializer_list<double> values, auto set) {
        for (const double value : values)
            all.push_back(workload(surveyName("orb", axis, value), image, 2000,
                                   [=](cv::ORB& orb) { set(orb, value); }));
    };
    vary("features", {500, 2000, 5000, 10000, 20000, 50000},
         [](cv::ORB& orb, double n) { orb.setMaxFeatures(cvRound(n)); });
    vary("fast-threshold", {5, 10, 20, 40}, [](cv::ORB& orb, double n) { orb.setFastThreshold(cvRound(n)); });
    vary("patch", {15, 31, 33, 63}, [](cv::ORB& orb, double n) { orb.setPatchSize(cvRound(n)); });
    vary("scale", {1.05, 1.1, 1.2, 1.5, 2}, [](cv::ORB& orb, double factor) { orb.setScaleFactor(factor); });
    vary("levels", {1, 4, 8, 12}, [](cv::ORB& orb, double n) { orb.setNLevels(cvRound(n)); });
    vary("first-level", {0, 1}, [](cv::ORB& orb, double n) { orb.setFirstLevel(cvRound(n)); });
    vary("wta", {2, 3, 4}, [](cv::ORB& orb, double n) { orb.setWTA_K(cvRound(n)); });
    all.push_back(workload(surveyName("orb", "score", "fast"), image, 2000,
                           [](cv::ORB& orb) { orb.setScoreType(cv::ORB::FAST_SCORE); }));
    all.push_back(workload(
        surveyName("orb", "content", "dots"),
        [] {
            return dotGrid({1920, 1080});
        },
        2000));
    all.back().capacity = 140000;
}

std::vector<OrbWorkload> workloads() {
    std::vector<OrbWorkload> all{workload("orb/small", imageOf("small"), 1000),
                                 workload("orb/hd", imageOf("hd"), 2000),
                                 workload("orb/4k", imageOf("4k"), 8000)};
    for (OrbWorkload& work : all)
        work.isStandard = true;
    addSurvey(all);
    return all;
}

#ifdef HAVE_OPENCV_CUDAFEATURES2D
std::string agreementWithStock(const OrbWorkload& work, const Features& actual) {
    const Features& expected = work.expected();
    const auto placeOf = [](const KeyPoint& k) {
        return std::tuple(k.octave, cvRound(k.pt.x), cvRound(k.pt.y));
    };
    std::map<std::tuple<int, int, int>, int> rows;
    for (int i = 0; i < actual.descriptors.rows; ++i)
        rows[placeOf(actual.keypoints[i])] = i;
    double samePlace = 0;
    double sameDescriptor = 0;
    for (int i = 0; i < expected.descriptors.rows; ++i)
        if (const auto row = rows.find(placeOf(expected.keypoints[i])); row != rows.end()) {
            ++samePlace;
            sameDescriptor += cv::norm(actual.descriptors.row(row->second), expected.descriptors.row(i)) == 0;
        }
    return format("%.1f%% of OpenCV's keypoints, %.1f%% with the same descriptor",
                  100 * samePlace / expected.descriptors.rows,
                  100 * sameDescriptor / expected.descriptors.rows);
}

CudaDetectorPeer cudaPeer(const OrbWorkload& work) {
    const auto stock = work.create();
    const auto orb =
        cuda::ORB::create(stock->getMaxFeatures(), static_cast<float>(stock->getScaleFactor()),
                          stock->getNLevels(), 31, stock->getFirstLevel(), stock->getWTA_K(),
                          stock->getScoreType(), stock->getPatchSize(), stock->getFastThreshold(), true);
    const auto fetch = [=](CudaDetectorPeer::State& s) {
        orb->convert(s.rows, s.fetched.keypoints);
        s.descriptors.download(s.fetched.descriptors);
    };
    return {[=](auto& s) {
                orb->detectAndComputeAsync(s.image, noArray(), s.rows, s.descriptors, false, s.stream);
            },
            fetch,
            [=](auto& s) {
                fetch(s);
                return agreementWithStock(work, s.fetched);
            }};
}
#endif

std::vector<BenchmarkCase> orbCases() {
    std::vector<BenchmarkCase> cases;
    for (const OrbWorkload& work : workloads()) {
        addDetectorCases(cases, work);
#ifdef HAVE_OPENCV_CUDAFEATURES2D
        // cv::cuda::ORB takes no colour, no levels smaller than its border and no large patch.
        static const std::regex refused("8UC3|320x240|scale/2|patch/63");
        if (!std::regex_search(work.name, refused))
            addCudaPeerCases(cases, work, [=] { return cudaPeer(work); });
#endif
        addStockOpenClCase(cases, work);
    }
    return cases;
}

const RegisteredCases registered(orbCases);

} // namespace
} // namespace opencv_test
