#include "stitching/stitching_scenes.hpp"
#include "test_precomp.hpp"

#include <set>

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

using detail::ImageFeatures;
using detail::MatchesInfo;

TurnedViews sceneOf(const char* photograph, int seed = 1) {
    RNG rng(seed);
    return {sampleImage(photograph, IMREAD_COLOR), {480, 360}, rng};
}

std::vector<ImageFeatures> featuresOf(const Ptr<Feature2D>& finder, InputArrayOfArrays images) {
    std::vector<ImageFeatures> features;
    detail::computeImageFeatures(finder, images, features);
    return features;
}

/// Stock's matcher with exact neighbours in the place of FLANN's.
class ExactStockMatcher : public detail::BestOf2NearestMatcher {
public:
    ExactStockMatcher(float confidence, int fewest) : BestOf2NearestMatcher(false, confidence, fewest) {
        impl_ = makePtr<Neighbours>(1 - confidence);
        is_thread_safe_ = false;
    }

private:
    struct Neighbours : FeaturesMatcher {
        explicit Neighbours(float share) : ratio(share) {}

        std::vector<DMatch> passing(const ImageFeatures& query, const ImageFeatures& train) const {
            std::vector<std::vector<DMatch>> lists;
            BFMatcher(query.descriptors.depth() == CV_8U ? NORM_HAMMING : NORM_L2)
                .knnMatch(copyToMat(query.descriptors), copyToMat(train.descriptors), lists, 2);
            std::vector<DMatch> passed;
            for (const std::vector<DMatch>& two : lists)
                if (two.size() == 2 && two[0].distance < ratio * two[1].distance)
                    passed.push_back(two[0]);
            return passed;
        }

        using FeaturesMatcher::match;
        void match(const ImageFeatures& a, const ImageFeatures& b, MatchesInfo& info) override {
            info.matches = passing(a, b);
            std::set<std::pair<int, int>> seen;
            for (const DMatch& forward : info.matches)
                seen.emplace(forward.queryIdx, forward.trainIdx);
            for (const DMatch& back : passing(b, a))
                if (seen.count({back.trainIdx, back.queryIdx}) == 0)
                    info.matches.emplace_back(back.trainIdx, back.queryIdx, back.distance);
        }

        float ratio;
    };
};

double truncatedErrorOf(const MatchesInfo& info, const ImageFeatures& from, const ImageFeatures& to) {
    double sum = 0;
    for (const DMatch& match : info.matches) {
        std::vector<Point2f> point{from.keypoints[match.queryIdx].pt - Point2f(Size2f(from.img_size)) / 2};
        perspectiveTransform(point, point, info.H);
        sum += std::min(
            cv::norm(point[0] + Point2f(Size2f(to.img_size)) / 2 - to.keypoints[match.trainIdx].pt), 3.0);
    }
    return sum;
}

void expectAlike(const MatchesInfo& actual, const MatchesInfo& expected, const ImageFeatures& from,
                 const ImageFeatures& to) {
    const auto fieldsOf = [](const MatchesInfo& info) {
        std::vector<std::tuple<int, int, float>> matches;
        for (const DMatch& match : info.matches)
            matches.emplace_back(match.queryIdx, match.trainIdx, match.distance);
        return std::tuple(info.src_img_idx, info.dst_img_idx, matches, info.inliers_mask.size());
    };
    SCOPED_TRACE(format("%d to %d", expected.src_img_idx, expected.dst_img_idx));
    EXPECT_TRUE(fieldsOf(actual) == fieldsOf(expected));
    EXPECT_EQ(actual.num_inliers, std::count(actual.inliers_mask.begin(), actual.inliers_mask.end(), 1));
    if (expected.confidence < 1)
        return;
    // The homographies come from different estimators, so each is judged by the matches.
    EXPECT_GT(actual.confidence, 0.93 * expected.confidence);
    EXPECT_LT(truncatedErrorOf(actual, from, to), 1.05 * truncatedErrorOf(expected, from, to));
}

void expectAlike(const std::vector<MatchesInfo>& actual, const std::vector<MatchesInfo>& expected,
                 const std::vector<ImageFeatures>& features) {
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t i = 0; i < actual.size(); ++i)
        expectAlike(actual[i], expected[i], features[i / features.size()], features[i % features.size()]);
}

