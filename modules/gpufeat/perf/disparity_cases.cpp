#include "operation_cases.hpp"

#include "disparity/disparity_trials.hpp"
#include "support/sample_images.hpp"

#ifdef HAVE_OPENCV_CUDASTEREO
#include <opencv2/cudastereo.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

Mat disparities(const Picture& picture, int depth) {
    return picture.image(depth, depth == CV_16S ? 16 : depth == CV_32F ? 0.97 : 1);
}

#ifdef HAVE_OPENCV_CUDASTEREO
/// Times cv::cuda on 65536 disparities from 0 to n, and counts the colours that are not gpufeat's, for many
/// n.
PreparedCase peerDifferences() {
    const auto check = [] {
        int differing = 0;
        int compared = 0;
        for (const int depth : {CV_8U, CV_16S, CV_32F})
            for (const int count : {1, 7, 16, 64, 100, 128, 240, 255, 256, 1000, 4096, 32767}) {
                Mat map(256, 256, depth);
                RNG(count).fill(map, RNG::UNIFORM, 0, count + (depth != CV_32F));
                cuda::GpuMat ofPeer;
                cuda::drawColorDisp(cuda::GpuMat(map), ofPeer, count);
                Mat own;
                gpufeat::drawColorDisp(map, own, count);
                differing += countNonZero(own.reshape(1) != Mat(ofPeer).reshape(1));
                compared += map.size().area();
            }
        return format("%d bytes differ in %d colours", differing, compared);
    };
    const auto peer = std::make_shared<GpuMats>(2);
    peer->front().upload(noiseImage({256, 256}));
    return {[=] { cuda::drawColorDisp(peer->at(0), peer->at(1), 256); }, check};
}
#endif

void addColouring(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                  int depth) {
    const int count = depth == CV_16S ? 4096 : 256;
    TimedOperation operation{name, [=] { return colourTrial(disparities(picture, depth), count); }};
#ifdef HAVE_OPENCV_CUDASTEREO
    operation.peers = {{"cv::cuda", [=] {
                            return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                cuda::drawColorDisp(in[0], out[0], count, stream);
                            };
                        }}};
#endif
    addCases(cases, operation);
}

void addReprojection(std::vector<BenchmarkCase>& cases, const std::string& name, const Picture& picture,
                     int depth, const Matx44d& q, int type, bool marksMissing = false) {
    TimedOperation operation{
        name, [=] { return reprojectionTrial(disparities(picture, depth), q, type, marksMissing); }};
#ifdef GPUFEAT_HAVE_STOCK_STEREO
    if (type != CV_32FC4)
        operation.stock = [=](const Inputs& in, const Outputs& out) {
            cv::reprojectImageTo3D(in[0], out[0], q, marksMissing, CV_MAT_DEPTH(type));
        };
#endif
#ifdef HAVE_OPENCV_CUDASTEREO
    if (!marksMissing && CV_MAT_DEPTH(type) == CV_32F)
        operation.peers = {{"cv::cuda", [=] {
                                return [=](const GpuMats& in, GpuMats& out, cuda::Stream& stream) {
                                    cuda::reprojectImageTo3D(in[0], out[0], Matx44f(q), CV_MAT_CN(type),
                                                             stream);
                                };
                            }}};
#endif
    addCases(cases, operation);
}

std::vector<BenchmarkCase> disparityCases() {
    std::vector<BenchmarkCase> cases;
    const Picture large = Picture::standard("4k");
    const Picture& baseline = surveyBaseline();
    addColouring(cases, "color-disp/4k", large, CV_8U);
    for (const Picture& picture : surveyPictures())
        addColouring(cases, surveyName("color-disp", picture), picture, CV_8U);
    for (const int depth : {CV_16S, CV_32S, CV_32F})
        addColouring(cases, surveyName("color-disp", "type", typeName(depth)), baseline, depth);
#ifdef HAVE_OPENCV_CUDASTEREO
    if (cuda::getCudaEnabledDeviceCount() > 0)
        cases.push_back({"color-disp/differences", "cv::cuda", peerDifferences});
#endif
    const Matx44d q = stereoProjection({1917.3, 1082.6}, 2800, 0.12, -1.7);
    const Matx44d turn(0.8, 0, 0.6, 1, 0, 1, 0, 2, -0.6, 0, 0.8, 3, 0, 0, 0, 1);
    addReprojection(cases, "reproject/4k-xyzw", large, CV_8U, q, CV_32FC4);
    for (const Picture& picture : surveyPictures())
        addReprojection(cases, surveyName("reproject", picture), picture, CV_32F, q, CV_32FC3);
    for (const int depth : {CV_8U, CV_16S})
        addReprojection(cases, surveyName("reproject", "type", typeName(depth)), baseline, depth, q,
                        CV_32FC3);
    for (const int type : {CV_16SC3, CV_32SC3, CV_32FC4})
        addReprojection(cases, surveyName("reproject", "result", typeName(type)), baseline, CV_16S, q, type);
    addReprojection(cases, surveyName("reproject", "matrix", "turned"), baseline, CV_32F, turn * q, CV_32FC3);
    addReprojection(cases, surveyName("reproject", "missing", "marked"), baseline, CV_16S, q, CV_32FC3, true);
    return cases;
}

const RegisteredCases registered(disparityCases);

} // namespace
} // namespace opencv_test
