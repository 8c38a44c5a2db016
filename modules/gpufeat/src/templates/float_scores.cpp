#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

Kernel kernelFor(const Scoring& scoring) {
    if (scoring.measure() == MEASURE_CCORR)
        return scoring.isNormed() ? kernel::scoreNormedProducts : kernel::scoreProducts;
    return scoring.measure() == MEASURE_SQDIFF ? kernel::scoreDifferences : kernel::scoreCentredProducts;
}

Size tilesOf(Size map) {
    return {divUp(map.width, DIRECT_TILE_WIDTH), divUp(map.height, DIRECT_TILE_HEIGHT)};
}

void launchDirect(const Scoring& scoring, const ScoreTask& task, const Buffer& terms,
                  BufferHandle needsRepair) {
    const Point margin = scoring.margin(task.templ.size);
    const Size tiles = tilesOf(scoring.mapSize(task));
    const DirectParams params{sourceImageOf(scoring.image),
                              sourceTemplateOf(task),
                              scoring.mapOf(task),
                              margin.x,
                              margin.y,
                              tiles.width,
                              needsRepair != nullptr};
    scoring.job.launch(kernelFor(scoring), {tiles.area()}, scoring.image.rows.buffer, task.templ.rows.buffer,
                       task.mask.rows.buffer, terms.handle(), task.scores.buffer, needsRepair, params);
}

} // namespace

Buffer termsOf(Job& job, const ScoreTask& task) {
    const auto fill = [&](BufferHandle terms) {
        const SourceTemplate templ = sourceTemplateOf(task);
        const int partCount =
            std::min<int>(divUp(task.templ.size.area(), MOMENTS_THREADS), MOMENTS_MAX_GROUPS);
        BufferHandle parts = job.scratch(sizeof(Moments) * MOMENTS_THREADS);
        job.launch(kernel::tallyTemplate, {partCount, templ.pixels.channels}, task.templ.rows.buffer,
                   task.mask.rows.buffer, parts, templ);
        job.launch(kernel::summariseTemplate, {}, parts, terms, templ.pixels, partCount);
    };
    return DerivedBuffers::get(task.kept, job, {Derived::terms}, sizeof(TemplateTerms), fill);
}

double costAsFloats(const Scoring& scoring, const ScoreTask& task) {
    // For a tile and one sample of the template, by method.
    constexpr std::array<double, 6> sampleCosts{0.063, 0.063, 0.022, 0.038, 0.102, 0.102};
    const double samples = 1.0 * task.templ.size.area() * scoring.channels();
    return 12 + scoring.timeOfGroups(tilesOf(scoring.mapSize(task)).area(),
                                     2 + samples * sampleCosts.at(scoring.settings.method));
}

void scoreAsFloats(const Scoring& scoring, const ScoreTasks& tasks) {
    for (const ScoreTask* task : tasks)
        launchDirect(scoring, *task, termsOf(scoring.job, *task), nullptr);
}

void repairScores(const Scoring& scoring, const ScoreTask& task, const Buffer& terms,
                  BufferHandle needsRepair) {
    if (scoring.mayNeedRepair(task))
        launchDirect(scoring, task, terms, needsRepair);
}

} // namespace cv::gpufeat::impl
