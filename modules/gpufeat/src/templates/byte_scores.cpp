#include "kernels/byte_scores.h"
#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

int roundUp(int value, int step) { return divUp(value, step) * step; }

Planes planesOf(Size size) { return {Offset{1} * size.width * size.height, size.width, size.height}; }

/// What a task needs, and how its work is divided.
struct BytePlan {
    BytePlan(const Scoring& scoring, const ScoreTask& task)
        : templ(task.templ.size), map(scoring.mapSize(task)), channels(scoring.channels()),
          isMasked(!task.mask.size.empty()), sumPlanes(scoring.measure() == MEASURE_CCOEFF ? channels : 0),
          paddedTemplate(roundUp(templ.width + TEMPLATE_LEAD - 1, CORRELATE_COLUMN_STEP),
                         roundUp(templ.height, CORRELATE_ROW_STEP)),
          tiles(divUp(map.width, CORRELATE_TILE_WIDTH), divUp(map.height, CORRELATE_TILE_HEIGHT)),
          sums(planesOf({roundUp(map.width, 4), map.height})) {
        if (scoring.needsEnergy())
            squareParts = isMasked ? (channels == 1 ? 2 : 3) : templ.area() <= MAX_PRODUCTS_IN_WORD ? 1 : 2;
        chooseBands(scoring);
    }

    int maps() const { return channels + (isMasked ? sumPlanes + squareParts : 0); }
    int columnPlanes() const { return isMasked ? 0 : sumPlanes + (squareParts > 0 ? channels : 0); }
    size_t mapsBytes(int bandCount) const { return sizeof(uint) * sums.area * maps() * bandCount; }
    Size paddedImage() const {
        return Size(tiles.width * CORRELATE_TILE_WIDTH, tiles.height * CORRELATE_TILE_HEIGHT) +
               paddedTemplate;
    }
    Planes templatePlanes() const { return planesOf(paddedTemplate + Size(TEMPLATE_LEAD, 0)); }

    /// More bands share the work more evenly among compute units, but each is a map to write and read.
    void chooseBands(const Scoring& scoring) {
        const double rowCost = scoring.job.hasFastKernels()
                                   ? 0.058 / CORRELATE_COLUMN_STEP * paddedTemplate.width
                                   : 0.08 * divUp(templ.width + 3, 4);
        const int steps = paddedTemplate.height / CORRELATE_ROW_STEP;
        const int fewest = divUp(steps, MAX_PRODUCTS_IN_WORD / templ.width / CORRELATE_ROW_STEP);
        for (int wanted = fewest; wanted <= steps; wanted += 1 + wanted / 8) {
            const int rows = divUp(steps, wanted) * CORRELATE_ROW_STEP;
            const int count = divUp(paddedTemplate.height, rows);
            const size_t bytes = mapsBytes(count);
            if (bytes + sizeof(uint) * sums.area * columnPlanes() > scoring.memoryBudget() && count > 1)
                break;
            const double time =
                scoring.timeOfGroups(1.0 * tiles.area() * maps() * count, 1 + rows * rowCost) +
                scoring.timeOfTraffic(static_cast<double>(bytes));
            if (time < cost)
                std::tie(cost, bands, bandRows) = std::tuple(time, count, rows);
        }
    }

    Size templ;
    Size map;
    int channels;
    bool isMasked;
    int sumPlanes;
    Size paddedTemplate;
    Size tiles;
    Planes sums;
    int squareParts = 0;
    int bands = 0;
    int bandRows = 0;
    double cost = impossible;
};

/// The image's planes and column sums, which serve every template that they suit, and room for the maps.
class ByteScorer {
public:
    ByteScorer(const Scoring& scoring, const std::vector<BytePlan>& plans)
        : scoring_(scoring), job_(scoring.job) {
        Size padded;
        size_t mapsBytes = 0;
        size_t columnRows = 0;
        for (const BytePlan& plan : plans) {
            padded = (Rect({}, padded) | Rect({}, plan.paddedImage())).size();
            mapsBytes = std::max(mapsBytes, plan.mapsBytes(plan.bands));
            columnRows = std::max(columnRows, size_t{1} * plan.map.height * plan.columnPlanes());
            squareBytes_ = std::max(squareBytes_, plan.isMasked ? plan.squareParts : 0);
        }
        planes_ = planesOf(padded);
        image_ = job_.scratch(planes_.area * (scoring.channels() + squareBytes_));
        maps_ = job_.scratch(mapsBytes);
        if (columnRows > 0)
            columns_ = job_.scratch(sizeof(uint) * planes_.pitch * columnRows);
    }

    void score(const ScoreTask& task, const BytePlan& plan) {
        stageImage(scoring_.margin(plan.templ));
        if (plan.columnPlanes() > 0)
            sumColumns(plan);
        const Buffer templ = stagedTemplate(task, plan);
        correlate(templ, plan);
        finish(templ, task, plan);
    }

private:
    Planes columnsOf(const BytePlan& plan) const { return planesOf({planes_.pitch, plan.map.height}); }

