// The stages of cv::Stitcher that gpufeat replaces, on the UMats that it passes.

#include "cases.hpp"

#include "stitching/stitching_scenes.hpp"
#include "support/trial.hpp"

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

using namespace cv;

/// Six views of the size that Stitcher registers at.
struct Registration {
    std::vector<UMat> images;
    std::vector<detail::ImageFeatures> features;
    std::vector<detail::MatchesInfo> matches;

    Registration() {
        RNG rng(1);
        images =
            copyEachAs(UMat(), TurnedViews(sampleImage("aloeL.jpg", IMREAD_COLOR), {896, 672}, rng).images);
    }

    void findFeatures(const Ptr<Feature2D>& finder) {
        detail::computeImageFeatures(finder, images, features);
        ocl::finish();
    }
};

using MakeFinder = std::function<Ptr<Feature2D>()>;
using MakeMatcher = std::function<Ptr<detail::FeaturesMatcher>()>;

void addStages(std::vector<BenchmarkCase>& cases, const std::string& detector, const char* backend,
               const MakeFinder& makeFinder, const MakeMatcher& makeMatcher) {
    cases.push_back({"stitch/features/" + detector, backend, [=] {
                         const auto data = std::make_shared<Registration>();
                         return PreparedCase{[data, finder = makeFinder()] { data->findFeatures(finder); },
                                             [=] {
                                                 return format("%zu features in the first view",
                                                               data->features[0].keypoints.size());
                                             }};
                     }});
    cases.push_back({"stitch/matching/" + detector, backend, [=] {
                         const auto data = std::make_shared<Registration>();
                         data->findFeatures(makeFinder());
                         return PreparedCase{
                             [data, matcher = makeMatcher()] { (*matcher)(data->features, data->matches); },
                             [=] {
                                 CV_Assert(data->matches[1].num_inliers > 20);
                                 return format("%d inliers in the first pair", data->matches[1].num_inliers);
                             }};
                     }});
}

template <class Ours, class Stock>
void addDetector(std::vector<BenchmarkCase>& cases, const std::string& name) {
    for (const gpufeat::Backend backend : {gpufeat::BACKEND_CUDA, gpufeat::BACKEND_OPENCL}) {
        const auto onBackend = [=](auto object) {
            object->setBackend(backend);
            return object;
        };
        if (gpufeat::available(backend))
            addStages(
                cases, name, backend == gpufeat::BACKEND_CUDA ? "cuda" : "opencl",
                [=] { return onBackend(Ours::create()); },
                [=] { return onBackend(gpufeat::BestOf2NearestMatcher::create()); });
    }
    addStages(
        cases, name, ocl::useOpenCL() ? "cv-opencl" : "cv-cpu", [] { return Stock::create(); },
        [] { return makePtr<detail::BestOf2NearestMatcher>(); });
}

std::vector<BenchmarkCase> stitchingCases() {
    std::vector<BenchmarkCase> cases;
    addDetector<gpufeat::ORB, ORB>(cases, "orb");
    addDetector<gpufeat::SIFT, SIFT>(cases, "sift");
    return cases;
}

const RegisteredCases registered(stitchingCases);

} // namespace
} // namespace opencv_test
#endif
