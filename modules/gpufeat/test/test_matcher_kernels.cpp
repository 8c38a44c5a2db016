// Small inputs that reach every path of the matching kernels, and the fast kernels against the shared one.

#include "matcher_support.hpp"

#include "runtime/device_choice.hpp"

namespace opencv_test {
namespace {

using gpufeat::MatchFilter;
using gpufeat::impl::SharedKernelsOnly;

TEST(MatcherKernels, EveryMetricPackedAndNot) {
    const SharedKernelsOnly shared;
    for (const DescriptorKind& kind : kindsOfLength(5))
        if (kind.norm != NORM_L2SQR && kind.values != Values::wholeFloats) {
            EXPECT_EQ(faultOfNearest(kind, 3, 9, 2), "");
        }
    EXPECT_EQ(faultOfNearest(orbKind, 65, 3, 1), "");
    EXPECT_EQ(faultOfNearest({NORM_L2, Values::wholeFloats, 36}, 2, 65, 2), "");
}

TEST(MatcherKernels, SplitsMasksAndLongLists) {
    const DescriptorKind kind{NORM_HAMMING, Values::bytes, 16};
    const Mat query = kind.random(2, 1);
    const Mat train = kind.random(400, 2);
    const Mat mask = randomMask(2, 400);
    EXPECT_SAME_MATCHES(nearestOf(kind.norm, query, train, 2, mask),
                        stockNearest(query, train, kind.norm, 2, mask));
    EXPECT_EQ(faultOfNearest(kind, query.row(0), train, 260), "");
    EXPECT_SAME_MATCHES(withinOf(kind.norm, query, train, 60, mask),
                        stockWithin(query, train, kind.norm, 60, mask));
}

TEST(MatcherKernels, BatchWithWindowsAndEveryTest) {
    const DescriptorKind kind{NORM_HAMMING, Values::bytes, 7};
    const std::vector<Mat> images{kind.random(9, 1), kind.random(260, 2)};
    const std::vector<Mat> points{Mat(randomPoints(9, 3), true), Mat(randomPoints(260, 4), true)};
    const MatchFilter filter(0.95F, true, 25, 15);
    MatchLists lists;
    gpufeat::BFMatcher(kind.norm).matchFilteredBatch(images, images, {{0, 1}, {1, 0}}, lists, filter, points,
                                                     points);
    for (int i = 0; i < 2; ++i)
        EXPECT_SAME_MATCHES(lists.at(i), stockFiltered(images[i], images[1 - i], kind.norm, filter,
                                                       windowMask(points[i], points[1 - i], 15)));
}

void expectSameAsSharedKernel(int norm, const Mat& query, const Mat& train) {
    const MatchLists fast = nearestOf(norm, query, train, 2);
    const SharedKernelsOnly shared;
    EXPECT_SAME_MATCHES(fast, nearestOf(norm, query, train, 2))
        << "norm " << norm << ", " << query.rows << " by " << train.size() << " "
        << typeToString(train.type());
}

std::vector<DescriptorKind> tensorKinds() {
    return {orbKind,
            {NORM_HAMMING2, Values::bytes, 32},
            siftBytesKind,
            siftKind,
            {NORM_L2SQR, Values::wholeFloats, 256},
            floatKind,
            {NORM_L2SQR, Values::floats, 250}};
}

gpufeat::impl::Target cudaTarget() {
    return gpufeat::impl::chooseTarget(gpufeat::BACKEND_CUDA, gpufeat::impl::Residence::host);
}

TEST(CudaMatcherKernels, FastKernelsAreOnFromSm80UnlessATestTurnsThemOff) {
    const gpufeat::impl::Job job(cudaTarget());
    EXPECT_EQ(job.hasFastKernels(), job.device().description().find("sm_75") == std::string::npos);
    const SharedKernelsOnly shared;
    EXPECT_FALSE(job.hasFastKernels());
}

TEST(CudaMatcherKernels, NarrowAndWideEqualTheSharedKernel) {
    const int wideQueries = cudaTarget().device->computeUnits() * 32 + 33;
    for (const DescriptorKind& kind : tensorKinds()) {
        expectSameAsSharedKernel(kind.norm, kind.random(33, 1), kind.random(4200, 2));
        expectSameAsSharedKernel(kind.norm, kind.random(wideQueries, 1), kind.random(70, 2));
    }
}

TEST(CudaMatcherKernels, GroupsThatStartAgainEqualTheSharedKernel) {
    expectSameAsSharedKernel(NORM_L2, floatKind.random(33, 1) + 1000, floatKind.random(130, 2) + 1000);
    expectSameAsSharedKernel(NORM_L2, siftBytesKind.random(33, 1, 2), ~siftBytesKind.random(130, 2, 2));
}

TEST(CudaMatcherLarge, ManyRoundsAndSplitsEqualTheSharedKernel) {
    for (const DescriptorKind& kind : tensorKinds())
        for (const auto& [queries, trainRows] : {std::pair(8192, 8192), {20001, 12345}, {100, 100001}})
            expectSameAsSharedKernel(kind.norm, kind.random(queries, 1), kind.random(trainRows, 2));
}

TEST(CudaMatcherLarge, RootSiftEqualsTheSharedKernel) {
    const auto rootSiftOf = [](const std::string& photograph) {
        Mat rows = detectWith(*cv::SIFT::create(), sampleImage(photograph)).descriptors;
        for (int i = 0; i < rows.rows; ++i)
            cv::normalize(rows.row(i), rows.row(i), 1, 0, NORM_L1);
        cv::sqrt(rows, rows);
        return rows;
    };
    expectSameAsSharedKernel(NORM_L2, rootSiftOf("aloeL.jpg"), rootSiftOf("aloeR.jpg"));
}

} // namespace
} // namespace opencv_test
