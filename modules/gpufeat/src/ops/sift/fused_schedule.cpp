// Groups levels into stages for blurFusedLevels, chooses each stage's tile, and orders the tiles by
// simulating the launch with the times of tuning.hpp. A poor estimate costs speed alone.

#include "ops/sift/blur_schedule.hpp"
#include "ops/sift/kernels/fused_levels.h"
#include "ops/sift/tuning.hpp"

#include <limits>
#include <queue>

namespace cv::gpufeat::impl {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Sets what later passes of the stage need around a tile, and returns how many rows that reaches.
int setHalos(std::vector<BlurPass>& passes, Range indices) {
    Size halo;
    Size before;
    for (int i = indices.end - 1; i >= indices.start; --i) {
        BlurPass& pass = passes[i];
        pass.haloColumns = halo.width;
        pass.haloRows = halo.height;
        before.width = std::max(before.width, roundUp(halo.width, 4) + pass.margin);
        before.height = std::max(roundUp(halo.height, BLOCK_ROWS), halo.height + pass.radius);
        halo += Size(evenRadius(pass.radius), pass.radius);
    }
    passes[indices.start].columnsBefore = before.width;
    passes[indices.start].rowsAbove = before.height;
    return halo.height;
}

/// In cycles. In each turn, four warps make BLUR_RUN sums a thread. A last turn that runs alone counts twice,
/// since no other hides its waits.
double timeOfPass(const BlurPass& pass, int sums) {
    const int turns = divUp(sums, 4 * 32 * BLUR_RUN);
    const bool endsAlone = turns % 4 == 1;
    return tuning::passStartCycles +
           (turns + endsAlone) * (tuning::turnCyclesPerRadius * pass.radius + tuning::turnStartCycles);
}

/// `never` if the tile does not fit in its local memory.
double timeOfTile(const std::vector<BlurPass>& passes, Range indices, Size tile) {
    const BlurPass& first = passes[indices.start];
    if (tile.width + 2 * first.columnsBefore > FUSED_LEVEL_PITCH ||
        tile.height + 2 * first.rowsAbove > FUSED_LEVEL_ROWS)
        return never;
    // Loading comes first.
    double time = tuning::loadStartCycles + tuning::loadCyclesPerPixel *
                                                (tile.width + 2 * first.columnsBefore) *
                                                (tile.height + 2 * first.rowsAbove);
    for (int i = indices.start; i < indices.end; ++i) {
        const BlurPass& pass = passes[i];
        const int columns = roundUp(tile.width + roundUp(pass.haloColumns, 4) + pass.haloColumns, BLUR_RUN);
        const int rows = tile.height + 2 * roundUp(pass.haloRows, BLOCK_ROWS);
        if (columns > FUSED_SUMS_PITCH || rows + 2 * pass.radius > FUSED_SUMS_ROWS)
            return never;
        const Size inside(std::min(tile.width + 2 * pass.haloColumns, pass.width),
                          std::min(tile.height + 2 * pass.haloRows, pass.height));
        const int rowSums =
            std::min(columns, roundUp(pass.width, BLUR_RUN)) * (inside.height + 2 * pass.radius);
        time += timeOfPass(pass, rowSums) + timeOfPass(pass, inside.width * std::min(rows, pass.height));
        time +=
            (pass.firstMark >= 0 ? tuning::markCyclesPerPixel : tuning::storeCyclesPerPixel) * tile.area();
    }
    return time;
}

/// A stage, and how far the simulation has got with it.
struct Progress {
    BlurStage stage;
    double tileTime;
    double lead; // how long before it can start a tile is worth a multiprocessor
    int placed = 0;

    int tileCount() const { return stage.rowCount * stage.tilesAcross; }
};

class FusedScheduler {
public:
    FusedScheduler(BlurPasses& passes, int computeUnits) : passes_(passes), computeUnits_(computeUnits) {
        const ScaleSpaceShape& shape = passes.shape;
        const bool isFirstApart = passes.all[0].margin == 0 || passes.all[0].sampling > 0;
        BlurStage before = isFirstApart ? addFirstLevel() : BlurStage();
        // Each octave waits for level `layers` of the one before. That chain has priority.
        std::vector<BlurStage> chainEnds;
        for (int octave = 0; octave < shape.octaveCount; ++octave) {
            before = addStages(octave, {octave > 0 || isFirstApart ? 1 : 0, shape.layers + 1}, before, true);
            chainEnds.push_back(before);
            before = before.sampled(1);
        }
        for (int octave = 0; octave < shape.octaveCount; ++octave)
            addStages(octave, {shape.layers + 1, shape.topLevel + 1}, chainEnds[octave], false);
    }

