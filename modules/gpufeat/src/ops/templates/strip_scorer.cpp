#include "ops/templates/strip_scorer.hpp"

#include "ops/templates/kernels.hpp"
#include "runtime/require.hpp"

/// The form of a kernel for a StripScorer's precision.
#define STRIP_KERNEL(name) (usesPairs() ? kernel::name##InPairs : kernel::name##InDoubles)

namespace cv::gpufeat::impl {
namespace {

ScorePlanes scorePlanesOf(const Scoring& scoring, const ScoreTasks& tasks) {
    ScorePlanes planes{scoring.channels(), 0, 0, 0};
    if (!scoring.needsEnergy())
        return planes;
    bool isWeighted = false;
    for (const ScoreTask* task : tasks) {
        planes.weights = std::max(planes.weights, hasMask(*task) ? CV_MAT_CN(task->mask.type) : 1);
        isWeighted = isWeighted || hasWeights(*task);
    }
    if (scoring.measure() == MEASURE_CCOEFF) {
        planes.sums = planes.channels;
        planes.masks = isWeighted ? planes.weights : 0;
    }
    return planes;
}

StripPlan planFor(const Scoring& scoring, const ScoreTasks& tasks, ScorePlanes planes) {
    const Size templ = largestTemplate(tasks);
    const StripPrecision precision = scoring.settings.path == SCORE_PATH_FFT_FLOATS
                                         ? StripPrecision::floatPairs
                                         : quickestWidePrecision(scoring.job.device().slownessOfDoubles());
    StripTask task{precision, scoring.largestMap(tasks), templ, scoring.margin(templ), scoring.memoryBudget};
    task.addResult(0, 0, planes.channels);
    if (planes.weights > 0)
        task.addResult(planes.channels, planes.channels, planes.weights);
    for (int channel = 0; channel < planes.sums; ++channel) {
        const int weights = planes.channels + std::min(channel, planes.weights - 1);
        task.addResult(channel, weights);
        if (planes.masks > 0)
            task.addResult(channel, weights + planes.weights);
    }
    return {scoring.job.device(), task};
}

StripPlan feasible(const StripPlan& plan) {
    GPUFEAT_REQUIRE(
        plan.cost() != impossible,
        "the spectra of templates up to %dx%d do not fit in memory together; match them one at a time",
        plan.task().templ.width, plan.task().templ.height);
    return plan;
}

} // namespace

StripScorer::StripScorer(const Scoring& scoring, const ScoreTasks& tasks)
    : scoring_(scoring), job_(scoring.job), planes_(scorePlanesOf(scoring, tasks)),
      plan_(feasible(planFor(scoring, tasks, planes_))), buffers_(job_, plan_) {
    if (planes_.weights > 0) {
        const Grid groups = plan_.imageRowsGrid(plan_.batch(0));
        rowEnergies_ = job_.scratch<float>(size_t{1} * groups.x * groups.y * planes_.weights);
    }
}

StripScorer::Template StripScorer::transformTemplate(const ScoreTask& task) {
    const auto terms = termsOf(scoring_, task);
    const Point inset = scoring_.inset(task, plan_.task().templ);
    const Pieces pieces = plan_.piecesOf(task.templ.size + Size(inset));
    const auto fill = [&](DeviceBytes bytes) {
        const auto spectra = bytes.as<WideComplex>();
        job_.launch(STRIP_KERNEL(transformTemplateRows), plan_.pieceRowsGrid(pieces), task.templ.rows.buffer,
                    task.mask.rows.buffer, terms, buffers_.roots, spectra, sourceTemplateOf(task), pieces,
                    planes_, scoring_.measure(), inset.x, inset.y);
        job_.launch(STRIP_KERNEL(transformTemplateColumns), plan_.pieceColumnsGrid(pieces), buffers_.roots,
                    spectra, pieces);
    };
    const DerivedKey key{
        usesPairs() ? Derived::pairSpectra : Derived::doubleSpectra,
        {scoring_.measure(), planes_.weights, planes_.masks, inset.x, inset.y, pieces.width, pieces.height}};
    return {&task, pieces, terms,
            DerivedBuffers::get(task.kept, job_, key, plan_.templateBytes(pieces), fill).as<WideComplex>()};
}

Strips StripScorer::correlate(const Template& templ, int batch) {
    const Strips strips = plan_.batch(batch);
    if (std::exchange(transformedBatch_, batch) != batch)
        job_.launch(STRIP_KERNEL(transformImageRows), plan_.imageRowsGrid(strips), scoring_.image.rows.buffer,
                    buffers_.roots, buffers_.image, rowEnergies_, buffers_.needsRepair,
                    scoring_.image.layout(), strips, planes_);
    const bool isSingle = planes_.channels * templ.pieces.across * templ.pieces.down == 1;
    plan_.correlateColumns(
        job_, isSingle ? STRIP_KERNEL(correlateSingleColumns) : STRIP_KERNEL(correlateSummedColumns),
        buffers_, templ.spectra, strips, templ.pieces);
    return strips;
}

void StripScorer::score(const Template& templ, int batch) {
    const Strips strips = correlate(templ, batch);
    const Grid grid = StripPlan::resultRowsGrid(strips);
    const FloatMap map = scoring_.mapOf(*templ.task);
    const ScoreRules rules = scoring_.rulesOf(*templ.task);
    if (planes_.weights == 0)
        job_.launch(STRIP_KERNEL(scorePlainRows), grid, buffers_.results, buffers_.roots,
                    templ.task->scores.buffer, buffers_.needsRepair, strips, map, rules);
    else
        job_.launch(planes_.masks > 0 ? STRIP_KERNEL(scoreWeightedRows) : STRIP_KERNEL(scoreRowsWithEnergies),
                    grid, buffers_.results, rowEnergies_, templ.terms, buffers_.roots,
                    templ.task->scores.buffer, buffers_.needsRepair, strips, templ.pieces, planes_, map,
                    rules);
}

void StripScorer::repair(const Template& templ) {
    repairScores(scoring_, *templ.task, templ.terms, buffers_.needsRepair);
}

void StripScorer::storeProducts(const Template& templ, DevicePointer<uint> maps, Planes planes,
                                int mapCount) {
    for (int batch = 0; batch < batchCount(); ++batch) {
        const Strips strips = correlate(templ, batch);
        job_.launch(STRIP_KERNEL(roundRows), StripPlan::resultRowsGrid(strips), buffers_.results,
                    buffers_.roots, maps, strips, planes, mapCount);
    }
}

double costInStrips(const Scoring& scoring, const ScoreTask& task) {
    const ScoreTasks tasks{&task};
    const StripPlan plan = planFor(scoring, tasks, scorePlanesOf(scoring, tasks));
    if (scoring.settings.path == SCORE_PATH_AUTO && plan.isWasteful())
        return impossible;
    return plan.cost() + (scoring.mayNeedRepair(task) ? tuning::repairTime : 0) +
           (scoring.settings.method != TM_CCORR ? tuning::momentsTime : 0);
}

/// Each batch of the image serves all the templates before the next is transformed.
void scoreInStrips(const Scoring& scoring, const ScoreTasks& tasks) {
    StripScorer scorer(scoring, tasks);
    std::vector<StripScorer::Template> templates;
    for (const ScoreTask* task : tasks)
        templates.push_back(scorer.transformTemplate(*task));
    for (int batch = 0; batch < scorer.batchCount(); ++batch)
        for (const StripScorer::Template& templ : templates)
            scorer.score(templ, batch);
    for (const StripScorer::Template& templ : templates)
        scorer.repair(templ);
}

} // namespace cv::gpufeat::impl
