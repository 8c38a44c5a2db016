// Orders the tiles for blurLevels. Each row of tiles gets a step, and reads only rows of earlier steps.

#include "ops/sift/blur_schedule.hpp"

#include "ops/sift/tuning.hpp"

#include <utility>

namespace cv::gpufeat::impl {
namespace {

#define GPUFEAT_LISTED(radius) radius,
constexpr int unrolledRadii[] = {UNROLLED_RADII(GPUFEAT_LISTED)};

BlurKernel kernelFor(const BlurPass& pass) {
    return pass.margin > 0 && pass.radius <= *std::rbegin(unrolledRadii) ? BlurKernel::levels
                                                                         : BlurKernel::any;
}

void padToUnrolledRadius(BlurPass& pass) {
    pass.radius = *std::lower_bound(std::begin(unrolledRadii), std::end(unrolledRadii), pass.radius);
    const int margin = std::exchange(pass.margin, marginFor(pass.radius));
    std::rotate(pass.weights, std::end(pass.weights) - (pass.margin - margin), std::end(pass.weights));
}

/// Tall tiles do less work twice. Short ones finish sooner, which is what counts in a small octave.
int tileHeightFor(const BlurPass& pass) {
    const int64 pixels = int64{pass.width} * pass.height;
    const int wanted = pixels > tuning::largeOctavePixels   ? 4 * BLUR_RUN
                       : pixels > tuning::smallOctavePixels ? 2 * BLUR_RUN
                                                            : BLUR_RUN;
    const int rows =
        kernelFor(pass) == BlurKernel::any ? ANY_BLUR_ROWS : BLUR_TILE_FLOATS / tilePitchFor(pass.radius);
    return std::clamp((rows - 2 * pass.radius) / BLUR_RUN * BLUR_RUN, int{BLUR_RUN}, wanted);
}

} // namespace

BlurSchedule scheduleLevels(BlurPasses& passes, bool groupsCanWait) {
    for (BlurPass& pass : passes.all)
        if (kernelFor(pass) == BlurKernel::levels)
            padToUnrolledRadius(pass);
    const ScaleSpaceShape& shape = passes.shape;
    BlurSchedule schedule;
    std::vector<int> steps; // of each row; they never fall within a level
    // The rows are spread evenly over `spread`, or come later if their sources do.
    const auto addLevel = [&](int index, const BlurStage& source, Range spread) {
        const BlurPass& pass = passes.all[index];
        const BlurStage stage = schedule.addStage(
            passes, {index, index + 1}, {BLUR_TILE_WIDTH, tileHeightFor(pass)}, pass.radius, source);
        for (int i = 0; i < stage.rowCount; ++i) {
            const BlurTile& row = schedule.rows[stage.firstRow + i];
            const int earliest =
                row.awaitedCount > 0 ? steps[row.firstAwaited + row.awaitedCount - 1] + 1 : 0;
            steps.push_back(std::max(earliest, spread.start + spread.size() * i / stage.rowCount));
        }
        return stage;
    };

    // Each octave waits for level `layers` of the one before, and that chain is the longest.
    std::vector<BlurStage> chainEnds;
    BlurStage before = addLevel(0, {}, {0, 0}).sampled(passes.all[0].sampling);
    for (int octave = 0; octave < shape.octaveCount; ++octave) {
        for (int level = 1; level <= shape.layers; ++level)
            before = addLevel(passes.indexOf(octave, level), before, {0, 0});
        chainEnds.push_back(before);
        before = before.sampled(1);
    }
    // The levels above it share the chain's later steps, which are too small to fill a device. Those for the
    // other kernel come after it instead, or each step would need a launch of its own.
    const int lastStep = steps.back();
    for (int octave = 0; octave < shape.octaveCount; ++octave) {
        before = chainEnds[octave];
        const int afterOctave = steps[before.firstRow] + 1;
        for (int level = shape.layers + 1; level <= shape.topLevel; ++level) {
            const int index = passes.indexOf(octave, level);
            const int afterChain = lastStep + level - shape.layers;
            const bool isApart = kernelFor(passes.all[index]) == BlurKernel::any;
            before = addLevel(index, before,
                              isApart ? Range(afterChain, afterChain)
                                      : Range(afterOctave, std::max(afterOctave, lastStep)));
        }
    }

    const auto keyOf = [&](const BlurTile& row) {
        return std::pair(steps[row.row], kernelFor(passes.all[row.pass]));
    };
    std::vector<BlurTile> rows = schedule.rows;
    std::stable_sort(rows.begin(), rows.end(),
                     [&](const BlurTile& a, const BlurTile& b) { return keyOf(a) < keyOf(b); });
    for (BlurTile tile : rows) {
        const auto [step, kernel] = keyOf(tile);
        for (; tile.left < passes.all[tile.pass].width; tile.left += tile.width)
            schedule.place(tile, kernel,
                           groupsCanWait ||
                               (!schedule.tiles.empty() && steps[schedule.tiles.back().row] == step));
    }
    return schedule;
}

} // namespace cv::gpufeat::impl
