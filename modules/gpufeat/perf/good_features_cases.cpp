#include "detector_cases.hpp"

#include "corners/corner_trials.hpp"

#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

#ifdef HAVE_OPENCV_CUDAIMGPROC
CudaDetectorPeer cudaPeer(int type, const CornerOptions& o) {
    const auto peer = cuda::createGoodFeaturesToTrackDetector(type, o.maxCorners, o.quality, o.minDistance,
                                                              o.response.blockSize, o.response.isHarris);
    return {[=](auto& s) { peer->detect(s.image, s.rows, noArray(), s.stream); },
            [corners = Mat()](auto& s) mutable { s.rows.download(corners); },
            [](auto& s) { return countOf(s.rows.cols); }};
}
#endif

void addWorkload(std::vector<BenchmarkCase>& cases, const std::string& name,
                 const std::function<Mat()>& image, const CornerOptions& options, int capacity = 0) {
    const bool isStandard = name.rfind("survey/", 0) != 0;
    const Workload<gpufeat::GFTTDetector> work{name,
                                               image,
                                               [=] { return options.create(); },
                                               [=] { return options.create<cv::GFTTDetector>(); },
                                               [=] { return greedyCorners(image(), options); },
                                               requireEqual,
                                               isStandard,
                                               capacity};
    addDetectorCases(cases, work);
#ifdef HAVE_OPENCV_CUDAIMGPROC
    if (name != "survey/gftt/type/8UC3")
        addCudaPeerCases(cases, work, [=] { return cudaPeer(image().type(), options); });
#endif
    addStockOpenClCase(cases, work);
}

/// A tracker that has 120 of its 150 points, and asks for the rest.
PreparedCase topUp(gpufeat::Backend backend) {
    const Mat image = mosaic("small");
    std::vector<Point2f> tracked;
    KeyPoint::convert(greedyCorners(image, {120, 0.01, 30}).keypoints, tracked);
    Mat mask(image.size(), CV_8U, 255);
    for (const Point2f& point : tracked)
        clearDisc(mask, point, 30);
    const CornerOptions options{30, 0.01, 30};
    const auto detector = options.create();
    detector->setBackend(backend);
    const auto found = std::make_shared<Features>();
    return {[=] { detector->detectAwayFrom(image, tracked, found->keypoints); },
            [=] { return requireEqual(*found, greedyCorners(image, options, mask)); }};
}

/// Its float image is one that only the free function takes as it is.
template <class Place>
void addFunctionCases(std::vector<BenchmarkCase>& cases) {
    if (!gpufeat::available(Place::backend) || !Place::hasContainer())
        return;
    cases.push_back({"gftt/small-top-up/host", Place::name, [] { return topUp(Place::backend); }});
    cases.push_back({"gftt/hd-ramp-all", Place::name, []() -> PreparedCase {
                         const Mat ramp = windingRamp({1920, 1080}, 5);
                         const auto place = std::make_shared<Place>();
                         place->add(ramp);
                         gpufeat::DeviceFeatures corners;
                         return {[=]() mutable {
                                     gpufeat::goodFeaturesToTrack(place->images[0], corners, 0, 0.01, 10,
                                                                  noArray(), 3, 3, false, 0.04, place->queue);
                                     place->wait();
                                 },
                                 [=] { return requireEqual(downloaded(corners), greedyCorners(ramp, {0})); }};
                     }});
}

std::vector<BenchmarkCase> goodFeaturesCases() {
    std::vector<BenchmarkCase> cases;
    addWorkload(cases, "gftt/small", imageOf("small"), {1000});
    addWorkload(cases, "gftt/hd", imageOf("hd"), {2000});
    addWorkload(cases, "gftt/4k", imageOf("4k"), {8000});

    for (const Picture& picture : surveyPictures())
        addWorkload(cases, surveyName("gftt", picture), imageOf(picture), {2000});
    const auto image = imageOf(surveyBaseline());
    addWorkload(cases, surveyName("gftt", "type", "8UC3"), imageOf(surveyBaseline(), CV_8UC3), {2000});
    for (const int count : {150, 500, 2000, 5000, 20000})
        addWorkload(cases, surveyName("gftt", "corners", count), image, {count});
    for (const double distance : {0, 1, 3, 10, 20, 30, 100, 300})
        addWorkload(cases, surveyName("gftt", "distance", distance), image, {2000, 0.01, distance});
    for (const double quality : {0.001, 0.01, 0.1})
        addWorkload(cases, surveyName("gftt", "quality", quality), image, {2000, quality});
    for (const int block : {2, 3, 5, 7})
        addWorkload(cases, surveyName("gftt", "harris-block", block), image, {2000, 0.01, 10, {true, block}});
    // Patterns with the most peaks, ties and chains of conflicts.
    const Size size = surveyBaseline().size;
    for (const int count : {2000, 0}) {
        const auto name = [=](const char* pattern) {
            return surveyName("gftt", count == 0 ? "unlimited" : "content", pattern);
        };
        addWorkload(cases, name("dots"), [=] { return dotGrid(size); }, {count});
        for (const int square : {8, 12, 40})
            addWorkload(cases, name("checkerboard-") + std::to_string(square),
                        [=] { return checkerboard(size, square); }, {count});
        addWorkload(
            cases, name("plateau"), [=] { return plateauPattern(size); }, {count}, 30000);
    }
    addWorkload(cases, surveyName("gftt", "unlimited", "photographs"), image, {0});
    addFunctionCases<OnCuda>(cases);
    addFunctionCases<OnOpenCl>(cases);
    return cases;
}

const RegisteredCases registered(goodFeaturesCases);

} // namespace
} // namespace opencv_test
