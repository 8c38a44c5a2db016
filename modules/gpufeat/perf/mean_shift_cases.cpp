#include "operation_cases.hpp"

#include "mean_shift/mean_shift_trials.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

#ifdef HAVE_OPENCV_CUDAIMGPROC
/// Times cv::cuda's form with positions, and says how often its rounded reciprocal changes the result.
PreparedCase peerDifferences(const ShiftSettings& settings) {
    const Mat image = Picture::standard("hd").image(CV_8UC4);
    const auto peer = std::make_shared<GpuMats>(3);
    peer->front().upload(image);
    const auto check = [=] {
        Mat colours;
        Mat positions;
        gpufeat::meanShiftProc(image, colours, positions, settings.sp, settings.sr);
        // Both have four bytes a pixel.
        const auto percentDiffering = [](const Mat& a, const Mat& b) {
            const auto words = [](const Mat& of) { return Mat(of.size(), CV_32S, of.data); };
            return 100.0 * countNonZero(words(a) != words(b)) / a.size().area();
        };
        Mat apart;
        absdiff(colours, Mat(peer->at(1)), apart);
        const Mat farApart = apart > 1;
        return format(
            "%.2f%% of its colours differ, %.2f%% by more than 1, at most by %g; %.2f%% of its positions",
            percentDiffering(colours, Mat(peer->at(1))),
            percentDiffering(farApart, Mat::zeros(apart.size(), apart.type())), norm(apart, NORM_INF),
            percentDiffering(positions, Mat(peer->at(2))));
    };
    return {[=] { cuda::meanShiftProc(peer->at(0), peer->at(1), peer->at(2), settings.sp, settings.sr); },
            check};
}
#endif

void addFiltering(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                  const ShiftSettings& settings) {
    TimedOperation operation{name, [=] { return filterTrial(picture.image(CV_8UC4), settings); }};
#ifdef HAVE_OPENCV_CUDAIMGPROC
    operation.peers = {{"cv::cuda", [=] {
                            return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                cuda::meanShiftFiltering(in[0], out[0], settings.sp, settings.sr,
                                                         settings.criteria(), stream);
                            };
                        }}};
#endif
    addCases(cases, operation);
}

void addSegmentation(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                     const ShiftSettings& settings) {
    TimedOperation operation{name, [=] { return segmentationTrial(picture.image(CV_8UC4), settings); }};
#ifdef HAVE_OPENCV_CUDAIMGPROC
    operation.peers = {{"cv::cuda", [=] {
                            return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                cuda::meanShiftSegmentation(in[0], out[0], settings.sp, settings.sr,
                                                            settings.minsize, settings.criteria(), stream);
                            };
                        }}};
#endif
    addCases(cases, operation);
}

std::vector<BenchmarkCase> meanShiftCases() {
    std::vector<BenchmarkCase> cases;
    for (const ShiftSettings& settings : {ShiftSettings{10, 20}, {30, 30}}) {
        const std::string name = format("mean-shift/hd/sp%d-sr%d", settings.sp, settings.sr);
        addFiltering(cases, name, Picture::standard("hd"), settings);
#ifdef HAVE_OPENCV_CUDAIMGPROC
        if (cuda::getCudaEnabledDeviceCount() > 0)
            cases.push_back({name + "/differences", "cv::cuda", [=] { return peerDifferences(settings); }});
#endif
    }
    addSegmentation(cases, "segmentation/small/sp5-sr8-min20", Picture::standard("small"), {5, 8, 20});

    const Picture& baseline = surveyBaseline();
    for (const Picture& picture : surveyPictures()) {
        addFiltering(cases, surveyName("mean-shift", picture), picture, {7, 15});
        addSegmentation(cases, surveyName("segmentation", picture), picture, {7, 15, 30});
    }
    for (const int sp : {1, 2, 3, 5, 7, 10, 14, 20, 28, 40})
        addFiltering(cases, surveyName("mean-shift", "window", (2 * sp + 1) * (2 * sp + 1)), baseline,
                     {sp, 15});
    for (const int sr : {4, 15, 60, 200})
        addFiltering(cases, surveyName("mean-shift", "sr", sr), baseline, {7, sr});
    for (const int type : {CV_8UC1, CV_8UC3})
        addCases(cases, {surveyName("mean-shift", "type", typeName(type)), [=] {
                             return filterTrial(baseline.image(type), {7, 15});
                         }});
    for (const int minsize : {0, 5, 30, 200, 2000})
        addSegmentation(cases, surveyName("segmentation", "minsize", minsize), baseline, {7, 15, minsize});
    addSegmentation(cases, surveyName("segmentation", "joins", "loose"), baseline, {7, 15, 30, 5, 1, false});
    return cases;
}

const RegisteredCases registered(meanShiftCases);

} // namespace
} // namespace opencv_test
