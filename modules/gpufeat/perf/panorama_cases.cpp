// Whole panoramas, and a fixed rig. The boat's photographs are in the folder that GPUFEAT_BOAT names.

#include "operation_cases.hpp"

#include "stitching/warped_scene.hpp"

#include <optional>

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

using namespace cv;

const char* boatFolder() { return std::getenv("GPUFEAT_BOAT"); } // NOLINT(concurrency-mt-unsafe)

struct Boat {
    Boat() {
        for (int i = 1; i <= 6; ++i)
            images.push_back(imread(format("%s/boat%d.jpg", boatFolder(), i)));
        CV_Assert(registration->estimateTransform(images) == Stitcher::OK);
    }

    /// The time to find seams depends on the cameras, so every back end composes from the same ones.
    template <class AnyStitcher>
    void run(AnyStitcher& stitcher, bool registers, Mat& result) const {
        if (registers)
            stitcher.estimateTransform(images);
        else
            stitcher.setTransform(images, registration->cameras());
        CV_Assert(stitcher.composePanorama(result) == Stitcher::OK &&
                  stitcher.component().size() == images.size());
    }

    Mats images;
    Ptr<gpufeat::Stitcher> registration = gpufeat::Stitcher::create();
    Mat panorama;
};

PreparedCase ownCase(gpufeat::Backend backend, bool registers) {
    const auto boat = std::make_shared<Boat>();
    const auto stitcher = gpufeat::Stitcher::create();
    return {[=] {
                const gpufeat::DeviceScope scope(backend);
                boat->run(*stitcher, registers, boat->panorama);
            },
            [=] {
                const WithoutOpenCl onCpu;
                const auto stock = Stitcher::create();
                stock->setTransform(boat->images, stitcher->cameras());
                Mat expected;
                stock->composePanorama(expected);
                const double decibels = PSNR(boat->panorama, expected);
                CV_Assert(decibels > 40);
                return format("%dx%d, %.1f dB", expected.cols, expected.rows, decibels);
            }};
}

PreparedCase stockCase(bool usesOpenCl, bool registers) {
    return {[=, boat = std::make_shared<Boat>()] {
        std::optional<WithoutOpenCl> onCpu;
        if (!usesOpenCl)
            onCpu.emplace();
        boat->run(*Stitcher::create(), registers, boat->panorama);
    }};
}

/// Two cameras of 12 megapixels that share a quarter of their width.
template <class Container>
PreparedCase rigCase(gpufeat::Backend backend) {
    const gpufeat::DeviceScope scope(backend);
    const Mat scene = Picture::standard("12mp").image(CV_8UC3);
    const View wide(Warper::PLANE, scene.size(), 1900, Matx33f::eye());
    Mats images(2);
    std::vector<detail::CameraParams> cameras(2);
    for (int i = 0; i < 2; ++i) {
        const View view(Warper::SPHERICAL, {4000, 3000}, 4500, rotationOf(0.31 * (2 * i - 1), 0, 0.01 * i));
        cv::warpPerspective(scene, images[i], wide.K * view.R * view.K.inv(), {4000, 3000},
                            WARP_INVERSE_MAP | INTER_LINEAR, BORDER_REFLECT);
        images[i] *= 1 - 0.2 * i;
        cameras[i].focal = view.K(0, 0);
        cameras[i].ppx = view.K(0, 2);
        cameras[i].ppy = view.K(1, 2);
        cameras[i].R = Mat(view.R);
    }
    const auto stitcher = gpufeat::Stitcher::create();
    stitcher->setRegistrationResol(-1);
    stitcher->setBlender(makePtr<gpufeat::MultiBandBlender>(false, 6));
    stitcher->setTransform(images, cameras);
    const auto rig = stitcher->rig();
    rig->setBackend(backend);
    const auto panorama = std::make_shared<Container>();
    return {[=, frames = copyEachAs(Container(), images)] { rig->compose(frames, *panorama); },
            [=] {
                const WithoutOpenCl onCpu;
                const auto stock = Stitcher::create();
                stock->setRegistrationResol(-1);
                stock->setBlender(makePtr<detail::MultiBandBlender>(false, 6));
                stock->setTransform(images, cameras);
                Mat expected;
                stock->composePanorama(expected);
                Mat rounded;
                rig->setRoundsAsOpenCV(true);
                rig->compose(images, rounded);
                const double decibels = PSNR(copyToMat(*panorama), expected);
                CV_Assert(PSNR(rounded, expected) > 40 && decibels > 20 * std::log10(255 / 7.0));
                return format("%dx%d, %.1f dB; %.1f dB with OpenCV's rounding", expected.cols, expected.rows,
                              decibels, PSNR(rounded, expected));
            }};
}

std::vector<BenchmarkCase> panoramaCases() {
    std::vector<BenchmarkCase> cases;
    const bool hasCuda = gpufeat::available(gpufeat::BACKEND_CUDA);
    const bool hasOpenCl = gpufeat::available(gpufeat::BACKEND_OPENCL);
    if (hasCuda && cuda::getCudaEnabledDeviceCount() > 0)
        cases.push_back(
            {"rig/2x12mp/6-bands", "cuda", [] { return rigCase<cuda::GpuMat>(gpufeat::BACKEND_CUDA); }});
    if (hasOpenCl)
        cases.push_back(
            {"rig/2x12mp/6-bands", "opencl", [] { return rigCase<UMat>(gpufeat::BACKEND_OPENCL); }});
    if (!boatFolder())
        return cases;
    for (const bool registers : {false, true}) {
        const char* name = registers ? "stitch/boat" : "compose/boat";
        if (hasCuda)
            cases.push_back({name, "cuda", [=] { return ownCase(gpufeat::BACKEND_CUDA, registers); }});
        if (hasOpenCl)
            cases.push_back({name, "opencl", [=] { return ownCase(gpufeat::BACKEND_OPENCL, registers); }});
        if (ocl::useOpenCL())
            cases.push_back({name, "cv-opencl", [=] { return stockCase(true, registers); }});
        cases.push_back({name, "cv-cpu", [=] { return stockCase(false, registers); }});
    }
    return cases;
}

const RegisteredCases registered(panoramaCases);

} // namespace
} // namespace opencv_test
#endif
