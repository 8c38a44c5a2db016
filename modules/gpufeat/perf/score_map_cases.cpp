#include "npp_context.hpp"
#include "operation_cases.hpp"

#include "support/sample_images.hpp"
#include "templates/score_reference.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

#ifdef GPUFEAT_HAVE_NPP
#include <nppi_statistics_functions.h>
#endif

namespace opencv_test {
namespace {

using namespace cv;

constexpr const char* methodNames[] = {"sqdiff",       "sqdiff-normed", "ccorr",
                                       "ccorr-normed", "ccoeff",        "ccoeff-normed"};

constexpr const char* pathSuffixes[] = {"", "/direct", "/fft", "/fft-floats"};

struct Variant {
    const char* suffix = "";
    int type = CV_8UC1;
    bool isMasked = false;
    bool hasFlatHalf = false;
    gpufeat::ScorePath path = gpufeat::SCORE_PATH_AUTO;
    int maskDepth = CV_8U;
};

Mat imageOf(const Picture& picture, int type) {
    const int depth = CV_MAT_DEPTH(type);
    return picture.image(type, depth == CV_32F ? 1.0 / 255 : depth == CV_16U ? 257 : 1);
}

#ifdef GPUFEAT_HAVE_NPP
CudaCall nppCoefficients() {
    return [context = nppContext(), scratch = cuda::GpuMat()](const GpuMats& in, GpuMats& out,
                                                              cuda::Stream& stream) mutable {
        context.hStream = static_cast<cudaStream_t>(stream.cudaPtr());
        const NppiSize size{in[0].cols, in[0].rows};
        size_t bytes = 0;
        nppiValidNormLevelGetBufferHostSize_8u32f_C1R_Ctx(size, &bytes, context);
        scratch.create(1, static_cast<int>(bytes), CV_8U);
        out[0].create(in[0].size() - in[1].size() + Size(1, 1), CV_32F);
        const NppStatus status = nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(
            in[0].data, static_cast<int>(in[0].step), size, in[1].data, static_cast<int>(in[1].step),
            {in[1].cols, in[1].rows}, out[0].ptr<float>(), static_cast<int>(out[0].step), scratch.data,
            context);
        CV_Assert(status == NPP_SUCCESS);
    };
}
#endif

std::vector<CudaPeer> peersOf([[maybe_unused]] int method, Variant variant) {
    std::vector<CudaPeer> peers;
    if (variant.isMasked)
        return peers;
#ifdef HAVE_OPENCV_CUDAIMGPROC
    const int depth = CV_MAT_DEPTH(variant.type);
    if (depth == CV_8U || (depth == CV_32F && (method == TM_SQDIFF || method == TM_CCORR)))
        peers.push_back({"cv::cuda", [=]() -> CudaCall {
                             const auto matching = cuda::createTemplateMatching(variant.type, method);
                             return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                 matching->match(in[0], in[1], out[0], stream);
                             };
                         }});
#endif
#ifdef GPUFEAT_HAVE_NPP
    if (variant.type == CV_8UC1 && method == TM_CCOEFF_NORMED)
        peers.push_back({"npp", nppCoefficients});
#endif
    return peers;
}

TimedOperation scoring(const std::string& name, int method, const Picture& picture, int side,
                       Variant variant) {
    TimedOperation operation;
    operation.name = name;
    operation.trial = [=] {
        const Mat image = imageOf(picture, variant.type);
        if (variant.hasFlatHalf)
            image.colRange(image.cols / 2, image.cols) = 1;
        const Mat templ = image(Rect(picture.detail(), Size(side, side))).clone();
        const auto matcher = gpufeat::TemplateMatcher::create(method);
        matcher->setPath(variant.path);
        Mat mask;
        if (variant.isMasked)
            Mat(min(patternedMask(templ.size()), 1)).convertTo(mask, variant.maskDepth);
        return scoreTrial(matcher, image, templ, mask);
    };
    if (variant.path != gpufeat::SCORE_PATH_AUTO) {
        operation.name += pathSuffixes[variant.path];
        return operation;
    }
    if (variant.type != CV_16UC1)
        operation.stock = [=](const Inputs& in, const Outputs& out) {
            cv::matchTemplate(in[0], in[1], out[0], method, in[2]);
        };
    operation.peers = peersOf(method, variant);
    return operation;
}

TimedOperation scoring(int method, const std::string& size, int side, Variant variant) {
    return scoring(format("%s/%s/%d%s", methodNames[method], size.c_str(), side, variant.suffix), method,
                   Picture::standard(size), side, variant);
}

void addSurvey(std::vector<BenchmarkCase>& cases) {
    const Variant floats{"", CV_32FC1};
    const Picture& baseline = surveyBaseline();
    const auto add = [&](const std::string& name, int method, const Picture& picture, int side,
                         Variant variant) { addCases(cases, scoring(name, method, picture, side, variant)); };
    for (const Picture& picture : surveyPictures()) {
        add(surveyName("ccoeff-normed", picture), TM_CCOEFF_NORMED, picture, 48, {});
        add(surveyName("ccoeff-normed-float", picture), TM_CCOEFF_NORMED, picture, 48, floats);
        add(surveyName("sqdiff-float", picture), TM_SQDIFF, picture, 48, floats);
    }
    for (const int side : {3, 5, 8, 12, 17, 24, 33, 48, 65, 96, 129, 182, 257, 350, 449, 600, 900}) {
        add(surveyName("ccoeff-normed", "side", side), TM_CCOEFF_NORMED, baseline, side, {});
        add(surveyName("ccorr-float", "side", side), TM_CCORR, baseline, side, floats);
    }
    for (int method = TM_SQDIFF; method <= TM_CCOEFF_NORMED; ++method)
        add(surveyName("ccoeff-normed", "method", methodNames[method]), method, baseline, 48, {});
    for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC1, CV_32FC3}) {
        add(surveyName("ccoeff-normed", "type", typeName(type)), TM_CCOEFF_NORMED, baseline, 48, {"", type});
        add(surveyName("ccoeff-normed", "masked", typeName(type)), TM_CCOEFF_NORMED, baseline, 48,
            {"", type, true});
    }
}

