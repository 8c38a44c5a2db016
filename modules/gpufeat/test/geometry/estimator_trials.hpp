#pragma once

// Each of the functions that replace OpenCV's, behind one interface.

#include "geometry/geometry_scenes.hpp"
#include "support/trial.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CALIB3D
#include <opencv2/calib3d.hpp>
#endif

namespace opencv_test {

enum class Fitted { homography, affine, similarity, fundamental, essential, pnp };

constexpr Fitted allFitted[] = {Fitted::homography,  Fitted::affine,    Fitted::similarity,
                                Fitted::fundamental, Fitted::essential, Fitted::pnp};

inline std::string nameOf(Fitted model) {
    constexpr const char* names[] = {"homography", "affine", "similarity", "fundamental", "essential", "pnp"};
    return names[static_cast<int>(model)];
}

inline int fewestPointsOf(Fitted model) {
    constexpr int counts[] = {4, 3, 2, 7, 5, 4};
    return counts[static_cast<int>(model)];
}

/// A scene that the model can explain.
inline MatchedScene sceneFor(Fitted model, SceneSettings settings, int seed = 0) {
    if (model <= Fitted::similarity)
        settings.planarShare = 1;
    settings.onlyRolls = model == Fitted::affine || model == Fitted::similarity;
    return MatchedScene(settings, seed);
}

inline Mats pointsFor(Fitted model, const MatchedScene& scene) {
    return {model == Fitted::pnp ? cv::Mat(scene.places, true) : cv::Mat(scene.first, true),
            cv::Mat(scene.second, true)};
}

/// In pixels.
inline double errorOf(Fitted model, const MatchedScene& scene, const cv::Mat& found) {
    if (model == Fitted::pnp)
        return found.empty()
                   ? HUGE_VAL
                   : scene.poseError({cv::Vec3d(found.rowRange(0, 3)), cv::Vec3d(found.rowRange(3, 6))});
    return model == Fitted::essential     ? scene.essentialError(found)
           : model == Fitted::fundamental ? scene.epipolarError(found)
                                          : scene.cornerError(found);
}

/// Defines a function that fits a model with that library. A pose is a column of its rvec and its tvec, and
/// has indices in the place of a mask.
#define DEFINE_FIT(name, library)                                                                            \
    inline cv::Mat name(Fitted model, cv::InputArray from, cv::InputArray to,                                \
                        cv::OutputArray mask = cv::noArray(), int method = cv::gpufeat::RANSAC) {            \
        constexpr int trials = 10000;                                                                        \
        constexpr double sure = 0.999;                                                                       \
        if (model == Fitted::homography)                                                                     \
            return library::findHomography(from, to, method, 3, mask, trials, sure);                         \
        if (model == Fitted::affine)                                                                         \
            return library::estimateAffine2D(from, to, mask, method, 3, trials, sure);                       \
        if (model == Fitted::similarity)                                                                     \
            return library::estimateAffinePartial2D(from, to, mask, method, 3, trials, sure);                \
        if (model == Fitted::fundamental)                                                                    \
            return library::findFundamentalMat(from, to, method, 1.5, sure, trials, mask);                   \
        if (model == Fitted::essential)                                                                      \
            return library::findEssentialMat(from, to, MatchedScene::camera, method, sure, 1.5, trials,      \
                                             mask);                                                          \
        cv::Mat_<double> pose(6, 1);                                                                         \
        const bool exists =                                                                                  \
            library::solvePnPRansac(from, to, MatchedScene::camera, cv::noArray(), pose.rowRange(0, 3),      \
                                    pose.rowRange(3, 6), false, trials, 3, sure, mask);                      \
        return exists ? cv::Mat(pose) : cv::Mat();                                                           \
    }

DEFINE_FIT(fitOnDevice, cv::gpufeat)
#ifdef HAVE_OPENCV_CALIB3D
DEFINE_FIT(fitWithOpenCv, cv)
#endif

/// Three times what the noise leaves of a fit to that many right matches.
inline double toleranceFor(double rightMatches) { return 3 * 4 / std::sqrt(rightMatches); }

inline Trial estimatorTrial(Fitted model, const SceneSettings& settings, int seed, int depth = CV_32F) {
    const MatchedScene scene = sceneFor(model, settings, seed);
    Mats inputs = pointsFor(model, scene);
    for (cv::Mat& points : inputs)
        points.convertTo(points, depth);
    return {cv::format("%s of %d points", nameOf(model).c_str(), settings.count), inputs, 2,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* /*queue*/) {
                const cv::Mat found = fitOnDevice(model, in[0], in[1], out[0]);
                if (out[1].isGpuMat())
                    out[1].getGpuMatRef().upload(found);
                else
                    found.copyTo(out[1]);
            },
            [=](const Mats& /*in*/, const Mats& out) {
                const double error = errorOf(model, scene, out[1]);
                return error < toleranceFor(settings.count * settings.rightShare)
                           ? std::string()
                           : cv::format("the model is off by %g pixels", error);
            }};
}

} // namespace opencv_test
