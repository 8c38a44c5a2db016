#include "npp_context.hpp"
#include "operation_cases.hpp"

#include "corners/corner_trials.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif
#ifdef GPUFEAT_HAVE_NPP
#include <nppi_filtering_functions.h>
#endif

namespace opencv_test {
namespace {

using namespace cv;

#ifdef GPUFEAT_HAVE_NPP
CudaCall nppHarris() {
    NppStreamContext context = nppContext();
    return [=, scratch = cuda::GpuMat()](const GpuMats& in, GpuMats& out, cuda::Stream& stream) mutable {
        const NppiSize size{in[0].cols, in[0].rows};
        int bytes = 0;
        nppiFilterHarrisCornersBorderGetBufferSize(size, &bytes);
        scratch.create(1, bytes, CV_8U);
        out[0].create(in[0].size(), CV_32F);
        context.hStream = static_cast<cudaStream_t>(stream.cudaPtr());
        CV_Assert(nppiFilterHarrisCornersBorder_8u32f_C1R_Ctx(
                      in[0].data, static_cast<int>(in[0].step), size, {0, 0}, out[0].ptr<float>(),
                      static_cast<int>(out[0].step), size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3,
                      NPP_MASK_SIZE_3_X_3, 0.04F, 1, NPP_BORDER_REPLICATE, scratch.data,
                      context) == NPP_SUCCESS);
    };
}
#endif

TimedOperation timedResponse(const std::string& name, const Picture& picture, const ResponseOptions& o,
                             int depth = CV_8U) {
    TimedOperation operation{name, [=] { return responseTrial(picture.image(depth), o); },
                             [=](const Inputs& in, const Outputs& out) { o.runStock(in[0], out[0]); }};
#ifdef HAVE_OPENCV_CUDAIMGPROC
    operation.peers.push_back({"cv::cuda", [=]() -> CudaCall {
                                   const auto peer =
                                       o.isHarris
                                           ? cuda::createHarrisCorner(depth, o.blockSize, o.ksize, o.k)
                                           : cuda::createMinEigenValCorner(depth, o.blockSize, o.ksize);
                                   return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                       peer->compute(in[0], out[0], stream);
                                   };
                               }});
#endif
#ifdef GPUFEAT_HAVE_NPP
    if (o.isHarris && o.blockSize == 3 && o.ksize == 3 && depth == CV_8U)
        operation.peers.push_back({"npp", nppHarris});
#endif
    return operation;
}

std::vector<BenchmarkCase> responseCases() {
    std::vector<BenchmarkCase> cases;
    const Picture& baseline = surveyBaseline();
    for (const bool isHarris : {true, false}) {
        const std::string name = isHarris ? "harris" : "min-eigen";
        for (const char* size : {"small", "hd", "4k"})
            addCases(cases,
                     timedResponse(format("%s/%s", name.c_str(), size), Picture::standard(size), {isHarris}));
        for (const Picture& picture : surveyPictures())
            addCases(cases, timedResponse(surveyName(name, picture), picture, {isHarris}));
    }
    for (const int block : {2, 3, 4, 5, 7, 9, 15, 31}) {
        addCases(cases, timedResponse(surveyName("harris", "block", block), baseline, {true, block}));
        addCases(cases,
                 timedResponse(surveyName("harris", "float-block", block), baseline, {true, block}, CV_32F));
    }
    for (const int ksize : {1, 3, 5, 7})
        addCases(cases, timedResponse(surveyName("harris", "aperture", ksize), baseline, {true, 3, ksize}));
    for (const Picture& picture : surveyPictures())
        addCases(cases, {surveyName("gradient-products", picture),
                         [=] { return productsTrial(picture.image(), {}); }});
    return cases;
}

const RegisteredCases registered(responseCases);

} // namespace
} // namespace opencv_test
