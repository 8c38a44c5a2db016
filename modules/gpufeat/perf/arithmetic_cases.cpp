#include "operation_cases.hpp"

#include "arithmetic_trials.hpp"
#include "sample_images.hpp"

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

Mat picture(const std::string& size, int type = CV_8UC1) {
    Mat image;
    mosaic(size, CV_MAT_CN(type) == 1 ? IMREAD_GRAYSCALE : IMREAD_COLOR).convertTo(image, type);
    return image;
}

void addIntegrals(std::vector<BenchmarkCase>& cases) {
    const auto stock = [](const Inputs& in, const Outputs& out) { cv::integral(in[0], out[0]); };
    for (const std::string size : {"small", "hd", "4k"})
        addCases(cases, {"integral/" + size,
                         [=] { return integralTrial(picture(size), CV_32S); },
                         stock,
                         {CUDA_PEER(cuda::integral(in[0], out[0], stream))}});
    addCases(cases, {"integral/4k-bgr", [] { return integralTrial(picture("4k", CV_8UC3), CV_32S); }, stock});
    addCases(cases,
             {"integral/4k-float", [] { return integralTrial(picture("4k", CV_32F), CV_64F); }, stock});
    addCases(
        cases,
        {"integral/4k-squares",
         [] { return integralTrial(picture("4k"), CV_32S, CV_64F); },
         [](const Inputs& in, const Outputs& out) { cv::integral(in[0], out[0], out[1]); },
         {CUDA_PEER((cuda::integral(in[0], out[0], stream), cuda::sqrIntegral(in[0], out[1], stream)))}});
    addCases(cases, {"column-sum/4k", [] { return columnSumTrial(picture("4k"), CV_32S); }});
}

void addSpectra(std::vector<BenchmarkCase>& cases) {
    const auto trialOf = [](int type) {
        return [=] {
            return spectrumTrial(noiseImage({3840, 2160}, 1, type), noiseImage({3840, 2160}, 2, type), 0,
                                 true);
        };
    };
    const auto stock = [](const Inputs& in, const Outputs& out) {
        cv::mulSpectrums(in[0], in[1], out[0], 0, true);
    };
    addCases(cases, {"mul-spectrums/4k",
                     trialOf(CV_32FC2),
                     stock,
                     {CUDA_PEER(cuda::mulSpectrums(in[0], in[1], out[0], 0, true, stream))}});
    addCases(cases, {"mul-spectrums/4k-packed", trialOf(CV_32FC1), stock});
}

void addStatistics(std::vector<BenchmarkCase>& cases) {
    const auto add = [&](const std::string& name, int type, bool isMasked) {
        addCases(cases, {"abs-sum/" + name,
                         [=] {
                             const Mat image = picture("4k", type);
                             return statisticsTrial(image, isMasked ? patternedMask(image.size()) : Mat(),
                                                    gpufeat::STAT_ABS_SUM);
                         },
                         [](const Inputs& in, const Outputs& /*out*/) { cv::norm(in[0], NORM_L1, in[1]); },
                         {CUDA_PEER(cuda::calcAbsSum(in[0], out[0], in[1], stream))}});
    };
    add("4k", CV_8UC1, false);
    add("4k-masked", CV_8UC1, true);
    add("4k-bgr", CV_8UC3, false);
    add("4k-float", CV_32FC1, false);
    addCases(cases, {"statistics/4k", [] { return statisticsTrial(picture("4k"), {}, gpufeat::STAT_ALL); }});
    addCases(cases, {"statistics/4k-float",
                     [] { return statisticsTrial(picture("4k", CV_32F), {}, gpufeat::STAT_ALL); }});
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