TEST(StitchingMatcher, AgreesWithStockGivenExactNeighbours) {
    const TurnedViews scene = sceneOf("graf1.png");
    for (const Ptr<Feature2D>& finder : std::vector<Ptr<Feature2D>>{ORB::create(200), SIFT::create(200)}) {
        const StockOnCpu onCpu;
        std::vector<ImageFeatures> features = featuresOf(finder, scene.images);
        features[3].keypoints.resize(1);
        features[3].descriptors = features[3].descriptors.row(0);
        features[4] = {};
        Mat1b sparse(6, 6, 1);
        sparse(0, 2) = sparse(1, 5) = 0;
        for (const UMat& mask : {UMat(), copyAs(UMat(), sparse)}) {
            ExactStockMatcher stock(0.25F, 8);
            gpufeat::BestOf2NearestMatcher ours(false, 0.25F, 8);
            std::vector<MatchesInfo> expected;
            std::vector<MatchesInfo> actual;
            stock(features, expected, mask);
            ASSERT_GT(expected[1].num_inliers, 20);
            ours(features, actual, mask);
            expectAlike(actual, expected, features);
            static_cast<detail::FeaturesMatcher&>(ours)(features, actual, mask);
            expectAlike(actual, expected, features);
            MatchesInfo pair;
            ours(features[0], features[1], pair);
            pair.src_img_idx = 0;
            pair.dst_img_idx = 1;
            expectAlike(pair, expected[1], features[0], features[1]);
        }
    }
}

TEST(StitchingMatcher, TakesMorePairsThanOneBatch) {
    std::vector<ImageFeatures> features(40);
    const Mat pool = noiseImage({32, 50});
    for (int i = 0; i < 40; ++i) {
        features[i].keypoints.resize(4);
        pool.rowRange(i, i + 4).copyTo(features[i].descriptors);
    }
    std::vector<MatchesInfo> expected;
    std::vector<MatchesInfo> actual;
    ExactStockMatcher(0.3F, 6)(features, expected);
    (*gpufeat::BestOf2NearestMatcher::create())(features, actual);
    EXPECT_EQ(expected[38 * 40 + 39].matches.size(), 3U);
    expectAlike(actual, expected, features);
}

TEST(StitchingMatcher, TakesOnlyTheSameViewForADuplicate) {
    const StockOnCpu onCpu;
    const ImageFeatures image =
        featuresOf(ORB::create(), std::vector{sampleImage("graf1.png", IMREAD_COLOR)})[0];
    MatchesInfo info;
    gpufeat::BestOf2NearestMatcher()(image, image, info);
    EXPECT_GT(info.num_inliers, 400);
    EXPECT_EQ(info.confidence, 0);
    ImageFeatures shifted = image;
    for (KeyPoint& keypoint : shifted.keypoints)
        keypoint.pt.x += 40;
    gpufeat::BestOf2NearestMatcher()(image, shifted, info);
    EXPECT_GT(info.confidence, 3);
#if CV_VERSION_MAJOR > 4 || CV_VERSION_MINOR >= 7
    gpufeat::BestOf2NearestMatcher(false, 0.3F, 6, 6, 4.0)(image, image, info);
    EXPECT_GT(info.confidence, 3);
#endif
}

TEST(StitchingMatcher, RefusesBadArguments) {
    EXPECT_TRUE(refuses([] { gpufeat::BestOf2NearestMatcher::create(false, 1.0F); }, {"match_conf"}));
    gpufeat::BestOf2NearestMatcher matcher;
    std::vector<ImageFeatures> features(2);
    std::vector<MatchesInfo> matches;
    EXPECT_TRUE(refuses([&] { matcher(features, matches, UMat(1, 2, CV_8UC1)); }, {"mask", "2x2"}));
    features[0].keypoints.resize(3);
    EXPECT_TRUE(refuses([&] { matcher(features, matches); }, {"one descriptor for each keypoint"}));
}

TEST(StitchingFeatures, OfColourUMatsEqualThoseOfEachImage) {
    const TurnedViews scene = sceneOf("graf1.png");
    const Ptr<Feature2D> finder = gpufeat::ORB::create();
    const std::vector<ImageFeatures> all = featuresOf(finder, copyEachAs(UMat(), scene.images));
    for (size_t i = 0; i < all.size(); ++i)
        EXPECT_SAME_FEATURES((Features{all[i].keypoints, copyToMat(all[i].descriptors)}),
                             detectWith(*finder, scene.images[i]));
}

