// Stereo matching, and matching in windows.

#include "matching/matcher_support.hpp"
#include "tracking/tracking_trials.hpp"

namespace opencv_test {
namespace {

struct StereoPair {
    StereoPair(const Mat& leftImage, const Mat& rightImage, int features = 600)
        : orb(gpufeat::ORB::create(features)), images{leftImage, rightImage},
          left(detectWith(*orb, leftImage)), right(detectWith(*orb, rightImage)) {}

    Mat1f disparities(const gpufeat::StereoFilter& filter = gpufeat::StereoFilter(),
                      OutputArray partners = noArray()) const {
        Mat1f found;
        orb->matchStereo(images[0], images[1], left.keypoints, left.descriptors, right.keypoints,
                         right.descriptors, found, partners, filter);
        return found;
    }

    Ptr<gpufeat::ORB> orb;
    Mats images;
    Features left;
    Features right;
};

StereoPair shiftedPair(double disparity) {
    const Mat left = sampleImage("graf1.png")(Rect(100, 100, 480, 320)).clone();
    return {left, movedImage(left, 0, {-disparity, 0}) + 9};
}

std::vector<float> withoutNan(const Mat1f& values) {
    std::vector<float> kept;
    std::copy_if(values.begin(), values.end(), std::back_inserter(kept),
                 [](float value) { return !std::isnan(value); });
    std::sort(kept.begin(), kept.end());
    return kept;
}

TEST(OrbStereo, FindsPartsOfAPixel) {
    for (const double disparity : {12.25, 30.5}) {
        const std::vector<float> errors = withoutNan(abs(shiftedPair(disparity).disparities() - disparity));
        ASSERT_GT(errors.size(), 350U);
        EXPECT_LT(errors[errors.size() / 2], 0.08);
        EXPECT_LT(errors[errors.size() * 98 / 100], 0.5);
    }
}

TEST(OrbStereo, AgreesWithMeasuredDisparities) {
    const StereoPair pair(sampleImage("aloeL.jpg"), sampleImage("aloeR.jpg"), 1000);
    const Mat1b truth = sampleImage("aloeGT.png");
    const auto shareRight = [&](const Mat1f& found, int least) {
        int compared = 0;
        int right = 0;
        for (int i = 0; i < found.rows; ++i)
            if (const int expected = truth(pair.left.keypoints[i].pt);
                expected > 0 && !std::isnan(found(i))) {
                ++compared;
                right += std::abs(found(i) - static_cast<float>(expected)) <= 2;
            }
        EXPECT_GT(compared, least);
        return 1.0 * right / compared;
    };
    const double ofAll = shareRight(pair.disparities(gpufeat::StereoFilter(0, 256, 75, 2, 1, 0)), 200);
    EXPECT_GT(shareRight(pair.disparities(), 150), std::max(ofAll, 0.85));
}

TEST(OrbStereo, PartnersAreTheNearestThatTheFilterAllows) {
    const StereoPair pair = shiftedPair(20);
    Mat1i partners;
    const Mat1f found = pair.disparities(gpufeat::StereoFilter(10, 60, 40, 1, 0, 0), partners);
    const std::vector<float> scales = pair.orb->getLevelScales();
    Mat1b allowed(found.rows, pair.right.descriptors.rows);
    allowed.forEach([&](uchar& allows, const int* at) {
        const KeyPoint& a = pair.left.keypoints[at[0]];
        const KeyPoint& b = pair.right.keypoints[at[1]];
        allows = a.octave == b.octave && std::abs(a.pt.y - b.pt.y) <= scales[a.octave] &&
                 std::abs(a.pt.x - 35 - b.pt.x) <= 25;
    });
    std::vector<DMatch> nearest;
    cv::BFMatcher(NORM_HAMMING).match(pair.left.descriptors, pair.right.descriptors, nearest, allowed);
    int agreeing = 0;
    for (const DMatch& match : nearest)
        agreeing += match.distance <= 40 && partners(match.queryIdx) == match.trainIdx;
    EXPECT_GT(agreeing, 250);
    EXPECT_EQ(agreeing, countNonZero(partners >= 0));
    EXPECT_EQ(static_cast<size_t>(agreeing), withoutNan(found).size());
    EXPECT_LT(withoutNan(pair.disparities(gpufeat::StereoFilter(25, INFINITY, 30))).size(), 10U);
}

TEST(OrbStereo, TheEnqueuedFormGivesTheSame) {
    const StereoPair pair = shiftedPair(7.3);
    const Mat1f expected = pair.disparities();
    gpufeat::DeviceFeatures features;
    Mat refused;
    EXPECT_TRUE(
        refuses([&] { pair.orb->matchStereoAsync(pair.images[0], pair.images[1], features, refused); },
                {"0 images"}));
    forEachContainer([&](auto found) {
        const auto images = copyEachAs(found, pair.images);
        pair.orb->detectAndComputeAsync(images, noArray(), features);
        pair.orb->matchStereoAsync(images[0], images[1], features, found);
        const Mat all = copyToMat(found);
        ASSERT_EQ(all.rows, features.capacity());
        EXPECT_EQ(mismatch(all.rowRange(0, expected.rows), expected), "");
        EXPECT_EQ(withoutNan(all), withoutNan(expected));
    });
}

TEST(OrbStereoKernels, SenselessKeypointsHaveNoPartner) {
    const Mat image = noiseImage({110, 90});
    StereoPair pair(image, movedImage(image, 0, {-3, 0}));
    ASSERT_GT(pair.left.keypoints.size(), 10U);
    pair.left.keypoints[0].pt.x = NAN;
    pair.left.keypoints[1].octave = 1 << 20;
    pair.left.keypoints[2].pt = {-1e30F, 1e30F};
    const Mat1f found = pair.disparities();
    EXPECT_TRUE(withoutNan(found.rowRange(0, 3)).empty());
    EXPECT_FALSE(withoutNan(found).empty());
    pair.right = {};
    EXPECT_TRUE(withoutNan(pair.disparities()).empty());
    pair.left.keypoints.pop_back();
    EXPECT_TRUE(refuses([&] { pair.disparities(); }, {"leftDescriptors"}));
    pair.left = {};
    EXPECT_TRUE(pair.disparities().empty());
}

TEST(MatcherWindows, EqualADenseMask) {
    const StereoPair pair = shiftedPair(5);
    Mat1f windows;
    for (const KeyPoint& point : pair.left.keypoints) {
        const auto octave = static_cast<float>(point.octave);
        windows.push_back(
            Mat1f({1, 6}, {point.pt.x, point.pt.y, 9 + 3 * octave, 4 + octave, octave - 1, octave}));
    }
    windows(3, 0) = NAN;
    gpufeat::DeviceFeatures features;
    pair.orb->detectAndComputeAsync(pair.images, noArray(), features);
    const gpufeat::BFMatcher matcher(NORM_HAMMING);
    for (const int columns : {3, 4, 6}) {
        Mat1b allowed(windows.rows, pair.right.descriptors.rows);
        allowed.forEach([&](uchar& allows, const int* at) {
            const float* window = windows[at[0]];
            const KeyPoint& point = pair.right.keypoints[at[1]];
            const auto octave = static_cast<float>(point.octave);
            allows = std::abs(point.pt.x - window[0]) <= window[2] &&
                     std::abs(point.pt.y - window[1]) <= window[std::min(columns - 1, 3)] &&
                     (columns < 6 || (octave >= window[4] && octave <= window[5]));
        });
        const gpufeat::MatchFilter filter(0.9F, columns != 4, 60);
        const Matches expected =
            stockFiltered(pair.left.descriptors, pair.right.descriptors, NORM_HAMMING, filter, allowed);
        ASSERT_GT(expected.size(), 100U);
        Matches found;
        matcher.matchInWindows(pair.left.descriptors, windows.colRange(0, columns), pair.right.keypoints,
                               pair.right.descriptors, found, filter);
        EXPECT_SAME_MATCHES(found, expected);
        gpufeat::DeviceMatches onDevice;
        matcher.matchInWindowsAsync(pair.left.descriptors, windows.colRange(0, columns), features, onDevice,
                                    filter, 1);
        onDevice.download(found);
        EXPECT_SAME_MATCHES(found, expected);
    }
    Matches none{DMatch()};
    matcher.matchInWindows(Mat(), Mat(), pair.right.keypoints, pair.right.descriptors, none);
    EXPECT_TRUE(none.empty());
    matcher.matchInWindows(pair.left.descriptors, windows, {}, Mat(), none);
    EXPECT_TRUE(none.empty());
    EXPECT_TRUE(refuses(
        [&] { matcher.matchInWindows(pair.left.descriptors, windows.colRange(0, 5), {}, Mat(), none); },
        {"3, 4 or 6"}));
}

TEST(MatcherWindows, LeadToAPose) {
    // The map is a wall at a depth of 2, so a step of 0.04 sideways moves it by 10 pixels.
    const StereoPair pair = shiftedPair(10);
    const Matx33d camera(500, 0, 240, 0, 500, 160, 0, 0, 1);
    std::vector<Point3f> map;
    Mat1f windows;
    for (const KeyPoint& point : pair.left.keypoints) {
        map.emplace_back((point.pt.x - 240) / 250, (point.pt.y - 160) / 250, 2);
        windows.push_back(Mat1f({1, 3}, {point.pt.x, point.pt.y, 15}));
    }
    gpufeat::DeviceFeatures features;
    gpufeat::DeviceMatches matches;
    gpufeat::DeviceGeometry geometry;
    pair.orb->detectAndComputeAsync(pair.images, noArray(), features);
    gpufeat::BFMatcher(NORM_HAMMING)
        .matchInWindowsAsync(pair.left.descriptors, windows, features, matches, gpufeat::MatchFilter(), 1);
    gpufeat::solvePnPRansacAsync(map, features, matches, camera, noArray(), geometry, 100, 2);
    const gpufeat::TwoViewGeometry pose = geometry.download();
    ASSERT_GT(pose.inliers.rows, 200);
    EXPECT_LT(norm(pose.t, Mat(Vec3d(-0.04, 0, 0))), 0.01);
}

TEST(MatcherBatch, TheMutualTestOfCandidatesEqualsThatOfAllRows) {
    const StereoPair pair = shiftedPair(3);
    const Mats sets{pair.left.descriptors, pair.right.descriptors, pair.right.descriptors.rowRange(0, 301),
                    Mat()};
    const std::vector<Vec2i> pairs{{0, 1}, {2, 0}, {3, 1}, {1, 3}, {0, 2}, {1, 1}};
    for (const int norm : {NORM_HAMMING, NORM_HAMMING2, NORM_L2}) {
        const gpufeat::MatchFilter filter(0.9F, true);
        gpufeat::DeviceMatches onDevice;
        gpufeat::BFMatcher(norm).matchFilteredAsync(sets, sets, pairs, onDevice, filter);
        std::vector<Matches> found;
        onDevice.downloadAll(found);
        ASSERT_EQ(found.size(), pairs.size());
        for (const size_t i : {0, 1, 4, 5})
            EXPECT_SAME_MATCHES(found[i], stockFiltered(sets[pairs[i][0]], sets[pairs[i][1]], norm, filter));
        EXPECT_TRUE(found[0].size() > 256 && found[2].empty() && found[3].empty());
    }
}

} // namespace
} // namespace opencv_test
