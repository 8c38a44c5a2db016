// Small inputs that reach every path of the matching kernels, and tensor cores against direct sums.

#include "matching/matcher_support.hpp"

#include "runtime/device_choice.hpp"
#include "support/overrides.hpp"

namespace opencv_test {
namespace {

using gpufeat::MatchFilter;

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

TEST(MatcherKernels, ListsThatAreSortedWhole) {
    // Short rows, so that the last neighbour ties with many that are left out.
    const DescriptorKind kind{NORM_HAMMING, Values::bytes, 2};
    const Mat query = kind.random(2, 1);
    const Mat train = kind.random(1301, 2);
    Mat mask = randomMask(2, train.rows);
    mask.row(0) = 1;
    EXPECT_SAME_MATCHES(nearestOf(kind.norm, query, train, 1030, mask),
                        stockNearest(query, train, kind.norm, 1030, mask));
}

TEST(MatcherLists, ThousandsOfNeighboursEqualStock) {
    for (const DescriptorKind& kind : {orbKind, siftKind}) {
        const Mat query = kind.random(33, 1);
        const Mat train = kind.random(2501, 2);
        for (const int k : {1024, 1025, train.rows})
            EXPECT_EQ(faultOfNearest(kind, query, train, k), "") << k;
        Mat mask(query.rows, train.rows, CV_8U, Scalar(1));
        mask.row(1) = 0;
        for (const float radius : {stockNearest(query, train, kind.norm, 2000)[0].back().distance, 1e9F})
            EXPECT_SAME_MATCHES(withinOf(kind.norm, query, train, radius, mask),
                                stockWithin(query, train, kind.norm, radius, mask));
        Mat indices;
        Mat counts;
        gpufeat::BFMatcher(kind.norm).radiusMatchAsync(query, train, indices, noArray(), counts, 1e9F, 1100,
                                                       mask);
        EXPECT_EQ(countNonZero(counts == train.rows), query.rows - 1);
        EXPECT_EQ(countNonZero(indices == -1), indices.cols);
    }
}

TEST(MatcherLists, AreTheSameFromManyShortLaunches) {
    const std::vector<Mat> images{orbKind.random(300, 1), orbKind.random(290, 2)};
    const auto stepsOfCalls = [&] {
        const FailingStep counter(INT_MAX);
        for (const int k : {2, 5}) {
            EXPECT_EQ(faultOfNearest(orbKind, 300, 500, k), "");
            EXPECT_EQ(faultOfNearest(siftKind, 300, 500, k), "");
        }
        const MatchFilter filter(0.95F, true);
        MatchLists lists;
        gpufeat::BFMatcher(NORM_HAMMING).matchFilteredBatch(images, images, {{0, 1}, {1, 0}}, lists, filter);
        for (int i = 0; i < 2; ++i)
            EXPECT_SAME_MATCHES(lists.at(i), stockFiltered(images[i], images[1 - i], NORM_HAMMING, filter));
        return INT_MAX - gpufeat::impl::testOverrides.stepsBeforeFailure;
    };
    stepsOfCalls();
    const int whole = stepsOfCalls();
    const LaunchBudgetScale tiny(1e-12);
    EXPECT_GT(stepsOfCalls(), whole + 10);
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

/// The calls on tensor cores, real or not, against the same on direct sums.
template <class Calls>
void expectSameAsDirectSums(int norm, const Mat& query, const Mat& train, Calls calls) {
    MatchLists direct;
    {
        const SharedKernelsOnly shared;
        direct = calls();
    }
    const AsIfWithTensorCores emulated;
    EXPECT_SAME_MATCHES(calls(), direct) << "norm " << norm << ", " << query.rows << " by " << train.size()
                                         << " " << typeToString(train.type());
}

void expectSameNearest(int norm, const Mat& query, const Mat& train, int k = 2, const Mat& mask = Mat()) {
    SCOPED_TRACE(k);
    expectSameAsDirectSums(norm, query, train, [&] { return nearestOf(norm, query, train, k, mask); });
}

void expectSameWithin(int norm, const Mat& query, const Mat& train, int ofFirstQuery) {
    const float radius = nearestOf(norm, query.row(0), train, ofFirstQuery).at(0).back().distance;
    expectSameAsDirectSums(norm, query, train, [&] { return withinOf(norm, query, train, radius); });
}

TEST(MatcherKernels, EachProductEqualsDirectSums) {
    for (const DescriptorKind& kind : {orbKind,
                                       {NORM_L2, Values::bytes, 40},
                                       {NORM_L2, Values::wholeFloats, 20},
                                       {NORM_L2SQR, Values::floats, 68}})
        expectSameNearest(kind.norm, kind.random(32, 1), kind.random(70, 2), 3);
    // Halves cannot tell these apart.
    const DescriptorKind floats{NORM_L2, Values::floats, 20};
    Mat clustered = floats.random(32, 1);
    clustered.rowRange(0, 14) += 1000;
    expectSameNearest(NORM_L2, clustered + 0.5, repeat(clustered, 2, 1), 3);
    expectSameNearest(NORM_HAMMING, orbKind.random(2, 1), orbKind.random(64, 2), 2, randomMask(2, 64));
}

TEST(MatcherKernels, BitsAsBytesEqualDirectSums) {
    const BitsAsBytes asOnBlackwell;
    for (const int k : {2, 3})
        expectSameNearest(NORM_HAMMING, orbKind.random(32, 1), orbKind.random(70, 2), k);
}

TEST(MatcherProducts, BitsAsBytesOfAnyLengthAndDensity) {
    const BitsAsBytes asOnBlackwell;
    for (const int norm : {NORM_HAMMING, NORM_HAMMING2})
        for (const int length : {17, 32, 64, 300}) {
            const DescriptorKind kind{norm, Values::bytes, length};
            Mat query = kind.random(130, 1);
            Mat train = kind.random(200, 2);
            query.row(3) = 255;
            train.row(5) = 255;
            query.row(4) = 0;
            train.row(6) = 0;
            expectSameNearest(norm, query, train);
            expectSameNearest(norm, query, train, 5, randomMask(130, 200));
        }
}

TEST(MatcherProducts, AnyLengthKMaskAndRadius) {
    for (const int length : {17, 64, 129, 256, 300})
        for (const DescriptorKind& kind : kindsOfLength(length)) {
            if (kind.norm == NORM_L1)
                continue;
            const Mat query = kind.random(130, 1);
            const Mat train = kind.random(200, 2);
            expectSameNearest(kind.norm, query, train, 1 + length % 7);
            expectSameNearest(kind.norm, query, train, 2, randomMask(130, 200));
            expectSameWithin(kind.norm, query, train, length == 64 ? 50 : 3);
        }
}

TEST(MatcherProducts, LongListsTiesAndDistantRows) {
    for (const DescriptorKind& kind : {orbKind, siftKind, floatKind}) {
        const Mat query = kind.random(32, 1);
        for (const int k : {17, 64, 65, 600})
            expectSameNearest(kind.norm, query, kind.random(1300, 2), k);
        expectSameNearest(kind.norm, query, repeat(kind.random(16, 2), 40, 1), 5);
    }
    // Their roots are ambiguous.
    expectSameNearest(NORM_L2, siftBytesKind.random(33, 1, 2), ~siftBytesKind.random(300, 2, 2), 4);
}

TEST(MatcherProducts, FloatsThatHalvesCannotBound) {
    Mat_<float> query = floatKind.random(40, 1);
    Mat_<float> train = floatKind.random(300, 2);
    // Two clusters, so that no origin is near both.
    query.rowRange(0, 20) += 1000;
    train.rowRange(0, 140) += 1000;
    for (const int k : {2, 5})
        expectSameNearest(NORM_L2, query, train, k);
    // The rows that give the origin among them.
    query(0, 3) = train(0, 5) = train(149, 5) = NAN;
    query(1, 3) = train(0, 3) = train(298, 3) = INFINITY;
    query(2, 0) = train(50, 0) = train(60, 0) = 1e30F;
    for (const int k : {2, 5})
        expectSameNearest(NORM_L2, query, train, k);
    expectSameWithin(NORM_L2, query.rowRange(3, 40), train, 4);
}

TEST(MatcherProducts, BatchWithWindowsAndAnEmptyImage) {
    const DescriptorKind kind{NORM_L2, Values::floats, 20};
    const std::vector<Mat> images{Mat(), kind.random(33, 1), kind.random(1100, 2)};
    const std::vector<Mat> points{Mat(), Mat(randomPoints(33, 3), true), Mat(randomPoints(1100, 4), true)};
    // So many pairs leave few splits, and so several rounds in each.
    std::vector<Vec2i> pairs{{0, 1}, {2, 0}, {2, 1}};
    pairs.resize(60, {1, 2});
    std::vector<Mat> predicted;
    predicted.reserve(pairs.size());
    for (const Vec2i& pair : pairs)
        predicted.push_back(points[pair[0]]);
    expectSameAsDirectSums(kind.norm, images[1], images[2], [&] {
        MatchLists lists;
        gpufeat::BFMatcher(kind.norm).matchFilteredBatch(
            images, images, pairs, lists, MatchFilter(0.99F, true, FLT_MAX, 15), predicted, points);
        EXPECT_FALSE(lists.at(59).empty());
        return lists;
    });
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
    EXPECT_EQ(job.hasCudaKernels(), job.device().description().find("sm_75") == std::string::npos);
    const SharedKernelsOnly shared;
    EXPECT_FALSE(job.hasCudaKernels());
}

TEST(CudaMatcherKernels, NarrowAndWideEqualDirectSums) {
    const int wideQueries = cudaTarget().device->computeUnits() * 32 + 33;
    for (const DescriptorKind& kind : tensorKinds()) {
        expectSameNearest(kind.norm, kind.random(33, 1), kind.random(4200, 2));
        expectSameNearest(kind.norm, kind.random(wideQueries, 1), kind.random(70, 2));
    }
}

TEST(CudaMatcherKernels, WideBitsAsBytesEqualDirectSums) {
    const BitsAsBytes asOnBlackwell;
    const int wideQueries = cudaTarget().device->computeUnits() * 32 + 33;
    for (const int norm : {NORM_HAMMING, NORM_HAMMING2})
        expectSameNearest(norm, orbKind.random(wideQueries, 1), orbKind.random(600, 2));
}

TEST(CudaMatcherKernels, QueriesInDoubtEqualDirectSums) {
    expectSameNearest(NORM_L2, floatKind.random(33, 1) * 1e-3, repeat(floatKind.random(65, 2), 4, 1));
    for (const int queries : {33, cudaTarget().device->computeUnits() * 33}) {
        Mat query = floatKind.random(queries, 1);
        query.col(0) += 1e5;
        expectSameNearest(NORM_L2, query, floatKind.random(130, 2));
    }
    expectSameNearest(NORM_L2, siftBytesKind.random(33, 1, 2), ~siftBytesKind.random(130, 2, 2));
}

TEST(CudaMatcherLarge, ManyRoundsAndSplitsEqualDirectSums) {
    for (const DescriptorKind& kind : tensorKinds())
        for (const auto& [queries, trainRows] : {std::pair(8192, 8192), {20001, 12345}, {100, 100001}})
            for (const int k : {2, 12})
                expectSameNearest(kind.norm, kind.random(queries, 1), kind.random(trainRows, 2), k);
}

TEST(CudaMatcherLarge, RootSiftEqualsDirectSums) {
    const auto rootSiftOf = [](const std::string& photograph) {
        Mat rows = detectWith(*cv::SIFT::create(), sampleImage(photograph)).descriptors;
        for (int i = 0; i < rows.rows; ++i)
            cv::normalize(rows.row(i), rows.row(i), 1, 0, NORM_L1);
        cv::sqrt(rows, rows);
        return rows;
    };
    expectSameNearest(NORM_L2, rootSiftOf("aloeL.jpg"), rootSiftOf("aloeR.jpg"));
}

} // namespace
} // namespace opencv_test
