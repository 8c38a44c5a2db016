#include "stitching/warped_scene.hpp"
#include "support/operation_checks.hpp"
#include "warp/image_warp_trials.hpp"

namespace opencv_test {
namespace {

Trial drawGains(Size size, RNG& rng) {
    const Mat image = noiseImage(size, rng.uniform(1, 99), CV_8UC(oneOf(rng, {1, 3, 4})));
    Mat gains(rng.uniform(1, 9), rng.uniform(1, 9), CV_32FC(oneOf(rng, {1, std::min(image.channels(), 3)})));
    rng.fill(gains, RNG::UNIFORM, 0.5, 1.5);
    const auto own = [=](const Inputs& in, const Outputs& out) { gpufeat::applyGains(in[0], gains, out[0]); };
    const auto reference = [=](const Inputs& in, const Outputs& out) {
        Mats channels;
        split(in[0], channels);
        for (int c = 0; c < std::min(in[0].channels(), 3); ++c) {
            Mat map;
            extractChannel(gains, map, c % gains.channels());
            cv::resize(map.clone(), map, in[0].size());
            multiply(channels[c], map, channels[c], 1, CV_8U);
        }
        merge(channels, out[0]);
    };
    return trialBeside("gains of " + typeToString(gains.type()), {image}, own, reference, 1);
}

GPUFEAT_TEST_OPERATION_TAKING_FLOATS(ApplyGains, drawGains, false)

#ifdef HAVE_OPENCV_STITCHING

Mats gainsOf(detail::ExposureCompensator& compensator, const WarpedScene& scene) {
    compensator.feed(scene.corners, scene.imagesAs(CV_8U), copyEachAs(UMat(), scene.masks));
    Mats gains;
    compensator.getMatGains(gains);
    return gains;
}

template <class Own, class Stock>
void expectStockGains(const WarpedScene& scene, int feeds, double similarity) {
    Own own;
    Stock stock;
    for (Stock* compensator : {static_cast<Stock*>(&own), &stock}) {
        compensator->setNrFeeds(feeds);
        compensator->setSimilarityThreshold(similarity);
    }
    const Mats found = gainsOf(own, scene);
    const WithoutOpenCl onCpu;
    const Mats expected = gainsOf(stock, scene);
    ASSERT_EQ(found.size(), scene.images.size());
    for (size_t i = 0; i < found.size(); ++i)
        EXPECT_EQ(mismatch(found[i], expected[i], 1e-3), "")
            << i << ", " << feeds << " feeds, " << similarity;
    if (scene.images[0].channels() == 3) {
        Mats applied = copyEachAs(Mat(), Mats(2, scene.images[1]));
        own.apply(1, {}, applied[0], scene.masks[1]);
        stock.apply(1, {}, applied[1], scene.masks[1]);
        EXPECT_EQ(mismatch(applied[0], applied[1], 1), "");
    }
}

TEST(Exposure, GainsAreOpenCvs) {
    int seed = 0;
    for (const auto& [feeds, similarity] : {std::pair(1, 1.0), {3, 1.0}, {1, 0.3}, {2, 0.2}}) {
        const WarpedScene scene(4, {170, 130}, ++seed);
        expectStockGains<gpufeat::GainCompensator, detail::GainCompensator>(scene, feeds, similarity);
        expectStockGains<gpufeat::ChannelsCompensator, detail::ChannelsCompensator>(scene, feeds, similarity);
        expectStockGains<gpufeat::BlocksGainCompensator, detail::BlocksGainCompensator>(scene, feeds,
                                                                                        similarity);
        expectStockGains<gpufeat::BlocksChannelsCompensator, detail::BlocksChannelsCompensator>(scene, feeds,
                                                                                                similarity);
        const WarpedScene grey(3, {90, 140}, seed, IMREAD_GRAYSCALE);
        expectStockGains<gpufeat::BlocksGainCompensator, detail::BlocksGainCompensator>(grey, feeds,
                                                                                        similarity);
    }
}

TEST(Exposure, KeepsOrReplacesItsGains) {
    gpufeat::ChannelsCompensator compensator;
    const Mats first = gainsOf(compensator, {3, {80, 60}, 1});
    compensator.setUpdateGain(false);
    EXPECT_TRUE(areEqual(gainsOf(compensator, {3, {80, 60}, 2})[0], first[0]));
    compensator.setUpdateGain(true);
    const Mats second = gainsOf(compensator, {3, {80, 60}, 2});
    EXPECT_FALSE(areEqual(second[0], first[0]));
    ASSERT_EQ(compensator.gains().size(), 3U);
    EXPECT_EQ(compensator.gains()[0][2], second[0].at<double>(2));
    Mat image(5, 5, CV_8UC3);
    EXPECT_TRUE(refuses([&] { compensator.apply(3, {}, image, noArray()); }, {"index is 3"}));
}

TEST(ExposureKernels, LeaveAnImageThatMeetsNoOtherAlone) {
    WarpedScene scene(3, {40, 30}, 4);
    scene.corners = {{0, 0}, {10, 3}, {500, 0}};
    Mats gains;
    gpufeat::findGains(scene.images, scene.corners, scene.masks, gains, {}, false, 2, 0, 0.9);
    EXPECT_NE(gains[0].at<float>(0), 1);
    EXPECT_EQ(gains[2].at<float>(0), 1);
    scene.masks.pop_back();
    EXPECT_TRUE(refuses([&] { gpufeat::findGains(scene.images, scene.corners, scene.masks, gains); },
                        {"3 images and 2 masks"}));
}

#endif

} // namespace
} // namespace opencv_test
