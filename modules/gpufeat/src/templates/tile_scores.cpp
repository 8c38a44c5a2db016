#include "kernels/tile_scores.h"
#include "runtime/fft.hpp"
#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

int maskChannelsOf(const ScoreTask& task) { return hasMask(task) ? CV_MAT_CN(task.mask.type) : 1; }

TemplatePlanes templatePlanesOf(const Scoring& scoring, const ScoreTask& task) {
    if (!scoring.needsEnergy())
        return {0, 0, 0, 1};
    const int sumPlanes = scoring.measure() == MEASURE_CCOEFF ? scoring.channels() : 0;
    const bool hasMaskPlanes = sumPlanes > 0 && hasWeights(task);
    return {maskChannelsOf(task), hasMaskPlanes ? maskChannelsOf(task) : 0, sumPlanes,
            2 + sumPlanes * (hasMaskPlanes ? 2 : 1)};
}

int groupsOver(Size places) {
    return divUp(places.width * divUp(places.height, TILE_STAGE_ROWS), TILE_STAGE_THREADS);
}

/// The tiles that suit all the tasks, and how many go through the transforms together.
struct TilePlan {
    TilePlan(const Scoring& scoring, const ScoreTasks& tasks)
        : channels(scoring.channels()), templ(largestTemplate(tasks)), map(scoring.largestMap(tasks)) {
        for (const ScoreTask* task : tasks) {
            const TemplatePlanes planes = templatePlanesOf(scoring, *task);
            squarePlanes = std::max(squarePlanes, planes.weightPlanes);
            resultPlanes = std::max(resultPlanes, planes.resultPlanes);
            templatePlanes = std::max(templatePlanes, channels + planes.weightPlanes + planes.maskPlanes);
        }
        const int longest = scoring.job.device().longestDoubleFft();
        for (const int width : lengthsFor(templ.width, map.width, longest))
            for (const int height : lengthsFor(templ.height, map.height, longest))
                consider(scoring, {width, height}, static_cast<double>(tasks.size()));
    }

    /// From the shortest that holds a window to the shortest that holds all, or 8 times a window.
    static std::vector<int> lengthsFor(int window, int windows, int longest) {
        const int enough = std::min(window + windows - 1, std::max(8 * window, 512));
        std::vector<int> lengths;
        for (int length = goodFftLength(window); length <= longest; length = goodFftLength(length + 1)) {
            lengths.push_back(length);
            if (length >= enough)
                break;
        }
        return lengths;
    }

    void consider(const Scoring& scoring, Size size, double taskCount) {
        const Size step = size - templ + Size(1, 1);
        const Size grid(divUp(map.width, step.width), divUp(map.height, step.height));
        // The image's spectra; and the results as spectra, as planes and in the transform's work area.
        const double planeBytes = static_cast<double>(shapeOf(size, 1).spectraBytes());
        const double tileBytes =
            planeBytes * (imagePlanes() + resultPlanes + 2 * std::max(imagePlanes(), resultPlanes));
        const double room = static_cast<double>(scoring.memoryBudget) - planeBytes * templatePlanes;
        const int batches = divUp(grid.area(), static_cast<int>(std::clamp(room / tileBytes, 1.0, 4096.0)));
        const int tilesEach = divUp(grid.area(), batches);
        const double planes = 1.0 * batches * tilesEach * (imagePlanes() + taskCount * resultPlanes) +
                              taskCount * templatePlanes;
        // A tile that passes the memory budget has to be much quicker.
        const double time = 25 + 12 * batches * (1 + taskCount) +
                            scoring.timeInDoubles(scoring.timeOfTraffic(4.5 * planes * planeBytes)) *
                                (tileBytes > room ? 1.5 : 1);
        if (time < cost)
            std::tie(cost, tile, tiles, batchTiles) = std::tuple(time, size, grid, tilesEach);
    }

    static FftShape shapeOf(Size size, int planes) { return {size, planes, true}; }
    int imagePlanes() const { return channels + squarePlanes; }

    Tiling tilingFrom(int firstTile) const {
        const Size step = tile - templ + Size(1, 1);
        return {tile.width,  tile.height, step.width, step.height,
                tiles.width, firstTile,   channels,   squarePlanes};
    }

    int channels;
    // Each of these is the greatest among the tasks.
    Size templ;
    Size map;
    int squarePlanes = 0;
    int resultPlanes = 0;
    int templatePlanes = 0;

    Size tile;
    Size tiles;
    int batchTiles = 0;
    double cost = impossible;
};

