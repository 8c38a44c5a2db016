#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

bool isPlainDifference(const Scoring& scoring, const ScoreTask& task) {
    return scoring.settings.method == TM_SQDIFF && !hasWeights(task);
}

Kernel kernelFor(const Scoring& scoring, const ScoreTask& task) {
    if (isPlainDifference(scoring, task))
        return kernel::scorePlainDifferences;
    if (scoring.measure() == MEASURE_CCORR)
        return scoring.isNormed() ? kernel::scoreNormedProducts : kernel::scoreProducts;
    return scoring.measure() == MEASURE_SQDIFF ? kernel::scoreDifferences : kernel::scoreCentredProducts;
}

Size tilesOf(Size map) {
    return {divUp(map.width, DIRECT_TILE_WIDTH), divUp(map.height, DIRECT_TILE_HEIGHT)};
}

void launchDirect(const Scoring& scoring, const ScoreTask& task, const Buffer& terms,
                  BufferHandle needsRepair) {
    DirectParams params = scoring.directParamsOf(task, DIRECT_TILE_WIDTH);
    params.repairs = needsRepair != nullptr;
    scoring.job.launch(kernelFor(scoring, task), {tilesOf(scoring.mapSize(task)).area()},
                       scoring.image.rows.buffer, task.templ.rows.buffer, task.mask.rows.buffer,
                       terms.handle(), task.scores.buffer, needsRepair, params);
}

} // namespace

Buffer termsOf(const Scoring& scoring, const ScoreTask& task) {
    if (scoring.settings.method == TM_CCORR)
        return {};
    Job& job = scoring.job;
    const auto fill = [&](BufferHandle terms) {
        const SourceTemplate templ = sourceTemplateOf(task);
        const int area = task.templ.size.area();
        const int partCount =
            area <= MOMENTS_THREADS ? 0 : std::min<int>(divUp(area, 2 * MOMENTS_THREADS), MOMENTS_MAX_GROUPS);
        BufferHandle parts = partCount > 0 ? job.scratch(sizeof(Moments) * 4 * MOMENTS_MAX_GROUPS) : nullptr;
        job.launch(kernel::tallyTemplate, {partCount, templ.pixels.channels}, task.templ.rows.buffer,
                   task.mask.rows.buffer, parts, templ);
        job.launch(kernel::summariseTemplate, {}, task.templ.rows.buffer, task.mask.rows.buffer, parts, terms,
                   templ, partCount);
    };
    return DerivedBuffers::get(task.kept, job, {Derived::terms}, sizeof(TemplateTerms), fill);
}

double Scoring::timeOfSweeps(double tiles, Size templ, int sweeps, double sampleTime) const {
    const double band = 0.33 * divUp(templ.width, PIECE_WIDTH) + 0.053 * templ.width;
    const double sweep = band * divUp(templ.height, PIECE_HEIGHT) + sampleTime * templ.area();
    return 11 + (std::ceil(tiles / computeUnits) + 0.5) * sweeps * sweep;
}

double costAsFloats(const Scoring& scoring, const ScoreTask& task) {
    constexpr std::array<double, 6> sampleTimeOfMethod{0.019, 0.047, 0.012, 0.028, 0.037, 0.037};
    const int sweeps = scoring.channels() * (scoring.measure() == MEASURE_CCOEFF ? 2 : 1);
    return scoring.timeOfSweeps(tilesOf(scoring.mapSize(task)).area(), task.templ.size, sweeps,
                                sampleTimeOfMethod.at(scoring.settings.method));
}

void scoreAsFloats(const Scoring& scoring, const ScoreTasks& tasks) {
    for (const ScoreTask* task : tasks)
        launchDirect(scoring, *task, isPlainDifference(scoring, *task) ? Buffer() : termsOf(scoring, *task),
                     nullptr);
}

void repairScores(const Scoring& scoring, const ScoreTask& task, const Buffer& terms,
                  BufferHandle needsRepair) {
    if (scoring.mayNeedRepair(task))
        launchDirect(scoring, task, terms, needsRepair);
}

} // namespace cv::gpufeat::impl
