// The call that returns keypoints as a matrix. misc/python/perf/overhead.py repeats it from Python.

#include "detector_cases.hpp"

#include "support/trial.hpp"

namespace opencv_test {
namespace {

using namespace cv;

constexpr int featureCount = 2000;

template <class Container>
PreparedCase arraysCase(const Picture& picture, gpufeat::Backend backend) {
    struct Arrays {
        Container image, keypoints, descriptors;
    };
    const auto arrays = std::make_shared<Arrays>();
    arrays->image = copyAs(Container(), picture.image());
    const auto orb = gpufeat::ORB::create(featureCount);
    orb->setBackend(backend);
    return {[=] {
                orb->detectAndComputeArrays(arrays->image, noArray(), arrays->keypoints, arrays->descriptors);
            },
            [=] {
                return requireEqual(
                    {keypointsOfRows(copyToMat(arrays->keypoints)), copyToMat(arrays->descriptors)},
                    inRasterOrder(detectWith(*cv::ORB::create(featureCount), picture.image())));
            }};
}

template <class Place>
void addArrayCases(std::vector<BenchmarkCase>& cases) {
    using Container = typename decltype(Place::images)::value_type;
    if (!gpufeat::available(Place::backend))
        return;
    for (const Picture& picture : surveyPictures()) {
        const std::string name = surveyName("orb-arrays", picture);
        if (picture.name.rfind("size/", 0) != 0)
            continue;
        cases.push_back(
            {name + "/host", Place::name, [=] { return arraysCase<Mat>(picture, Place::backend); }});
        if (Place::hasContainer())
            cases.push_back(
                {name, Place::name, [=] { return arraysCase<Container>(picture, Place::backend); }});
    }
}

std::vector<BenchmarkCase> arrayCases() {
    std::vector<BenchmarkCase> cases;
    addArrayCases<OnCuda>(cases);
    addArrayCases<OnOpenCl>(cases);
    return cases;
}

const RegisteredCases registered(arrayCases);

} // namespace
} // namespace opencv_test
