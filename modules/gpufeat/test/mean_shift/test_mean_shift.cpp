#include "mean_shift/mean_shift_trials.hpp"
#include "support/operation_checks.hpp"
#include "support/overrides.hpp"

namespace opencv_test {
namespace {

/// Patches and slopes under noise, so that walks are of every length.
Mat drawImage(Size size, RNG& rng) {
    const int type = oneOf(rng, {CV_8UC1, CV_8UC3, CV_8UC4});
    const int grain = rng.uniform(2, 20);
    Mat image;
    resize(noiseImage(size / grain + Size(1, 1), rng.uniform(1, 1000), type), image, size, 0, 0,
           oneOf(rng, {INTER_NEAREST, INTER_LINEAR}));
    scaleAdd(noiseImage(size, 3, type), oneOf(rng, {0.0, 0.03, 0.15}), image, image);
    return image;
}

ShiftSettings drawSettings(Size size, RNG& rng) {
    // The race checkers, which are slow, get images of a few hundred pixels.
    const int largestRadius = size.area() < 150 ? 40 : size.area() < 500 ? 2 : size.area() < 6000 ? 9 : 3;
    return {rng.uniform(0, largestRadius + 1), oneOf(rng, {0, 5, 20, 20, 40, 90, INT_MAX}),
            oneOf(rng, {0, 2, 9, 50, 700}),    oneOf(rng, {1, 2, 5, 5, 12}),
            oneOf(rng, {0.0, 1.0, 1.0, 4.5}),  rng.uniform(0, 3) == 0};
}

Trial drawModes(Size size, RNG& rng) {
    const Mat image = drawImage(size, rng);
    const bool hasPositions = size.height < 30000 && rng.uniform(0, 3) > 0;
    return (hasPositions ? modesTrial : filterTrial)(image, drawSettings(size, rng));
}

Trial drawSegmentation(Size size, RNG& rng) {
    // The reference takes minutes on more; SumsMoreThan32Bits has a large image.
    const Size bearable = size.area() > 10'000'000 ? size / 12 : size;
    const Mat image = drawImage(bearable, rng);
    return segmentationTrial(image, drawSettings(bearable, rng));
}

GPUFEAT_TEST_OPERATION_TAKING_FLOATS(MeanShift, drawModes, false)
GPUFEAT_TEST_OPERATION_TAKING_FLOATS(MeanShiftSegmentation, drawSegmentation, false)

Mat photograph() { return sampleImage("fruits.jpg", IMREAD_COLOR)(Rect(200, 150, 130, 100)); }

TEST(MeanShiftKernels, ReachASecondBandAndEveryRoundOfMerging) {
    EXPECT_EQ(faultOf(modesTrial(noiseImage({2, 2}, 1, CV_8UC4), {33, 120})), "");
    EXPECT_EQ(faultOf(segmentationTrial(photograph()(Rect(0, 0, 35, 17)), {2, 5, 20})), "");
}

TEST(MeanShiftKernels, ResumeWalksInLaterLaunches) {
    const LaunchBudgetScale tiny(1e-9);
    EXPECT_EQ(faultOf(modesTrial(photograph()(Rect(0, 0, 35, 5)), {2, 30, 0, 4, 0})), "");
}

TEST(MeanShift, CutsLongWorkIntoLaunches) {
    const auto stepsOfCall = [] {
        const FailingStep counter(INT_MAX);
        EXPECT_EQ(faultOf(modesTrial(photograph(), {4, 30, 0, 20, 0})), "");
        return INT_MAX - gpufeat::impl::testOverrides.stepsBeforeFailure;
    };
    stepsOfCall();
    const int whole = stepsOfCall();
    const LaunchBudgetScale small(2e-4);
    EXPECT_GT(stepsOfCall(), whole + 5);
}

TEST(MeanShift, IsRightOnAPhotograph) {
    EXPECT_EQ(faultOf(modesTrial(photograph(), {10, 20})), "");
    EXPECT_EQ(faultOf(modesTrial(photograph(), {4, 30, 0, 100, 0})), "");
    EXPECT_EQ(faultOf(segmentationTrial(photograph(), {6, 12, 30})), "");
}

TEST(MeanShift, NeverChangesAFlatImage) {
    // With sp 20, a rounded reciprocal of the count takes 1 from many of these.
    for (int value = 0; value < 256; ++value) {
        const Mat flat(3, 5, CV_8UC4, Scalar(value, 255 - value, value >> 1, 7));
        Mat colours;
        Mat positions;
        gpufeat::meanShiftProc(flat, colours, positions, value % 41, 10);
        ASSERT_EQ(mismatch(colours, flat), "");
        ASSERT_EQ(positions.at<Vec2s>(2, 4), Vec2s(4, 2));
    }
}

TEST(MeanShift, SumsTheLargestWindow) {
    EXPECT_EQ(faultOf(modesTrial(Mat(2, 3, CV_8UC3, Scalar::all(255)), {300, 1})), "");
    EXPECT_EQ(faultOf(modesTrial(noiseImage({4, 3}, 1, CV_8UC3), {300, 150})), "");
}

TEST(MeanShift, FollowsReplicatedEdgesOutOfTheImage) {
    Mat image = Mat::zeros(20, 20, CV_8UC1);
    image.at<uchar>(0, 0) = image.at<uchar>(19, 19) = 200;
    Mat colours;
    Mat positions;
    gpufeat::meanShiftProc(image, colours, positions, 8, 10);
    EXPECT_EQ(positions.at<Vec2s>(0, 0), Vec2s(-7, -7));
    EXPECT_EQ(positions.at<Vec2s>(19, 19), Vec2s(26, 26));
}

TEST(MeanShift, IgnoresAlpha) {
    Mat withAlpha;
    merge(Mats{photograph(), noiseImage(photograph().size())}, withAlpha);
    Mat plain;
    gpufeat::meanShiftFiltering(photograph(), plain, 3, 20);
    gpufeat::meanShiftFiltering(withAlpha, withAlpha, 3, 20);
    Mat expected;
    merge(Mats{plain, noiseImage(plain.size())}, expected);
    EXPECT_EQ(mismatch(withAlpha, expected), "");
}

TEST(MeanShift, CompletesCriteriaAsCvCudaDoes) {
    const auto inEffect = [](TermCriteria criteria) {
        const TermCriteria now = gpufeat::MeanShift::create(3, 3, 0, criteria)->getTermCriteria();
        return std::pair(now.maxCount, now.epsilon);
    };
    EXPECT_EQ(inEffect({TermCriteria::EPS, 9, -2}), std::pair(5, 0.0));
    EXPECT_EQ(inEffect({TermCriteria::MAX_ITER, 1000, 7}), std::pair(100, 1.0));
    EXPECT_EQ(inEffect({TermCriteria::MAX_ITER + TermCriteria::EPS, 0, 7}), std::pair(1, 7.0));
}

TEST(MeanShift, ClassAndFunctionsAgreeThroughAParameterFile) {
    const TermCriteria criteria(TermCriteria::MAX_ITER + TermCriteria::EPS, 3, 2.5);
    const auto original = gpufeat::MeanShift::create();
    original->setSpatialRadius(4);
    original->setColorRadius(15);
    original->setMinSize(25);
    original->setTermCriteria(criteria);
    FileStorage written(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    original->write(written);
    const auto copy = gpufeat::MeanShift::create();
    copy->read(FileStorage(written.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY).root());
    EXPECT_EQ(Vec3i(copy->getSpatialRadius(), copy->getColorRadius(), copy->getMinSize()), Vec3i(4, 15, 25));

    const Mat image = photograph();
    Mats ofClass(6);
    copy->filter(image, ofClass[0]);
    copy->filterAsync(image, ofClass[1]);
    copy->segment(image, ofClass[2], ofClass[3]);
    copy->segmentAsync(image, ofClass[4], ofClass[5]);
    Mats ofFunctions(6);
    gpufeat::meanShiftFiltering(image, ofFunctions[0], 4, 15, criteria);
    gpufeat::meanShiftFiltering(image, ofFunctions[1], 4, 15, criteria, {});
    gpufeat::meanShiftSegmentation(image, ofFunctions[2], 4, 15, 25, criteria);
    gpufeat::meanShiftLabels(image, ofFunctions[3], 4, 15, 25, criteria);
    gpufeat::meanShiftSegmentation(image, ofFunctions[4], 4, 15, 25, criteria, {});
    gpufeat::meanShiftLabels(image, ofFunctions[5], 4, 15, 25, criteria, {});
    for (size_t i = 0; i < ofClass.size(); ++i)
        EXPECT_EQ(mismatch(ofClass[i], ofFunctions[i]), "") << i;
}

TEST(MeanShift, RefusesPositionsBeyond16Bits) {
    const Mat longest = noiseImage({32766, 1});
    EXPECT_EQ(faultOf(modesTrial(longest, {2, 60})), "");
    EXPECT_TRUE(refuses([&] { faultOf(modesTrial(longest, {3, 60})); }, {"32766x1", "16 bits"}));
    EXPECT_TRUE(refuses([&] { faultOf(modesTrial(longest.t(), {3, 60})); }, {"1x32766", "16 bits"}));
    EXPECT_EQ(faultOf(filterTrial(noiseImage({70000, 1}), {3, 60})), "");
    EXPECT_EQ(faultOf(segmentationTrial(noiseImage({70000, 1}), {3, 60, 4})), "");
}

TEST(MeanShift, RefusesBadArguments) {
    const Mat image = noiseImage({8, 8});
    Mat out;
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(Mat(), out, 1, 1); }, {"src", "empty"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(Mat(8, 8, CV_16UC3), out, 1, 1); }, {"CV_16UC3"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(Mat(8, 8, CV_8UC2), out, 1, 1); }, {"CV_8UC2"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(image, out, 301, 1); }, {"sp", "300"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(image, out, 1, -1); }, {"sr"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftFiltering(image, noArray(), 1, 1); }, {"noArray"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftLabels(image, noArray(), 1, 1, 1); }, {"noArray"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftProc(image, out, out, 1, 1); }, {"same matrix"}));
    EXPECT_TRUE(refuses([&] { gpufeat::meanShiftSegmentation(image, out, 1, 1, -1); }, {"minsize"}));
    const auto seeker = gpufeat::MeanShift::create(2);
    EXPECT_TRUE(refuses([&] { seeker->setTermCriteria({TermCriteria::EPS, 0, std::nan("")}); }, {"epsilon"}));
    EXPECT_TRUE(refuses([&] { seeker->setSpatialRadius(-1); }, {"sp"}));
    EXPECT_EQ(seeker->getSpatialRadius(), 2);
}

