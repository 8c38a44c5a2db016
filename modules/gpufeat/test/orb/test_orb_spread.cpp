// Evenly spread ORB, and the pyramid that a SLAM front end reads beside it.

#include "orb/orb_support.hpp"
#include "orb/spread_reference.hpp"
#include "support/threads.hpp"

#ifdef HAVE_OPENCV_CALIB3D
#include <opencv2/calib3d.hpp>
#endif

namespace opencv_test {
namespace {

Ptr<gpufeat::ORB> spreadOrb(const OrbParams& params = {1000}, int lowThreshold = 7) {
    Ptr<gpufeat::ORB> orb = params.gpu();
    orb->setSpreadEvenly(true);
    orb->setLowFastThreshold(lowThreshold);
    return orb;
}

/// Returns how many there were to compare.
size_t expectSameAsReference(const OrbParams& params, const Mat& image, const Mat& mask = Mat(),
                             int lowThreshold = 7) {
    const Ptr<gpufeat::ORB> orb = spreadOrb(params, lowThreshold);
    const Features expected = spreadReference(*orb, image, mask);
    EXPECT_SAME_FEATURES(detectWith(*orb, image, mask), expected) << params.text() << " on " << image.size();
    return expected.keypoints.size();
}

std::set<int> filledCells(const std::vector<KeyPoint>& keypoints, Size image, Size grid) {
    std::set<int> cells;
    for (const KeyPoint& keypoint : keypoints)
        cells.insert(cvFloor(keypoint.pt.y) * grid.height / image.height * grid.width +
                     cvFloor(keypoint.pt.x) * grid.width / image.width);
    return cells;
}

/// The share of the cells with a corner at threshold 7, at least `border` inside the image, that are filled.
double coverage(const std::vector<KeyPoint>& keypoints, const Mat& image, int border, Size grid = {16, 10}) {
    std::vector<KeyPoint> corners;
    cv::FAST(image, corners, 7);
    KeyPointsFilter::runByImageBorder(corners, image.size(), border);
    const std::set<int> possible = filledCells(corners, image.size(), grid);
    const std::set<int> filled = filledCells(keypoints, image.size(), grid);
    const auto both =
        std::count_if(possible.begin(), possible.end(), [&](int cell) { return filled.count(cell) > 0; });
    return static_cast<double>(both) / static_cast<double>(possible.size());
}

TEST(OrbSpreadKernels, RunOnAMaskedPair) {
    const Mat image = sampleImage("box.png")(Rect(60, 40, 70, 44)).clone();
    const Mat mask = image > 30;
    const Ptr<gpufeat::ORB> orb = spreadOrb({12, 1.2F, 2, 5});
    std::vector<std::vector<KeyPoint>> keypoints;
    orb->detect(Mats{image, ~image}, keypoints, Mats{mask, mask});
    EXPECT_SAME_FEATURES((Features{keypoints[1], {}}),
                         (Features{spreadReference(*orb, ~image, mask).keypoints, {}}));
    EXPECT_EQ(keypoints[0].size(), 12U);
}

TEST(OrbSpread, FillsTheGridOnPhotographs) {
    // This grid has nothing in common with those that spreading uses.
    const Size unrelated(13, 11);
    std::vector<double> ofUnrelated;
    std::vector<double> withBorder;
    for (const std::string& name : photographNames()) {
        SCOPED_TRACE(name);
        const Mat image = sampleImage(name);
        const Features spread = detectWith(*spreadOrb(), image);
        const std::vector<KeyPoint> plain = OrbParams{1000}.expected(image).keypoints;
        EXPECT_EQ(coverage(spread.keypoints, image, 31), 1);
        for (const Size grid : {Size(16, 10), unrelated})
            EXPECT_GE(filledCells(spread.keypoints, image.size(), grid).size(),
                      filledCells(plain, image.size(), grid).size());
        ofUnrelated.push_back(coverage(spread.keypoints, image, 31, unrelated));
        withBorder.push_back(coverage(spread.keypoints, image, 0));
        if (wantsLargeTests() || image.total() < 250000) {
            EXPECT_SAME_FEATURES(spread, spreadReference(*spreadOrb(), image));
        }
    }
    EXPECT_GT(mean(ofUnrelated)[0], 0.9);
    EXPECT_GT(mean(withBorder)[0], 0.9);
}

TEST(OrbSpread, LowersTheThresholdOnlyWhereThereIsNoCorner) {
    // Strong and faint dots alternate on the left; on the right all are faint.
    Mat image = dotGrid({640, 480}, 8) / 20;
    image.colRange(0, 320) += dotGrid({320, 480}, 16);
    const Features features = detectWith(*spreadOrb({2000, 1.2F, 1, 31, 0, 2, cv::ORB::FAST_SCORE}), image);
    EXPECT_EQ(coverage(features.keypoints, image, 31), 1);
    for (const KeyPoint& keypoint : features.keypoints)
        EXPECT_EQ(keypoint.response >= 20, keypoint.pt.x < 320) << textOf(keypoint);
}

TEST(OrbSpread, FollowsEverySetting) {
    const Mat image = sampleImage("home.jpg");
    for (const OrbParams& params : {OrbParams{1},
                                    {9},
                                    {100},
                                    {740},
                                    {5000},
                                    {200000},
                                    {700, 1.2F, 1},
                                    {900, 2, 4, 19},
                                    {600, 1.3F, 5, 17, 1, 3, cv::ORB::FAST_SCORE, 25, 40},
                                    borderless()})
        EXPECT_GT(expectSameAsReference(params, image), 0U);
    for (const int lowThreshold : {0, 19, 20, 255})
        EXPECT_GT(expectSameAsReference({1000}, image, Mat(), lowThreshold), 900U);
    EXPECT_EQ(expectSameAsReference({0}, image), 0U);
}

TEST(OrbSpread, SpreadsInsideAMask) {
    const Mat image = sampleImage("baboon.jpg", IMREAD_COLOR);
    EXPECT_GT(expectSameAsReference({1000}, image, patternedMask(image.size())), 900U);
    EXPECT_SAME_FEATURES(detectWith(*spreadOrb(), image, patternedMask(image.size()) & 1),
                         detectWith(*spreadOrb(), image, patternedMask(image.size())));
    // So small a part leaves even the finest grid with too few boxes.
    Mat spot = Mat::zeros(image.size(), CV_8U);
    spot(Rect(60, 60, 70, 70)) = 255;
    EXPECT_GT(expectSameAsReference({500}, image, spot), 300U);
    EXPECT_EQ(expectSameAsReference({500}, image, Mat::zeros(image.size(), CV_8U)), 0U);
}

TEST(OrbSpread, CopesWithOddImages) {
    for (int width = 3; width <= 70; ++width)
        expectSameAsReference(borderless(), noiseImage({width, 3 + width * 7 % 41}, width));
    EXPECT_GT(expectSameAsReference({3, 1.2F, 2, 5}, noiseImage({20000, 24})), 0U);
    EXPECT_GT(expectSameAsReference({1000, 1.2F, 2, 5}, noiseImage({24, 20000})), 0U);
    size_t compared = 0;
    for (int side = 10; side <= 250; side += 30)
        compared += expectSameAsReference({1000}, noiseImage({side, side}, side));
    EXPECT_GT(compared, 1000U);
    // Ties are kept, but only one in each box.
    EXPECT_LE(expectSameAsReference({1000}, dotGrid({400, 300})), 2000U);
    for (const Mat& image :
         {Mat(), noiseImage({1, 1}), noiseImage({200, 1}), Mat(300, 300, CV_8U, Scalar(9))})
        EXPECT_TRUE(detectWith(*spreadOrb(), image).keypoints.empty());
}

TEST(OrbSpread, TakesTheExtremesOfItsSettings) {
    const Mat image = sampleImage("baboon.jpg")(Rect(0, 0, 150, 120)).clone();
    EXPECT_GT(expectSameAsReference({5000, 1.002F, 256}, image), 2000U);
    EXPECT_GT(expectSameAsReference({300, 1.2F, 8, 31, 0, 2, cv::ORB::HARRIS_SCORE, 31, 255}, image), 100U);
    EXPECT_SAME_FEATURES(detectWith(*spreadOrb({INT_MAX}), image),
                         spreadReference(*spreadOrb({1000000}), image));
}

TEST(OrbSpreadLarge, EqualsTheReferenceAtTheLongestSide) {
    const OrbParams params{20000, 1.2F, 1, 3, 0, 2, cv::ORB::FAST_SCORE, 2, 110};
    for (const Size size : {Size(1 << 22, 8), Size(8, 1 << 22)})
        EXPECT_GT(expectSameAsReference(params, noiseImage(size), Mat(), 90), 10000U);
}

TEST(OrbSpreadLarge, EqualsTheReferenceOnLargeImages) {
    EXPECT_GT(expectSameAsReference({8000}, mosaic("4k")), 7900U);
    EXPECT_GT(expectSameAsReference({2000, 1.2F, 3, 5}, noiseImage({64, 70000})), 1900U);
}

TEST(OrbSpread, RecoversAKnownHomography) {
    const Mat image = sampleImage("graf1.png");
    const Matx33d truth(0.86, -0.31, 160, 0.27, 0.9, -70, 1e-4, -5e-5, 1);
    Mat warped;
    warpPerspective(image, warped, truth, image.size());
    const Features before = detectWith(*spreadOrb(), image);
    const Features after = detectWith(*spreadOrb(), warped);
    std::vector<DMatch> matches;
    cv::BFMatcher(NORM_HAMMING, true).match(before.descriptors, after.descriptors, matches);
    std::vector<Point2f> from;
    std::vector<Point2f> to;
    for (const DMatch& match : matches) {
        from.push_back(before.keypoints[match.queryIdx].pt);
        to.push_back(after.keypoints[match.trainIdx].pt);
    }
    std::vector<Point2f> expected;
    perspectiveTransform(from, expected, truth);
    int right = 0;
    for (size_t i = 0; i < to.size(); ++i)
        right += cv::norm(to[i] - expected[i]) < 3;
    EXPECT_GT(right, 250);
#ifdef HAVE_OPENCV_CALIB3D
    const Mat found = findHomography(from, to, RANSAC, 3);
    const std::vector<Point2f> corners{{0, 0}, {800, 0}, {800, 640}, {0, 640}};
    perspectiveTransform(corners, from, truth);
    perspectiveTransform(corners, to, found);
    EXPECT_LT(cv::norm(from, to, NORM_INF), 2);
#endif
}

TEST(OrbSpread, TakesAStereoPairAsOneBatchOnAnyThread) {
    const Mats pair{sampleImage("left01.jpg"), sampleImage("right07.jpg")};
    const Ptr<gpufeat::ORB> orb = spreadOrb();
    const Features expected[] = {spreadReference(*orb, pair[0]), spreadReference(*orb, pair[1])};
    forEachContainer([&](auto kind) {
        std::vector<std::vector<KeyPoint>> keypoints;
        Mats descriptors;
        orb->detectAndComputeBatch(copyEachAs(kind, pair), noArray(), keypoints, descriptors);
        for (const int i : {0, 1})
            EXPECT_SAME_FEATURES((Features{keypoints[i], descriptors[i]}), expected[i]);
    });
    onEightThreads([&](int) {
        const UserQueue queue;
        gpufeat::DeviceFeatures onDevice;
        for (int call = 0; call < 4; ++call) {
            orb->detectAndComputeAsync(pair, noArray(), onDevice, queue.get());
            EXPECT_SAME_FEATURES(downloaded(onDevice, call % 2), expected[call % 2]);
        }
    });
}

TEST(OrbSpread, StaysWithinItsMemory) {
    const Mat image = mosaic("hd");
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    EXPECT_EQ(detectWith(*spreadOrb({2000}), image).keypoints.size(), 2000U);
    EXPECT_LT(gpufeat::deviceMemoryInUse() - before, 16 * image.total());
}

TEST(OrbSpread, IsASettingLikeAnyOther) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    EXPECT_FALSE(orb->getSpreadEvenly());
    EXPECT_TRUE(refuses([&] { orb->setLowFastThreshold(-1); }, {"lowFastThreshold is -1", "0 to 255"}));
    EXPECT_EQ(orb->getLowFastThreshold(), 7);
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    spreadOrb({}, 9)->write(storage);
    // What users have stored must always open: never edit this text.
    const std::string format1 = "%YAML:1.0\n---\nspreadEvenly: 1\nlowFastThreshold: 9\ngpufeatFormat: 1\n";
    for (const std::string& text : {storage.releaseAndGetString(), format1}) {
        const Ptr<gpufeat::ORB> restored = gpufeat::ORB::create();
        restored->read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
        EXPECT_TRUE(restored->getSpreadEvenly());
        EXPECT_EQ(restored->getLowFastThreshold(), 9);
        restored->setSpreadEvenly(false);
        EXPECT_SAME_FEATURES(detectWith(*restored, sampleImage("box.png")),
                             OrbParams().expected(sampleImage("box.png")));
    }
}

} // namespace
} // namespace opencv_test