TEST(StitchingWarpers, DoWhatStocksDo) {
    const Ptr<WarperCreator> creators[] = {makePtr<gpufeat::PlaneWarper>(),
                                           makePtr<gpufeat::CylindricalWarper>(),
                                           makePtr<gpufeat::SphericalWarper>()};
    Mat image;
    GaussianBlur(sampleImage("home.jpg", IMREAD_COLOR), image, {}, 2);
    for (const Warper::Projection projection : allProjections) {
        const View view(projection, image.size(), 500, rotationOf(0.3, -0.2, 0.1));
        const auto resultsOf = [&](detail::RotationWarper& warper, auto kind) {
            std::vector<decltype(kind)> out(4);
            const Point corner =
                warper.warp(copyAs(kind, image), view.K, view.R, INTER_LINEAR, BORDER_REFLECT, out[0]);
            warper.warpBackward(out[0], view.K, view.R, INTER_LINEAR, BORDER_REFLECT, view.size, out[1]);
            const Rect ofMaps = warper.buildMaps(view.size, view.K, view.R, out[2], out[3]);
            const Point there = warper.warpPoint({10, 20}, view.K, view.R);
            const Point back = warper.warpPointBackward({10, 20}, view.K, view.R);
            return std::pair(copyEachToMat(out), std::tuple(corner, ofMaps, there, back, warper.getScale(),
                                                            warper.warpRoi(view.size, view.K, view.R)));
        };
        const Ptr<detail::RotationWarper> warper = creators[projection]->create(1);
        warper->setScale(view.scale);
        const auto ours = resultsOf(*warper, UMat());
        const StockOnCpu onCpu;
        const auto stock = resultsOf(*stockWarper(view), Mat());
        EXPECT_TRUE(ours.second == stock.second) << view.description();
        // OpenCV 5 does not round positions, and the second image has been through two warps.
        const double tolerances[] = {1, 2, 0.01, 0.01};
        for (int i = 0; i < 4; ++i)
            EXPECT_EQ(mismatch(ours.first[i], stock.first[i], tolerances[i]), "") << view.description();
    }
}

/// The errors vary severalfold with the order of the keypoints alone, so only a mean over many scenes tells.
/// Stock exceeds its own mean by a quarter in about 5% of sets of 9 scenes, and in under 0.5% of sets of 36.
void expectCamerasAsAccurateAsStocks(const Ptr<Feature2D>& ourFinder, const Ptr<Feature2D>& stockFinder) {
    const StockOnCpu onCpu;
    Mat2d ours;
    Mat2d stock;
    for (const char* photograph : {"graf1.png", "aloeL.jpg", "starry_night.jpg"})
        for (int seed = 1; seed <= 12; ++seed) {
            const TurnedViews scene = sceneOf(photograph, seed);
            const auto errorsOf = [&](const Ptr<Stitcher>& stitcher) {
                setRNGSeed(seed); // for FLANN
                CV_Assert(stitcher->estimateTransform(scene.images) == Stitcher::OK);
                return scene.errorsOf(stitcher->cameras());
            };
            const Ptr<Stitcher> onCpuAlone = Stitcher::create();
            onCpuAlone->setFeaturesFinder(stockFinder);
            stock.push_back(errorsOf(onCpuAlone));
            ours.push_back(errorsOf(stitcherOnDevice(ourFinder)));
        }
    std::cout << "Errors of focal length and degrees: " << mean(ours) << ", stock's " << mean(stock) << "\n";
    for (int i = 0; i < 2; ++i)
        EXPECT_LE(mean(ours)[i], 1.25 * mean(stock)[i]);
    EXPECT_LT(mean(ours)[0], 0.005);
    EXPECT_LT(mean(ours)[1], 0.1);
}

TEST(Stitching, RecoversCamerasAsAccuratelyAsStock) {
    expectCamerasAsAccurateAsStocks(gpufeat::ORB::create(), ORB::create());
}

TEST(StitchingLarge, RecoversCamerasAsAccuratelyAsStockWithSift) {
    // With more features, stock's matcher takes such clean views for duplicates.
    expectCamerasAsAccurateAsStocks(gpufeat::SIFT::create(300), SIFT::create(300));
}

TEST(Stitching, ComposesStocksPanorama) {
    const StockOnCpu onCpu;
    const Ptr<Stitcher> stitcher = stitcherOnDevice(gpufeat::ORB::create());
    const TurnedViews scene = sceneOf("graf1.png");
    stitcher->setSeamEstimationResol(0.01);
    Mat ours;
    ASSERT_EQ(stitcher->stitch(scene.images, ours), Stitcher::OK);
    EXPECT_GT(ours.cols, 1.5 * scene.images[0].cols);
    stitcher->setWarper(makePtr<SphericalWarper>());
    Mat stock;
    ASSERT_EQ(stitcher->composePanorama(scene.images, stock), Stitcher::OK);
    ASSERT_EQ(ours.size(), stock.size());
    EXPECT_GT(PSNR(ours, stock), 45);
}

} // namespace
} // namespace opencv_test
#endif
