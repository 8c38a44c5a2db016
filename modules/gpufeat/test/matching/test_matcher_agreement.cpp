// The stock calls, against stock and against double precision.

#include "matching/matcher_support.hpp"

namespace opencv_test {
namespace {

Mat describedBy(const Ptr<Feature2D>& detector, const std::string& photograph) {
    return detectWith(*detector, sampleImage(photograph)).descriptors;
}

TEST(MatcherAgreement, PhotographsThroughTheBaseClass) {
    const std::pair<Ptr<Feature2D>, int> cases[] = {
        {cv::ORB::create(700), NORM_HAMMING},
        {cv::ORB::create(700, 1.2F, 8, 31, 0, 4), NORM_HAMMING2},
        {cv::SIFT::create(700), NORM_L2},
        {cv::SIFT::create(700), NORM_L1},
        {cv::SIFT::create(700, 3, 0.04, 10, 1.6, CV_8U), NORM_L2SQR}};
    for (const auto& [detector, norm] : cases) {
        const Mat query = describedBy(detector, "box.png");
        const Mat train = describedBy(detector, "box_in_scene.png");
        const Ptr<cv::BFMatcher> ours = gpufeat::BFMatcher::create(norm);
        const MatchLists expected = nearestWith(cv::BFMatcher(norm), query, train, 2);
        ASSERT_GT(expected.size(), 400U);
        EXPECT_SAME_MATCHES(nearestWith(*ours, query, train, 2), expected) << norm;
        for (const bool crossCheck : {false, true})
            EXPECT_SAME_MATCHES(
                matchWith<DescriptorMatcher>(gpufeat::BFMatcher(norm, crossCheck), query, train),
                matchWith(cv::BFMatcher(norm, crossCheck), query, train));
        MatchLists within;
        ours->radiusMatch(query, train, within, expected[0][1].distance);
        EXPECT_SAME_MATCHES(within, stockWithin(query, train, norm, expected[0][1].distance));
    }
}

TEST(MatcherAgreement, EveryNormAndLength) {
    for (const int length : {1, 2, 3, 5, 15, 16, 17, 31, 32, 33, 61, 64, 65, 127, 128, 129, 255, 256, 257})
        for (const DescriptorKind& kind : kindsOfLength(length))
            EXPECT_EQ(faultOfNearest(kind, 37, 150, 2), "");
    for (const DescriptorKind& kind : kindsOfLength(1500))
        EXPECT_EQ(faultOfNearest(kind, 9, 70, 3, 100), "");
}

TEST(MatcherAgreement, SizesAroundEveryTile) {
    for (const DescriptorKind& kind : {orbKind, siftKind, floatKind}) {
        for (const int queries : {1, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129})
            for (const int trainRows : {1, 2, 3, 8, 9, 32, 63, 64, 65, 255, 256, 257})
                EXPECT_EQ(faultOfNearest(kind, queries, trainRows, 1 + (queries + trainRows) % 2), "");
        for (const int trainRows : {2047, 4095, 4096, 4097, 8200})
            EXPECT_EQ(faultOfNearest(kind, 33, trainRows, 2), "");
    }
}

TEST(MatcherAgreement, TheLowestIndexWinsTies) {
    for (const DescriptorKind& kind : kindsOfLength(4)) {
        const Mat train = repeat(kind.random(50, 2, 2), 90, 1);
        for (const int k : {1, 2, 5})
            EXPECT_EQ(faultOfNearest(kind, kind.random(40, 1, 2), train, k), "");
    }
}

TEST(MatcherAgreement, UnequalSquaresWithTheSameRootTie) {
    // Each row is one nearer to zero than the one before, where floats cannot always tell their roots apart.
    Mat train(64, 128, CV_8U, Scalar(255));
    for (int row = 0; row < train.rows; ++row) {
        train.row(row).colRange(0, 8) = 0;
        train.row(row).colRange(0, 7 - row / 8).setTo(1);
    }
    int ties = 0;
    for (int zeros = 8; zeros < 48; ++zeros) {
        train.col(zeros) = 0;
        const Mat query = Mat::zeros(32, 128, CV_8U);
        ties += stockNearest(query, train, NORM_L2, 1)[0][0].trainIdx != 56;
        EXPECT_EQ(faultOfNearest(siftBytesKind, query, train, 2), "");
        EXPECT_EQ(faultOfNearest(siftKind, Mat_<float>(query), Mat_<float>(train), 2), "");
    }
    EXPECT_GT(ties, 0);
}

TEST(MatcherAgreement, ExtremeBytes) {
    for (const int length : {32, 128, 256})
        for (const DescriptorKind& kind : kindsOfLength(length)) {
            const Mat ends = repeat(Mat(Matx21f(0, 255)), 20, length);
            Mat rows;
            ends.convertTo(rows, kind.values == Values::bytes ? CV_8U : CV_32F);
            EXPECT_EQ(faultOfNearest(kind, rows, repeat(rows.row(0), 40, 1), 2), "");
            EXPECT_EQ(faultOfNearest(kind, rows, repeat(rows.row(1), 40, 1), 2), "");
        }
}

TEST(MatcherAgreement, AnyK) {
    for (const DescriptorKind& kind : {orbKind, siftKind, floatKind})
        for (const int k : {3, 10, 255, 256, 257, 700, 1500, 1501, INT_MAX})
            EXPECT_EQ(faultOfNearest(kind, 5, 1500, k), "");
    // Each row is nearer than all before it.
    Mat_<float> approaching(5000, 1);
    std::iota(approaching.rbegin(), approaching.rend(), 0.0F);
    EXPECT_EQ(
        faultOfNearest({NORM_L1, Values::wholeFloats, 1}, approaching.rowRange(4998, 5000), approaching, 256),
        "");
}

TEST(MatcherAgreement, Masks) {
    for (const DescriptorKind& kind : {orbKind, siftKind}) {
        const Mat query = kind.random(70, 1);
        const Mat train = kind.random(300, 2);
        Mat mask = randomMask(70, 300);
        mask.row(5).colRange(1, 300) = 0;
        mask.at<uchar>(5, 0) = 1;
        const cv::BFMatcher stock(kind.norm);
        const gpufeat::BFMatcher ours(kind.norm);
        EXPECT_SAME_MATCHES(matchWith(ours, query, train, mask), matchWith(stock, query, train, mask));
        for (const int k : {1, 2, 200})
            for (const bool compact : {false, true})
                EXPECT_SAME_MATCHES(nearestWith(ours, query, train, k, mask, compact),
                                    nearestWith(stock, query, train, k, mask, compact));
        EXPECT_SAME_MATCHES(matchWith(gpufeat::BFMatcher(kind.norm, true), query, train, mask),
                            stockFiltered(query, train, kind.norm, gpufeat::MatchFilter(0, true), mask));
    }
}

TEST(MatcherAgreement, CrossCheckWithTies) {
    const Mat query = orbKind.random(300, 1, 2);
    const Mat train = orbKind.random(200, 2, 2);
    for (const bool compact : {false, true})
        EXPECT_SAME_MATCHES(
            nearestWith(gpufeat::BFMatcher(NORM_HAMMING, true), query, train, 1, noArray(), compact),
            nearestWith(cv::BFMatcher(NORM_HAMMING, true), query, train, 1, noArray(), compact));
}

TEST(MatcherAgreement, Radius) {
    const Mat query = orbKind.random(70, 1);
    const Mat train = orbKind.random(900, 2);
    for (const Mat& mask : {Mat(), randomMask(70, 900)})
        for (const float radius : {50.0F, 105.0F, 112.5F, 128.0F, 256.0F})
            EXPECT_SAME_MATCHES(withinOf(NORM_HAMMING, query, train, radius, mask),
                                stockWithin(query, train, NORM_HAMMING, radius, mask))
                << radius;
    EXPECT_SAME_MATCHES(withinOf(NORM_HAMMING, query, query, 0), stockNearest(query, query, NORM_HAMMING, 1));

    MatchLists expected = stockWithin(query, train, NORM_HAMMING, 102);
    expected.erase(std::remove_if(expected.begin(), expected.end(), std::mem_fn(&Matches::empty)),
                   expected.end());
    ASSERT_TRUE(!expected.empty() && expected.size() < 70U);
    MatchLists compact;
    gpufeat::BFMatcher(NORM_HAMMING).radiusMatch(query, train, compact, 102, noArray(), true);
    EXPECT_SAME_MATCHES(compact, expected);
}

TEST(MatcherAgreement, MoreTrainRowsThanStockTakes) {
    const DescriptorKind kind{NORM_HAMMING, Values::bytes, 8};
    const Mat train = kind.random((1 << 18) + 100, 2);
    const Mat query = train.rowRange(train.rows - 40, train.rows);
    for (const int k : {2, 3})
        EXPECT_EQ(faultOfNearest(kind, query, train, k), "");

    // Stock packs an image's number above 18 bits of a row's.
    Matches own;
    for (int row = 0; row < query.rows; ++row)
        own.emplace_back(row, train.rows - query.rows + row, 1, 0.0F);
    for (const bool crossCheck : {false, true}) {
        gpufeat::BFMatcher matcher(kind.norm, crossCheck);
        matcher.add(Mats{kind.random(3, 4), train});
        Matches matches;
        matcher.match(query, matches);
        EXPECT_SAME_MATCHES(matches, own) << crossCheck;
    }
    EXPECT_SAME_MATCHES(withinOf(kind.norm, query, train, 14), stockWithin(query, train, kind.norm, 14));
}

TEST(MatcherAgreement, CrossCheckAndRadiusTakeLinearMemory) {
    const DescriptorKind kind{NORM_HAMMING, Values::bytes, 8};
    const Mat rows = kind.random(12000, 1);
    MatchLists own;
    for (int row = 0; row < rows.rows; ++row)
        own.push_back({DMatch(row, row, 0, 0)});
    gpufeat::releaseDeviceMemory();
    const size_t atStart = gpufeat::deviceMemoryInUse();
    EXPECT_SAME_MATCHES(nearestWith(gpufeat::BFMatcher(kind.norm, true), rows, rows, 1), own);
    EXPECT_SAME_MATCHES(withinOf(kind.norm, rows, rows, 1), own);
    // A byte for each pair would be 137 MB.
    EXPECT_LT(gpufeat::deviceMemoryInUse() - atStart, size_t{64} << 20);
}

TEST(MatcherAgreement, EmptySets) {
    const Mat some = siftKind.random(5, 1);
    for (const Mat& none : {Mat(), Mat(0, 128, CV_32F)}) {
        for (const int k : {1, 2, 3}) {
            EXPECT_SAME_MATCHES(nearestOf(NORM_L2, none, some, k), MatchLists());
            EXPECT_SAME_MATCHES(nearestOf(NORM_L2, some, none, k), MatchLists(5));
        }
        EXPECT_SAME_MATCHES(withinOf(NORM_L2, some, none, 1), MatchLists(5));
        EXPECT_SAME_MATCHES(nearestWith(gpufeat::BFMatcher(), some, none, 2), MatchLists(5));
        for (const auto& [query, train] : {std::pair(none, some), {some, none}, {none, none}}) {
            EXPECT_SAME_MATCHES(matchWith(gpufeat::BFMatcher(NORM_L2, true), query, train), Matches());
            EXPECT_SAME_MATCHES(filteredOf(NORM_L2, query, train, gpufeat::MatchFilter(0, true)), Matches());
        }
    }
}

TEST(MatcherFloats, DataThatHalvesCannotTellApart) {
    for (const int length : {64, 256}) {
        const DescriptorKind kind{NORM_L2, Values::floats, length};
        const Mat query = kind.random(40, 1);
        const Mat train = kind.random(700, 2);
        for (const double scale : {1e-15, 1e-6, 1e6, 1e16})
            EXPECT_EQ(faultOfNearest(kind, (query - 0.5) * scale, (train - 0.5) * scale, 2), "") << scale;
        for (const double offset : {3.0, 30.0, 10000.0})
            EXPECT_EQ(faultOfNearest(kind, query + offset, train + offset, 2), "") << offset;
        // Near copies of each query, side by side and far apart.
        Mat clustered = train.clone();
        for (int row = 0; row < 200; ++row)
            clustered.row(row * 64 % 699) = query.row(row / 5) + 1e-4 * train.row(row);
        EXPECT_EQ(faultOfNearest(kind, query, clustered, 2), "");
    }
}

TEST(MatcherFloats, OneColumnThatDwarfsTheOthers) {
    for (const int length : {100, 256})
        for (const double scale : {100.0, 1000.0}) {
            const DescriptorKind kind{NORM_L2, Values::floats, length};
            Mat query = kind.random(70, 1);
            Mat train = kind.random(4200, 2);
            query.col(37) *= scale;
            train.col(37) *= scale;
            EXPECT_EQ(faultOfNearest(kind, query, train, 2), "") << length << " by " << scale;
        }
}

TEST(MatcherFloats, ManyQueriesAmongFewRows) {
    for (const DescriptorKind& kind : {siftKind, floatKind})
        for (const int rows : {20, 45, 60})
            EXPECT_EQ(faultOfNearest(kind, kind.random(4100, 1), repeat(kind.random(rows, 2), 2, 1), 2), "")
                << rows;
}

TEST(MatcherFloats, OneValueThatIsNoByte) {
    for (const float value : {0.5F, -1.0F, 256.0F, 1e6F})
        for (const bool inQuery : {false, true}) {
            Mat_<float> query = siftKind.random(70, 1);
            Mat_<float> train = siftKind.random(300, 2);
            query.row(69).copyTo(train.row(299));
            (inQuery ? query(69, 127) : train(299, 127)) = value;
            EXPECT_EQ(faultOfNearest(floatKind, query, train, 2), "") << value;
        }
}

TEST(MatcherFloats, RowsThatAreHugeOrNotFinite) {
    Mat_<float> query = floatKind.random(40, 1);
    Mat_<float> train = floatKind.random(100, 2);
    query(0, 3) = train(0, 5) = NAN;
    query(1, 3) = train(1, 3) = INFINITY;
    for (const int k : {2, 100})
        EXPECT_EQ(faultOfNearest(floatKind, query, train, k), "");
    query(2, 0) = train(50, 0) = train(60, 0) = 1e30F;
    const MatchLists lists = nearestOf(NORM_L2, query, train, 2);
    EXPECT_EQ(differenceBeyondRounding(lists, trueNearest(query, train, NORM_L2, 2), query, train, NORM_L2),
              "");
    EXPECT_TRUE(lists[0].empty() && lists[1].empty() && lists[2].size() == 2);
}

TEST(MatcherFloats, RootsAreRoundedToNearest) {
    Mat_<float> query(4000, 2);
    RNG random(5);
    for (float& value : query)
        value = std::ldexp(random.uniform(1.0F, 2.0F), random.uniform(-60, 60));
    const Mat origin = Mat::zeros(1, 2, CV_32F);
    MatchLists expected = nearestOf(NORM_L2SQR, query, origin, 1);
    for (Matches& list : expected)
        list.at(0).distance = std::sqrt(list.at(0).distance);
    EXPECT_SAME_MATCHES(nearestOf(NORM_L2, query, origin, 1), expected);
}

TEST(MatcherLarge, EveryKindAtFullSize) {
    for (const int length : {32, 64, 128, 256})
        for (const DescriptorKind& kind : kindsOfLength(length))
            if (kind.norm != NORM_L1 && kind.values != Values::floats) {
                EXPECT_EQ(faultOfNearest(kind, 2100, 8300, 2, length == 64 ? 2 : 256), "");
            }
    EXPECT_EQ(faultOfNearest(floatKind, 2100, 8300, 2), "");
}

TEST(MatcherLarge, OneAgainstAMillion) {
    for (const DescriptorKind& kind : {orbKind, siftBytesKind})
        for (const int k : {2, 10})
            EXPECT_EQ(faultOfNearest(kind, 1, 1000000, k), "");
}

TEST(MatcherLarge, HundredThousandSquaredInLinearMemory) {
    for (const DescriptorKind& kind : {orbKind, siftBytesKind}) {
        const Mat query = kind.random(100000, 1);
        const Mat train = kind.random(100000, 2);
        for (const int k : {2, 3}) {
            gpufeat::releaseDeviceMemory();
            const size_t atStart = gpufeat::deviceMemoryInUse();
            const MatchLists lists = nearestOf(kind.norm, query, train, k);
            EXPECT_LT(gpufeat::deviceMemoryInUse() - atStart, size_t{64} << 20);
            ASSERT_EQ(lists.size(), 100000U);
            for (int q = 0; q < query.rows; q += 2439) {
                Matches expected = stockNearest(query.row(q), train, kind.norm, k)[0];
                for (DMatch& match : expected)
                    match.queryIdx = q;
                EXPECT_SAME_MATCHES(lists[q], expected);
            }
        }
    }
}

} // namespace
} // namespace opencv_test
