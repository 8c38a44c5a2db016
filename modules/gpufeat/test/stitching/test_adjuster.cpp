#include "stitching/stitching_scenes.hpp"
#include "test_precomp.hpp"

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

using Cameras = std::vector<detail::CameraParams>;

/// Cameras in a row with noisy matches, of which every seventh is wrong and marked so.
struct MatchedViews {
    MatchedViews(int count, double yawStep, int seed)
        : features(count), matches(size_t{1} * count * count), guesses(count) {
        RNG rng(seed + 1);
        std::vector<Matx33d> toPixels;
        for (int i = 0; i < count; ++i) {
            const Size size = features[i].img_size = i % 2 ? Size(640, 480) : Size(601, 500);
            const double focal = rng.uniform(650.0, 750.0);
            const Vec3d turn{i * yawStep, rng.gaussian(0.05), rng.gaussian(0.05)};
            const Matx33d camera(focal, 0, size.width / 2.0, 0, focal, size.height / 2.0, 0, 0, 1);
            toPixels.push_back(camera * Matx33d(rotationOf(turn[0], turn[1], turn[2])).t());
            guesses[i].focal = 800;
            // OpenCV's first estimates have the scale and the sign of a homography.
            guesses[i].R =
                Mat(Matx33f(rotationOf(turn[0] + rng.gaussian(0.05), 0, 0)) * (i == 1 ? -1.1F : 1.F));
        }
        for (int i = 0; i < count; ++i)
            for (int j = i + 1; j < count; ++j)
                match(i, j, toPixels[j] * toPixels[i].inv(), rng);
    }

    void match(int i, int j, const Matx33d& homography, RNG& rng) {
        detail::MatchesInfo& pair = matches[i * features.size() + j];
        for (int k = 0; k < 60; ++k) {
            const Vec3d from{rng.uniform(0.0, 600.0), rng.uniform(0.0, 480.0), 1};
            const Vec3d ray = homography * from;
            const Point2d to{ray[0] / ray[2] + rng.gaussian(k % 7 ? 0.7 : 50), ray[1] / ray[2]};
            if (ray[2] <= 0 || !Rect2d(0, 0, 600, 480).contains(to))
                continue;
            pair.matches.emplace_back(static_cast<int>(features[i].keypoints.size()),
                                      static_cast<int>(features[j].keypoints.size()), 0.F);
            features[i].keypoints.emplace_back(Point2d(from[0], from[1]), 1.F);
            features[j].keypoints.emplace_back(to, 1.F);
            pair.num_inliers += pair.inliers_mask.emplace_back(k % 7 != 0);
        }
        pair.confidence = pair.num_inliers / 5.0;
        if (pair.confidence > 0)
            pair.H = Mat(homography);
        matches[j * features.size() + i] = pair;
    }

    Cameras adjustedBy(detail::BundleAdjusterBase&& adjuster, int steps) const {
        Cameras cameras = guesses;
        adjuster.setTermCriteria({TermCriteria::COUNT + TermCriteria::EPS, steps, DBL_EPSILON});
        EXPECT_TRUE(adjuster(features, matches, cameras));
        return cameras;
    }

    std::vector<detail::ImageFeatures> features;
    std::vector<detail::MatchesInfo> matches;
    Cameras guesses;
};

TEST(BundleAdjuster, FindsOpenCvsCameras) {
    // The last is a whole turn. A single step shows that the way there is OpenCV's too.
    for (const auto& [count, yawStep] : {std::pair(2, 0.4), {5, 0.3}, {12, CV_PI / 6}})
        for (const int steps : {1, 1000}) {
            const MatchedViews views(count, yawStep, count);
            const Cameras found = views.adjustedBy(gpufeat::BundleAdjusterRay(), steps);
            const Cameras expected = views.adjustedBy(detail::BundleAdjusterRay(), steps);
            for (int i = 0; i < count; ++i) {
                EXPECT_NEAR(found[i].focal / expected[i].focal, 1, 2e-6) << count << " images, " << steps;
                EXPECT_LT(cv::norm(found[i].R, expected[i].R, NORM_INF), 2e-6)
                    << count << " images, " << steps;
            }
        }
}

TEST(BundleAdjuster, FailsOnNaNAndRefusesListsThatDoNotFit) {
    MatchedViews views(3, 0.3, 0);
    gpufeat::BundleAdjusterRay adjuster;
    views.guesses[1].focal = NAN;
    EXPECT_FALSE(adjuster(views.features, views.matches, views.guesses));
    const auto adjust = [&] { adjuster(views.features, views.matches, views.guesses); };
    views.features[0].keypoints.clear();
    EXPECT_TRUE(refuses(adjust, {"keypoint", "which has 0"}));
    views.matches[1].inliers_mask.clear();
    EXPECT_TRUE(refuses(adjust, {"inliers_mask has 0"}));
    views.guesses.pop_back();
    EXPECT_TRUE(refuses(adjust, {"2 cameras"}));
}

} // namespace
} // namespace opencv_test
#endif
