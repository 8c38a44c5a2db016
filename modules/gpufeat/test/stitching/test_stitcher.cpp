#include "stitching/warped_scene.hpp"
#include "test_precomp.hpp"

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

Mats turnedViews() {
    RNG rng(2);
    Mats images = TurnedViews(sampleImage("starry_night.jpg", IMREAD_COLOR), {320, 240}, rng).images;
    for (Mat& image : images)
        image *= rng.uniform(0.8, 1.1);
    return images;
}

Ptr<gpufeat::Stitcher> quickStitcher(Stitcher::Mode mode = Stitcher::PANORAMA) {
    const auto stitcher = gpufeat::Stitcher::create(mode);
    stitcher->setSeamEstimationResol(0.01);
    return stitcher;
}

/// Composes with both, from gpufeat's cameras.
double psnrBesideOpenCv(gpufeat::Stitcher& own, Stitcher& stock, const Mats& images) {
    Mat found;
    EXPECT_EQ(own.stitch(images, found), Stitcher::OK);
    EXPECT_EQ(own.leftOut(), std::vector<int>());
    const Mat mask = copyToMat(own.resultMask());
    const WithoutOpenCl onCpu;
    stock.setSeamEstimationResol(own.seamEstimationResol());
    stock.setTransform(images, own.cameras(), own.component());
    Mat expected;
    stock.composePanorama(expected);
    EXPECT_LT(countNonZero(mask != copyToMat(stock.resultMask())), 0.001 * mask.size().area());
    return PSNR(found, expected);
}

TEST(Stitcher, ComposesAsOpenCvDoes) {
    EXPECT_GT(psnrBesideOpenCv(*quickStitcher(), *Stitcher::create(), turnedViews()), 40);
}

TEST(Stitcher, TakesOtherSettingsAndParts) {
    const auto own = quickStitcher();
    const auto stock = Stitcher::create();
    for (Stitcher* both : {static_cast<Stitcher*>(own.get()), stock.get()}) {
        both->setCompositingResol(0.04);
        both->setSeamFinder(makePtr<detail::VoronoiSeamFinder>());
        both->setExposureCompensator(makePtr<detail::ChannelsCompensator>());
    }
    EXPECT_GT(psnrBesideOpenCv(*own, *stock, turnedViews()), 40);
    own->setBlender(makePtr<gpufeat::FeatherBlender>());
    stock->setBlender(makePtr<detail::FeatherBlender>());
    EXPECT_GT(psnrBesideOpenCv(*own, *stock, turnedViews()), 40);
    EXPECT_TRUE(refuses([&] { own->rig(); }, {"MultiBandBlender"}));
}

TEST(Stitcher, JoinsScansOfMixedSizes) {
    const Mat page = sampleImage("starry_night.jpg", IMREAD_COLOR);
    Mats scans{page(Rect(0, 0, 360, 300)), page(Rect(170, 20, 330, 340)), {}};
    warpAffine(page, scans[2], getRotationMatrix2D({}, 3, 1) - Mat(Matx23d(0, 0, 60, 0, 0, 130)), {400, 280});
    EXPECT_GT(psnrBesideOpenCv(*quickStitcher(Stitcher::SCANS), *Stitcher::create(Stitcher::SCANS), scans),
              40);
}

TEST(Stitcher, GivesOnePanoramaFromEveryContainerAndItsRig) {
    Mats images = turnedViews();
    images.resize(3);
    const auto stitcher = quickStitcher();
    Mat expected;
    ASSERT_EQ(stitcher->stitch(images, expected), Stitcher::OK);
    cvtColor(images[1], images[1], COLOR_BGR2BGRA);
    forEachContainer([&](auto panorama) {
        const auto given = copyEachAs(panorama, images);
        ASSERT_EQ(stitcher->stitch(given, panorama), Stitcher::OK);
        EXPECT_TRUE(areEqual(copyToMat(panorama), expected));
        decltype(panorama) again;
        const auto rig = stitcher->rig();
        rig->compose(given, again);
        // OpenCV's blender takes up to one level from each of six bands.
        EXPECT_GT(PSNR(copyToMat(again), expected), 20 * std::log10(255 / 6.0));
        rig->setRoundsAsOpenCV(true);
        rig->compose(given, again);
        EXPECT_TRUE(areEqual(copyToMat(again), expected));
    });
}

