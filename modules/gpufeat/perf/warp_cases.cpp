#include "operation_cases.hpp"

#include "sample_images.hpp"
#include "warp_trials.hpp"

#include <optional>

namespace opencv_test {
namespace {

using namespace cv;

/// A view about 60 degrees wide and a little turned, whose region has as many pixels as its image.
View viewOf(Warper::Projection projection, const std::string& sizeName, double roll = 0.02) {
    const Size size = sizeName == "4k"   ? Size(3840, 2160)
                      : sizeName == "hd" ? Size(1920, 1080)
                                         : Size(752, 480);
    View view(projection, size, 0.85 * size.width, rotationOf(0.2, 0.05, roll));
    view.fitRegionTo(size.area());
    return view;
}

#if defined(HAVE_OPENCV_STITCHING) && defined(HAVE_OPENCV_CUDAWARPING)
/// The stitching module's warpers are cv::cuda's only maps. They use the default stream, and wait.
template <class Use>
CudaPeer cudaWarperPeer(const View& view, Use use) {
    const auto callOn = [=](auto warper) -> CudaCall {
        return [=](const GpuMats& in, GpuMats& out, cuda::Stream& /*stream*/) { use(*warper, in, out); };
    };
    return {"cv::cuda", [=] {
                if (view.projection == Warper::PLANE)
                    return callOn(makePtr<detail::PlaneWarperGpu>(view.scale));
                if (view.projection == Warper::CYLINDRICAL)
                    return callOn(makePtr<detail::CylindricalWarperGpu>(view.scale));
                return callOn(makePtr<detail::SphericalWarperGpu>(view.scale));
            }};
}
#endif

TimedOperation mapsOperation(Warper::Projection projection, const std::string& size) {
    const View view = viewOf(projection, size);
    TimedOperation operation{format("maps/%s/%s", projectionNames[projection], size.c_str()),
                             [=] { return mapsTrial(view, Direction::forward); }};
#ifdef HAVE_OPENCV_STITCHING
    operation.stock = [=](const Inputs& /*inputs*/, const Outputs& out) {
        std::optional<StockOnCpu> onCpu;
        if (out[0].isMat())
            onCpu.emplace();
        stockWarper(view)->buildMaps(view.size, view.K, view.R, out[0], out[1]);
    };
#ifdef HAVE_OPENCV_CUDAWARPING
    operation.peers = {cudaWarperPeer(view, [=](auto& warper, const GpuMats& /*inputs*/, GpuMats& out) {
        warper.buildMaps(view.size, view.K, view.R, out[0], out[1]);
    })};
#endif
#endif
    return operation;
}

Mat photographAs(int type, const std::string& sizeName, Size size) {
    Mat image = mosaic(sizeName, CV_MAT_CN(type) == 1 ? IMREAD_GRAYSCALE : IMREAD_COLOR);
    if (CV_MAT_CN(type) == 4)
        cvtColor(image, image, COLOR_BGR2BGRA);
    resize(image, image, size);
    image.convertTo(image, type);
    return image;
}

TimedOperation warpOperation(Warper::Projection projection, const std::string& size,
                             const std::string& variant, int type, WarpOptions options = {},
                             double roll = 0.02) {
    const View view = viewOf(projection, size, roll);
    const bool isForward = options.direction == Direction::forward;
    TimedOperation operation{
        format("warp/%s/%s-%s", projectionNames[projection], size.c_str(), variant.c_str()), [=] {
            return warpTrial(view, photographAs(type, size, isForward ? view.size : view.region().size()),
                             options);
        }};
#ifdef HAVE_OPENCV_STITCHING
    if (!isForward || options.hasMask)
        return operation;
    operation.stock = [=](const Inputs& in, const Outputs& out) {
        std::optional<StockOnCpu> onCpu;
        if (out[0].isMat())
            onCpu.emplace();
        stockWarper(view)->warp(in[0], view.K, view.R, options.interpolation, options.border, out[0]);
    };
#ifdef HAVE_OPENCV_CUDAWARPING
    operation.peers = {cudaWarperPeer(view, [=](auto& warper, const GpuMats& in, GpuMats& out) {
        warper.warp(in[0], view.K, view.R, options.interpolation, options.border, out[0]);
    })};
#endif
#endif
    return operation;
}

/// The host's share of a call, for a camera that turns every time.
BenchmarkCase regionCase(Warper::Projection projection) {
    return {format("region/%s/4k", projectionNames[projection]), "host", [=] {
                constexpr int cameras = 200;
                const View view = viewOf(projection, "4k");
                const auto run = [=, warper = view.warper()] {
                    for (int i = 0; i < cameras; ++i)
                        warper->warpRoi(view.size, view.K, rotationOf(0.003 * i, 0.001 * i * (i % 2), 0));
                };
                return PreparedCase{run, [] { return std::string(); }, cameras};
            }};
}

std::vector<BenchmarkCase> warpCases() {
    std::vector<BenchmarkCase> cases;
    for (const Warper::Projection projection : allProjections) {
        cases.push_back(regionCase(projection));
        for (const char* size : {"small", "hd", "4k"}) {
            addCases(cases, mapsOperation(projection, size));
            addCases(cases, warpOperation(projection, size, "bgr", CV_8UC3));
        }
    }
    const auto addVariant = [&](const char* name, int type, WarpOptions options = {}, double roll = 0.02) {
        addCases(cases, warpOperation(Warper::SPHERICAL, "4k", name, type, options, roll));
    };
    addVariant("grey", CV_8UC1);
    addVariant("bgra", CV_8UC4);
    addVariant("bgr16", CV_16UC3);
    addVariant("bgr-float", CV_32FC3);
    addVariant("grey-nearest", CV_8UC1, {INTER_NEAREST, BORDER_CONSTANT});
    addVariant("bgr-cubic", CV_8UC3, {INTER_CUBIC});
    addVariant("bgr-mask", CV_8UC3, {INTER_LINEAR, BORDER_REFLECT, Direction::forward, true});
    addVariant("bgr-backward", CV_8UC3, {INTER_LINEAR, BORDER_REFLECT, Direction::backward});
    addVariant("bgr-tilted", CV_8UC3, {}, 0.3);
    addVariant("bgr-sideways", CV_8UC3, {}, CV_PI / 2);
    return cases;
}

const RegisteredCases registered(warpCases);

} // namespace
} // namespace opencv_test
