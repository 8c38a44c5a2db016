#include "operation_cases.hpp"

#include "mean_shift_trials.hpp"
#include "sample_images.hpp"

#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

Mat picture(const std::string& size) {
    Mat image;
    cvtColor(mosaic(size, IMREAD_COLOR), image, COLOR_BGR2BGRA);
    return image;
}

std::string nameOf(const std::string& size, const ShiftSettings& settings) {
    return format("%s/sp%d-sr%d", size.c_str(), settings.sp, settings.sr);
}

#ifdef HAVE_OPENCV_CUDAIMGPROC
/// Times cv::cuda's form with positions, and says how often its rounded reciprocal changes the result.
PreparedCase peerDifferences(const std::string& size, const ShiftSettings& settings) {
    const Mat image = picture(size);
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

void addFiltering(std::vector<BenchmarkCase>& cases, const std::string& size, const ShiftSettings& settings) {
    TimedOperation operation{"mean-shift/" + nameOf(size, settings),
                             [=] { return filterTrial(picture(size), settings); }};
#ifdef HAVE_OPENCV_CUDAIMGPROC
    operation.peers = {{"cv::cuda", [=] {
                            return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                cuda::meanShiftFiltering(in[0], out[0], settings.sp, settings.sr,
                                                         settings.criteria(), stream);
                            };
                        }}};
    if (cuda::getCudaEnabledDeviceCount() > 0)
        cases.push_back(
            {operation.name + "/differences", "cv::cuda", [=] { return peerDifferences(size, settings); }});
#endif
    addCases(cases, operation);
}

void addSegmentation(std::vector<BenchmarkCase>& cases, const std::string& size,
                     const ShiftSettings& settings) {
    TimedOperation operation{format("segmentation/%s-min%d%s", nameOf(size, settings).c_str(),
                                    settings.minsize, settings.tightJoins ? "-tight" : ""),
                             [=] { return segmentationTrial(picture(size), settings); }};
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
    for (const ShiftSettings& settings : {ShiftSettings{2, 10}, {5, 40}, {10, 20}, {30, 30}})
        addFiltering(cases, "hd", settings);
    addFiltering(cases, "small", {10, 20});
    addFiltering(cases, "4k", {7, 15});
    addCases(cases, {"mean-shift/hd-grey/sp10-sr20", [] { return filterTrial(mosaic("hd"), {10, 20}); }});
    addSegmentation(cases, "small", {5, 8, 20});
    addSegmentation(cases, "hd", {10, 20, 50});
    addSegmentation(cases, "hd", {10, 20, 50, 5, 1, true});
    return cases;
}

const RegisteredCases registered(meanShiftCases);

} // namespace
} // namespace opencv_test
