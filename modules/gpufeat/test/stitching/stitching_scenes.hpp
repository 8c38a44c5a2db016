#pragma once

// Overlapping views of a photograph, whose cameras are known.

#include "support/sample_images.hpp"
#include "warp/warp_references.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/gpufeat/stitching.hpp>

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {

/// Two rows of three views, through a lens that sees less than half of the photograph each way.
class TurnedViews {
public:
    TurnedViews(const cv::Mat& photograph, cv::Size size, cv::RNG& rng) : focal_(1.2 * size.width) {
        const double wideFocal = 0.55 * std::min<double>(photograph.cols, 1.35 * photograph.rows);
        const View wide(Warper::PLANE, photograph.size(), wideFocal, cv::Matx33f::eye());
        for (const double pitch : {-0.13, 0.13})
            for (const double yaw : {-0.27, 0.0, 0.27}) {
                const cv::Vec3d shake(rng.gaussian(0.01), rng.gaussian(0.01), rng.gaussian(0.02));
                const View view(Warper::PLANE, size, focal_,
                                rotationOf(yaw + shake[0], pitch + shake[1], shake[2]));
                cv::warpPerspective(photograph, images.emplace_back(), wide.K * view.R * view.K.inv(), size,
                                    cv::INTER_CUBIC | cv::WARP_INVERSE_MAP);
                rotations_.emplace_back(view.R);
            }
    }

    /// The mean error of the focal lengths, as a share, and of the rotations between views, in degrees.
    cv::Vec2d errorsOf(const std::vector<cv::detail::CameraParams>& cameras) const {
        CV_Assert(cameras.size() == images.size());
        const auto count = static_cast<double>(cameras.size());
        cv::Vec2d errors;
        for (size_t i = 0; i < cameras.size(); ++i) {
            errors[0] += std::abs(cameras[i].focal / focal_ - 1) / count;
            for (size_t j = 0; j < i; ++j) {
                const cv::Matx33d found = cv::Matx33d(cameras[i].R).t() * cv::Matx33d(cameras[j].R);
                const double radians = cv::norm(found - rotations_[i].t() * rotations_[j]) / std::sqrt(2);
                errors[1] += radians * 180 / CV_PI / (count * (count - 1) / 2);
            }
        }
        return errors;
    }

    std::vector<cv::Mat> images;

private:
    double focal_;
    std::vector<cv::Matx33d> rotations_;
};

inline cv::Ptr<cv::Stitcher> stitcherOnDevice(const cv::Ptr<cv::Feature2D>& finder) {
    cv::Ptr<cv::Stitcher> stitcher = cv::Stitcher::create();
    stitcher->setFeaturesFinder(finder);
    stitcher->setFeaturesMatcher(cv::makePtr<cv::gpufeat::BestOf2NearestMatcher>());
    stitcher->setWarper(cv::makePtr<cv::gpufeat::SphericalWarper>());
    return stitcher;
}

} // namespace opencv_test
#endif
