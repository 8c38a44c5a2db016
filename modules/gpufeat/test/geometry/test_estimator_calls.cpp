// The arguments and outputs of the functions that replace OpenCV's.

#include "geometry/estimator_trials.hpp"
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

const Matx33d& camera = MatchedScene::camera;

TEST(EstimatorCalls, EveryRobustMethodGivesTheSameModel) {
    const MatchedScene scene = sceneFor(Fitted::homography, {});
    const Mat expected = fitOnDevice(Fitted::homography, scene.first, scene.second);
    EXPECT_EQ(expected.at<double>(2, 2), 1);
    for (const int method : {gpufeat::LMEDS, gpufeat::RHO, gpufeat::USAC_DEFAULT, gpufeat::USAC_MAGSAC})
        EXPECT_TRUE(areEqual(fitOnDevice(Fitted::homography, scene.first, scene.second, noArray(), method),
                             expected));
}

TEST(EstimatorCalls, LeastMedianFollowsTheNoise) {
    const MatchedScene scene = sceneFor(Fitted::homography, {300, 0.8, 0, {}, 8});
    Mat mask;
    EXPECT_LT(
        scene.cornerError(fitOnDevice(Fitted::homography, scene.first, scene.second, mask, gpufeat::LMEDS)),
        8);
    EXPECT_GT(scene.agreement(mask), 0.95);
}

TEST(EstimatorCalls, LeastSquaresFitWhatSamplesWouldMiss) {
    const auto expectExact = [](const std::vector<Point2f>& from, const std::vector<Point2f>& to) {
        std::vector<Point2f> reached;
        perspectiveTransform(from, reached, gpufeat::findHomography(from, to));
        EXPECT_LT(cv::norm(reached, to, NORM_INF), 0.01);
    };
    expectExact({{0, 0}, {100, 0}, {100, 100}, {0, 100}}, {{10, 0}, {100, 7}, {0, 100}, {110, 120}});
    std::vector<Point2f> mostlyOnALine{{30, 90}, {150, 70}};
    for (int i = 0; i < 200; ++i)
        mostlyOnALine.emplace_back(i, 0);
    expectExact(mostlyOnALine, mostlyOnALine);

    MatchedScene scene = sceneFor(Fitted::homography, {100, 1});
    scene.second[0].x = NAN;
    EXPECT_LT(scene.cornerError(gpufeat::findHomography(scene.first, scene.second)), toleranceFor(100) / 2);
}

TEST(EstimatorCalls, PointsComeInAnyLayout) {
    const MatchedScene scene = sceneFor(Fitted::homography, {});
    const Mat column(scene.first);
    const Mat expected = fitOnDevice(Fitted::homography, scene.first, scene.second);
    Mat homogeneous;
    hconcat(column.reshape(1) * 2, Mat(column.rows, 1, CV_32F, 2), homogeneous);
    for (const Mat& points :
         {column.reshape(1), column.reshape(2, 1), Mat(Mat_<Vec2d>(column)), homogeneous}) {
        std::vector<uchar> mask;
        EXPECT_TRUE(areEqual(fitOnDevice(Fitted::homography, points, scene.second, mask), expected));
        EXPECT_EQ(mask.size(), scene.first.size());
    }
    const std::vector<Point> whole(scene.first.begin(), scene.first.end());
    EXPECT_LT(scene.cornerError(fitOnDevice(Fitted::homography, whole, scene.second)), 1);
}

TEST(EstimatorCalls, TooFewPointsGiveWhatOpenCvGives) {
    for (const Fitted model : allFitted)
        for (const int count : {0, fewestPointsOf(model) - 1}) {
            const Mats points = pointsFor(model, sceneFor(model, {count, 1}));
            const auto fit = [&] { return fitOnDevice(model, points[0], points[1]); };
            if (model == Fitted::homography || model == Fitted::pnp)
                EXPECT_TRUE(refuses(fit, {"needs 4"}));
            else
                EXPECT_TRUE(fit().empty());
        }
}

TEST(EstimatorCalls, RefuseBadArguments) {
    const MatchedScene scene({});
    const Mat first(scene.first);
    const Mat second(scene.second);
    EXPECT_TRUE(refuses([&] { gpufeat::findHomography(first, second.rowRange(0, 9)); }, {"300 and 9"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findHomography(Mat(9, 5, CV_32F), second); }, {"rows of 5"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findHomography(first, second, 5); }, {"method is 5"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::findHomography(first, second, gpufeat::RANSAC, NAN); }, {"threshold"}));
    EXPECT_TRUE(
        refuses([&] { gpufeat::findFundamentalMat(first, second, gpufeat::FM_8POINT); }, {"FM_8POINT"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findEssentialMat(first, second, Matx33d()); }, {"focal lengths"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findEssentialMat(first, second, Matx22d()); }, {"3x3"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findEssentialMat(first, second, camera, gpufeat::RANSAC, 2); },
                        {"confidence"}));
    EXPECT_TRUE(refuses([&] { gpufeat::findEssentialMat(first, second, camera, Vec3d(), camera, noArray()); },
                        {"3 distortion coefficients"}));
    Mat rotation;
    Mat translation;
    EXPECT_TRUE(refuses([&] { gpufeat::recoverPose(Mat(), first, second, camera, rotation, translation); },
                        {"E is 0x0"}));
}