TEST(MeanShiftSegmentation, MergesASmallRegionIntoItsMostSimilarNeighbour) {
    Mat image(20, 40, CV_8UC1, Scalar(40));
    image.colRange(20, 40) = 200;
    const Rect speck(17, 8, 4, 3);
    image(speck) = 150;
    Mat labels;
    gpufeat::meanShiftLabels(image, labels, 3, 10, speck.area());
    EXPECT_EQ(countNonZero(labels == 2), speck.area());
    gpufeat::meanShiftLabels(image, labels, 3, 10, speck.area() + 1);
    EXPECT_EQ(mismatch(labels == 1, image > 100), "");
    EXPECT_EQ(mismatch(labels == 0, image < 100), "");
}

TEST(MeanShiftSegmentation, GivesTheRegionsThatTheManualPromises) {
    const Mat image = sampleImage("fruits.jpg", IMREAD_COLOR);
    Mat labels;
    gpufeat::meanShiftLabels(image, labels, 10, 20, 50);
    EXPECT_GT(norm(labels, NORM_INF), 500);
    std::vector<size_t> sizes(image.total());
    for (const int label : Mat1i(labels))
        ++sizes[label];
    EXPECT_LT(*std::max_element(sizes.begin(), sizes.end()), image.total() / 10);
    const auto seeker = gpufeat::MeanShift::create(10, 20, 50);
    EXPECT_TRUE(seeker->getTightJoins());
    seeker->setTightJoins(false);
    seeker->segment(image, noArray(), labels);
    EXPECT_LT(norm(labels, NORM_INF), 50);
}

TEST(MeanShiftSegmentation, EndsInOneRegionIfTheImageIsUnderTheMinimum) {
    Mat labels;
    gpufeat::meanShiftLabels(noiseImage({64, 33}), labels, 0, 0, INT_MAX);
    EXPECT_EQ(mismatch(labels, Mat::zeros(33, 64, CV_32S)), "");
}

TEST(MeanShiftSegmentationLarge, SumsMoreThan32Bits) {
    Mat image(6000, 8000, CV_8UC3, Scalar(255, 254, 3));
    image.colRange(4000, 8000) = Scalar(9, 200, 250);
    Mat colours;
    Mat labels;
    gpufeat::MeanShift::create(2, 10, 4)->segment(image, colours, labels);
    EXPECT_TRUE(areEqual(colours, image));
    EXPECT_EQ(sum(labels)[0], 6000 * 4000);
}

} // namespace
} // namespace opencv_test
