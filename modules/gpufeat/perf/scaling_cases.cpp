// Each family on 1080p and on ten times as many pixels, with its default settings.

#include "cases.hpp"
#include "places.hpp"

#include "support/sample_images.hpp"
#include "support/trial.hpp"

#include <opencv2/gpufeat.hpp>

#include <memory>

namespace opencv_test {
namespace {

using namespace cv;

struct Use {
    const char* name;
    /// From a grey image to a matrix. The family's own cases check such results; these only that there is
    /// one.
    std::function<void(InputArray, OutputArray)> call;
    int type = CV_8UC1;
};

std::vector<Use> uses() {
    const Mat part = mosaic("hd")(Rect(300, 200, 64, 64)).clone();
    const Mat weights = noiseImage({31, 31}, 1, CV_32F);
    return {
        {"orb",
         [](InputArray in, OutputArray out) {
             gpufeat::ORB::create()->detectAndComputeArrays(in, noArray(), noArray(), out);
         }},
        {"sift",
         [](InputArray in, OutputArray out) {
             gpufeat::SIFT::create()->detectAndComputeArrays(in, noArray(), noArray(), out);
         }},
        {"fast",
         [](InputArray in, OutputArray out) {
             gpufeat::FastFeatureDetector::create(20)->detectArrays(in, noArray(), out);
         }},
        {"gftt", [](InputArray in,
                    OutputArray out) { gpufeat::GFTTDetector::create()->detectArrays(in, noArray(), out); }},
        {"harris", [](InputArray in, OutputArray out) { gpufeat::cornerHarris(in, out, 3, 3, 0.04); }},
        {"ccoeff-normed",
         [=](InputArray in, OutputArray out) { gpufeat::matchTemplate(in, part, out, TM_CCOEFF_NORMED); }},
        {"search",
         [=](InputArray in, OutputArray out) {
             Mat count;
             gpufeat::TemplateSearch::create()->searchAsync(in, part, out, count);
         }},
        {"convolve", [=](InputArray in, OutputArray out) { gpufeat::convolve(in, weights, out); }, CV_32FC1},
        {"integral", [](InputArray in, OutputArray out) { gpufeat::integral(in, out); }},
        {"statistics", [](InputArray in, OutputArray out) { gpufeat::statistics(in, out); }},
        {"warp",
         [](InputArray in, OutputArray out) {
             const auto focal = static_cast<float>(in.cols());
             const Matx33f camera(focal, 0, focal / 2, 0, focal, static_cast<float>(in.rows()) / 2, 0, 0, 1);
             gpufeat::Warper::create(gpufeat::Warper::SPHERICAL, focal)
                 ->warp(in, camera, Matx33f::eye(), INTER_LINEAR, BORDER_REFLECT, out);
         }},
        {"mean-shift", [](InputArray in, OutputArray out) { gpufeat::MeanShift::create()->filter(in, out); }},
        {"segment",
         [](InputArray in, OutputArray out) { gpufeat::MeanShift::create(10, 20, 20)->segment(in, out); }},
        {"color-disp", [](InputArray in, OutputArray out) { gpufeat::drawColorDisp(in, out, 256); }},
        {"reproject",
         [](InputArray in, OutputArray out) { gpufeat::reprojectImageTo3D(in, out, Matx44f::eye()); }},
    };
}

template <class Place>
PreparedCase prepare(const Use& use, Size tiles) {
    using Container = typename decltype(Place::images)::value_type;
    static const Mat hd = mosaic("hd");
    Mat image;
    repeat(hd, tiles.height, tiles.width).convertTo(image, use.type);
    const auto arrays = std::make_shared<std::vector<Container>>(copyEachAs(Container(), {image, Mat()}));
    return {[=] { use.call((*arrays)[0], (*arrays)[1]); },
            [=] {
                if ((*arrays)[1].empty())
                    CV_Error(Error::StsError, "there is no result");
                return format("%.1f bytes a pixel", static_cast<double>(gpufeat::deviceMemoryInUse()) /
                                                        static_cast<double>(image.total()));
            }};
}

template <class Place>
void addCasesOn(std::vector<BenchmarkCase>& cases) {
    if (gpufeat::available(Place::backend) && Place::hasContainer())
        for (const Use& use : uses())
            for (const Size tiles : {Size(1, 1), Size(2, 5)})
                cases.push_back({format("scaling/%s/%dx", use.name, tiles.area()), Place::name,
                                 [=] { return prepare<Place>(use, tiles); }});
}

std::vector<BenchmarkCase> scalingCases() {
    std::vector<BenchmarkCase> cases;
    addCasesOn<OnCuda>(cases);
    addCasesOn<OnOpenCl>(cases);
    return cases;
}

const RegisteredCases registered(scalingCases);

} // namespace
} // namespace opencv_test
