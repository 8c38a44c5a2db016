#include "ops/templates/kernels.hpp"
#include "ops/templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

bool isPlainDifference(const Scoring& scoring, const ScoreTask& task) {
    return scoring.settings.method == TM_SQDIFF && !hasWeights(task);
}

auto kernelFor(const Scoring& scoring, const ScoreTask& task) {
    if (isPlainDifference(scoring, task))
        return kernel::scorePlainDifferences;
    if (scoring.measure() == MEASURE_CCORR)
        return scoring.isNormed() ? kernel::scoreNormedProducts : kernel::scoreProducts;
    return scoring.measure() == MEASURE_SQDIFF ? kernel::scoreDifferences : kernel::scoreCentredProducts;
}

void launchDirect(const Scoring& scoring, const ScoreTask& task, DevicePointer<TemplateTerms> terms,
                  DevicePointer<uint> needsRepair) {
    ScoreRules rules = scoring.rulesOf(task);
    rules.repairs = static_cast<bool>(needsRepair);
    // For one window and one sample.
    constexpr std::array operationsOfMethod{3, 6, 2, 4, 8, 8};
    forEachSliceOfTiles(scoring.job.device(), scoring.directParamsOf(task, DIRECT_TILE_WIDTH),
                        operationsOfMethod.at(scoring.settings.method) * scoring.channels(),
                        [&](int tiles, const WindowParams& slice) {
                            scoring.job.launch(kernelFor(scoring, task), {tiles}, scoring.image.rows.buffer,
                                               task.templ.rows.buffer, task.mask.rows.buffer, terms,
                                               task.scores.buffer, needsRepair, slice, rules);
                        });
}

} // namespace

DevicePointer<TemplateTerms> termsOf(const Scoring& scoring, const ScoreTask& task) {
    if (scoring.settings.method == TM_CCORR)
        return {};
    Job& job = scoring.job;
    const auto fill = [&](DeviceBytes terms) {
        const SourceTemplate templ = sourceTemplateOf(task);
        const int area = task.templ.size.area();
        const int partCount =
            area <= MOMENTS_THREADS ? 0 : std::min<int>(divUp(area, 2 * MOMENTS_THREADS), MOMENTS_MAX_GROUPS);
        const auto parts = partCount > 0 ? job.scratch<Moments>(4 * MOMENTS_MAX_GROUPS) : nullptr;
        job.launch(kernel::tallyTemplate, {partCount, templ.pixels.channels}, task.templ.rows.buffer,
                   task.mask.rows.buffer, parts, templ);
        job.launch(kernel::summariseTemplate, {}, task.templ.rows.buffer, task.mask.rows.buffer, parts,
                   terms.as<TemplateTerms>(), templ, partCount);
    };
    return DerivedBuffers::get(task.kept, job, {Derived::terms}, sizeof(TemplateTerms), fill)
        .as<TemplateTerms>();
}

double costAsFloats(const Scoring& scoring, const ScoreTask& task) {
    constexpr std::array<double, 6> sampleTimeOfMethod{
        tuning::differenceSampleTime,    tuning::normedDifferenceSampleTime, tuning::productSampleTime,
        tuning::normedProductSampleTime, tuning::centredSampleTime,          tuning::centredSampleTime};
    const int sweeps = scoring.channels() * (scoring.measure() == MEASURE_CCOEFF ? 2 : 1);
    return timeOfSweeps(1.0 * sweptTilesOf(scoring.mapSize(task)) / scoring.computeUnits, task.templ.size,
                        sweeps, sampleTimeOfMethod.at(scoring.settings.method));
}

void scoreAsFloats(const Scoring& scoring, const ScoreTasks& tasks) {
    for (const ScoreTask* task : tasks)
        launchDirect(scoring, *task, isPlainDifference(scoring, *task) ? nullptr : termsOf(scoring, *task),
                     nullptr);
}

void repairScores(const Scoring& scoring, const ScoreTask& task, DevicePointer<TemplateTerms> terms,
                  DevicePointer<uint> needsRepair) {
    if (scoring.mayNeedRepair(task))
        launchDirect(scoring, task, terms, needsRepair);
}

} // namespace cv::gpufeat::impl
