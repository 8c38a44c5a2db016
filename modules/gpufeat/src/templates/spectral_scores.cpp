#include "kernels/spectral_scores.h"
#include "runtime/fft.hpp"
#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

bool hasWeights(const ScoreTask& task) {
    return !task.mask.size.empty() && CV_MAT_DEPTH(task.mask.type) == CV_32F;
}

int maskChannelsOf(const ScoreTask& task) { return task.mask.size.empty() ? 1 : CV_MAT_CN(task.mask.type); }

TemplatePlanes templatePlanesOf(const Scoring& scoring, const ScoreTask& task) {
    if (!scoring.needsEnergy())
        return {0, 0, 0, 1};
    const int sumPlanes = scoring.measure() == MEASURE_CCOEFF ? scoring.channels() : 0;
    const bool hasMaskPlanes = sumPlanes > 0 && hasWeights(task);
    return {maskChannelsOf(task), hasMaskPlanes ? maskChannelsOf(task) : 0, sumPlanes,
            2 + sumPlanes * (hasMaskPlanes ? 2 : 1)};
}

int groupsOver(Size places) {
    return divUp(places.width * divUp(places.height, SPECTRAL_ROWS), SPECTRAL_THREADS);
}

/// The tiles that suit all the tasks, and how many go through the transforms together.
struct SpectralPlan {
    SpectralPlan(const Scoring& scoring, const ScoreTasks& tasks) : channels(scoring.channels()) {
        for (const ScoreTask* task : tasks) {
            const TemplatePlanes planes = templatePlanesOf(scoring, *task);
            templ = (Rect({}, templ) | Rect({}, task->templ.size)).size();
            map = (Rect({}, map) | Rect({}, scoring.mapSize(*task))).size();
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
        const double room = static_cast<double>(std::min(scoring.memoryBudget(), size_t{1} << 30)) -
                            planeBytes * templatePlanes;
        const int batches = divUp(grid.area(), static_cast<int>(std::clamp(room / tileBytes, 1.0, 4096.0)));
        const int tilesEach = divUp(grid.area(), batches);
        const double planes = 1.0 * batches * tilesEach * (imagePlanes() + taskCount * resultPlanes) +
                              taskCount * templatePlanes;
        const double time =
            25 + 12 * batches * (1 + taskCount) + scoring.timeOfTraffic(4.5 * planes * planeBytes);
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

class SpectralScorer {
public:
    struct Template {
        const ScoreTask* task;
        TileScoreParams params;
        Buffer terms;
        Buffer spectra;
    };

    SpectralScorer(const Scoring& scoring, const SpectralPlan& plan)
        : scoring_(scoring), plan_(plan), job_(scoring.job), fft_(job_),
          planes_(
              job_.scratch(shape(std::max(plan.batchTiles * std::max(plan.imagePlanes(), plan.resultPlanes),
                                          plan.templatePlanes))
                               .planesBytes())),
          imageSpectra_(job_.scratch(batchShape(plan.imagePlanes()).spectraBytes())),
          resultSpectra_(job_.scratch(batchShape(plan.resultPlanes).spectraBytes())) {}

    Template transformTemplate(const ScoreTask& task) {
        const TemplatePlanes planes = templatePlanesOf(scoring_, task);
        const TileScoreParams params{plan_.tilingFrom(0), planes, scoring_.mapOf(task),
                                     CV_MAT_DEPTH(scoring_.image.type) != CV_32F && !hasWeights(task)};
        const Buffer terms = termsOf(job_, task);
        // The image has the largest template's margin, so a smaller one moves in.
        const Point inset = scoring_.margin(plan_.templ) - scoring_.margin(task.templ.size);
        const FftShape all = shape(plan_.channels + planes.weightPlanes + planes.maskPlanes);
        const auto fill = [&](BufferHandle spectra) {
            job_.launch(kernel::fillTemplatePlanes, {groupsOver(plan_.tile), plan_.channels},
                        task.templ.rows.buffer, task.mask.rows.buffer, terms.handle(), planes_,
                        sourceTemplateOf(task), params, inset.x, inset.y);
            fft_.forward(all, planes_, spectra);
        };
        const DerivedKey key{
            Derived::spectra,
            {scoring_.settings.method, plan_.tile.width, plan_.tile.height, inset.x, inset.y}};
        return {&task, params, terms, DerivedBuffers::get(task.kept, job_, key, all.spectraBytes(), fill)};
    }

    void transformImage(int firstTile) {
        const Point margin = scoring_.margin(plan_.templ);
        job_.launch(kernel::fillImageTiles, {groupsOver(plan_.tile), plan_.batchTiles},
                    scoring_.image.rows.buffer, planes_, sourceImageOf(scoring_.image),
                    plan_.tilingFrom(firstTile), margin.x, margin.y);
        fft_.forward(batchShape(plan_.imagePlanes()), planes_, imageSpectra_);
    }

    void score(const Template& templ, int firstTile) {
        TileScoreParams params = templ.params;
        params.tiling.firstTile = firstTile;
        const FftShape results = batchShape(params.planes.resultPlanes);
        job_.launch(kernel::multiplyTileSpectra,
                    {divUp(results.spectrumSize().area(), SPECTRAL_THREADS), plan_.batchTiles}, imageSpectra_,
                    templ.spectra.handle(), resultSpectra_, params);
        fft_.inverse(results, resultSpectra_, planes_);
        job_.launch(kernel::scoreTiles,
                    {groupsOver({params.tiling.stepX, params.tiling.stepY}), plan_.batchTiles}, imageSpectra_,
                    planes_, templ.terms.handle(), templ.task->scores.buffer, params);
    }

private:
    FftShape shape(int planes) const { return SpectralPlan::shapeOf(plan_.tile, planes); }
    FftShape batchShape(int planesOfTile) const { return shape(plan_.batchTiles * planesOfTile); }

    const Scoring& scoring_;
    const SpectralPlan& plan_;
    Job& job_;
    Fft fft_;
    BufferHandle planes_;
    BufferHandle imageSpectra_;
    BufferHandle resultSpectra_;
};

} // namespace

double costAsSpectra(const Scoring& scoring, const ScoreTask& task) {
    return SpectralPlan(scoring, {&task}).cost;
}

void scoreAsSpectra(const Scoring& scoring, const ScoreTasks& tasks) {
    const SpectralPlan plan(scoring, tasks);
    SpectralScorer scorer(scoring, plan);
    std::vector<SpectralScorer::Template> templates;
    for (const ScoreTask* task : tasks)
        templates.push_back(scorer.transformTemplate(*task));
    for (int firstTile = 0; firstTile < plan.tiles.area(); firstTile += plan.batchTiles) {
        scorer.transformImage(firstTile);
        for (const SpectralScorer::Template& templ : templates)
            scorer.score(templ, firstTile);
    }
    for (const SpectralScorer::Template& templ : templates)
        if (scoring.needsEnergy() || !templ.params.isWhole)
            scoreAsFloats(scoring, *templ.task, templ.terms, Windows::scoredNan);
}

} // namespace cv::gpufeat::impl