    BlurSchedule finish() {
        std::priority_queue<double, std::vector<double>, std::greater<>> idleFrom(
            {}, std::vector<double>(computeUnits_));
        rowEnds_.assign(schedule_.rows.size(), never);
        std::vector<double> latestEnds(schedule_.rows.size());
        while (Progress* next = nextAt(idleFrom.top())) {
            const int column = next->placed % next->stage.tilesAcross;
            BlurTile tile = rowOf(*next);
            tile.left = column * tile.width;
            schedule_.place(tile, BlurKernel::fused);
            const double end = std::max(idleFrom.top(), readyAt(tile)) + next->tileTime;
            idleFrom.pop();
            idleFrom.push(end);
            latestEnds[tile.row] = std::max(latestEnds[tile.row], end);
            if (column + 1 == next->stage.tilesAcross)
                rowEnds_[tile.row] = latestEnds[tile.row] + tuning::signalCycles;
            ++next->placed;
        }
        return std::move(schedule_);
    }

private:
    /// Returns what the next stage must wait for, which is nothing after a launch of blurAnyLevels.
    BlurStage addFirstLevel() {
        const BlurPass& pass = passes_.all[0];
        if (pass.margin > 0)
            return addStage({0, 1}, {}, true).sampled(pass.sampling);
        schedule_.addStage(passes_, {0, 1}, {BLUR_TILE_WIDTH, BLUR_RUN}, 0, {});
        for (BlurTile tile : schedule_.rows)
            for (; tile.left < pass.width; tile.left += tile.width)
                schedule_.place(tile, BlurKernel::any);
        return {};
    }

    BlurStage addStages(int octave, Range levels, BlurStage before, bool isOnChain) {
        const int end = passes_.indexOf(octave, levels.end);
        for (int start = passes_.indexOf(octave, levels.start); start < end;) {
            // In a small octave a wait costs more than a wide halo.
            const BlurPass& first = passes_.all[start];
            const int widest = int64{first.width} * first.height > tuning::smallOctavePixels
                                   ? tuning::widestHalo
                                   : tuning::widestHaloOfSmallOctave;
            Range indices(start, start + 1);
            for (int reach = first.radius; indices.end < end && indices.size() < MOST_FUSED_LEVELS;
                 ++indices.end)
                if ((reach += passes_.all[indices.end].radius) > widest)
                    break;
            before = addStage(indices, before, isOnChain);
            start = indices.end;
        }
        return before;
    }

    BlurStage addStage(Range indices, const BlurStage& source, bool isOnChain) {
        const int reach = setHalos(passes_.all, indices);
        const BlurPass& first = passes_.all[indices.start];
        const double weightOfWork = isOnChain ? tuning::weightOfChainWork : tuning::weightOfOtherWork;
        Size best;
        double bestCost = never;
        for (Size tile(BLUR_RUN, 0); tile.width <= FUSED_TILE_WIDTH; tile.width += BLUR_RUN) {
            for (tile.height = BLUR_RUN; tile.height <= FUSED_TILE_HEIGHT; tile.height += BLUR_RUN) {
                // The time to the stage's end, and the work that keeps other stages waiting.
                const double waves =
                    1.0 * divUp(first.width, tile.width) * divUp(first.height, tile.height) / computeUnits_;
                const double cost = timeOfTile(passes_.all, indices, tile) *
                                    ((waves < 3 ? std::ceil(waves) : waves + 0.5) + waves * weightOfWork);
                if (cost < bestCost)
                    std::tie(best, bestCost) = std::pair(tile, cost);
            }
        }
        CV_Assert(bestCost < never);
        Progress& progress =
            stages_.emplace_back(Progress{schedule_.addStage(passes_, indices, best, reach, source),
                                          timeOfTile(passes_.all, indices, best), 0});
        // A few tiles of the chain had better wait for their source than for a long tile to end.
        if (isOnChain)
            progress.lead =
                progress.tileCount() * 3 <= computeUnits_ ? tuning::leadCyclesOfFewTiles : tuning::leadCycles;
        return progress.stage;
    }

    const BlurTile& rowOf(const Progress& progress) const {
        return schedule_.rows[progress.stage.firstRow + progress.placed / progress.stage.tilesAcross];
    }

    double readyAt(const BlurTile& tile) const {
        const auto first = rowEnds_.begin() + tile.firstAwaited;
        return tile.awaitedCount > 0 ? *std::max_element(first, first + tile.awaitedCount) : 0;
    }

    /// The first stage whose next tile is ready or nearly so, or else the one that will be soonest.
    Progress* nextAt(double time) {
        Progress* next = nullptr;
        double soonest = never;
        for (Progress& progress : stages_) {
            if (progress.placed == progress.tileCount())
                continue;
            const double start = std::max(readyAt(rowOf(progress)) - progress.lead, time);
            if (start < soonest)
                std::tie(next, soonest) = std::pair(&progress, start);
        }
        return next;
    }

    BlurPasses& passes_;
    int computeUnits_;
    BlurSchedule schedule_;
    std::vector<Progress> stages_;
    std::vector<double> rowEnds_; // `never` until all of a row is placed
};

} // namespace

bool canFuse(const BlurPasses& passes) {
    return std::all_of(passes.all.begin() + 1, passes.all.end(),
                       [](const BlurPass& pass) { return pass.margin > 0; });
}

BlurSchedule scheduleFusedTiles(BlurPasses& passes, int computeUnits) {
    return FusedScheduler(passes, computeUnits).finish();
}

} // namespace cv::gpufeat::impl
