// Batches of pairs, from the host and from the device.

#include "geometry/geometry_scenes.hpp"
#include "support/threads.hpp"
#include "test_precomp.hpp"

#include <set>

namespace opencv_test {
namespace {

using gpufeat::TwoViewGeometry;
using gpufeat::TwoViewVerifier;

bool areSame(const TwoViewGeometry& a, const TwoViewGeometry& b) {
    return a.kind == b.kind && areEqual(a.inliers, b.inliers) && areEqual(a.H, b.H) && areEqual(a.F, b.F) &&
           areEqual(a.E, b.E) && areEqual(a.R, b.R) && areEqual(a.t, b.t);
}

TwoViewGeometry verified(const MatchedScene& scene, InputArray cameras = MatchedScene::cameraRow,
                         gpufeat::TwoViewModel model = gpufeat::MODEL_AUTO) {
    SceneBatch batch;
    batch.add(scene);
    return batch.verifiedBy(*TwoViewVerifier::create(model), cameras)[0];
}

TEST(VerifierKernels, GiveACalibratedPairItsModelsAndInliers) {
    const MatchedScene scene({200, 0.8});
    const TwoViewGeometry found = verified(scene);
    ASSERT_EQ(found.kind, gpufeat::PAIR_CALIBRATED);
    EXPECT_LT(scene.epipolarError(found.F), 0.4);
    EXPECT_LT(scene.essentialError(found.E), 0.4);
    EXPECT_LT(scene.poseError({Matx33d(found.R), Vec3d(found.t)}), 2);
    Mat mask = Mat::zeros(200, 1, CV_8U);
    for (const Vec2i& match : Mat_<Vec2i>(found.inliers)) {
        EXPECT_EQ(match[0] + match[1], 199);
        mask.at<uchar>(match[0]) = 1;
    }
    EXPECT_GT(scene.agreement(mask), 0.98);
}

TEST(Verifier, TellsTheKindsApart) {
    const MatchedScene general({});
    const TwoViewGeometry withoutCameras = verified(general, noArray());
    EXPECT_EQ(withoutCameras.kind, gpufeat::PAIR_UNCALIBRATED);
    EXPECT_TRUE(withoutCameras.E.empty());
    EXPECT_EQ(verified(general, Matx16d(1920, 1080, 400, 1500, 200, 900)).kind, gpufeat::PAIR_UNCALIBRATED);
    for (const MatchedScene& scene : {MatchedScene({300, 0.7, 1}), MatchedScene({300, 0.7, 0, Vec3d()})}) {
        const TwoViewGeometry found = verified(scene);
        EXPECT_EQ(found.kind, gpufeat::PAIR_PLANAR_OR_PANORAMIC);
        EXPECT_LT(scene.cornerError(found.H), 1);
    }
    MatchedScene stamped({60, 0});
    for (int i = 0; i < 50; ++i) {
        stamped.first[i] = stamped.first[i] / 10;
        stamped.second[i] = stamped.first[i] + Point2f(3, 1);
    }
    EXPECT_EQ(verified(stamped).kind, gpufeat::PAIR_WATERMARK);
    EXPECT_EQ(verified(stamped, noArray()).kind, gpufeat::PAIR_PLANAR_OR_PANORAMIC);
}

TEST(Verifier, RejectsRandomMatchesHoweverMany) {
    for (const int count : {0, 14, 30, 60, 200, 400, 2000}) {
        const TwoViewGeometry found = verified(MatchedScene({count, 0}, count));
        EXPECT_EQ(found.kind, gpufeat::PAIR_DEGENERATE) << count << " matches";
        EXPECT_TRUE(found.inliers.empty() && found.F.empty() && found.H.empty());
    }
}

TEST(Verifier, TakesNoEvidenceFromRepeatedMatches) {
    SceneBatch batch;
    for (int seed = 0; seed < 10; ++seed) {
        batch.add(MatchedScene({8 + 3 * seed, 0}, seed));
        std::vector<Vec2i>& matches = batch.matches.back();
        const std::vector<Vec2i> once = matches;
        for (int copy = 0; copy < 2; ++copy)
            matches.insert(matches.end(), once.begin(), once.end());
    }
    for (const TwoViewGeometry& found : batch.verifiedBy(*TwoViewVerifier::create()))
        EXPECT_EQ(found.kind, gpufeat::PAIR_DEGENERATE);
}

TEST(Verifier, KeepsAWeakPair) {
    for (int seed = 0; seed < 5; ++seed)
        EXPECT_GE(verified(MatchedScene({32, 0.5}, seed)).inliers.rows, 16);
}

TEST(Verifier, FitsOneModelOnRequest) {
    const MatchedScene flat({300, 0.7, 1, {}, 0.5, true});
    for (const auto model : {gpufeat::MODEL_HOMOGRAPHY, gpufeat::MODEL_AFFINE, gpufeat::MODEL_SIMILARITY}) {
        const TwoViewGeometry found = verified(flat, noArray(), model);
        EXPECT_LT(flat.cornerError(found.H), 1);
        EXPECT_TRUE(found.kind == gpufeat::PAIR_PLANAR_OR_PANORAMIC && found.F.empty());
    }
    const MatchedScene deep({});
    EXPECT_LT(deep.epipolarError(verified(deep, noArray(), gpufeat::MODEL_FUNDAMENTAL).F), 0.4);
    EXPECT_LT(deep.essentialError(verified(deep, MatchedScene::cameraRow, gpufeat::MODEL_ESSENTIAL).E), 0.4);
}

TEST(Verifier, GivesAPairTheSameBytesInAnyBatch) {
    std::vector<MatchedScene> scenes;
    scenes.reserve(8);
    for (int i = 0; i < 8; ++i)
        scenes.emplace_back(SceneSettings{i * i * 20, i % 4 == 1 ? 0 : 0.6, i % 3 * 0.5}, i);
    std::fill(scenes[3].second.begin(), scenes[3].second.end(), Point2f(NAN, NAN));
    SceneBatch batch;
    for (const MatchedScene& scene : scenes)
        batch.add(scene);
    const Ptr<TwoViewVerifier> verifier = TwoViewVerifier::create();
    const std::vector<TwoViewGeometry> together = batch.verifiedBy(*verifier, MatchedScene::cameraRow);
    EXPECT_EQ(together[3].kind, gpufeat::PAIR_DEGENERATE);
    EXPECT_GT(together[4].inliers.rows, 180);
    onEightThreads([&](int i) { EXPECT_TRUE(areSame(verified(scenes[i]), together[i])) << "pair " << i; });
}

TEST(Verifier, TakesMorePairsThanOneLaunch) {
    SceneBatch batch;
    for (int i = 0; i < 1030; ++i)
        batch.add(MatchedScene({i % 100 == 29 ? 40 : i % 9, 0.8, 1}, i));
    const auto found = batch.verifiedBy(*TwoViewVerifier::create(gpufeat::MODEL_HOMOGRAPHY));
    for (int i = 0; i < 1030; ++i)
        EXPECT_EQ(found[i].inliers.rows, i % 100 == 29 ? 32 : 0) << "pair " << i;
}

TEST(Verifier, RefusesBadArguments) {
    SceneBatch batch;
    batch.add(MatchedScene({}));
    const Ptr<TwoViewVerifier> verifier = TwoViewVerifier::create(gpufeat::MODEL_ESSENTIAL);
    EXPECT_TRUE(refuses([&] { verifier->setMaxError(0); }, {"maxError"}));
    EXPECT_TRUE(refuses([&] { batch.verifiedBy(*verifier); }, {"MODEL_ESSENTIAL", "cameras"}));
    EXPECT_TRUE(refuses([&] { batch.verifiedBy(*verifier, Matx33d()); }, {"cameras has 3 rows"}));
    EXPECT_EQ(batch.verifiedBy(*verifier, MatchedScene::cameraRow)[0].kind, gpufeat::PAIR_CALIBRATED);
    verifier->setModel(gpufeat::MODEL_AUTO);
    batch.matches[0][5][1] = 300;
    EXPECT_TRUE(refuses([&] { batch.verifiedBy(*verifier); }, {"point 300 of image 1"}));
    std::vector<TwoViewGeometry> found;
    EXPECT_TRUE(
        refuses([&] { verifier->verify(batch.points, batch.pairs, Mats{Mat::zeros(2, 50, CV_32S)}, found); },
                {"2 rows of 50"}));
    batch.matches.clear();
    EXPECT_TRUE(refuses([&] { batch.verifiedBy(*verifier); }, {"0 lists of matches"}));
    const gpufeat::DeviceFeatures none;
    gpufeat::DeviceGeometry geometry;
    EXPECT_TRUE(refuses([&] { verifier->verifyAsync(none, none, {}, geometry); }, {"holds no"}));
    EXPECT_TRUE(refuses([&] { geometry.download(); }, {"holds 0 pairs"}));
}

/// Two views of a wall, two of a plant, and a blank image.
struct MatchedPhotographs {
    const std::vector<Vec2i> pairs{{0, 1}, {2, 3}, {0, 2}, {4, 0}};
    const gpufeat::MatchFilter filter{0.8F, true};
    gpufeat::DeviceFeatures features;
    gpufeat::DeviceMatches matches;

