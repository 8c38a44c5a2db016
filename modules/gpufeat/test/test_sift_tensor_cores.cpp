// SIFT's fast kernels against the shared ones.

#include "runtime/job.hpp"
#include "sift_support.hpp"

namespace opencv_test {
namespace {

void expectNearlyAsShared(const std::function<Features()>& run) {
    const Features fast = run();
    const gpufeat::impl::SharedKernelsOnly sharedOnly;
    const Features shared = run();
    ASSERT_GT(shared.keypoints.size(), 20U);
    ASSERT_EQ(difference({fast.keypoints, Mat()}, {shared.keypoints, Mat()}), "");
    EXPECT_LE(cv::norm(fast.descriptors, shared.descriptors, NORM_INF), 1);
    EXPECT_LE(countNonZero(fast.descriptors != shared.descriptors),
              0.025 * static_cast<double>(shared.descriptors.total()));
}

Mat texture() { return sampleImage("baboon.jpg")(Rect(40, 300, 141, 123)); }

TEST(CudaSiftKernels, DetectionIsNearlyAsShared) {
    for (const SiftParams& params : {SiftParams{}, SiftParams{60, 3, 0.04, 10, 1.6, CV_8U}})
        expectNearlyAsShared([&] { return detectWith(*params.gpu(), texture()); });
    const auto rooted = siftWith([](gpufeat::SIFT& sift) { sift.setRootSift(true); });
    expectNearlyAsShared([&] { return detectWith(*rooted, texture()); });
}

TEST(CudaSiftKernels, ManyKeypointsGetTheBytesThatFewDo) {
    const auto sift = gpufeat::SIFT::create();
    const Features few = detectWith(*sift, texture());
    // Room for many makes detection expect them.
    gpufeat::DeviceFeatures roomy(60000);
    sift->detectAndComputeAsync(texture(), noArray(), roomy);
    EXPECT_SAME_FEATURES(downloaded(roomy), few);
}

TEST(CudaSift, LongListsGetTheBytesThatShortOnesDo) {
    const auto sift = gpufeat::SIFT::create();
    const Features few = detectWith(*sift, texture());
    ASSERT_FALSE(few.keypoints.empty());
    Features many;
    while (many.keypoints.size() < 10000) {
        many.keypoints.insert(many.keypoints.end(), few.keypoints.begin(), few.keypoints.end());
        many.descriptors.push_back(few.descriptors);
    }
    EXPECT_SAME_FEATURES(computeWith(*sift, texture(), many.keypoints), many);
}

void expectComputesNearlyAsShared(float size, const std::vector<int>& columns) {
    std::vector<KeyPoint> keypoints;
    for (const int x : columns)
        for (const int y : {1, 2, 15, 16, 61, 107, 120, 121})
            keypoints.emplace_back(Point(x, y), size, static_cast<float>(keypoints.size() * 15 % 360));
    SCOPED_TRACE(size);
    expectNearlyAsShared([&] { return computeWith(*gpufeat::SIFT::create(), texture(), keypoints); });
}

TEST(CudaSiftKernels, WindowsOfAnySizeUpToTheBorder) {
    // The first is the smallest for tensor cores, and the last has more rows than a warp has lanes.
    for (const float size : {0.5F, 3.F, 9.F})
        expectComputesNearlyAsShared(size, {1, 2, 23, 24, 70, 71, 117, 118, 138, 139});
}

TEST(CudaSiftKernels, WindowsWithFewPixelsAreAsPrecise) {
    expectComputesNearlyAsShared(0.25F, {23, 24, 70, 71, 117, 118});
    expectComputesNearlyAsShared(3, {-9, -1, 0, 70, 140, 141, 150});
}

} // namespace
} // namespace opencv_test
