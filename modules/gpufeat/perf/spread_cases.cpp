// ORB as a SLAM front end uses it.

#include "detector_cases.hpp"

#include "orb/spread_reference.hpp"
#include "support/trial.hpp"

namespace opencv_test {
namespace {

using namespace cv;
using OrbWorkload = Workload<gpufeat::ORB>;

OrbWorkload workload(const std::string& name, const std::function<Mat()>& image, int features) {
    const auto create = [=] {
        Ptr<gpufeat::ORB> orb = gpufeat::ORB::create(features);
        orb->setSpreadEvenly(true);
        return orb;
    };
    return {name, image, create, nullptr, [=] { return spreadReference(*create(), image()); }, requireEqual};
}

/// The time is that of both images.
PreparedCase stereoCase(const OrbWorkload& work, gpufeat::Backend backend) {
    const Mat left = work.image();
    const std::vector<Mat> pair{left, mosaic("hd")(Rect(Point(24, 0), left.size())).clone()};
    const Ptr<gpufeat::ORB> orb = work.on(backend);
    const auto keypoints = std::make_shared<std::vector<std::vector<KeyPoint>>>();
    const auto descriptors = std::make_shared<std::vector<Mat>>();
    return {[=] { orb->detectAndComputeBatch(pair, noArray(), *keypoints, *descriptors); },
            [=] {
                requireEqual({keypoints->at(0), descriptors->at(0)}, work.expected());
                return requireEqual({keypoints->at(1), descriptors->at(1)}, spreadReference(*orb, pair[1]));
            }};
}

template <class Container>
PreparedCase levelsCase(const Container& image, gpufeat::Backend backend) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    orb->setBackend(backend);
    const auto levels = std::make_shared<std::vector<Container>>();
    return {[=] { orb->readLevels(image, *levels); },
            [=] {
                Mat expected = copyToMat(image);
                for (const Mat& level : copyEachToMat(*levels)) {
                    resize(expected.clone(), expected, level.size(), 0, 0, INTER_LINEAR_EXACT);
                    CV_Assert(mismatch(level, expected).empty());
                }
                return format("%zu levels equal OpenCV's", levels->size());
            }};
}

template <class Place>
void addFrontEndCases(std::vector<BenchmarkCase>& cases, const OrbWorkload& small) {
    if (!gpufeat::available(Place::backend))
        return;
    cases.push_back(
        {small.name + "/stereo/host", Place::name, [=] { return stereoCase(small, Place::backend); }});
    cases.push_back(
        {"orb-levels/small/host", Place::name, [=] { return levelsCase(small.image(), Place::backend); }});
    if (Place::hasContainer())
        cases.push_back({"orb-levels/small", Place::name,
                         [=] { return levelsCase(copyTo<Place>(small.image()), Place::backend); }});
}

std::vector<BenchmarkCase> spreadCases() {
    std::vector<BenchmarkCase> cases;
    OrbWorkload small = workload("orb-spread/small", imageOf("small"), 1000);
    small.isStandard = true;
    addDetectorCases(cases, small);
    addFrontEndCases<OnCuda>(cases, small);
    addFrontEndCases<OnOpenCl>(cases, small);
    for (const Picture& picture : surveyPictures())
        addDetectorCases(cases, workload(surveyName("orb-spread", picture), imageOf(picture), 2000));
    return cases;
}

const RegisteredCases registered(spreadCases);

} // namespace
} // namespace opencv_test
