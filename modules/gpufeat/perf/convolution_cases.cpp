#include "operation_cases.hpp"

#include "convolution/convolution_trial.hpp"
#include "support/sample_images.hpp"

#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/cudaarithm.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

TimedOperation convolution(const std::string& name, const Picture& picture, int side, int type = CV_32FC1) {
    TimedOperation operation{
        name, [=] {
            return convolutionTrial(picture.image(type), noiseImage({side, side}, 1, CV_32F), true, false);
        }};
    operation.stock = [](const Inputs& in, const Outputs& out) {
        filter2D(in[0], out[0], CV_32F, in[1], {-1, -1}, 0, BORDER_CONSTANT);
    };
#ifdef HAVE_OPENCV_CUDAARITHM
    if (type == CV_32FC1)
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
    for (const std::string size : {"small", "hd", "4k"})
        addCases(cases, convolution("convolve/" + size + "/63", Picture::standard(size), 63));
    for (const Picture& picture : surveyPictures())
        addCases(cases, convolution(surveyName("convolve", picture), picture, 31));
    for (const int side : {3, 5, 9, 15, 21, 31, 47, 63, 127, 255, 511})
        addCases(cases, convolution(surveyName("convolve", "side", side), surveyBaseline(), side));
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1})
        addCases(cases,
                 convolution(surveyName("convolve", "type", typeName(type)), surveyBaseline(), 31, type));
    return cases;
}

const RegisteredCases registered(convolutionCases);

} // namespace
} // namespace opencv_test
