// The survey of each stage from the features of two photographs to their geometry.

#include "container_cases.hpp"

#include "tracking/tracking_trials.hpp"

namespace opencv_test {
namespace {

using namespace cv;

/// Runs each stage once, so that any of them can then be repeated.
template <class Container>
struct Pair {
    Pair(const Mats& photographs, bool usesSift, int count) : images(copyEachAs(Container(), photographs)) {
        if (usesSift)
            gpufeat::SIFT::create(count, 3, 0.02)->detectAndComputeAsync(images, noArray(), features);
        else
            (orb = gpufeat::ORB::create(count))->detectAndComputeAsync(images, noArray(), features);
        norm = usesSift ? NORM_L2 : NORM_HAMMING;
        matcher = gpufeat::BFMatcher::create(norm);
        std::vector<KeyPoint> keypoints;
        Mat descriptors;
        features.download(keypoints, descriptors);
        Mat1f around;
        for (const KeyPoint& point : keypoints)
            around.push_back(Mat1f({1, 3}, {point.pt.x, point.pt.y, 30}));
        queries = copyAs(Container(), descriptors);
        windows = copyAs(Container(), around);
        matchFiltered();
        verify();
    }

    // Each returns how many matches it kept.
    int match(const gpufeat::MatchFilter& filter) {
        matcher->matchFeaturesAsync(features, features, {{0, 1}}, matches, filter);
        return matches.count();
    }
    int matchFiltered() { return match(gpufeat::MatchFilter(0.8F, true)); }
    int matchNearby() { return match(gpufeat::MatchFilter(0.8F, true, FLT_MAX, 30)); }
    int matchInWindows() {
        matcher->matchInWindowsAsync(queries, windows, features, matches, gpufeat::MatchFilter(0.8F), 1);
        return matches.count();
    }
    int verify() {
        verifier->verifyAsync(features, features, matches, geometry);
        return geometry.download().inliers.rows;
    }
    int matchGuided() {
        verifier->matchGuidedAsync(features, features, geometry, norm, matches,
                                   gpufeat::MatchFilter(0.8F, true));
        return matches.count();
    }
    int matchStereo() {
        orb->matchStereoAsync(images[0], images[1], features, disparities);
        return countNonZero(copyToMat(disparities) > 0);
    }

    std::vector<Container> images;
    Container queries;
    Container windows;
    Container disparities;
    int norm = 0;
    Ptr<gpufeat::ORB> orb;
    Ptr<gpufeat::BFMatcher> matcher;
    Ptr<gpufeat::TwoViewVerifier> verifier = gpufeat::TwoViewVerifier::create();
    gpufeat::DeviceFeatures features;
    gpufeat::DeviceMatches matches;
    gpufeat::DeviceGeometry geometry;
};

void addStages(std::vector<BenchmarkCase>& cases, const std::string& axis, const std::string& value,
               const std::function<Mats()>& photographs, int count, bool isRectified) {
    for (const bool usesSift : {false, true}) {
        const auto add = [&](const std::string& operation, auto stage) {
            addInEachContainer(
                cases, surveyName(operation + (usesSift ? "-sift" : "-orb"), axis, value), [=](auto kind) {
                    const auto pair = std::make_shared<Pair<decltype(kind)>>(photographs(), usesSift, count);
                    return PreparedCase{[=] { stage(*pair); },
                                        [=] {
                                            CV_Assert(stage(*pair) >= 15);
                                            return format("%d matches", stage(*pair));
                                        }};
                });
        };
        add("filtered", [](auto& pair) { return pair.matchFiltered(); });
        add("verify", [](auto& pair) { return pair.verify(); });
        add("guided", [](auto& pair) { return pair.matchGuided(); });
        if (!isRectified)
            continue;
        add("nearby", [](auto& pair) { return pair.matchNearby(); });
        add("windows", [](auto& pair) { return pair.matchInWindows(); });
        if (!usesSift)
            add("stereo", [](auto& pair) { return pair.matchStereo(); });
    }
}

std::vector<BenchmarkCase> pairCases() {
    std::vector<BenchmarkCase> cases;
    const auto shifted = [](const Picture& picture) {
        return remembered<Mats>([=] {
            return Mats{picture.image(), movedImage(picture.image(), 0, {-11.3, 0})};
        });
    };
    for (const int count : {200, 2000, 20000})
        addStages(cases, "features", std::to_string(count), shifted(surveyBaseline()), count, true);
    addStages(cases, "size", "641x479", shifted({"", {641, 479}}), 2000, true);
    for (const auto& [scene, first, second] :
         {std::tuple("street", "leuvenA.jpg", "leuvenB.jpg"), {"plant", "aloeL.jpg", "aloeR.jpg"}})
        addStages(cases, "scene", scene, remembered<Mats>([first = first, second = second] {
                      return Mats{sampleImage(first), sampleImage(second)};
                  }),
                  5000, false);
    return cases;
}

const RegisteredCases registered(pairCases);

} // namespace
} // namespace opencv_test
