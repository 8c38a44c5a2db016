#include "operation_cases.hpp"

#include "warp/warp_trials.hpp"

#include <optional>

namespace opencv_test {
namespace {

using namespace cv;

/// A view about 60 degrees wide and a little turned, whose region has as many pixels as its image.
View viewOf(Warper::Projection projection, Size size, double roll = 0.02) {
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

TimedOperation mapsOperation(const std::string& name, Warper::Projection projection, Size size) {
    const View view = viewOf(projection, size);
    TimedOperation operation{name, [=] { return mapsTrial(view, Direction::forward); }};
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

TimedOperation warpOperation(const std::string& name, Warper::Projection projection, const Picture& picture,
                             int type, WarpOptions options = {}, double roll = 0.02) {
    const View view = viewOf(projection, picture.size, roll);
    const bool isForward = options.direction == Direction::forward;
    TimedOperation operation{name, [=] {
                                 Picture source = picture;
                                 if (!isForward)
                                     source.size = view.region().size();
                                 return warpTrial(view, source.image(type), options);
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
                const View view = viewOf(projection, Picture::standard("4k").size);
                const auto run = [=, warper = view.warper()] {
                    for (int i = 0; i < cameras; ++i)
                        warper->warpRoi(view.size, view.K, rotationOf(0.003 * i, 0.001 * i * (i % 2), 0));
                };
                return PreparedCase{run, [] { return std::string(); }, cameras};
            }};
}

std::vector<BenchmarkCase> warpCases() {
    std::vector<BenchmarkCase> cases;
    const Picture large = Picture::standard("4k");
    const Picture& baseline = surveyBaseline();
    for (const Warper::Projection projection : allProjections) {
        const char* name = projectionNames[projection];
        cases.push_back(regionCase(projection));
        addCases(cases, mapsOperation(format("maps/%s/4k", name), projection, large.size));
        addCases(cases, warpOperation(format("warp/%s/4k-bgr", name), projection, large, CV_8UC3));
        addCases(cases, mapsOperation(surveyName("maps", "projection", name), projection, baseline.size));
        addCases(cases, warpOperation(surveyName("warp", "projection", name), projection, baseline, CV_8UC3));
    }
    for (const Picture& picture : surveyPictures()) {
        addCases(cases, warpOperation(surveyName("warp", picture), Warper::SPHERICAL, picture, CV_8UC3));
        if (picture.content == Picture::Content::photographs && !picture.isView)
            addCases(cases, mapsOperation(surveyName("maps", picture), Warper::SPHERICAL, picture.size));
    }
    const auto vary = [&](const char* axis, const std::string& value, int type, WarpOptions options = {},
                          double roll = 0.02) {
        addCases(cases, warpOperation(surveyName("warp", axis, value), Warper::SPHERICAL, baseline, type,
                                      options, roll));
    };
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC3, CV_16SC3, CV_32FC1, CV_32FC3})
        vary("type", typeName(type), type);
    vary("interpolation", "nearest", CV_8UC3, {INTER_NEAREST});
    vary("interpolation", "cubic", CV_8UC3, {INTER_CUBIC});
    vary("border", "constant", CV_8UC3, {INTER_LINEAR, BORDER_CONSTANT});
    vary("form", "with-mask", CV_8UC3, {INTER_LINEAR, BORDER_REFLECT, Direction::forward, true});
    vary("form", "backward", CV_8UC3, {INTER_LINEAR, BORDER_REFLECT, Direction::backward});
    vary("camera", "tilted", CV_8UC3, {}, 0.3);
    vary("camera", "sideways", CV_8UC3, {}, CV_PI / 2);
    return cases;
}

const RegisteredCases registered(warpCases);

} // namespace
} // namespace opencv_test
