#pragma once

// Generated matches whose true geometry is known, and how far a model is from it.

#include <opencv2/core/affine.hpp>
#include <opencv2/gpufeat.hpp>

#include <optional>

namespace opencv_test {

struct SceneSettings {
    int count = 300;
    double rightShare = 0.7;
    /// These lie at a depth of 8, and the others at 4 to 12.
    double planarShare = 0;
    /// A unit vector is drawn if this is not set.
    std::optional<cv::Vec3d> translation = std::nullopt;
    double noise = 0.5;
    /// Whether the camera only turns about its axis.
    bool onlyRolls = false;
};

/// Two views of 1920x1080, with a focal length of 1000. Wrong matches are uniform.
struct MatchedScene {
    static inline const cv::Size size{1920, 1080};
    static inline const cv::Matx33d camera{1000, 0, 960, 0, 1000, 540, 0, 0, 1};
    /// For a TwoViewVerifier.
    static inline const cv::Matx<double, 1, 6> cameraRow{1920, 1080, 1000, 1000, 960, 540};

    cv::Matx33d rotation;
    cv::Vec3d translation;
    std::vector<cv::Point3f> places; // in the first camera's space
    std::vector<cv::Point2f> first;
    std::vector<cv::Point2f> second;
    std::vector<uchar> isRight;

    explicit MatchedScene(const SceneSettings& settings, int seed = 0) {
        cv::RNG rng((seed + 1) * 0x9E3779B97F4A7C15ULL);
        const auto normal = [&](double deviation) {
            return cv::Vec3d{rng.gaussian(deviation), rng.gaussian(deviation), rng.gaussian(deviation)};
        };
        const auto anywhere = [&] {
            return cv::Vec3d{rng.uniform(0.0, 1920.0), rng.uniform(0.0, 1080.0), 1};
        };
        const auto measured = [&](const cv::Vec3d& ray) {
            const cv::Vec3f pixel = ray / ray[2] + normal(settings.noise);
            return cv::Point2f(pixel[0], pixel[1]);
        };
        const double tilt = settings.onlyRolls ? 0 : 1;
        rotation = cv::Affine3d(normal(0.08).mul({tilt, tilt, 1})).rotation();
        translation = settings.translation.value_or(cv::normalize(normal(1)));
        for (int i = 0; i < settings.count; ++i)
            isRight.push_back(i < settings.rightShare * settings.count);
        if (settings.count > 0)
            cv::randShuffle(isRight, 1, &rng);
        for (const bool right : isRight) {
            const cv::Vec3d pixel = anywhere();
            const double depth = rng.uniform(0.0, 1.0) < settings.planarShare ? 8 : rng.uniform(4.0, 12.0);
            const cv::Vec3d place = camera.inv() * pixel * depth;
            places.emplace_back(cv::Vec3f(place));
            first.push_back(measured(pixel));
            second.push_back(measured(right ? camera * (rotation * place + translation) : anywhere()));
        }
    }

    cv::Matx33d homography() const {
        return camera * (rotation + translation * cv::Matx13d(0, 0, 1.0 / 8)) * camera.inv();
    }

    /// The mean distance from where the true homography takes the image's corners. An affine map will do.
    double cornerError(const cv::Mat& found) const {
        if (found.empty())
            return HUGE_VAL;
        cv::Matx33d map = cv::Matx33d::eye();
        std::copy_n(found.ptr<double>(), found.total(), map.val);
        double sum = 0;
        for (const cv::Vec3d& corner : {cv::Vec3d(0, 0, 1), {1920, 0, 1}, {0, 1080, 1}, {1920, 1080, 1}}) {
            const cv::Vec3d ours = map * corner;
            const cv::Vec3d right = homography() * corner;
            sum += cv::norm(ours / ours[2] - right / right[2]);
        }
        return sum / 4;
    }

    /// The root mean square of Sampson's error, for the places' images without noise.
    double epipolarError(const cv::Mat& fundamental) const {
        if (fundamental.empty())
            return HUGE_VAL;
        const cv::Matx33d matrix = fundamental.rowRange(0, 3);
        double sum = 0;
        for (const cv::Point3f& point : places) {
            const cv::Vec3d place(point.x, point.y, point.z);
            const cv::Vec3d moved = rotation * place + translation;
            const cv::Vec3d from = camera * place / place[2];
            const cv::Vec3d to = camera * moved / moved[2];
            const cv::Vec3d line = matrix * from;
            const cv::Vec3d back = matrix.t() * to;
            sum += std::pow(line.dot(to) / cv::norm(cv::Vec4d(line[0], line[1], back[0], back[1])), 2);
        }
        return std::sqrt(sum / static_cast<double>(places.size()));
    }

    double essentialError(const cv::Mat& essential) const {
        return essential.empty()
                   ? HUGE_VAL
                   : epipolarError(
                         cv::Mat(camera.inv().t() * cv::Matx33d(essential.rowRange(0, 3)) * camera.inv()));
    }

    /// In degrees.
    double rotationError(const cv::Matx33d& found) const {
        return cv::norm(found - rotation) / std::sqrt(2) * 180 / CV_PI;
    }

    /// The root mean square distance between the places' images with that pose and with the true one.
    double poseError(const cv::Affine3d& found) const {
        double sum = 0;
        for (const cv::Point3f& point : places) {
            const cv::Vec3d place(point.x, point.y, point.z);
            const cv::Vec3d ours = camera * (found * place);
            const cv::Vec3d right = camera * (rotation * place + translation);
            sum += cv::norm(ours / ours[2] - right / right[2], cv::NORM_L2SQR);
        }
        return std::sqrt(sum / static_cast<double>(places.size()));
    }

    /// The share of matches on which a mask agrees with the truth.
    double agreement(const cv::Mat& mask) const {
        return cv::countNonZero((mask != 0) == (cv::Mat(isRight) != 0)) / static_cast<double>(isRight.size());
    }
};

/// Some scenes as a TwoViewVerifier takes them.
struct SceneBatch {
    std::vector<std::vector<cv::Point2f>> points;
    std::vector<cv::Vec2i> pairs;
    std::vector<std::vector<cv::Vec2i>> matches;

    void add(const MatchedScene& scene) {
        const int count = static_cast<int>(scene.first.size());
        pairs.emplace_back(static_cast<int>(points.size()), static_cast<int>(points.size()) + 1);
        points.push_back(scene.first);
        points.emplace_back(scene.second.rbegin(), scene.second.rend());
        matches.emplace_back();
        for (int i = 0; i < count; ++i)
            matches.back().emplace_back(i, count - 1 - i);
    }

    std::vector<cv::gpufeat::TwoViewGeometry> verifiedBy(const cv::gpufeat::TwoViewVerifier& verifier,
                                                         cv::InputArray cameras = cv::noArray()) const {
        std::vector<cv::gpufeat::TwoViewGeometry> found;
        verifier.verify(points, pairs, matches, found, cameras);
        return found;
    }
};

} // namespace opencv_test
