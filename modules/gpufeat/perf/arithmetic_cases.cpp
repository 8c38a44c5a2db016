#include "operation_cases.hpp"

#include "arithmetic/arithmetic_trials.hpp"
#include "support/sample_images.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/cudaarithm.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

#ifdef HAVE_OPENCV_CUDAARITHM
#define CUDA_PEER(call)                                                                                      \
    CudaPeer {                                                                                               \
        "cv::cuda", [] { return [](const GpuMats& in, GpuMats& out, cuda::Stream& stream) { call; }; }       \
    }
#else
#define CUDA_PEER(call)
#endif

TimedOperation integralOf(const std::string& name, const Picture& picture, int type = CV_8UC1) {
    const int sdepth = CV_MAT_DEPTH(type) == CV_8U ? CV_32S : CV_64F;
    TimedOperation operation{name, [=] { return integralTrial(picture.image(type), sdepth); },
                             [](const Inputs& in, const Outputs& out) { cv::integral(in[0], out[0]); }};
    if (type == CV_8UC1)
        operation.peers = {CUDA_PEER(cuda::integral(in[0], out[0], stream))};
    return operation;
}

void addIntegrals(std::vector<BenchmarkCase>& cases) {
    for (const std::string size : {"small", "hd", "4k"})
        addCases(cases, integralOf("integral/" + size, Picture::standard(size)));
    for (const Picture& picture : surveyPictures()) {
        addCases(cases, integralOf(surveyName("integral", picture), picture));
        addCases(
            cases,
            {surveyName("integral-squares", picture),
             [=] { return integralTrial(picture.image(), CV_32S, CV_64F); },
             [](const Inputs& in, const Outputs& out) { cv::integral(in[0], out[0], out[1]); },
             {CUDA_PEER((cuda::integral(in[0], out[0], stream), cuda::sqrIntegral(in[0], out[1], stream)))}});
        addCases(cases, {surveyName("column-sum", picture),
                         [=] { return columnSumTrial(picture.image(), CV_32S); }});
    }
    for (const int type : {CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1})
        addCases(cases, integralOf(surveyName("integral", "type", typeName(type)), surveyBaseline(), type));
}

TimedOperation productOf(const std::string& name, Size size, int type = CV_32FC2) {
    TimedOperation operation{
        name, [=] { return spectrumTrial(noiseImage(size, 1, type), noiseImage(size, 2, type), 0, true); },
        [](const Inputs& in, const Outputs& out) { cv::mulSpectrums(in[0], in[1], out[0], 0, true); }};
    if (type == CV_32FC2)
        operation.peers = {CUDA_PEER(cuda::mulSpectrums(in[0], in[1], out[0], 0, true, stream))};
    return operation;
}

void addSpectra(std::vector<BenchmarkCase>& cases) {
    addCases(cases, productOf("mul-spectrums/4k", Picture::standard("4k").size));
    for (const Picture& picture : surveyPictures())
        if (picture.content == Picture::Content::photographs && !picture.isView)
            addCases(cases, productOf(surveyName("mul-spectrums", picture), picture.size));
    for (const int type : {CV_32FC1, CV_64FC2})
        addCases(cases,
                 productOf(surveyName("mul-spectrums", "type", typeName(type)), surveyBaseline().size, type));
}

TimedOperation absoluteSumOf(const std::string& name, const Picture& picture, int type = CV_8UC1,
                             bool isMasked = false) {
    return {name,
            [=] {
                return statisticsTrial(picture.image(type), isMasked ? patternedMask(picture.size) : Mat(),
                                       gpufeat::STAT_ABS_SUM);
            },
            [](const Inputs& in, const Outputs& /*out*/) { cv::norm(in[0], NORM_L1, in[1]); },
            {CUDA_PEER(cuda::calcAbsSum(in[0], out[0], in[1], stream))}};
}

TimedOperation deviationOf(const std::string& name, const Picture& picture, int type = CV_8UC1) {
    TimedOperation operation{
        name,
        [=] { return statisticsTrial(picture.image(type), {}, gpufeat::STAT_MEAN | gpufeat::STAT_STDDEV); },
        [](const Inputs& in, const Outputs& /*out*/) {
            Scalar mean;
            Scalar deviation;
            cv::meanStdDev(in[0], mean, deviation);
        }};
    if (type == CV_8UC1 || type == CV_32FC1)
        operation.peers = {CUDA_PEER(cuda::meanStdDev(in[0], out[0], stream))};
    return operation;
}

void addStatistics(std::vector<BenchmarkCase>& cases) {
    const Picture large = Picture::standard("4k");
    addCases(cases, absoluteSumOf("abs-sum/4k", large));
    addCases(cases, absoluteSumOf("abs-sum/4k-masked", large, CV_8UC1, true));
    addCases(cases, absoluteSumOf("abs-sum/4k-bgr", large, CV_8UC3));
    addCases(cases, absoluteSumOf("abs-sum/4k-float", large, CV_32FC1));
    for (const Picture& picture : surveyPictures()) {
        addCases(cases, absoluteSumOf(surveyName("abs-sum", picture), picture));
        addCases(cases, deviationOf(surveyName("mean-stddev", picture), picture));
    }
    const Picture& baseline = surveyBaseline();
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC1, CV_32FC3}) {
        addCases(cases, absoluteSumOf(surveyName("abs-sum", "type", typeName(type)), baseline, type));
        addCases(cases, absoluteSumOf(surveyName("abs-sum", "masked", typeName(type)), baseline, type, true));
        addCases(cases, deviationOf(surveyName("mean-stddev", "type", typeName(type)), baseline, type));
        addCases(cases, {surveyName("statistics", "type", typeName(type)),
                         [=] { return statisticsTrial(baseline.image(type), {}, gpufeat::STAT_ALL); }});
    }
}

std::vector<BenchmarkCase> arithmeticCases() {
    std::vector<BenchmarkCase> cases;
    addIntegrals(cases);
    addSpectra(cases);
    addStatistics(cases);
    return cases;
}

const RegisteredCases registered(arithmeticCases);

} // namespace
} // namespace opencv_test
