// The robust estimators against the truth, on easy scenes and on those that mislead RANSAC.

#include "geometry/estimator_trials.hpp"
#include "support/operation_checks.hpp"

namespace opencv_test {
namespace {

Trial drawEstimator(Size size, RNG& rng) {
    const Fitted model = allFitted[rng.uniform(0, static_cast<int>(std::size(allFitted)))];
    const SceneSettings settings{60 + static_cast<int>(std::min(size.area(), 40000000)) / 40,
                                 rng.uniform(0.6, 1.0)};
    return estimatorTrial(model, settings, rng.uniform(0, 1000), oneOf(rng, {CV_32F, CV_64F}));
}

GPUFEAT_TEST_OPERATION(Estimators, drawEstimator)

Mat fitTo(Fitted model, const Mats& points, OutputArray mask = noArray()) {
    return fitOnDevice(model, points[0], points[1], mask);
}

/// Expects a right model for each of that many scenes.
void expectRight(Fitted model, const SceneSettings& settings, int scenes, double tolerance) {
    for (int seed = 0; seed < scenes; ++seed) {
        const MatchedScene scene = sceneFor(model, settings, seed);
        EXPECT_LT(errorOf(model, scene, fitTo(model, pointsFor(model, scene))), tolerance)
            << nameOf(model) << ", seed " << seed;
    }
}

TEST(EstimatorsKernels, MarkTheRightMatchesOfEachModel) {
    for (const Fitted model : allFitted) {
        const MatchedScene scene = sceneFor(model, {300, 0.7});
        Mat mask;
        EXPECT_LT(errorOf(model, scene, fitTo(model, pointsFor(model, scene), mask)), toleranceFor(210));
        if (model == Fitted::pnp) {
            const Mat_<int> indices = mask;
            mask = Mat::zeros(300, 1, CV_8U);
            for (const int index : indices)
                mask.at<uchar>(index) = 1;
        }
        ASSERT_EQ(mask.size(), Size(1, 300));
        EXPECT_EQ(countNonZero(mask > 1), 0);
        EXPECT_GT(scene.agreement(mask), 0.98) << nameOf(model);
    }
}

TEST(Estimators, FindModelsAmongMostlyWrongMatches) {
    for (const Fitted model : allFitted) {
        const double share = model == Fitted::fundamental ? 0.42 : model == Fitted::essential ? 0.3 : 0.22;
        expectRight(model, {1000, share}, 4, toleranceFor(1000 * share));
    }
}

TEST(Estimators, AreExactWithoutNoise) {
    for (const Fitted model : allFitted)
        expectRight(model, {100, 1, 0, {}, 0}, 10, 0.002);
}

TEST(Estimators, FitAMinimalSample) {
    for (const Fitted model : allFitted)
        for (int seed = 0; seed < 20; ++seed) {
            const int count = fewestPointsOf(model);
            const MatchedScene scene = sceneFor(model, {count, 1, 0, {}, 0}, seed);
            Mat mask;
            const Mat found = fitTo(model, pointsFor(model, scene), mask);
            ASSERT_FALSE(found.empty()) << nameOf(model) << ", seed " << seed;
            EXPECT_EQ(model == Fitted::pnp ? mask.rows : countNonZero(mask), count);
        }
}

TEST(Estimators, FindThePoseOfFourNoisyCorners) {
    const std::vector<Point3f> marker{{-1, 1, 0}, {1, 1, 0}, {1, -1, 0}, {-1, -1, 0}};
    RNG rng(1);
    for (int draw = 0; draw < 200; ++draw) {
        const Affine3d pose(Vec3d{rng.gaussian(0.2), rng.gaussian(0.2), rng.gaussian(1)}, Vec3d(0, 0, 6));
        std::vector<Point2d> corners;
        for (const Point3f& corner : marker) {
            const Vec3d seen = MatchedScene::camera * (pose * Vec3d(corner.x, corner.y, 0));
            corners.emplace_back(seen[0] / seen[2] + rng.gaussian(0.7),
                                 seen[1] / seen[2] + rng.gaussian(0.7));
        }
        EXPECT_FALSE(fitOnDevice(Fitted::pnp, marker, corners).empty()) << "draw " << draw;
    }
}

TEST(Estimators, SeePastADominantPlane) {
    // A matrix that only fits the plane is several pixels off for the other points.
    for (const Fitted model : {Fitted::fundamental, Fitted::essential})
        expectRight(model, {1000, 0.6, 0.97}, 8, 0.25);
}

TEST(Estimators, FollowForwardAndSidewaysMotion) {
    for (const Vec3d& way : {Vec3d(0, 0, -1), Vec3d(1, 0, 0), Vec3d(0, 0.05, 0)})
        for (const Fitted model : {Fitted::fundamental, Fitted::essential, Fitted::pnp})
            expectRight(model, {400, 0.6, 0, way}, 3, toleranceFor(240));
}

TEST(Estimators, FindAPureRotation) {
    for (const double noise : {0.0, 0.5})
        for (int seed = 0; seed < 5; ++seed) {
            const MatchedScene scene({300, 0.6, 0, Vec3d(), noise}, seed);
            Mat mask;
            const Mat essential = fitOnDevice(Fitted::essential, scene.first, scene.second, mask);
            EXPECT_GT(scene.agreement(mask), 0.96);
            Matx33d rotation;
            Vec3d translation;
            gpufeat::recoverPose(essential, scene.first, scene.second, MatchedScene::camera, rotation,
                                 translation, 1e12, mask);
            EXPECT_LT(scene.rotationError(rotation), 0.1) << "seed " << seed;
            fitOnDevice(Fitted::fundamental, scene.first, scene.second, mask);
            EXPECT_GT(scene.agreement(mask), 0.96);
        }
}

TEST(Estimators, FindThePoseOfAFlatTarget) { expectRight(Fitted::pnp, {200, 0.5, 1}, 5, toleranceFor(100)); }

TEST(Estimators, GiveNothingForRepeatedOrCollinearPoints) {
    for (const Fitted model : allFitted)
        for (const double step : {0.0, 7.0}) {
            if (model == Fitted::similarity && step > 0)
                continue;
            Mats points = pointsFor(model, sceneFor(model, {40, 1}));
            for (const Mat& side : points)
                for (int i = 0; i < side.rows; ++i)
                    side.row(i).setTo(Scalar(100 + i * step, 50 + 2 * i * step, 9));
            Mat mask;
            EXPECT_TRUE(fitTo(model, points, mask).empty()) << nameOf(model) << ", step " << step;
            EXPECT_TRUE(model == Fitted::pnp ? mask.empty() : mask.rows == 40 && countNonZero(mask) == 0);
        }
}

TEST(Estimators, AreNotMisledByManyMatchesToOnePoint) {
    // Without a cross check, one feature can be the nearest neighbour of many.
    for (const Fitted model : allFitted) {
        MatchedScene scene = sceneFor(model, {400, 0.55});
        for (size_t i = 0; i < scene.second.size(); ++i)
            if (!scene.isRight[i])
                scene.second[i] = {700, 300};
        EXPECT_LT(errorOf(model, scene, fitTo(model, pointsFor(model, scene))), toleranceFor(220))
            << nameOf(model);
    }
}

TEST(Estimators, TakeNonFinitePointsForWrongMatches) {
    for (const Fitted model : allFitted) {
        const MatchedScene scene = sceneFor(model, {300, 0.6});
        const Mats points = pointsFor(model, scene);
        constexpr double hostile[] = {NAN, INFINITY, -3e38, 1e12, NAN};
        for (int i = 0; i < 300; ++i)
            if (!scene.isRight[i] && i % 3 == 0)
                points[i % 2].row(i).setTo(Scalar::all(hostile[i % 5]));
        EXPECT_LT(errorOf(model, scene, fitTo(model, points)), toleranceFor(180)) << nameOf(model);
        Mat(points[1]).setTo(Scalar::all(NAN));
        EXPECT_TRUE(fitTo(model, points).empty());
    }
}

TEST(Estimators, KeepTheirDigitsOnAMap) {
    const MatchedScene scene = sceneFor(Fitted::homography, {300, 0.7});
    const Scalar origin(500000, 5400000, 300);
    const Mat onMap = Mat_<Vec2d>(Mat(scene.second)) + origin;
    const Matx33d back(1, 0, -origin[0], 0, 1, -origin[1], 0, 0, 1);
    const Mat found = gpufeat::findHomography(scene.first, onMap, gpufeat::RANSAC);
    EXPECT_LT(scene.cornerError(Mat(back * Matx33d(found))), toleranceFor(210));

    const Mat pose = fitOnDevice(Fitted::pnp, Mat_<Vec3d>(Mat(scene.places)) + origin, scene.second);
    const Affine3d fromMap(Vec3d(pose.rowRange(0, 3)), Vec3d(pose.rowRange(3, 6)));
    EXPECT_LT(scene.poseError(fromMap * Affine3d(Matx33d::eye(), Vec3d(origin.val))), toleranceFor(210));
}

#ifdef HAVE_OPENCV_CALIB3D
TEST(Estimators, AreAtLeastAsAccurateAsOpenCvsBest) {
    for (const Fitted model : {Fitted::homography, Fitted::fundamental, Fitted::essential}) {
        double ours = 0;
        double theirs = 0;
        for (int seed = 0; seed < 30; ++seed) {
            const MatchedScene scene = sceneFor(model, {300, 0.7}, seed);
            ours += errorOf(model, scene, fitOnDevice(model, scene.first, scene.second));
            theirs += errorOf(model, scene,
                              fitWithOpenCv(model, scene.first, scene.second, noArray(), USAC_MAGSAC));
        }
        EXPECT_LE(ours, theirs) << nameOf(model);
    }
}
#endif

} // namespace
} // namespace opencv_test