TEST(Stitcher, NamesTheImagesThatItLeavesOut) {
    Mats images = turnedViews();
    images.resize(3);
    images.insert(images.begin() + 1, sampleImage("home.jpg", IMREAD_COLOR));
    for (Mat& image : images)
        cvtColor(image, image, COLOR_BGR2GRAY);
    const auto stitcher = quickStitcher();
    Mats panoramas(2);
    ASSERT_EQ(stitcher->stitch(images, panoramas[0]), Stitcher::OK);
    EXPECT_EQ(panoramas[0].type(), CV_8UC1);
    EXPECT_EQ(stitcher->leftOut(), std::vector<int>{1});
    EXPECT_TRUE(refuses([&] { stitcher->composePanorama(Mats(4, images[0]), panoramas[1]); }, {"sizes"}));
    EXPECT_TRUE(refuses([&] { stitcher->stitch(Mats{images[0], {}}, panoramas[1]); }, {"image 1 is empty"}));
    ASSERT_EQ(stitcher->composePanorama(images, panoramas[1]), Stitcher::OK);
    EXPECT_TRUE(areEqual(panoramas[0], panoramas[1]));

    const Mats blind{Mat::zeros(images[0].size(), CV_8U), Mat::ones(images[2].size(), CV_8U)};
    EXPECT_EQ(stitcher->estimateTransform(Mats{images[0], images[2]}, blind), Stitcher::ERR_NEED_MORE_IMGS);
    for (const int count : {2, 1, 0})
        EXPECT_EQ(stitcher->stitch(Mats(images.begin(), images.begin() + count), panoramas[1]),
                  Stitcher::ERR_NEED_MORE_IMGS);
    EXPECT_TRUE(refuses([&] { stitcher->composePanorama(panoramas[1]); }, {"no cameras"}));
}

TEST(Stitcher, ShowsNothingThatIsTransparentAndLeavesNoHole) {
    Mats images = turnedViews();
    images.resize(2);
    const auto stitcher = quickStitcher();
    Mats panoramas(3);
    ASSERT_EQ(stitcher->stitch(images, panoramas[0]), Stitcher::OK);
    const Mat whole = copyToMat(stitcher->resultMask());
    for (int i = 0; i < 2; ++i)
        cvtColor(images[i], images[i], COLOR_BGR2BGRA);
    for (const int hidden : {0, 255}) {
        const Scalar transparent(hidden, hidden, hidden, 0);
        images[0](Rect(200, 60, 40, 50)) = images[0](Rect(130, 150, 170, 1)) = transparent;
        stitcher->composePanorama(images, panoramas[1 + hidden / 255]);
        EXPECT_TRUE(areEqual(stitcher->resultMask(), whole));
    }
    EXPECT_EQ(mismatch(panoramas[1], panoramas[2], 2), "");
    EXPECT_GT(PSNR(panoramas[0], panoramas[1]), 30);
}

TEST(Stitcher, ClosesAWholeTurn) {
    const Mat world = sampleImage("building.jpg", IMREAD_COLOR);
    Mats images;
    std::vector<detail::CameraParams> cameras(8);
    for (detail::CameraParams& camera : cameras) {
        const View view(Warper::SPHERICAL, {160, 120}, 138,
                        rotationOf(0.1 + CV_PI / 4 * static_cast<double>(images.size()), 0, 0));
        const Rect region = Warper::create(view.projection, view.scale)->warpRoi({160, 120}, view.K, view.R);
        Mat part;
        getRectSubPix(world, region.size(), Point2f(region.tl() + region.br()) / 2 + Point2f(433, 80), part);
        Warper::create(view.projection, view.scale)
            ->warpBackward(part, view.K, view.R, INTER_LINEAR, BORDER_REFLECT, {160, 120},
                           images.emplace_back());
        camera.focal = view.K(0, 0);
        camera.ppx = view.K(0, 2);
        camera.ppy = view.K(1, 2);
        camera.R = Mat(view.R);
    }
    const auto own = gpufeat::Stitcher::create();
    const auto stock = Stitcher::create();
    Mats panoramas(2);
    own->setTransform(images, cameras);
    own->composePanorama(panoramas[0]);
    EXPECT_EQ(countNonZero(own->resultMask().row(panoramas[0].rows / 2)), panoramas[0].cols);
    const WithoutOpenCl onCpu;
    stock->setTransform(images, cameras);
    stock->composePanorama(panoramas[1]);
    EXPECT_GT(PSNR(panoramas[0], panoramas[1]), 40);
}

} // namespace
} // namespace opencv_test
#endif
