#include "detector_cases.hpp"

#include "corner_trials.hpp"

#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

std::string countOf(size_t corners) { return format("%zu corners", corners); }

#ifdef HAVE_OPENCV_CUDAIMGPROC
PreparedCase cudaPeer(const Mat& image, const CornerOptions& o, bool fromHost) {
    struct State {
        cuda::Stream stream;
        cuda::GpuMat image, corners;
        Mat fetched;
    };
    const auto peer = cuda::createGoodFeaturesToTrackDetector(
        image.type(), o.maxCorners, o.quality, o.minDistance, o.response.blockSize, o.response.isHarris);
    const auto state = std::make_shared<State>();
    state->image.upload(image);
    return {[=] {
                if (fromHost)
                    state->image.upload(image, state->stream);
                peer->detect(state->image, state->corners, noArray(), state->stream);
                state->stream.waitForCompletion();
                if (fromHost)
                    state->corners.download(state->fetched);
            },
            [=] { return countOf(state->corners.cols); }};
}
#endif

void addWorkload(std::vector<BenchmarkCase>& cases, const std::string& name,
                 const std::function<Mat()>& image, const CornerOptions& options, int capacity = 0) {
    const bool isStandard = name == "small" || name == "hd" || name == "4k";
    const Workload<gpufeat::GFTTDetector> work{"gftt/" + name,
                                               image,
                                               [=] { return options.create(); },
                                               [=] { return options.create<cv::GFTTDetector>(); },
                                               [=] { return greedyCorners(image(), options); },
                                               requireEqual,
                                               isStandard,
                                               capacity};
    addDetectorCases(cases, work);
#ifdef HAVE_OPENCV_CUDAIMGPROC
    if (OnCuda::hasContainer() && name != "hd-bgr") {
        cases.push_back({work.name, "cv::cuda", [=] { return cudaPeer(image(), options, false); }});
        cases.push_back({work.name + "/host", "cv::cuda", [=] { return cudaPeer(image(), options, true); }});
    }
#endif
    const auto count = [](const Features& features) { return countOf(features.keypoints.size()); };
    if (isStandard && OnOpenCl::hasContainer())
        cases.push_back({work.name, "cv-opencl",
                         [=] { return blockingCase(work.createStock, copyTo<OnOpenCl>(image()), count); }});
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
    const auto small = [] { return mosaic("small"); };
    const auto hd = [] { return mosaic("hd"); };
    addWorkload(cases, "small", small, {1000});
    addWorkload(cases, "hd", hd, {2000});
    addWorkload(cases, "4k", [] { return mosaic("4k"); }, {8000});
    // Inputs and settings that nothing was tuned on.
    addWorkload(cases, "aloe-1282x1110", [] { return sampleImage("aloeR.jpg"); }, {500, 0.01, 20});
    addWorkload(cases, "small-distance30", small, {150, 0.01, 30});
    addWorkload(cases, "hd-bgr", [] { return mosaic("hd", IMREAD_COLOR); }, {2000});
    addWorkload(cases, "hd-defaults", hd, {1000, 0.01, 1});
    addWorkload(cases, "hd-harris-block7", hd, {2000, 0.01, 10, {true, 7}});
    addWorkload(cases, "hd-all", hd, {0});
    addWorkload(cases, "hd-all-distance3", hd, {0, 0.001, 3});
    addWorkload(cases, "hd-distance300", hd, {0, 0.01, 300});
    // Patterns with the most peaks, ties and chains of conflicts.
    const Size size(1920, 1080);
    for (const int count : {2000, 0}) {
        const std::string suffix = count == 0 ? "-all" : "";
        addWorkload(cases, "hd-noise" + suffix, [=] { return noiseImage(size); }, {count});
        addWorkload(cases, "hd-dots" + suffix, [=] { return dotGrid(size); }, {count});
        addWorkload(
            cases, "hd-plateau" + suffix, [=] { return plateauPattern(size); }, {count}, 30000);
    }
    addFunctionCases<OnCuda>(cases);
    addFunctionCases<OnOpenCl>(cases);
    return cases;
}

const RegisteredCases registered(goodFeaturesCases);

} // namespace
} // namespace opencv_test