    explicit MatchedPhotographs(const gpufeat::Queue& queue = {}) {
        Mats images{sampleImage("graf1.png"), sampleImage("graf3.png"), sampleImage("aloeL.jpg"),
                    sampleImage("aloeR.jpg"), Mat::zeros(80, 80, CV_8U)};
        for (Mat& image : images)
            resize(image, image, {}, 0.5, 0.5, INTER_AREA);
        gpufeat::ORB::create(1000)->detectAndComputeAsync(images, noArray(), features, queue);
        gpufeat::BFMatcher(NORM_HAMMING)
            .matchFeaturesAsync(features, features, pairs, matches, filter, noArray(), queue);
    }

    std::vector<Point2f> pointsIn(int image) const {
        std::vector<Point2f> points;
        KeyPoint::convert(downloaded(features, image).keypoints, points);
        return points;
    }
};

std::vector<Vec2i> indicesIn(const gpufeat::DeviceMatches& matches, int pair) {
    std::vector<DMatch> list;
    matches.download(list, pair);
    std::vector<Vec2i> indices;
    indices.reserve(list.size());
    for (const DMatch& match : list)
        indices.emplace_back(match.queryIdx, match.trainIdx);
    return indices;
}

TEST(VerifierAsync, EqualsTheCallOnTheHost) {
    const UserQueue queue;
    const MatchedPhotographs given(queue.get());
    const Ptr<TwoViewVerifier> verifier = TwoViewVerifier::create();
    const Matx16d cameras(640, 555, 1800, 1800, 320, 277);
    gpufeat::DeviceGeometry geometry;
    verifier->verifyAsync(given.features, given.features, given.matches, geometry, cameras, noArray(),
                          queue.get());
    std::vector<TwoViewGeometry> found;
    geometry.downloadAll(found);
    SceneBatch batch{{}, given.pairs, {}};
    for (int image = 0; image < 5; ++image)
        batch.points.push_back(given.pointsIn(image));
    for (int pair = 0; pair < 4; ++pair)
        batch.matches.push_back(indicesIn(given.matches, pair));
    const std::vector<TwoViewGeometry> expected = batch.verifiedBy(*verifier, cameras);
    ASSERT_EQ(found.size(), 4U);
    for (int pair = 0; pair < 4; ++pair) {
        EXPECT_TRUE(areSame(found[pair], expected[pair]) && areSame(geometry.download(pair), expected[pair]));
        EXPECT_EQ(found[pair].inliers.rows > 30, pair < 2);
    }
}

TEST(VerifierAsync, MatchesAgainUnderTheModel) {
    const MatchedPhotographs given;
    const Ptr<TwoViewVerifier> verifier = TwoViewVerifier::create();
    for (const auto model : {gpufeat::MODEL_HOMOGRAPHY, gpufeat::MODEL_FUNDAMENTAL}) {
        verifier->setModel(model);
        gpufeat::DeviceGeometry geometry;
        gpufeat::DeviceMatches guided;
        verifier->verifyAsync(given.features, given.features, given.matches, geometry);
        verifier->matchGuidedAsync(given.features, given.features, geometry, NORM_HAMMING, guided,
                                   given.filter);
        EXPECT_EQ(guided.count(2) + guided.count(3), 0);
        const int pair = model == gpufeat::MODEL_HOMOGRAPHY ? 0 : 1;
        const TwoViewGeometry found = geometry.download(pair);
        const std::vector<Point2f> first = given.pointsIn(2 * pair);
        const std::vector<Point2f> second = given.pointsIn(2 * pair + 1);
        std::set<std::pair<int, int>> all;
        for (const Vec2i& match : indicesIn(guided, pair)) {
            const Vec3d to =
                Matx33d(pair == 0 ? found.H : found.F) * Vec3d(first[match[0]].x, first[match[0]].y, 1);
            const Vec3d seen(second[match[1]].x, second[match[1]].y, 1);
            EXPECT_LT(pair == 0 ? cv::norm(to / to[2] - seen)
                                : std::abs(to.dot(seen)) / std::hypot(to[0], to[1]) / std::sqrt(2),
                      4.01);
            all.emplace(match[0], match[1]);
        }
        const Mat_<Vec2i> inliers = found.inliers;
        EXPECT_GT(all.size(), 1.1 * inliers.rows);
        EXPECT_GT(std::count_if(inliers.begin(), inliers.end(),
                                [&](const Vec2i& match) {
                                    return all.count({match[0], match[1]});
                                }),
                  0.98 * inliers.rows);
    }
}

TEST(VerifierAsync, FindsThePoseThatTheCallOnTheHostFinds) {
    const MatchedPhotographs given;
    const Matx33d camera(500, 0, 200, 0, 500, 160, 0, 0, 1);
    const std::vector<Point2f> seen = given.pointsIn(0);
    std::vector<Point3f> wall;
    for (const Point2f& point : given.pointsIn(1))
        wall.emplace_back(point.x, point.y, wall.size() % 7 == 0 ? NAN : 0);
    std::vector<Point3f> places;
    std::vector<Point2f> pixels;
    for (const Vec2i& match : indicesIn(given.matches, 0)) {
        pixels.push_back(seen[match[0]]);
        places.push_back(wall[match[1]]);
    }
    Vec3d axis;
    Vec3d shift;
    std::vector<int> inliers;
    ASSERT_TRUE(gpufeat::solvePnPRansac(places, pixels, camera, noArray(), axis, shift, false, 100, 8, 0.99,
                                        inliers));
    forEachContainer([&](auto kind) {
        gpufeat::DeviceGeometry geometry;
        gpufeat::solvePnPRansacAsync(copyAs(kind, Mat(wall)), given.features, given.matches, camera,
                                     noArray(), geometry);
        const TwoViewGeometry found = geometry.download();
        ASSERT_EQ(found.inliers.rows, static_cast<int>(inliers.size()));
        EXPECT_EQ(mismatch(found.R, Mat(Affine3d(axis).rotation()), 1e-6), "");
        EXPECT_EQ(mismatch(found.t, Mat(shift), 1e-3), "");
    });
}

TEST(VerifierAsync, AnOverflowSpoilsOnlyItsOwnPair) {
    const Mat wall = sampleImage("graf1.png");
    const Mat corner = wall(Rect(300, 200, 130, 130));
    gpufeat::DeviceFeatures features(400);
    gpufeat::DeviceMatches matches;
    gpufeat::DeviceGeometry geometry;
    gpufeat::ORB::create(2000)->detectAndComputeAsync(Mats{wall, corner}, noArray(), features);
    gpufeat::BFMatcher(NORM_HAMMING).matchFeaturesAsync(features, features, {{0, 1}, {1, 1}}, matches);
    TwoViewVerifier::create()->verifyAsync(features, features, matches, geometry);
    std::vector<TwoViewGeometry> found;
    geometry.downloadAll(found);
    EXPECT_EQ(found[0].kind, gpufeat::PAIR_UNDEFINED);
    EXPECT_EQ(found[1].kind, gpufeat::PAIR_PLANAR_OR_PANORAMIC);
    EXPECT_TRUE(refuses([&] { geometry.download(0); }, {"capacity"}));
}

} // namespace
} // namespace opencv_test
