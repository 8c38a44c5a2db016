#include "warp/warp_draws.hpp"

namespace opencv_test {
namespace {

const View view(Warper::SPHERICAL, {64, 48}, 60, rotationOf(0.1, 0.2, 0.3));

TEST(Warper, RefusesBadSettings) {
    for (const float scale : {0.0F, -1.0F, NAN, INFINITY})
        EXPECT_TRUE(refuses([&] { Warper::create(Warper::PLANE, scale); }, {"scale", "positive"}));
    const Ptr<Warper> warper = view.warper();
    EXPECT_TRUE(refuses([&] { warper->setScale(0); }, {"scale"}));
    // The enum itself cannot hold a wrong value.
    const FileStorage file("%YAML:1.0\nprojection: 4\n", FileStorage::READ | FileStorage::MEMORY);
    EXPECT_TRUE(refuses([&] { warper->read(file.root()); }, {"projection is 4"}));
    EXPECT_TRUE(refuses([&] { warper->setTranslation({0, NAN, 0}); }, {"translation", "finite"}));
    EXPECT_TRUE(refuses([&] { warper->setTranslation({0, 0, 1}); }, {"translation", "on the plane"}));
    EXPECT_EQ(warper->warpRoi(view.size, view.K, view.R), view.region());
    warper->setTranslation({1, 0, 0});
    EXPECT_TRUE(refuses([&] { warper->warpRoi(view.size, view.K, view.R); }, {"translation", "PLANE"}));
}

TEST(Warper, RefusesBadCameras) {
    const auto refusesCamera = [](InputArray K, InputArray R, const std::vector<std::string>& words) {
        Mat out;
        Mat other;
        EXPECT_TRUE(refuses([&] { view.warper()->warpPoint({}, K, R); }, words));
        EXPECT_TRUE(refuses([&] { view.warper()->buildMaps(view.size, K, R, out, other); }, words));
        EXPECT_TRUE(refuses([&] { view.warper()->warp(Mat1b(view.size), K, R, 0, 0, out); }, words));
    };
    const Matx33f dependent(0.1F, 0.2F, 0.3F, 0.4F, 0.5F, 0.6F, 0.7F, 0.8F, 0.9F);
    refusesCamera(Matx33f(0, 0, 32, 0, 0, 24, 0, 0, 1), view.R, {"K is singular"});
    refusesCamera(dependent, view.R, {"K is singular"});
    refusesCamera(view.K, Matx33f::zeros(), {"R is singular"});
    refusesCamera(view.K * NAN, view.R, {"K", "finite"});
    refusesCamera(view.K, Matx33d::eye() * 1e300, {"R", "finite"});
    refusesCamera(view.K * 1e30, view.R * 1e30, {"too large"});
    refusesCamera(noArray(), view.R, {"K", "3x3"});
    refusesCamera(view.K, Vec3f(), {"R", "3x3"});
    refusesCamera(Mat1i::eye(3, 3), view.R, {"K", "CV_32SC1"});
}

TEST(Warper, TakesCamerasInDoubleAndInAnyContainer) {
    forEachContainer([](auto kind) {
        EXPECT_EQ(
            view.warper()->warpRoi(view.size, copyAs(kind, Mat(Matx33d(view.K))), copyAs(kind, Mat(view.R))),
            view.region());
    });
}

TEST(Warper, RefusesBadImagesAndModes) {
    Mat out;
    const auto warping = [&](const Mat& image, int interpolation, int border) {
        return [=, &out] { view.warper()->warp(image, view.K, view.R, interpolation, border, out); };
    };
    const Mat image = noiseImage(view.size);
    EXPECT_TRUE(refuses(warping(Mat(), 1, 0), {"src is empty"}));
    EXPECT_TRUE(refuses(warping(Mat(view.size, CV_32SC1), 1, 0), {"src", "CV_32SC1", "INTER_NEAREST"}));
    EXPECT_TRUE(refuses(warping(image, INTER_LINEAR_EXACT, 0), {"interp_mode is 5"}));
    EXPECT_TRUE(refuses(warping(image, 1, 6), {"border_mode is 6"}));
    const Ptr<Warper> warper = view.warper();
    EXPECT_TRUE(refuses([&] { warper->warpRoi({0, 5}, view.K, view.R); }, {"src_size is 0x5"}));
    EXPECT_TRUE(refuses(
        [&] {
            warper->warpRoi({INT_MAX, INT_MAX}, view.K, view.R);
        },
        {"src_size", "1048576"}));
    EXPECT_TRUE(refuses([&] { warper->warpBackward(image, view.K, view.R, 1, 0, view.size, out); },
                        {"src is 64x48", "warpRoi"}));
    EXPECT_TRUE(refuses([&] { warper->buildMaps(view.size, view.K, view.R, out, out); }, {"same array"}));
    EXPECT_TRUE(refuses([&] { warper->buildMaps(view.size, view.K, view.R, out, noArray()); }, {"ymap"}));
    EXPECT_TRUE(refuses([&] { warper->warp(image, view.K, view.R, 1, 0, noArray()); }, {"dst"}));
    EXPECT_TRUE(out.empty());

    warping(image, INTER_LINEAR, BORDER_REFLECT)();
    const Mat linear = out.clone();
    warping(image, INTER_AREA, BORDER_REFLECT | BORDER_ISOLATED)();
    EXPECT_TRUE(areEqual(out, linear));
}

TEST(Warper, RefusesAnAbsurdRegionBeforeItAllocates) {
    View vast = view;
    vast.scale = 1e7;
    // The image's last column looks almost along the plane.
    const View grazing(Warper::PLANE, view.size, 60,
                       rotationOf(CV_PI / 2 - std::atan(31 / 60.0) - 1e-4, 0, 0));
    const View onHorizon(Warper::PLANE, {33, 48}, 60, Matx33f(0, 0, 1, 0, 1, 0, -1, 0, 0));
    for (View absurd : {vast, grazing, onHorizon}) {
        absurd.K(0, 2) = 32;
        const size_t before = gpufeat::deviceMemoryInUse();
        Mat out;
        EXPECT_TRUE(refuses([&] { absurd.region(); }, {"region", "horizon"}));
        EXPECT_TRUE(refuses([&] { mapsOf(absurd); }, {"region"}));
        EXPECT_TRUE(refuses([&] { absurd.warper()->warp(Mat1b(absurd.size), absurd.K, absurd.R, 1, 0, out); },
                            {"region"}));
        EXPECT_TRUE(out.empty());
        EXPECT_EQ(gpufeat::deviceMemoryInUse(), before);
    }
}

TEST(Warper, ReadsWhatItWrites) {
    const Ptr<Warper> written = Warper::create(Warper::PLANE, 123.456F);
    written->setTranslation({0.1F, -2, 0.3F});
    written->setBackend(gpufeat::BACKEND_OPENCL);
    FileStorage file(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    written->write(file);
    const Ptr<Warper> read = Warper::create();
    read->read(FileStorage(file.releaseAndGetString(), FileStorage::READ | FileStorage::MEMORY).root());
    EXPECT_EQ(read->getProjection(), Warper::PLANE);
    EXPECT_EQ(read->getScale(), 123.456F);
    EXPECT_EQ(read->getTranslation(), Vec3f(0.1F, -2, 0.3F));
    EXPECT_EQ(read->getBackend(), gpufeat::BACKEND_AUTO);
}

TEST(Warper, NeedsNoWorkingMemoryOnItsOwnDevice) {
    const auto check = [](auto kind) {
        const auto image = copyAs(kind, noiseImage(view.size));
        decltype(kind) warped;
        decltype(kind) mask;
        gpufeat::releaseDeviceMemory();
        const size_t before = gpufeat::deviceMemoryInUse();
        view.warper()->warpWithMask(image, view.K, view.R, INTER_CUBIC, BORDER_REFLECT, warped, mask);
        EXPECT_EQ(gpufeat::deviceMemoryInUse(), before);
    };
    if (testedBackend() == gpufeat::BACKEND_CUDA && hasGpuMat())
        check(cuda::GpuMat());
    else if (testedBackend() == gpufeat::BACKEND_OPENCL && ocl::useOpenCL())
        check(UMat());
}

} // namespace
} // namespace opencv_test
