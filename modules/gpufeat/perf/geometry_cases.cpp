#include "container_cases.hpp"

#include "geometry/estimator_trials.hpp"
#include "support/sample_images.hpp"

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

using Fit = decltype(&fitOnDevice);

/// From host vectors to a host result. Each call has the next of five scenes, since their times differ.
PreparedCase estimating(Fitted model, const SceneSettings& settings, Fit fit, int method,
                        gpufeat::Backend backend) {
    constexpr int scenes = 5;
    std::vector<Mats> points(scenes);
    for (int seed = 0; seed < scenes; ++seed)
        points[seed] = pointsFor(model, sceneFor(model, settings, seed));
    const auto found = std::make_shared<Mats>(scenes);
    return {[=, mask = Mat()]() mutable {
                const gpufeat::DeviceScope scope(backend);
                for (int seed = 0; seed < scenes; ++seed)
                    (*found)[seed] = fit(model, points[seed][0], points[seed][1], mask, method);
            },
            [=] {
                double sum = 0;
                for (int seed = 0; seed < scenes; ++seed)
                    sum += errorOf(model, sceneFor(model, settings, seed), (*found)[seed]);
                CV_Assert(fit != fitOnDevice ||
                          sum < scenes * toleranceFor(settings.count * settings.rightShare));
                return format("off by %.3g px", sum / scenes);
            },
            scenes};
}

/// With intrinsics, from the host to the host.
PreparedCase verifying(const SceneSettings& settings, gpufeat::Backend backend, int pairs = 1000) {
    SceneBatch batch;
    for (int seed = 0; seed < pairs; ++seed)
        batch.add(MatchedScene(settings, seed));
    const auto verifier = gpufeat::TwoViewVerifier::create();
    verifier->setBackend(backend);
    const auto found = std::make_shared<std::vector<gpufeat::TwoViewGeometry>>();
    return {[=] { *found = batch.verifiedBy(*verifier, MatchedScene::cameraRow); },
            [=] {
                const auto accepted = std::count_if(found->begin(), found->end(),
                                                    [](const auto& pair) { return !pair.inliers.empty(); });
                CV_Assert(settings.rightShare > 0 ? accepted == pairs : accepted < pairs / 100);
                return format("%td pairs accepted", accepted);
            },
            pairs};
}

std::string checkWall(const Mat& homography, int inliers) {
    const Mat truth = FileStorage(samplePath("H1to3p.xml"), FileStorage::READ)["H13"].mat();
    const std::vector<Point2f> corners{{0, 0}, {800, 0}, {0, 640}, {800, 640}};
    std::vector<Point2f> moved;
    perspectiveTransform(corners, moved, truth.inv() * homography);
    const double miss = norm(moved, corners) / 2;
    CV_Assert(miss < 10);
    return format("%d inliers; the corners are off by %.2g px", inliers, miss);
}

/// From two Mats to their homography on the host.
PreparedCase wallToHomography(gpufeat::Backend backend) {
    const Mats images{sampleImage("graf1.png"), sampleImage("graf3.png")};
    const auto sift = gpufeat::SIFT::create();
    sift->setBackend(backend);
    const auto matcher = gpufeat::BFMatcher::create();
    const auto verifier = gpufeat::TwoViewVerifier::create(gpufeat::MODEL_HOMOGRAPHY, 3);
    const auto found = std::make_shared<gpufeat::TwoViewGeometry>();
    return {
        [=, features = gpufeat::DeviceFeatures(), matches = gpufeat::DeviceMatches(),
         geometry = gpufeat::DeviceGeometry()]() mutable {
            sift->detectAndComputeAsync(images, noArray(), features);
            matcher->matchFeaturesAsync(features, features, {{0, 1}}, matches, gpufeat::MatchFilter(0.8F));
            verifier->verifyAsync(features, features, matches, geometry);
            *found = geometry.download();
        },
        [=] { return checkWall(found->H, found->inliers.rows); }};
}

#ifdef HAVE_OPENCV_CALIB3D
PreparedCase wallToHomographyWithOpenCv() {
    const Mats images{sampleImage("graf1.png"), sampleImage("graf3.png")};
    const auto found = std::make_shared<gpufeat::TwoViewGeometry>();
    return {[=, sift = cv::SIFT::create()] {
                std::vector<KeyPoint> keypoints[2];
                Mat descriptors[2];
                for (int i = 0; i < 2; ++i)
                    sift->detectAndCompute(images[i], noArray(), keypoints[i], descriptors[i]);
                std::vector<std::vector<DMatch>> nearest;
                cv::BFMatcher().knnMatch(descriptors[0], descriptors[1], nearest, 2);
                std::vector<Point2f> points[2];
                for (const std::vector<DMatch>& two : nearest) {
                    if (two[0].distance < 0.8F * two[1].distance) {
                        points[0].push_back(keypoints[0][two[0].queryIdx].pt);
                        points[1].push_back(keypoints[1][two[0].trainIdx].pt);
                    }
                }
                found->H = cv::findHomography(points[0], points[1], USAC_FAST, 3, found->inliers);
            },
            [=] { return checkWall(found->H, countNonZero(found->inliers)); }};
}
#endif

void addEstimators(std::vector<BenchmarkCase>& cases, const std::string& label, Fit fit, int method,
                   gpufeat::Backend backend = gpufeat::BACKEND_AUTO) {
    for (const Fitted model : allFitted)
        for (const Vec2i& size : {Vec2i(30, 90), {300, 90}, {2000, 50}, {2000, 25}, {50000, 50}}) {
            const bool hasMethod =
                method == gpufeat::RANSAC || (model != Fitted::similarity && model != Fitted::pnp);
            // Seven points are hardly ever all right among so many wrong ones.
            if (hasMethod && (model != Fitted::fundamental || size[1] > 25))
                cases.push_back(
                    {format("%s/%d-%d", nameOf(model).c_str(), size[0], size[1]), label, [=] {
                         return estimating(model, {size[0], size[1] / 100.0}, fit, method, backend);
                     }});
        }
}

