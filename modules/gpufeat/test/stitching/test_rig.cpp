#include "stitching/stitching_scenes.hpp"
#include "support/operation_checks.hpp"
#include "support/overrides.hpp"

namespace opencv_test {
namespace {

using gpufeat::Rig;

/// Two cameras in one place that share an image out between them. Blending must then change nothing.
Trial drawTwins(Size size, RNG& rng) {
    const Mat image = noiseImage(size, rng.uniform(1, 99), CV_8UC(oneOf(rng, {1, 3})));
    const View view(oneOf(rng, {Warper::PLANE, Warper::CYLINDRICAL, Warper::SPHERICAL}), size,
                    2.0 * std::max(size.width, size.height), rotationOf(rng.uniform(-0.1, 0.1), 0, 0));
    const int bands = rng.uniform(0, 8);
    const Mat share = noiseImage({rng.uniform(1, 9), rng.uniform(1, 9)}, rng.uniform(1, 99)) > 40;
    const auto rig = Rig::create(view.projection, view.scale, bands);
    rig->addCamera(size, view.K, view.R, noArray(), share);
    rig->addCamera(size, view.K, view.R, noArray(), ~share);
    const auto run = [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* queue) {
        const auto twice = [&](const auto& one) {
            const std::vector frames{one, one};
            queue ? rig->composeAsync(frames, out[0], out[1], *queue) : rig->compose(frames, out[0], out[1]);
        };
        in[0].isGpuMat() ? twice(*static_cast<const cuda::GpuMat*>(in[0].getObj()))
        : in[0].isUMat() ? twice(in[0].getUMat())
                         : twice(in[0].getMat());
    };
    const auto judge = [=](const Mats& in, const Mats& out) {
        Mats expected(2);
        Warper::create(view.projection, view.scale)
            ->warpWithMask(in[0], view.K, view.R, INTER_LINEAR, BORDER_REFLECT, expected[0], expected[1]);
        expected[0].setTo(0, ~expected[1]);
        return mismatch(out[0], expected[0]) + mismatch(out[1], expected[1]);
    };
    return {format("%s, %d bands", typeToString(image.type()).c_str(), bands), {image}, 2, run, judge};
}

GPUFEAT_TEST_OPERATION_TAKING_FLOATS(Rig, drawTwins, false)

/// Columns and rows of cameras, each with the middle of its image, and with gains that make the seams show.
Ptr<Rig> gridRig(Size cameras, Size size, int bands) {
    const auto focal = static_cast<float>(cameras.width * size.width);
    const auto rig = Rig::create(Warper::SPHERICAL, focal, bands);
    Mat mask = Mat::zeros(40, 40, CV_8U);
    mask(Rect(3, 3, 34, 34)) = 255;
    for (int i = 0; i < cameras.area(); ++i) {
        const Point place(i % cameras.width, i / cameras.width);
        const View view(Warper::SPHERICAL, size, focal,
                        rotationOf(0.8 * place.x * size.width / focal,
                                   0.8 * (place.y - 0.5 * cameras.height) * size.height / focal,
                                   0.01 * (i % 3)));
        rig->addCamera(size, view.K, view.R, Matx22f(0.7F, 1, 1.2F, 0.9F), mask);
    }
    return rig;
}

TEST(Rig, SheetsJoinWithoutATrace) {
    const Mats frames(6, sampleImage("home.jpg", IMREAD_COLOR));
    const auto rig = gridRig({3, 2}, frames[0].size(), 4);
    Mats whole(2);
    rig->compose(frames, whole[0], whole[1]);
    const SheetSide small(512);
    forEachContainer([&](auto panorama) {
        decltype(panorama) mask;
        rig->compose(frames, panorama, mask);
        EXPECT_EQ(mismatch(copyToMat(panorama), whole[0], 1), "");
        EXPECT_EQ(mismatch(copyToMat(mask), whole[1]), "");
    });
}

TEST(RigLarge, Makes500MegapixelsIn2Gigabytes) {
    const Mats frames(80, noiseImage({4000, 2500}, 1, CV_8UC3));
    const auto rig = gridRig({10, 8}, frames[0].size(), 5);
    gpufeat::releaseDeviceMemory();
    rig->setRoundsAsOpenCV(true); // as in Stitcher, and it needs more
    const MemoryCap cap(size_t{2} << 30);
    Mats results(2);
    rig->compose(frames, results[0], results[1]);
    EXPECT_GT(countNonZero(results[1]), 500e6);
    EXPECT_NEAR(cv::mean(results[0], results[1])[0], 120, 10);
}

TEST(Rig, AWarmFrameAllocatesNothing) {
    const Mats frames(2, sampleImage("home.jpg", IMREAD_COLOR));
    const auto rig = gridRig({2, 1}, frames[0].size(), 5);
    Mats results(2);
    rig->compose(frames, results[0]);
    const MemoryCap none(0);
    rig->compose(frames, results[1]);
    EXPECT_TRUE(areEqual(results[0], results[1]));
}

TEST(Rig, ComposesTheSameAfterItIsStored) {
    const Mats frames(2, sampleImage("home.jpg", IMREAD_COLOR));
    const auto rig = gridRig({2, 1}, frames[0].size(), 3);
    Mats results(2);
    rig->compose(frames, results[0]);
    for (const char* ending : {".yml", ".json", ".xml"}) {
        FileStorage out(ending, FileStorage::WRITE | FileStorage::MEMORY);
        rig->write(out);
        std::string text = out.releaseAndGetString();
        const auto read = [&](Rig& into) {
            into.read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
        };
        const auto copy = Rig::create();
        read(*copy);
        text.insert(text.find_first_of("123456789", text.rfind("width")), "-");
        EXPECT_TRUE(refuses([&] { read(*copy); }, {"camera"}));
        copy->compose(frames, results[1]);
        EXPECT_TRUE(areEqual(results[0], results[1])) << ending;
    }
}

TEST(Rig, FillsWhatTurnsTransparentFromAnotherCamera) {
    const Mat image = sampleImage("home.jpg", IMREAD_COLOR);
    const View view(Warper::PLANE, image.size(), 500, rotationOf(0, 0, 0));
    Mat left = Mat::zeros(96, 128, CV_8U);
    left(Rect(0, 0, 64, 80)) = 255;
    Mat right;
    flip(left, right, 1);
    const auto rig = Rig::create(view.projection, view.scale, 3);
    for (const Mat& seamMask : Mats{left, right, Mat::zeros(left.size(), CV_8U)})
        rig->addCamera(image.size(), view.K, view.R, Matx22f(0.7F, 1, 1.2F, 0.9F), seamMask);
    Mats expected(2);
    rig->compose(Mats(3, image), expected[0], expected[1]);
    ASSERT_LT(countNonZero(expected[1]), 0.9 * image.size().area()) << "what no mask wants stays empty";

    Mats frames{{}, {}, image};
    for (const int i : {0, 1}) {
        cvtColor(image, frames[i], COLOR_BGR2BGRA);
        frames[i](Rect(20, 200, 470, 20)) = frames[i](Rect(10 + 200 * i, 30 + 60 * i, 290, 50)) =
            frames[i](Rect(100, 300, 30, 70)) = Scalar(255, 0, 255, 0);
    }
    for (const int side : {8192, 256}) {
        const SheetSide sheets(side);
        Mats found(3);
        rig->compose(frames, found[0], found[1]);
        EXPECT_EQ(mismatch(found[1], expected[1]), "");
        EXPECT_GT(PSNR(found[0], expected[0]), 40);
        rig->compose(frames, found[2]);
        EXPECT_TRUE(areEqual(found[2], found[0]));
    }
}

TEST(Rig, TakesGreyAndAlphaBesideColour) {
    const Mat grey = sampleImage("home.jpg");
    const auto rig = gridRig({2, 1}, grey.size(), 3);
    Mats frames(2);
    cvtColor(grey, frames[0], COLOR_GRAY2BGR);
    cvtColor(grey, frames[1], COLOR_GRAY2BGRA);
    Mats expected(2);
    Mats found(2);
    rig->compose(Mats{frames[0], frames[0]}, expected[0], expected[1]);
    rig->compose(Mats{grey, frames[1]}, found[0]);
    EXPECT_TRUE(areEqual(found[0], expected[0]));
    frames[1](Rect(300, 100, 50, 40)) = Scalar(9, 9, 9, 0);
    rig->compose(frames, found[0], found[1]);
    EXPECT_NEAR(countNonZero(expected[1] != found[1]), 50 * 40, 150);
    EXPECT_TRUE(refuses([&] { rig->compose(Mats{grey}, found[0]); }, {"1 images", "2 cameras"}));
    EXPECT_TRUE(refuses([&] { rig->compose(Mats{grey, grey.t()}, found[0]); }, {"image 1 is 384x512"}));
}

} // namespace
} // namespace opencv_test
