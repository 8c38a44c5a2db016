#include "templates/strip_scorer.hpp"

#include "templates/score_kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

constexpr size_t rowBytes = sizeof(Vec2d) * STRIP_LENGTH;
constexpr int columnGroups = STRIP_LENGTH / STRIP_LINES;

int wholeLines(int rows) { return divUp(rows, STRIP_LINES) * STRIP_LINES; }

std::vector<Vec2d> rootsOfUnity() {
    std::vector<Vec2d> roots(STRIP_LENGTH / 2);
    for (size_t i = 0; i < roots.size(); ++i) {
        const double angle = -2 * CV_PI * static_cast<double>(i) / STRIP_LENGTH;
        roots[i] = {std::cos(angle), std::sin(angle)};
    }
    return roots;
}

} // namespace

StripPlan::StripPlan(const Scoring& scoring, const ScoreTasks& tasks) : templ(largestTemplate(tasks)) {
    // A larger template would leave few windows in each transform.
    constexpr int longestSide = 448;
    if (std::max(templ.width, templ.height) > longestSide ||
        !std::all_of(tasks.begin(), tasks.end(), [](const ScoreTask* task) { return hasPlainMask(*task); }))
        return;
    const Size map = scoring.largestMap(tasks);
    strips.stepX = STRIP_LENGTH + 1 - templ.width;
    strips.stepY = STRIP_LENGTH + 1 - templ.height;
    strips.stripRows = map.height + templ.height - 1;
    strips.channels = scoring.channels();
    strips.hasSquares = scoring.needsEnergy();
    strips.sumPlanes = scoring.settings.method == TM_CCOEFF_NORMED ? strips.channels : 0;

    const int rows = divUp(map.width, strips.stepX) * strips.stripRows - (templ.height - 1);
    const int affordableRows =
        static_cast<int>(scoring.memoryBudget / rowBytes) - imagePlanes() * (STRIP_LENGTH + templ.height);
    batches = divUp(rows, 2 * std::max(affordableRows / (imagePlanes() + resultPlanes()), strips.stepY));
    strips.halfRows = wholeLines(divUp(rows, 2 * batches));
    strips.planeRows = wholeLines(strips.halfRows + templ.height - 1);

    const double transforms = imagePlanes() * strips.planeRows + resultPlanes() * strips.halfRows +
                              (strips.channels + 2.0 * resultPlanes() - 1) * tiles() * STRIP_LENGTH;
    cost = 22 + batches * (8 + scoring.timeInDoubles(0.45 * transforms / scoring.computeUnits));
}

struct StripScorer::Roots {
    using Key = int;

    Roots(Device& device, Key /*none*/) : table(device.allocateFilled(rootsOfUnity())) {}

    Key key = 0;
    Buffer table;
};

StripScorer::StripScorer(const Scoring& scoring, const ScoreTasks& tasks)
    : scoring_(scoring), job_(scoring.job), plan_(scoring, tasks), roots_(job_.plan<Roots>(0)),
      imageRows_(job_.scratch(rowBytes * plan_.imagePlanes() * plan_.strips.planeRows)),
      // A template's rows pass through it too.
      results_(job_.scratch(rowBytes * std::max(plan_.resultPlanes() * plan_.strips.halfRows,
                                                plan_.imagePlanes() * wholeLines(plan_.templ.height)))),
      tileEnergies_(plan_.strips.hasSquares ? job_.scratch(sizeof(double) * plan_.tiles()) : nullptr),
      needsRepair_(job_.scratch(sizeof(uint))) {}

StripScorer::Template StripScorer::transformTemplate(const ScoreTask& task) {
    const bool needsTerms = scoring_.settings.method != TM_CCORR || scoring_.mayNeedRepair(task);
    const Buffer terms = needsTerms ? termsOf(job_, task) : Buffer();
    const Point inset = scoring_.inset(task, plan_.templ);
    const int planes = plan_.imagePlanes();
    const auto fill = [&](BufferHandle spectra) {
        const int rows = wholeLines(inset.y + task.templ.size.height);
        job_.launch(kernel::transformTemplateRows, {rows / STRIP_LINES, planes}, task.templ.rows.buffer,
                    task.mask.rows.buffer, terms.handle(), roots_->table.handle(), results_,
                    sourceTemplateOf(task), scoring_.measure(), inset.x, inset.y);
        job_.launch(kernel::transformTemplateColumns, {columnGroups, planes}, results_,
                    roots_->table.handle(), spectra, rows);
    };
    const DerivedKey key{Derived::stripSpectra, {scoring_.settings.method, inset.x, inset.y}};
    return {&task, terms, DerivedBuffers::get(task.kept, job_, key, rowBytes * STRIP_LENGTH * planes, fill)};
}

Strips StripScorer::correlate(const Template& templ, int batch) {
    Strips strips = plan_.strips;
    strips.firstRow = batch * 2 * strips.halfRows;
    if (std::exchange(transformedBatch_, batch) != batch) {
        const Point margin = scoring_.margin(plan_.templ);
        job_.launch(kernel::transformImageRows, {strips.planeRows / STRIP_LINES, plan_.imagePlanes()},
                    scoring_.image.rows.buffer, roots_->table.handle(), imageRows_, needsRepair_,
                    sourceImageOf(scoring_.image), strips, margin.x, margin.y);
    }
    job_.launch(strips.channels == 1 ? kernel::correlateGrayColumns : kernel::correlateColorColumns,
                {columnGroups, plan_.tiles(), plan_.resultPlanes()}, imageRows_, templ.spectra.handle(),
                roots_->table.handle(), results_, tileEnergies_, strips);
    return strips;
}

void StripScorer::score(const Template& templ, int batch) {
    const Strips strips = correlate(templ, batch);
    job_.launch(strips.hasSquares ? kernel::scoreRowsWithEnergies : kernel::scorePlainRows,
                {strips.halfRows / STRIP_LINES}, results_, tileEnergies_, templ.terms.handle(),
                roots_->table.handle(), templ.task->scores.buffer, needsRepair_, strips,
                scoring_.mapOf(*templ.task));
}

void StripScorer::repair(const Template& templ) {
    repairScores(scoring_, *templ.task, templ.terms, needsRepair_);
}

void StripScorer::storeProducts(const Template& templ, BufferHandle maps, Planes planes, int mapCount) {
    for (int batch = 0; batch < batches(); ++batch) {
        const Strips strips = correlate(templ, batch);
        job_.launch(kernel::roundRows, {strips.halfRows / STRIP_LINES}, results_, roots_->table.handle(),
                    maps, strips, planes, mapCount);
    }
}

double costInStrips(const Scoring& scoring, const ScoreTask& task) {
    return StripPlan(scoring, {&task}).cost;
}

void scoreInStrips(const Scoring& scoring, const ScoreTasks& tasks) {
    scoreInBatches(StripScorer(scoring, tasks), tasks);
}

} // namespace cv::gpufeat::impl
