#include "npp_context.hpp"
#include "operation_cases.hpp"

#include "corner_trials.hpp"
#include "sample_images.hpp"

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

TimedOperation timedResponse(const std::string& name, const std::string& size, const ResponseOptions& o,
                             int depth = CV_8U) {
    TimedOperation operation{name,
                             [=] {
                                 Mat image;
                                 mosaic(size == "odd" ? "hd" : size).convertTo(image, depth);
                                 return responseTrial(
                                     size == "odd" ? image(Rect(0, 0, 1283, 1001)).clone() : image, o);
                             },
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
    if (name == "harris/" + size)
        operation.peers.push_back({"npp", nppHarris});
#endif
    return operation;
}

std::vector<BenchmarkCase> responseCases() {
    std::vector<BenchmarkCase> cases;
    for (const std::string size : {"small", "hd", "4k", "odd"}) {
        addCases(cases, timedResponse("harris/" + size, size, {true}));
        addCases(cases, timedResponse("min-eigen/" + size, size, {false}));
    }
    addCases(cases, timedResponse("harris/hd-float", "hd", {true}, CV_32F));
    addCases(cases, timedResponse("harris/hd-float-block2", "hd", {true, 2}, CV_32F));
    for (const int block : {2, 5, 7, 15, 31})
        addCases(cases, timedResponse(format("harris/hd-block%d", block), "hd", {true, block}));
    for (const int ksize : {5, 7})
        addCases(cases, timedResponse(format("harris/hd-ksize%d", ksize), "hd", {true, 3, ksize}));
    addCases(cases, {"gradient-products/hd", [] { return productsTrial(mosaic("hd"), {}); }});
    return cases;
}

const RegisteredCases registered(responseCases);

} // namespace
} // namespace opencv_test
