// What stock SIFT lacks, against plain CPU versions and invariants.

#include "sift/sift_support.hpp"

#include <map>

namespace opencv_test {
namespace {

using Sift = gpufeat::SIFT;

TEST(SiftOptions, BlobsAreFoundInImageCoordinatesFromEveryFirstOctave) {
    const Point2f centre(130.3F, 121.6F);
    for (const int octave : {-3, -2, -1, 0, 1, 2}) {
        // A blob on the first octave where the image can show one that small.
        const double sigma = 2.85 * std::exp2(std::max(octave, -1));
        Mat_<uchar> image(250, 260);
        image.forEach([&](uchar& value, const int* at) {
            value = saturate_cast<uchar>(
                250 * std::exp(-std::pow(cv::norm(Point2f(Point(at[1], at[0])) - centre) / sigma, 2) / 2));
        });
        const auto sift = Sift::create(1, 3, 0.04, 10, 1.6, true);
        sift->setFirstOctave(octave);
        const std::vector<KeyPoint> found = detectWith(*sift, image).keypoints;
        ASSERT_FALSE(found.empty()) << octave;
        EXPECT_LT(cv::norm(found[0].pt - centre), 0.05 * sigma) << octave;
        EXPECT_NEAR(found[0].size, 1.78 * sigma, 0.2 * sigma) << octave;
    }
}

TEST(SiftOptions, OctaveCountLeavesTheFinerOnesAlone) {
    const Mat image = sampleImage("home.jpg");
    const Features all = detectWith(*Sift::create(), image);
    const Features fine = featuresWhere(all, [](const KeyPoint& k) { return octaveOf(k) < 1; });
    ASSERT_LT(fine.keypoints.size(), all.keypoints.size());
    EXPECT_SAME_FEATURES(detectWith(*siftWith([](Sift& sift) { sift.setNOctaves(2); }), image), fine);
}

TEST(SiftOptions, MaxDimensionSkipsOctaves) {
    const Mat image = sampleImage("graf1.png");
    for (const auto& [limit, octave] : {std::pair{1600, -1}, {1599, 0}, {800, 0}, {799, 1}, {200, 2}}) {
        const auto limited = Sift::create();
        limited->setMaxDimension(limit);
        const auto fromOctave = Sift::create();
        fromOctave->setFirstOctave(octave);
        EXPECT_EQ(limited->getOctaves(image.size()).start, octave);
        EXPECT_SAME_FEATURES(detectWith(*limited, image), detectWith(*fromOctave, image)) << limit;
    }
}

TEST(SiftOptions, UprightAndOrientationLimits) {
    const Mat image = sampleImage("building.jpg");
    const auto countsByPoint = [](const Features& features) {
        std::map<std::tuple<float, float, float>, int> counts;
        for (const KeyPoint& k : features.keypoints)
            ++counts[{k.pt.x, k.pt.y, k.size}];
        return counts;
    };
    const Features all = detectWith(*Sift::create(), image);
    for (const int most : {2, 1}) {
        const Features limited =
            detectWith(*siftWith([&](Sift& sift) { sift.setMaxOrientations(most); }), image);
        auto expected = countsByPoint(all);
        for (auto& entry : expected)
            entry.second = std::min(entry.second, most);
        ASSERT_LT(limited.keypoints.size(), all.keypoints.size());
        EXPECT_TRUE(countsByPoint(limited) == expected);
        EXPECT_EQ(SiftAgreement().add(limited, all).closeDescriptors,
                  static_cast<double>(limited.keypoints.size()));
    }

    const Features upright = detectWith(*siftWith([](Sift& sift) { sift.setUpright(true); }), image);
    std::vector<KeyPoint> expected = detectWith(*cv::SIFT::create(), image).keypoints;
    for (KeyPoint& keypoint : expected)
        keypoint.angle = 0;
    KeyPointsFilter::removeDuplicatedSorted(expected);
    EXPECT_AGREES(SiftAgreement().add(upright, computeWith(*cv::SIFT::create(), image, expected)));
}

TEST(SiftOptions, LimitsKeepTheBestAndTheirTies) {
    const Mat image = sampleImage("graf1.png");
    const Mat mask = patternedMask(image.size());
    const auto isInside = [&](const KeyPoint& k) {
        return mask.at<uchar>(Point(cvFloor(k.pt.x + 0.5F), cvFloor(k.pt.y + 0.5F))) != 0;
    };
    const Features all = detectWith(*Sift::create(), image);
    for (const int limit : {1, 700, 100000})
        for (const Sift::LimitKind kind : {Sift::KEEP_STRONGEST, Sift::KEEP_COARSEST})
            for (const bool insideMask : {false, true}) {
                const auto merit = [&](const KeyPoint& k) {
                    return kind == Sift::KEEP_STRONGEST ? k.response : k.size;
                };
                std::vector<float> merits;
                for (const KeyPoint& keypoint : all.keypoints)
                    if (!insideMask || isInside(keypoint))
                        merits.push_back(merit(keypoint));
                std::sort(merits.rbegin(), merits.rend());
                const float cut = merits[std::min<size_t>(limit, merits.size()) - 1];

                const auto sift = Sift::create(limit);
                sift->setLimitKind(kind);
                sift->setLimitInsideMask(insideMask);
                EXPECT_SAME_FEATURES(
                    detectWith(*sift, image, mask),
                    featuresWhere(all, [&](const KeyPoint& k) { return merit(k) >= cut && isInside(k); }))
                    << limit << ", kind " << kind << ", inside " << insideMask;
            }
}

TEST(SiftOptions, RootSiftIsTheRootOfEachShare) {
    const Mat image = sampleImage("box.png");
    const Mat_<float> plain = detectWith(*Sift::create(), image).descriptors;
    const Mat_<float> roots =
        detectWith(*siftWith([](Sift& sift) { sift.setRootSift(true); }), image).descriptors;
    ASSERT_EQ(roots.size(), plain.size());
    ASSERT_GT(roots.rows, 300);
    for (int i = 0; i < roots.rows; ++i) {
        // Each plain element is within a half of the unrounded one, and so their sum within about 16.
        const double total = sum(plain.row(i))[0];
        for (int k = 0; k < 128; ++k) {
            ASSERT_GE(roots(i, k) + 0.5, 512 * std::sqrt(std::max(plain(i, k) - 0.5, 0.0) / (total + 16)));
            ASSERT_LE(roots(i, k) - 0.5, 512 * std::sqrt((plain(i, k) + 0.5) / (total - 16)));
        }
    }
}

} // namespace
} // namespace opencv_test