template <class Place>
void addCasesOn(std::vector<BenchmarkCase>& cases) {
    if (!gpufeat::available(Place::backend))
        return;
    addEstimators(cases, Place::name, fitOnDevice, gpufeat::RANSAC, Place::backend);
    cases.push_back({"verify/60-0", Place::name, [] { return verifying({60, 0}, Place::backend); }});
    cases.push_back({"verify/700-80", Place::name, [] { return verifying({700, 0.8}, Place::backend); }});
    cases.push_back({"pair/graf/sift", Place::name, [] { return wallToHomography(Place::backend); }});
    for (const int pairs : {1, 10, 100})
        cases.push_back({surveyName("verify", "batch", format("of-%d", pairs)) + "/host", Place::name, [=] {
                             return verifying({300, 0.7}, Place::backend, pairs);
                         }});
}

/// The inliers go to the host, as the model does.
template <class Container>
PreparedCase fitting(Fitted model, const SceneSettings& settings, Fit fit, int method, int depth) {
    const auto points = copyEachAs(Container(), estimatorTrial(model, settings, 0, depth).inputs);
    const auto mask = std::make_shared<Mat>();
    return {[=] { fit(model, points[0], points[1], *mask, method); },
            [=] {
                const int inliers = model == Fitted::pnp || mask->empty() ? mask->rows : countNonZero(*mask);
                // With fewer right matches, the samples may not suffice.
                CV_Assert(settings.rightShare < 0.5 || inliers > settings.rightShare * settings.count / 2);
                return format("%d inliers", inliers);
            }};
}

void surveyEstimator(std::vector<BenchmarkCase>& cases, Fitted model) {
    const auto add = [&](const char* axis, const std::string& value, const SceneSettings& settings,
                         int method = gpufeat::RANSAC, int depth = CV_32F) {
        const std::string name = surveyName(nameOf(model), axis, value);
        addInEachContainer(cases, name, [=](auto kind) {
            return fitting<decltype(kind)>(model, settings, fitOnDevice, method, depth);
        });
#ifdef HAVE_OPENCV_CALIB3D
        // OpenCV takes up to seconds on the others.
        if (settings.rightShare >= 0.7 && settings.count <= 10000 && settings.noise < 1)
            cases.push_back({name + "/host", "cv-cpu",
                             [=] { return fitting<Mat>(model, settings, fitWithOpenCv, method, depth); }});
#endif
    };
    for (const int count : {20, 100, 1000, 10000, 100000})
        add("points", std::to_string(count), {count});
    for (const int percent : {0, 30, 50, 100})
        add("right", format("%d-percent", percent), {1000, percent / 100.0});
    add("scene", "noisy", {1000, 0.7, 0, std::nullopt, 1.1});
    add("type", typeName(CV_64FC2), {1000}, gpufeat::RANSAC, CV_64F);
    if (model >= Fitted::fundamental)
        add("scene", "planar", {1000, 0.7, 0.95});
    if (model != Fitted::pnp)
        add("method", "lmeds", {1000}, gpufeat::LMEDS);
    if (model == Fitted::homography)
        for (const int count : {4, 1000})
            add("least-squares", std::to_string(count), {count, 1}, 0);
}

template <class Container, class Recover>
PreparedCase recovering(int count, const Recover& recover) {
    const MatchedScene scene({count, 1});
    const auto points = copyEachAs(Container(), pointsFor(Fitted::essential, scene));
    const Mat essential = fitOnDevice(Fitted::essential, points[0], points[1]);
    const auto rotation = std::make_shared<Matx33d>();
    return {[=, translation = Mat()]() mutable {
                recover(essential, points[0], points[1], MatchedScene::camera, *rotation, translation,
                        noArray());
            },
            [=] {
                CV_Assert(scene.rotationError(*rotation) < 1);
                return format("off by %.2g degrees", scene.rotationError(*rotation));
            }};
}

void surveyPoseRecovery(std::vector<BenchmarkCase>& cases) {
    using Recover =
        int (*)(InputArray, InputArray, InputArray, InputArray, OutputArray, OutputArray, InputOutputArray);
    for (const int count : {30, 1000, 30000}) {
        const std::string name = surveyName("recover-pose", "points", count);
        addInEachContainer(cases, name, [=](auto kind) {
            return recovering<decltype(kind), Recover>(count, gpufeat::recoverPose);
        });
#ifdef HAVE_OPENCV_CALIB3D
        cases.push_back(
            {name + "/host", "cv-cpu", [=] { return recovering<Mat, Recover>(count, cv::recoverPose); }});
#endif
    }
}

std::vector<BenchmarkCase> geometryCases() {
    std::vector<BenchmarkCase> cases;
    addCasesOn<OnCuda>(cases);
    addCasesOn<OnOpenCl>(cases);
    for (const Fitted model : allFitted)
        surveyEstimator(cases, model);
    surveyPoseRecovery(cases);
#ifdef HAVE_OPENCV_CALIB3D
    addEstimators(cases, "cv-cpu", fitWithOpenCv, RANSAC);
    addEstimators(cases, "cv-usac", fitWithOpenCv, USAC_FAST);
    cases.push_back({"pair/graf/sift", "cv-cpu", wallToHomographyWithOpenCv});
#endif
    return cases;
}

const RegisteredCases registered(geometryCases);

} // namespace
} // namespace opencv_test