/// Sixteen stored templates in one call.
TimedOperation scoringMany(int side, Variant variant) {
    constexpr int count = 16;
    const auto trial = [=] {
        const Mat image = imageOf(Picture::standard("hd"), variant.type);
        Mats templates;
        for (int i = 0; i < count; ++i)
            templates.push_back(image(Rect(300 + 40 * i, 200, side, side)));
        const auto matcher = gpufeat::TemplateMatcher::create();
        matcher->setTemplates(templates);
        return storedScoreTrial(matcher, image, templates);
    };
    return {format("ccoeff-normed/hd/%dx%d%s", count, side, variant.suffix), trial};
}

std::vector<BenchmarkCase> scoreMapCases() {
    std::vector<BenchmarkCase> cases;
    const Variant variants[] = {{},
                                {"/bgr", CV_8UC3},
                                {"/float", CV_32FC1},
                                {"/float-bgr", CV_32FC3},
                                {"/16-bit", CV_16UC1},
                                {"/masked", CV_8UC1, true}};
    for (int method = TM_SQDIFF; method <= TM_CCOEFF_NORMED; ++method) {
        for (Variant variant : variants) {
            for (const int side : {8, 32})
                addCases(cases, scoring(method, "small", side, variant));
            for (const auto path : {gpufeat::SCORE_PATH_AUTO, gpufeat::SCORE_PATH_DIRECT,
                                    gpufeat::SCORE_PATH_FFT, gpufeat::SCORE_PATH_FFT_FLOATS}) {
                variant.path = path;
                for (const int side : {8, 16, 32, 64, 128, 256, 512})
                    addCases(cases, scoring(method, "hd", side, variant));
                for (const int side : {32, 64, 128, 256, 512})
                    addCases(cases, scoring(method, "4k", side, variant));
            }
        }
    }
    addCases(cases, scoring(TM_CCOEFF_NORMED, "hd", 128, {"/float-half-flat", CV_32FC1, false, true}));
    for (const int depth : {CV_8U, CV_32F}) {
        const char* suffix = depth == CV_8U ? "/half-flat-byte-mask" : "/half-flat-float-mask";
        addCases(cases, scoring(TM_CCOEFF_NORMED, "4k", 300,
                                {suffix, CV_8UC1, true, true, gpufeat::SCORE_PATH_AUTO, depth}));
    }
    addCases(cases, scoringMany(32, variants[0]));
    addCases(cases, scoringMany(128, variants[2]));
    addSurvey(cases);
    return cases;
}

const RegisteredCases registered(scoreMapCases);

} // namespace
} // namespace opencv_test