class TileScorer {
public:
    struct Template {
        const ScoreTask* task;
        TileScoreParams params;
        Buffer terms;
        Buffer spectra;
    };

    TileScorer(const Scoring& scoring, const ScoreTasks& tasks)
        : scoring_(scoring), plan_(scoring, tasks), job_(scoring.job), fft_(job_),
          planes_(job_.scratch(
              shape(std::max(plan_.batchTiles * std::max(plan_.imagePlanes(), plan_.resultPlanes),
                             plan_.templatePlanes))
                  .planesBytes())),
          imageSpectra_(job_.scratch(batchShape(plan_.imagePlanes()).spectraBytes())),
          resultSpectra_(job_.scratch(batchShape(plan_.resultPlanes).spectraBytes())),
          needsRepair_(job_.scratch(sizeof(uint))) {}

    int batches() const { return divUp(plan_.tiles.area(), plan_.batchTiles); }

    Template transformTemplate(const ScoreTask& task) {
        const TemplatePlanes planes = templatePlanesOf(scoring_, task);
        const TileScoreParams params{plan_.tilingFrom(0), planes, scoring_.mapOf(task)};
        const Buffer terms = termsOf(job_, task);
        const Point inset = scoring_.inset(task, plan_.templ);
        const FftShape all = shape(plan_.channels + planes.weightPlanes + planes.maskPlanes);
        const auto fill = [&](BufferHandle spectra) {
            job_.launch(kernel::fillTemplatePlanes, {groupsOver(plan_.tile), plan_.channels},
                        task.templ.rows.buffer, task.mask.rows.buffer, terms.handle(), planes_,
                        sourceTemplateOf(task), params, inset.x, inset.y);
            fft_.forward(all, planes_, spectra);
        };
        const DerivedKey key{
            Derived::tileSpectra,
            {scoring_.settings.method, plan_.tile.width, plan_.tile.height, inset.x, inset.y}};
        return {&task, params, terms, DerivedBuffers::get(task.kept, job_, key, all.spectraBytes(), fill)};
    }

    void score(const Template& templ, int batch) {
        const int firstTile = batch * plan_.batchTiles;
        if (std::exchange(transformedBatch_, batch) != batch)
            transformImage(firstTile);
        TileScoreParams params = templ.params;
        params.tiling.firstTile = firstTile;
        const FftShape results = batchShape(params.planes.resultPlanes);
        job_.launch(kernel::multiplyTileSpectra,
                    {divUp(results.spectrumSize().area(), TILE_STAGE_THREADS), plan_.batchTiles},
                    imageSpectra_, templ.spectra.handle(), resultSpectra_, params);
        fft_.inverse(results, resultSpectra_, planes_);
        job_.launch(kernel::scoreTiles,
                    {groupsOver({params.tiling.stepX, params.tiling.stepY}), plan_.batchTiles}, imageSpectra_,
                    planes_, templ.terms.handle(), templ.task->scores.buffer, needsRepair_, params);
    }

    void repair(const Template& templ) { repairScores(scoring_, *templ.task, templ.terms, needsRepair_); }

private:
    void transformImage(int firstTile) {
        const Point margin = scoring_.margin(plan_.templ);
        job_.launch(kernel::fillImageTiles, {groupsOver(plan_.tile), plan_.batchTiles},
                    scoring_.image.rows.buffer, planes_, needsRepair_, sourceImageOf(scoring_.image),
                    plan_.tilingFrom(firstTile), margin.x, margin.y);
        fft_.forward(batchShape(plan_.imagePlanes()), planes_, imageSpectra_);
    }

    FftShape shape(int planes) const { return TilePlan::shapeOf(plan_.tile, planes); }
    FftShape batchShape(int planesOfTile) const { return shape(plan_.batchTiles * planesOfTile); }

    const Scoring& scoring_;
    TilePlan plan_;
    Job& job_;
    Fft fft_;
    BufferHandle planes_;
    BufferHandle imageSpectra_;
    BufferHandle resultSpectra_;
    BufferHandle needsRepair_;
    int transformedBatch_ = -1;
};

} // namespace

double costInTiles(const Scoring& scoring, const ScoreTask& task) { return TilePlan(scoring, {&task}).cost; }

void scoreInTiles(const Scoring& scoring, const ScoreTasks& tasks) {
    scoreInBatches(TileScorer(scoring, tasks), tasks);
}

} // namespace cv::gpufeat::impl