    void stageImage(Point margin) {
        if (std::exchange(stagedMargin_, margin) == margin)
            return;
        summedHeight_ = 0;
        const ImageStageParams params{sourceImageOf(scoring_.image), planes_, margin.x, margin.y,
                                      squareBytes_};
        const int groups = static_cast<int>(divUp(planes_.area, 4U * STAGE_ROWS * STAGE_THREADS));
        job_.launch(kernel::stageImageBytes, {groups}, scoring_.image.rows.buffer, image_, params);
    }

    void sumColumns(const BytePlan& plan) {
        if (std::exchange(summedHeight_, plan.templ.height) == plan.templ.height)
            return;
        // A strip starts by summing a whole window's height.
        const int stripRows = plan.templ.height <= 32 ? 8 : roundUp(std::max(16, plan.templ.height / 16), 8);
        const WindowColumnsParams params{planes_,   columnsOf(plan), plan.templ.height,
                                         stripRows, plan.sumPlanes,  plan.squareParts > 0};
        const int groups =
            divUp(planes_.pitch / 4 * divUp(plan.map.height, stripRows), WINDOW_COLUMNS_THREADS);
        job_.launch(kernel::sumWindowColumns, {groups, plan.channels}, image_, columns_, params);
    }

    Buffer stagedTemplate(const ScoreTask& task, const BytePlan& plan) {
        const Planes planes = plan.templatePlanes();
        const size_t bytes = TOTALS_BYTES + planes.area * (plan.channels + 1);
        return DerivedBuffers::get(task.kept, job_, {Derived::bytePlanes}, bytes, [&](BufferHandle staged) {
            job_.launch(kernel::stageTemplateBytes, {TEMPLATE_GROUPS}, task.templ.rows.buffer,
                        task.mask.rows.buffer, staged, sourceTemplateOf(task), planes);
        });
    }

    void correlate(const Buffer& templ, const BytePlan& plan) {
        const CorrelateParams params{planes_,          plan.templatePlanes(), plan.sums,
                                     plan.templ.width, plan.tiles.width,      plan.bands,
                                     plan.bandRows,    plan.channels,         plan.channels - plan.sumPlanes};
        job_.launch(job_.hasFastKernels() ? kernel::correlateOnTensorCores : kernel::correlateBytes,
                    {plan.tiles.area(), plan.bands, plan.maps()}, image_, templ.handle(), maps_, params);
    }

    void finish(const Buffer& templ, const ScoreTask& task, const BytePlan& plan) {
        const Size tiles(divUp(plan.map.width, FINISH_TILE_WIDTH),
                         divUp(plan.map.height, FINISH_TILE_HEIGHT));
        const FinishParams params{scoring_.mapOf(task), plan.sums,      columnsOf(plan),
                                  plan.templ.width,     tiles.width,    plan.bands,
                                  plan.channels,        plan.sumPlanes, plan.squareParts};
        job_.launch(plan.columnPlanes() > 0 ? kernel::finishFromColumns : kernel::finishFromMaps,
                    {tiles.area()}, templ.handle(), maps_, columns_, task.scores.buffer, params);
    }

    const Scoring& scoring_;
    Job& job_;
    Planes planes_{};
    int squareBytes_ = 0;
    BufferHandle image_ = nullptr;
    BufferHandle maps_ = nullptr;
    BufferHandle columns_ = nullptr;
    std::optional<Point> stagedMargin_;
    int summedHeight_ = 0;
};

} // namespace

double costAsBytes(const Scoring& scoring, const ScoreTask& task) {
    // Beyond these a band's or a column's sum could pass 32 bits, or a window's times its area 63.
    const Size templ = task.templ.size;
    const bool fits = templ.width <= MAX_PRODUCTS_IN_WORD / CORRELATE_ROW_STEP &&
                      templ.height <= MAX_PRODUCTS_IN_WORD && templ.area() <= 1 << 22;
    if (!fits || CV_MAT_DEPTH(scoring.image.type) != CV_8U ||
        (!task.mask.size.empty() && task.mask.type != CV_8UC1))
        return impossible;
    const BytePlan plan(scoring, task);
    return 15 + plan.cost + scoring.timeOfTraffic(4.0 * plan.map.area() * (1 + plan.columnPlanes()));
}

void scoreAsBytes(const Scoring& scoring, ScoreTasks tasks) {
    // Neighbours of one size share the most.
    std::sort(tasks.begin(), tasks.end(), [](const ScoreTask* a, const ScoreTask* b) {
        return std::tie(a->templ.size.height, a->templ.size.width) <
               std::tie(b->templ.size.height, b->templ.size.width);
    });
    std::vector<BytePlan> plans;
    plans.reserve(tasks.size());
    for (const ScoreTask* task : tasks)
        plans.emplace_back(scoring, *task);
    ByteScorer scorer(scoring, plans);
    for (size_t i = 0; i < tasks.size(); ++i)
        scorer.score(*tasks[i], plans[i]);
}

} // namespace cv::gpufeat::impl
