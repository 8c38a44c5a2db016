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

const Matx33d slightTurn(0.9994, 0.0349, -13.2, -0.0349, 0.9994, 36.9, 1e-5, -2e-5, 1);

void addTransform(std::vector<BenchmarkCase>& cases, const std::string& name,
                  const std::function<Mat()>& image, int rows, const ImageWarp& warp = {},
                  const Matx33d& turn = slightTurn) {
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

void addRemap(std::vector<BenchmarkCase>& cases, const std::string& name, const std::function<Mat()>& image,
              const ImageWarp& warp = {}, int mapType = CV_32FC1) {
    TimedOperation operation{name,
                             [=] {
                                 const Mat source = image();
                                 Mats maps = lensMaps(source.size());
                                 if (mapType != CV_32FC1) {
                                     Mats converted(2);
                                     convertMaps(maps[0], maps[1], converted[0], converted[1], mapType);
                                     maps = converted;
                                 }
                                 return warp.remapTrial(source, maps[0], maps[1]);
                             },
                             warp.stockRemap()};
#ifdef HAVE_OPENCV_CUDAWARPING
    if (mapType == CV_32FC1)
        operation.peers.push_back({"cv::cuda", [=] {
                                       return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                           cuda::remap(in[0], out[0], in[1], in[2], warp.flags, warp.border,
                                                       warp.fill, stream);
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

void addResize(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
               double factor = 0.6, int interpolation = INTER_LINEAR, int type = CV_8UC3) {
    const auto with = [=](auto resize) -> ArrayCall {
        return [=](const Inputs& in, const Outputs& out) {
            resize(in[0], out[0], {}, factor, factor, interpolation);
        };
    };
    TimedOperation operation{
        name,
        [=] { return trialBeside(name, {picture.image(type)}, with(gpufeat::resize), with(cv::resize), 1); },
        with(cv::resize)};
#ifdef HAVE_OPENCV_CUDAWARPING
    if (interpolation != INTER_LINEAR_EXACT)
        operation.peers.push_back({"cv::cuda", [=] {
                                       return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                           cuda::resize(in[0], out[0], {}, factor, factor, interpolation,
                                                        stream);
                                       };
                                   }});
#endif
    addCases(cases, operation);
}

void surveyResize(std::vector<BenchmarkCase>& cases) {
    for (const Picture& picture : surveyPictures())
        if (picture.content == Picture::Content::photographs)
            addResize(cases, surveyName("resize", picture), picture);
    for (const auto& [name, interpolation] : {std::pair("nearest", INTER_NEAREST),
                                              {"linear", INTER_LINEAR},
                                              {"exact", INTER_LINEAR_EXACT},
                                              {"area", INTER_AREA}})
        for (const double factor : {0.07, 0.3, 0.5, 2.0})
            addResize(cases, surveyName("resize", name, format("by-%g", factor)), surveyBaseline(), factor,
                      interpolation);
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC1, CV_32FC1, CV_32FC3})
        addResize(cases, surveyName("resize", "type", typeName(type)), surveyBaseline(), 0.6, INTER_LINEAR,
                  type);
}

void surveyWarpSettings(std::vector<BenchmarkCase>& cases) {
    const auto colour = [] { return surveyBaseline().image(CV_8UC3); };
    for (const auto& [name, warp] : {std::pair("nearest", ImageWarp{INTER_NEAREST}),
                                     {"cubic", {INTER_CUBIC}},
                                     {"lanczos", {INTER_LANCZOS4}},
                                     {"replicate", {INTER_LINEAR, BORDER_REPLICATE}},
                                     {"reflect", {INTER_LINEAR, BORDER_REFLECT_101}}}) {
        addTransform(cases, surveyName("warp-affine", "setting", name), colour, 2, warp);
        addRemap(
            cases, surveyName("remap", "setting", name), [] { return surveyBaseline().image(); }, warp);
    }
    for (const auto& [name, matrix] :
         {std::pair("eighth-turn", Matx33d(0.7, -0.7, 660, 0.7, 0.7, -510, 0, 0, 1)),
          {"quarter-turn", {0, -1, 1500, 1, 0, -420, 0, 0, 1}},
          {"shrunk", {0.3, 0, 600, 0, 0.3, 400, 0, 0, 1}},
          {"enlarged", {3.1, 0, -600, 0, 3.1, -400, 0, 0, 1}}})
        addTransform(cases, surveyName("warp-affine", "matrix", name), colour, 2, {}, matrix);
    for (const int maps : {CV_16SC2, CV_32FC2})
        addRemap(
            cases, surveyName("remap", "maps", typeName(maps)), [] { return surveyBaseline().image(); }, {},
            maps);
}

std::vector<BenchmarkCase> imageWarpCases() {
    std::vector<BenchmarkCase> cases;
    const auto colour = [] { return mosaic("hd", IMREAD_COLOR); };
    const auto grey = [] { return mosaic("hd"); };
    addTransform(cases, "warp-affine/hd-bgr", colour, 2);
    addTransform(cases, "warp-perspective/hd-bgr", colour, 3);
    addRemap(cases, "remap/hd", grey);
    for (const Picture& picture : surveyPictures()) {
        if (picture.content != Picture::Content::photographs)
            continue;
        addTransform(
            cases, surveyName("warp-affine", picture), [=] { return picture.image(CV_8UC3); }, 2);
        addRemap(cases, surveyName("remap", picture), [=] { return picture.image(CV_8UC1); });
    }
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1, CV_32FC3}) {
        const auto image = [=] { return surveyBaseline().image(type); };
        addTransform(cases, surveyName("warp-affine", "type", typeName(type)), image, 2);
        addTransform(cases, surveyName("warp-perspective", "type", typeName(type)), image, 3);
        addRemap(cases, surveyName("remap", "type", typeName(type)), image);
    }
    surveyWarpSettings(cases);
    surveyResize(cases);
    return cases;
}

const RegisteredCases registered(imageWarpCases);

} // namespace
} // namespace opencv_test
