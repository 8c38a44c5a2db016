#include "operation_cases.hpp"

#include "convolution_trial.hpp"
#include "sample_images.hpp"

#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/cudaarithm.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

TimedOperation convolution(const std::string& size, int side, bool isColour) {
    TimedOperation operation;
    operation.name = format("convolve/%s%s/%d", size.c_str(), isColour ? "-bgr8" : "", side);
    operation.trial = [=] {
        Mat image = mosaic(size, isColour ? IMREAD_COLOR : IMREAD_GRAYSCALE);
        if (!isColour)
            image.convertTo(image, CV_32F);
        return convolutionTrial(image, noiseImage({side, side}, 1, CV_32F), true, false);
    };
    operation.stock = [](const Inputs& in, const Outputs& out) {
        filter2D(in[0], out[0], CV_32F, in[1], {-1, -1}, 0, BORDER_CONSTANT);
    };
#ifdef HAVE_OPENCV_CUDAARITHM
    if (!isColour)
        operation.peers = {{"cv::cuda", []() -> CudaCall {
                                return [peer = cuda::createConvolution()](const GpuMats& in, GpuMats& out,
                                                                          cuda::Stream& stream) {
                                    peer->convolve(in[0], in[1], out[0], true, stream);
                                };
                            }}};
#endif
    return operation;
}

std::vector<BenchmarkCase> convolutionCases() {
    std::vector<BenchmarkCase> cases;
    for (const int side : {5, 15, 31, 63, 255})
        addCases(cases, convolution("hd", side, false));
    addCases(cases, convolution("small", 63, false));
    addCases(cases, convolution("4k", 63, false));
    addCases(cases, convolution("hd", 63, true));
    return cases;
}

const RegisteredCases registered(convolutionCases);

} // namespace
} // namespace opencv_test
