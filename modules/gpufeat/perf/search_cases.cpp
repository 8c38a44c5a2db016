#include "operation_cases.hpp"

#include "template_search/rendered_parts.hpp"

#ifdef HAVE_OPENCV_CUDAIMGPROC
#include <opencv2/cudaarithm.hpp>
#include <opencv2/cudaimgproc.hpp>
#endif

namespace opencv_test {
namespace {

using namespace cv;

TimedOperation search(const std::string& name, const Picture& picture, Size side, const SceneRecipe& recipe,
                      int flags = IMREAD_GRAYSCALE) {
    TimedOperation operation;
    operation.name = name;
    operation.trial = [=] {
        RNG rng(1);
        const Mat part = samplePart(side, flags);
        const Scene scene = pasteParts(picture.image(part.type()), part, Mat(), recipe, rng);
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

/// Twelve rendered parts on a photograph, sought as a model over the full circle.
TimedOperation modelSearch(const std::string& name, Size size, const std::string& kind, int side,
                           bool isMasked, int method) {
    TimedOperation operation;
    operation.name = name;
    operation.trial = [=] {
        RNG rng(1);
        const RenderedPart part = renderedPart(kind, side, rng);
        const Mat mask = isMasked ? widened(part.body, 4) : Mat();
        const SceneRecipe recipe{{-180, 180}, {1, 1}, 12};
        const Scene scene =
            pasteParts(clutter(size, rng), part.templ, isMasked ? widened(part.body, 5) : mask, recipe, rng);
        const auto finder = finderFor(recipe);
        finder->setMethod(method);
        finder->setMinScore(method == TM_CCOEFF_NORMED ? 0.8 : 0.7);
        const std::vector<Ptr<gpufeat::TemplateModel>> models = {
            gpufeat::TemplateModel::create(part.templ, mask)};
        Trial trial{kind, {scene.image}, 2, nullptr, nullptr};
        const auto found = std::make_shared<Placements>();
        trial.run = [=](const Inputs& in, const Outputs& out, const gpufeat::Queue* queue) {
            if (queue)
                finder->searchModelsAsync(in[0], models, out[0], out[1], {}, *queue);
            else
                finder->searchModels(in[0], models, *found);
        };
        // Plain parts also have true matches in the photograph, and round ones have no angle. An edge or a
        // corner has so many that the parts need not be among the best.
        trial.judge = [=, truth = scene.truth](const Mats& /*inputs*/, const Mats& out) {
            const Placements matches = out[0].empty() ? *found : placementsOf(out[0], out[1]);
            const Agreement agreement(matches, truth);
            const bool isPlain = kind == "edge" || kind == "corner";
            return (isPlain ? matches.size() >= truth.size() : agreement.missed == 0) ? ""
                                                                                      : agreement.summary();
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
    const Picture large = Picture::standard("12mp");
    for (const TimedOperation& operation :
         {withPeers(search("search/upright/hd/64x64", Picture::standard("hd"), {64, 64}, upright)),
          withPeers(search("search/upright/12mp/200x200", large, {200, 200}, upright)),
          search("search/circle/12mp/200x200", large, {200, 200}, turned),
          search("search/circle/12mp-bgr/200x200", large, {200, 200}, turned, IMREAD_COLOR),
          search("search/circle/12mp/64x64", large, {64, 64}, turned),
          search("search/circle/12mp/500x500", large, {500, 500}, turned),
          search("search/circle/12mp/400x80", large, {400, 80}, turned),
          search("search/circle-100-parts/12mp/200x200", large, {200, 200}, {{-180, 180}, {1, 1}, 100}),
          search("search/circle-scales/12mp/200x200", large, {200, 200}, {{-180, 180}, {0.8, 1.25}, parts})})
        addCases(cases, operation);
    const Size fiveMegapixels(2592, 1944);
    addCases(cases, modelSearch("search/edges/5mp/150x150", fiveMegapixels, "bracket", 138, false,
                                gpufeat::TM_GRADIENT_DIRECTION));
    for (const std::string& kind : partKinds)
        for (const int side : {48, 150, 500}) {
            if (kind == "photograph") // The cases above have those, with enough detail to outlast the noise.
                continue;
            const std::string name = format("%s-%d", kind.c_str(), side);
            addCases(cases, modelSearch(surveyName("search-parts", "plain", name), fiveMegapixels, kind, side,
                                        false, TM_CCOEFF_NORMED));
            if (side == 150)
                addCases(cases, modelSearch(surveyName("search-parts", "edges", name), fiveMegapixels, kind,
                                            side, false, gpufeat::TM_GRADIENT_DIRECTION));
            addCases(cases, modelSearch(surveyName("search-parts", "masked", name), fiveMegapixels, kind,
                                        side, true, TM_CCOEFF_NORMED));
        }
    for (const Picture& picture : surveyPictures()) {
        addCases(cases, withPeers(search(surveyName("search-upright", picture), picture, {96, 96}, upright)));
        addCases(cases, search(surveyName("search-circle", picture), picture, {96, 96}, turned));
    }
    for (const Size size : {Size(641, 479), {1920, 1080}, {4000, 3000}})
        addCases(cases,
                 modelSearch(surveyName("search-edges", "size", format("%dx%d", size.width, size.height)),
                             size, "bracket", 96, false, gpufeat::TM_GRADIENT_DIRECTION));
    for (const int side : {32, 64, 300})
        addCases(cases, modelSearch(surveyName("search-edges", "side", side), fiveMegapixels, "bracket", side,
                                    false, gpufeat::TM_GRADIENT_DIRECTION));
    for (const int side : {48, 64, 96, 128, 192, 256})
        addCases(cases,
                 search(surveyName("search-circle", "side", side), surveyBaseline(), {side, side}, turned));
    return cases;
}

const RegisteredCases registered(searchCases);

} // namespace
} // namespace opencv_test
