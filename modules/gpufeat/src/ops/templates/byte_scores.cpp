#include "ops/templates/byte_plan.hpp"
#include "ops/templates/kernels.hpp"
#include "ops/templates/strip_scorer.hpp"
#include "runtime/slices.hpp"

namespace cv::gpufeat::impl {
namespace {

/// The image's planes and column sums, which serve every template that they suit, and room for the maps.
class ByteScorer {
public:
    ByteScorer(const Scoring& scoring, const std::vector<BytePlan>& plans)
        : scoring_(scoring), job_(scoring.job) {
        Size padded;
        size_t mapsBytes = 0;
        size_t columnRows = 0;
        ScoreTasks stripTasks;
        for (const BytePlan& plan : plans) {
            if (plan.usesStrips)
                stripTasks.push_back(plan.task);
            padded = largerSides(padded, plan.paddedImage());
            mapsBytes = std::max(mapsBytes, plan.mapsBytes());
            columnRows = std::max(columnRows, size_t{1} * plan.map.height * plan.columnPlanes());
            squareBytes_ = std::max(squareBytes_, plan.isMasked ? plan.squareParts : 0);
        }
        planes_ = planesOf(padded);
        image_ = job_.scratch(planes_.area * (scoring.channels() + squareBytes_)).as<uint>();
        maps_ = job_.scratch(mapsBytes).as<uint>();
        if (columnRows > 0)
            columns_ = job_.scratch<uint>(planes_.pitch * columnRows);
        if (!stripTasks.empty())
            strips_.emplace(productsOf(scoring), stripTasks);
    }

    void score(const BytePlan& plan) {
        stageImage(scoring_.margin(plan.templ));
        if (plan.columnPlanes() > 0)
            sumColumns(plan);
        const auto templ = stagedTemplate(*plan.task, plan);
        if (plan.usesStrips)
            strips_->storeProducts(strips_->transformTemplate(*plan.task), maps_, plan.sums,
                                   plan.productMaps);
        else
            correlate(templ, plan);
        finish(templ, *plan.task, plan);
    }

private:
    Planes columnsOf(const BytePlan& plan) const { return planesOf({planes_.pitch, plan.map.height}); }

    void stageImage(Point margin) {
        if (std::exchange(stagedMargin_, margin) == margin)
            return;
        summedHeight_ = 0;
        const ImageStageParams params{scoring_.image.layout(), planes_, margin.x, margin.y, squareBytes_};
        const int groups =
            static_cast<int>(divUp(static_cast<size_t>(planes_.area), 4U * STAGE_ROWS * STAGE_THREADS));
        job_.launch(kernel::stageImageBytes, {groups}, scoring_.image.rows.buffer, image_, params);
    }

    void sumColumns(const BytePlan& plan) {
        if (std::exchange(summedHeight_, plan.templ.height) == plan.templ.height)
            return;
        // A strip starts by summing a whole window's height.
        const int stripRows = plan.templ.height <= 32 ? 8 : 8 * std::max(2, plan.templ.height / 128);
        const WindowColumnsParams params{planes_,   columnsOf(plan), plan.templ.height,
                                         stripRows, plan.sumPlanes,  plan.squareParts > 0};
        const int groups =
            divUp(planes_.pitch / 4 * divUp(plan.map.height, stripRows), WINDOW_COLUMNS_THREADS);
        job_.launch(kernel::sumWindowColumns, {groups, plan.channels}, image_, columns_.as<Vec4i>(), params);
    }

    DevicePointer<uint> stagedTemplate(const ScoreTask& task, const BytePlan& plan) {
        const Planes planes = plan.templatePlanes();
        const size_t bytes = TOTALS_BYTES + planes.area * (plan.channels + 1);
        return DerivedBuffers::get(task.kept, job_, {Derived::bytePlanes}, bytes,
                                   [&](DeviceBytes staged) {
                                       job_.launch(kernel::stageTemplateBytes, {TEMPLATE_GROUPS},
                                                   task.templ.rows.buffer, task.mask.rows.buffer,
                                                   staged.as<uint>(), sourceTemplateOf(task), planes);
                                   })
            .as<uint>();
    }

    void correlate(DevicePointer<uint> templ, const BytePlan& plan) {
        const bool usesTensorCores = job_.hasCudaKernels();
        const auto launch = [&](Range tiles, Range bands) {
            const CorrelateParams params{planes_,
                                         plan.templatePlanes(),
                                         plan.sums,
                                         plan.templ.width,
                                         plan.tiles.width,
                                         plan.bands,
                                         plan.bandRows,
                                         plan.channels,
                                         plan.channels - plan.sumPlanes,
                                         tiles.start,
                                         bands.start};
            job_.launch(usesTensorCores ? kernel::correlateOnTensorCores : kernel::correlateBytes,
                        {tiles.size(), bands.size(), plan.correlations()}, image_.as<uchar>(),
                        templ.as<uchar>(), maps_, params);
        };
        const double operationsOfProduct = usesTensorCores ? 0.1 : 1.5;
        const double operationsOfBand = operationsOfProduct * CORRELATE_TILE_WIDTH * CORRELATE_TILE_HEIGHT *
                                        plan.bandRows * plan.templ.width * plan.correlations();
        const double budget = launchBudget(job_.device());
        forEachSlice(plan.bands, operationsOfBand, budget, [&](Range bands) {
            forEachSlice(plan.tiles.area(), operationsOfBand * bands.size(), budget,
                         [&](Range tiles) { launch(tiles, bands); });
        });
    }

    void finish(DevicePointer<uint> templ, const ScoreTask& task, const BytePlan& plan) {
        const Size tiles(divUp(plan.map.width, FINISH_TILE_WIDTH),
                         divUp(plan.map.height, FINISH_TILE_HEIGHT));
        const FinishParams params{scoring_.mapOf(task), scoring_.rulesOf(task),   plan.sums,
                                  columnsOf(plan),      plan.templ.width,         tiles.width,
                                  plan.productMaps,     plan.usesStrips ? 32 : 0, plan.bands,
                                  plan.channels,        plan.sumPlanes,           plan.squareParts};
        const bool isGrayCoefficients = plan.sumPlanes == 1 && plan.squareParts == 1 && plan.productMaps == 1;
        job_.launch(plan.columnPlanes() == 0 ? kernel::finishFromMaps
                    : isGrayCoefficients     ? kernel::finishGrayCoefficients
                                             : kernel::finishFromColumns,
                    {tiles.area()}, templ, maps_, columns_, task.scores.buffer, params);
    }

    const Scoring& scoring_;
    Job& job_;
    Planes planes_{};
    int squareBytes_ = 0;
    DevicePointer<uint> image_;
    DevicePointer<uint> maps_;
    DevicePointer<uint> columns_;
    std::optional<StripScorer> strips_;
    std::optional<Point> stagedMargin_;
    int summedHeight_ = 0;
};

} // namespace

void scoreAsBytes(const Scoring& scoring, const ScoreTasks& tasks) {
    std::vector<BytePlan> plans;
    for (const ScoreTask* task : tasks)
        plans.emplace_back(scoring, *task);
    // Neighbours of one size share the most.
    std::sort(plans.begin(), plans.end(), [](const BytePlan& a, const BytePlan& b) {
        return std::tie(a.templ.height, a.templ.width) < std::tie(b.templ.height, b.templ.width);
    });
    ByteScorer scorer(scoring, plans);
    for (const BytePlan& plan : plans)
        scorer.score(plan);
}

} // namespace cv::gpufeat::impl