TEST(EstimatorCalls, MatricesMeetTheirConstraintsInDoubles) {
    const MatchedScene scene({});
    Vec3d values;
    SVD::compute(fitOnDevice(Fitted::fundamental, scene.first, scene.second), values);
    EXPECT_LT(values[2], 1e-12 * values[1]);
    SVD::compute(fitOnDevice(Fitted::essential, scene.first, scene.second), values);
    EXPECT_LT(cv::norm(values - Vec3d(1, 1, 0) / std::sqrt(2)), 1e-12);
}

TEST(EstimatorCalls, AGuessKeepsItsTypeAndSurvivesAFailure) {
    MatchedScene scene({});
    Mat axis(1, 3, CV_32F, 7);
    Mat shift = axis.clone();
    const auto solve = [&] {
        return gpufeat::solvePnPRansac(scene.places, scene.second, camera, noArray(), axis, shift, true);
    };
    ASSERT_TRUE(solve());
    ASSERT_EQ(axis.size(), Size(3, 1));
    EXPECT_LT(scene.poseError({Vec3f(axis.ptr<float>()), Vec3f(shift.ptr<float>())}), 0.5);
    const Mat before = axis.clone();
    scene.places.assign(scene.places.size(), {});
    EXPECT_FALSE(solve());
    EXPECT_TRUE(areEqual(axis, before));
}

#ifdef HAVE_OPENCV_CALIB3D
TEST(EstimatorCalls, LeastSquaresEqualOpenCvs) {
    for (int seed = 0; seed < 10; ++seed) {
        const MatchedScene scene = sceneFor(Fitted::homography, {4 + seed * seed * 5, 1, 0, {}, 3}, seed);
        std::vector<Point2f> ours;
        std::vector<Point2f> theirs;
        perspectiveTransform(scene.first, ours, gpufeat::findHomography(scene.first, scene.second));
        perspectiveTransform(scene.first, theirs, cv::findHomography(scene.first, scene.second));
        EXPECT_LT(cv::norm(ours, theirs, NORM_INF), 0.02) << "seed " << seed;
    }
}

TEST(EstimatorCalls, RecoverPoseEqualsOpenCvs) {
    for (int seed = 0; seed < 10; ++seed) {
        const MatchedScene scene({}, seed);
        Mat inliers;
        const Mat essential = fitOnDevice(Fitted::essential, scene.first, scene.second, inliers);
        Mats ours{Mat(), Mat(), seed % 2 ? inliers : Mat(), Mat()};
        Mats theirs = copyEachAs(Mat(), ours);
        const double farthest = seed < 5 ? 50 : 9;
        EXPECT_EQ(gpufeat::recoverPose(essential, scene.first, scene.second, camera, ours[0], ours[1],
                                       farthest, ours[2], ours[3]),
                  cv::recoverPose(essential, scene.first, scene.second, camera, theirs[0], theirs[1],
                                  farthest, theirs[2], theirs[3]));
        for (int i = 0; i < 3; ++i)
            EXPECT_EQ(mismatch(ours[i], theirs[i], 1e-9), "");
        // A homogeneous point has no sign.
        EXPECT_EQ(mismatch(abs(ours[3]), abs(theirs[3]), 1e-6), "");
        EXPECT_LT(scene.rotationError(ours[0]), 0.1);
        EXPECT_LT(cv::norm(Vec3d(ours[1]) - scene.translation), 0.02);
    }
}

TEST(EstimatorCalls, UndoEveryKindOfDistortion) {
    const Mat_<double> all({1, 14}, {-0.2, 0.04, 0.002, -0.001, 0.003, 0.02, 0.01, 0.001, 0.002, -0.001,
                                     0.001, 0.001, 0.01, -0.02});
    const Matx33d other(800, 0, 700, 0, 850, 500, 0, 0, 1);
    for (const int count : {4, 5, 8, 12, 14}) {
        const Mat distortion = all.colRange(0, count);
        const MatchedScene scene({200, 1}, count);
        std::vector<Point2f> first;
        std::vector<Point2f> second;
        projectPoints(scene.places, Vec3d(), Vec3d(), camera, distortion * 0.5, first);
        projectPoints(scene.places, Affine3d(scene.rotation).rvec(), scene.translation, other, distortion,
                      second);
        std::reverse(second.begin(), second.begin() + 60);
        Vec3d axis;
        Vec3d shift;
        ASSERT_TRUE(
            gpufeat::solvePnPRansac(scene.places, second, other, distortion, axis, shift, false, 100, 1));
        EXPECT_LT(scene.poseError({axis, shift}), 0.01) << count << " coefficients";
        EXPECT_LT(scene.essentialError(
                      gpufeat::findEssentialMat(first, second, camera, distortion * 0.5, other, distortion)),
                  0.01);
        Mat essential;
        Matx33d rotation;
        EXPECT_NEAR(gpufeat::recoverPose(first, second, camera, distortion * 0.5, other, distortion,
                                         essential, rotation, shift),
                    140, 3);
        EXPECT_LT(scene.poseError({rotation, shift}), 0.1);
    }
}
#endif

} // namespace
} // namespace opencv_test
