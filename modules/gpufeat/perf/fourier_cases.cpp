#include "bare_fft.hpp"
#include "operation_cases.hpp"

#include "fourier/fourier_trials.hpp"

#ifdef HAVE_OPENCV_CUDAARITHM
#include <opencv2/cudaarithm.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

struct Form {
    const char* name;
    int channels;
    int flags;
    BareKind bare;
};

constexpr Form packed{"ccs", 1, 0, BareKind::realToHalf};
constexpr Form forms[] = {
    packed,
    {"real", 1, DFT_COMPLEX_OUTPUT, BareKind::realToHalf},
    {"complex", 2, 0, BareKind::complex},
    {"rows", 2, DFT_ROWS, BareKind::complexRows},
    {"inverse-ccs", 1, DFT_INVERSE | DFT_SCALE, BareKind::halfToReal},
    {"inverse-real", 2, DFT_INVERSE | DFT_SCALE | DFT_REAL_OUTPUT, BareKind::halfToReal},
    {"inverse-complex", 2, DFT_INVERSE | DFT_SCALE, BareKind::complex}};

#ifdef HAVE_OPENCV_CUDAARITHM
/// cv::cuda::dft makes a plan in each call, and cv::cuda::DFT keeps one. Their spectrum of real numbers is
/// the half one, so they do less than OpenCV's layouts need.
std::vector<CudaPeer> cudaPeers(Size size, Form form) {
    const bool isToReal = form.bare == BareKind::halfToReal;
    const int flags = (form.flags & (DFT_ROWS | DFT_INVERSE | DFT_SCALE)) | (isToReal ? DFT_REAL_OUTPUT : 0) |
                      (form.bare == BareKind::realToHalf ? 0 : DFT_COMPLEX_INPUT);
    const auto peer = [=](bool keepsPlan) {
        return [=]() -> CudaCall {
            const Ptr<cuda::DFT> kept = keepsPlan ? cuda::createDFT(size, flags) : nullptr;
            cuda::GpuMat half;
            if (isToReal)
                half = cuda::createContinuous(size.height, size.width / 2 + 1, CV_32FC2).setTo(0);
            return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                const cuda::GpuMat& src = isToReal ? half : in[0];
                if (kept)
                    kept->compute(src, out[0], stream);
                else
                    cuda::dft(src, out[0], size, flags, stream);
            };
        };
    };
    return {{"cv::cuda", peer(false)}, {"cv::cuda::DFT", peer(true)}};
}
#endif

void addDft(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture, Form form,
            int depth = CV_32F) {
    TimedOperation operation{name, [=] {
                                 // The mean would dwarf the errors that the check looks for.
                                 Mat src = picture.image(CV_MAKETYPE(depth, 1));
                                 src -= mean(src);
                                 if (form.channels == 2)
                                     merge(Mats{src, src}, src);
                                 return dftTrial(src, form.flags);
                             }};
    operation.stock = [=](const Inputs& in, const Outputs& out) { cv::dft(in[0], out[0], form.flags); };
#ifdef HAVE_OPENCV_CUDAARITHM
    if (depth == CV_32F)
        operation.peers = cudaPeers(picture.size, form);
#endif
    addCases(cases, operation);
    if (depth == CV_32F)
        addBareFftCases(cases, name, picture.size, {form.bare});
}

void addPhaseCorrelation(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                         bool hasWindow) {
    TimedOperation operation{name, [=] {
                                 const Mat first = picture.image(CV_32F);
                                 Mat second;
                                 warpAffine(first, second, Matx23d(1, 0, 7.25, 0, 1, -3.5), first.size());
                                 // Noise gives every frequency a phase that rounding does not decide.
                                 Mat noise(first.size(), CV_32F);
                                 RNG().fill(noise, RNG::NORMAL, 0, 2);
                                 Mat window;
                                 if (hasWindow)
                                     createHanningWindow(window, first.size(), CV_32F);
                                 return phaseCorrelationTrial(first + noise, second + noise / 2, window);
                             }};
    // OpenCV would multiply its inputs by the window in each call, until they are subnormal and slow.
    operation.stock = [](const Inputs& in, const Outputs& /*out*/) {
        if (in[2].empty())
            cv::phaseCorrelate(in[0], in[1]);
        else
            cv::phaseCorrelate(in[0].getMat().clone(), in[1].getMat().clone(), in[2]);
    };
    addCases(cases, operation);
    addBareFftCases(cases, name,
                    {getOptimalDFTSize(picture.size.width), getOptimalDFTSize(picture.size.height)},
                    {BareKind::realToHalf, BareKind::realToHalf, BareKind::halfToReal});
}

std::vector<BenchmarkCase> fourierCases() {
    std::vector<BenchmarkCase> cases;
    // The sides of the last are 27 x 71 and 13 x 83.
    for (const Picture& picture : {Picture::standard("small"), Picture::standard("hd"),
                                   Picture::standard("4k"), Picture{"awkward", {1917, 1079}}}) {
        for (const Form& form : forms)
            addDft(cases, "dft/" + picture.name + "/" + form.name, picture, form);
        addPhaseCorrelation(cases, "phase-correlate/" + picture.name, picture, false);
    }
    addDft(cases, "dft/hd/ccs-double", Picture::standard("hd"), packed, CV_64F);
    addPhaseCorrelation(cases, "phase-correlate/hd/window", Picture::standard("hd"), true);
    for (const Picture& picture : surveyPictures())
        if (picture.content == Picture::Content::photographs) {
            addDft(cases, surveyName("dft", picture), picture, packed);
            addPhaseCorrelation(cases, surveyName("phase-correlate", picture), picture, false);
        }
    for (const Size size : {Size(64, 64), {256, 256}, {1000, 1000}, {1024, 1024}, {4096, 1}})
        addDft(cases, surveyName("dft-complex", "size", format("%dx%d", size.width, size.height)), {"", size},
               forms[2]);
    for (const Form& form : forms)
        addDft(cases, surveyName("dft", "form", form.name), surveyBaseline(), form);
    addDft(cases, surveyName("dft", "type", typeName(CV_64F)), surveyBaseline(), packed, CV_64F);
    addPhaseCorrelation(cases, surveyName("phase-correlate", "size", "64x64"), {"", {64, 64}}, true);
    return cases;
}

const RegisteredCases registered(fourierCases);

} // namespace
} // namespace opencv_test
