#include "operation_cases.hpp"

#include "pasted_parts.hpp"

#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

/// "12mp" is 4000x3000, from the 4k mosaic mirrored further.
Mat backgroundOf(const std::string& size, int flags) {
    if (size != "12mp")
        return mosaic(size, flags);
    Mat image = mosaic("4k", flags);
    copyMakeBorder(image, image, 0, 3000 - image.rows, 0, 4000 - image.cols, BORDER_REFLECT);
    return image;
}

TimedOperation search(const std::string& kind, const std::string& size, Size side, const SceneRecipe& recipe,
                      int flags = IMREAD_GRAYSCALE) {
    TimedOperation operation;
    operation.name = format("search/%s/%s%s/%dx%d", kind.c_str(), size.c_str(),
                            flags == IMREAD_COLOR ? "-bgr" : "", side.width, side.height);
    operation.trial = [=] {
        RNG rng(1);
        const Mat part = samplePart(side, flags);
        const Scene scene = pasteParts(backgroundOf(size, flags), part, Mat(), recipe, rng);
        const auto finder = finderFor(recipe);
        Trial trial = searchTrial(finder, scene.image, part, Mat());
        // A blocking call returns a vector, and leaves the outputs empty.
        const auto found = std::make_shared<Placements>();
        trial.run = [=, enqueue = trial.run](const Inputs& in, const Outputs& out,
                                             const gpufeat::Queue* queue) {
            if (queue)
                enqueue(in, out, queue);
            else
                finder->search(in[0], in[1], *found);
        };
        trial.judge = [=, truth = scene.truth](const Mats& /*inputs*/, const Mats& out) {
            return Agreement(out[0].empty() ? *found : placementsOf(out[0], out[1]), truth).fault();
        };
        return trial;
    };
    return operation;
}

/// The nearest thing that OpenCV has: a map, and its single best place.
TimedOperation withPeers(TimedOperation operation) {
    operation.stock = [](const Inputs& in, const Outputs& out) {
        matchTemplate(in[0], in[1], out[0], TM_CCOEFF_NORMED);
        Point best;
        minMaxLoc(out[0], nullptr, nullptr, nullptr, &best);
    };
#ifdef HAVE_OPENCV_CUDAIMGPROC
    operation.peers = {{"cv::cuda", []() -> CudaCall {
                            return [peer = cuda::createTemplateMatching(CV_8U, TM_CCOEFF_NORMED),
                                    place = GpuMats(1)](const GpuMats& in, GpuMats& out,
                                                        cuda::Stream& stream) mutable {
                                peer->match(in[0], in[1], out[0], stream);
                                cuda::findMinMaxLoc(out[0], out[1], place[0], noArray(), stream);
                            };
                        }}};
#endif
    return operation;
}

std::vector<BenchmarkCase> searchCases() {
    constexpr int parts = 12;
    const SceneRecipe upright{{0, 0}, {1, 1}, parts};
    const SceneRecipe turned{{-180, 180}, {1, 1}, parts};
    std::vector<BenchmarkCase> cases;
    for (const TimedOperation& operation :
         {withPeers(search("upright", "hd", {64, 64}, upright)),
          withPeers(search("upright", "12mp", {200, 200}, upright)),
          search("circle", "12mp", {200, 200}, turned),
          search("circle", "12mp", {200, 200}, turned, IMREAD_COLOR),
          search("circle", "12mp", {64, 64}, turned), search("circle", "12mp", {500, 500}, turned),
          search("circle", "12mp", {400, 80}, turned), search("circle", "hd", {100, 100}, turned),
          search("circle-100-parts", "12mp", {200, 200}, {{-180, 180}, {1, 1}, 100}),
          search("circle-scales", "12mp", {200, 200}, {{-180, 180}, {0.8, 1.25}, parts})})
        addCases(cases, operation);
    return cases;
}

const RegisteredCases registered(searchCases);

} // namespace
} // namespace opencv_test
