#include "operation_cases.hpp"

#include "support/sample_images.hpp"
#include "warp/image_warp_trials.hpp"

#ifdef HAVE_OPENCV_CUDAWARPING
#include <opencv2/cudawarping.hpp>
#endif
#ifdef GPUFEAT_HAVE_NPP
#include "npp_context.hpp"

#include <nppi_geometry_transforms.h>
#endif

namespace opencv_test {
namespace {

using namespace cv;

void addTransform(std::vector<BenchmarkCase>& cases, const std::string& name,
                  const std::function<Mat()>& image, int rows, const ImageWarp& warp = {}) {
    const Matx33d turn(0.9994, 0.0349, -13.2, -0.0349, 0.9994, 36.9, 1e-5, -2e-5, 1);
    const Mat matrix = Mat(turn).rowRange(0, rows).clone();
    TimedOperation operation{name, [=] { return warp.transformTrial(image(), matrix, {}); },
                             warp.stockTransform(matrix, {})};
#ifdef HAVE_OPENCV_CUDAWARPING
    operation.peers.push_back({"cv::cuda", [=] {
                                   return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                       if (rows == 2)
                                           cuda::warpAffine(in[0], out[0], matrix, in[0].size(), warp.flags,
                                                            warp.border, warp.fill, stream);
                                       else
                                           cuda::warpPerspective(in[0], out[0], matrix, in[0].size(),
                                                                 warp.flags, warp.border, warp.fill, stream);
                                   };
                               }});
#endif
#ifdef GPUFEAT_HAVE_NPP
    if (name == "warp-affine/hd-bgr")
        operation.peers.push_back({"npp", [=] {
                                       return [=, context = nppContext()](const GpuMats& in, GpuMats& out,
                                                                          cuda::Stream& stream) mutable {
                                           context.hStream = static_cast<cudaStream_t>(stream.cudaPtr());
                                           out[0].create(in[0].size(), in[0].type());
                                           const NppiRect all{0, 0, in[0].cols, in[0].rows};
                                           nppiWarpAffine_8u_C3R_Ctx(
                                               in[0].data, {all.width, all.height},
                                               static_cast<int>(in[0].step), all, out[0].data,
                                               static_cast<int>(out[0].step), all, matrix.ptr<double[3]>(),
                                               NPPI_INTER_LINEAR, context);
                                       };
                                   }});
#endif
    addCases(cases, operation);
}

void addRemap(std::vector<BenchmarkCase>& cases, const std::string& name, const std::function<Mat()>& image) {
    TimedOperation operation{name,
                             [=] {
                                 const Mat source = image();
                                 const Mats maps = lensMaps(source.size());
                                 return ImageWarp().remapTrial(source, maps[0], maps[1]);
                             },
                             ImageWarp().stockRemap()};
#ifdef HAVE_OPENCV_CUDAWARPING
    operation.peers.push_back({"cv::cuda", [] {
                                   return [](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                       cuda::remap(in[0], out[0], in[1], in[2], INTER_LINEAR, BORDER_CONSTANT,
                                                   Scalar(), stream);
                                   };
                               }});
#endif
#ifdef GPUFEAT_HAVE_NPP
    if (name == "remap/hd")
        operation.peers.push_back(
            {"npp", [] {
                 return [context = nppContext()](const GpuMats& in, GpuMats& out,
                                                 cuda::Stream& stream) mutable {
                     context.hStream = static_cast<cudaStream_t>(stream.cudaPtr());
                     out[0].create(in[0].size(), in[0].type());
                     const NppiSize size{in[0].cols, in[0].rows};
                     nppiRemap_8u_C1R_Ctx(in[0].data, size, static_cast<int>(in[0].step),
                                          {0, 0, size.width, size.height}, in[1].ptr<float>(),
                                          static_cast<int>(in[1].step), in[2].ptr<float>(),
                                          static_cast<int>(in[2].step), out[0].data,
                                          static_cast<int>(out[0].step), size, NPPI_INTER_LINEAR, context);
                 };
             }});
#endif
    addCases(cases, operation);
}

std::vector<BenchmarkCase> imageWarpCases() {
    std::vector<BenchmarkCase> cases;
    const auto colour = [] { return mosaic("hd", IMREAD_COLOR); };
    const auto grey = [] { return mosaic("hd"); };
    addTransform(cases, "warp-affine/hd-bgr", colour, 2);
    addTransform(cases, "warp-perspective/hd-bgr", colour, 3);
    addRemap(cases, "remap/hd", grey);
    for (const Picture& picture : surveyPictures()) {
        addTransform(
            cases, surveyName("warp-affine", picture), [=] { return picture.image(CV_8UC3); }, 2);
        addRemap(cases, surveyName("remap", picture), [=] { return picture.image(CV_8UC1); });
    }
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC1, CV_32FC1}) {
        const auto image = [=] { return surveyBaseline().image(type); };
        addTransform(cases, surveyName("warp-affine", "type", typeName(type)), image, 2);
        addTransform(cases, surveyName("warp-perspective", "type", typeName(type)), image, 3);
        addRemap(cases, surveyName("remap", "type", typeName(type)), image);
    }
    addTransform(cases, surveyName("warp-affine", "interpolation", "nearest"), colour, 2, {INTER_NEAREST});
    addTransform(cases, surveyName("warp-affine", "interpolation", "cubic"), colour, 2, {INTER_CUBIC});
    return cases;
}

const RegisteredCases registered(imageWarpCases);

} // namespace
} // namespace opencv_test
