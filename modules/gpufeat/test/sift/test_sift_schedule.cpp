// The order of the blurs' tiles. Only CUDA waits on it, where a mistake would be a hang or a rare race.

#include "test_precomp.hpp"

#include "ops/sift/scale_space.hpp"
#include "runtime/device_choice.hpp"

#include <map>

namespace opencv_test {
namespace {

using namespace cv::gpufeat::impl;

/// For each row of pixels, named by its level's offset and its y, the row of tiles that writes it.
std::map<std::pair<Offset, int>, int> writersOf(const BlurPasses& passes, const BlurSchedule& schedule) {
    std::map<std::pair<Offset, int>, int> writers;
    for (const BlurTile& row : schedule.rows) {
        const BlurPass& pass = passes.all[row.pass + row.passCount - 1];
        for (int y = row.top; y < std::min(row.top + row.height, pass.height); ++y) {
            if (pass.pitch != 0)
                writers[{pass.target, y}] = row.row;
            if (pass.sampling != 0 && y % (1 << pass.sampling) == 0)
                writers[{pass.sampled, y >> pass.sampling}] = row.row;
        }
    }
    return writers;
}

/// @param groupsCanWait Whether a tile may wait for one in its own launch.
void expectSound(const BlurPasses& passes, const BlurSchedule& schedule, bool groupsCanWait) {
    const auto writers = writersOf(passes, schedule);
    std::vector<int> started(schedule.rows.size());
    std::vector<int> pixelsLeft;
    for (const BlurPass& pass : passes.all)
        pixelsLeft.push_back(pass.width * pass.height);
    int number = 0;
    for (const BlurLaunch& launch : schedule.launches) {
        const std::vector<int> finished = started;
        for (; number < launch.endTile; ++number) {
            const BlurTile& tile = schedule.tiles[number];
            const BlurPass& first = passes.all[tile.pass];
            const Rect area =
                Rect(tile.left, tile.top, tile.width, tile.height) & Rect(0, 0, first.width, first.height);
            int reach = 0;
            for (int i = tile.pass; i < tile.pass + tile.passCount; ++i) {
                reach += passes.all[i].radius;
                pixelsLeft[i] -= area.area();
            }
            const Range awaited(tile.firstAwaited, tile.firstAwaited + tile.awaitedCount);
            for (int i = awaited.start; i < awaited.end; ++i)
                ASSERT_EQ((groupsCanWait ? started : finished)[i], tile.awaitedTiles) << "tile " << number;
            for (int y = tile.top - reach;
                 !first.readsImage && tile.left == 0 && y < tile.top + tile.height + reach; ++y) {
                const int writer =
                    writers.at({first.source, borderInterpolate(y, first.height, BORDER_REFLECT_101)});
                const bool isFinished =
                    finished[writer] ==
                    divUp(passes.all[schedule.rows[writer].pass].width, schedule.rows[writer].width);
                ASSERT_TRUE(isFinished || (writer >= awaited.start && writer < awaited.end))
                    << "tile " << number;
            }
            ++started[tile.row];
        }
    }
    EXPECT_EQ(pixelsLeft, std::vector<int>(pixelsLeft.size(), 0));
}

TEST(SiftSchedule, EveryPixelIsMadeOnceAfterAllThatItReads) {
    Device& device = *chooseTarget(gpufeat::BACKEND_AUTO, Residence::host).device;
    RNG random(1);
    for (int i = 0; i < 100; ++i) {
        ScaleSpaceShape shape{{random.uniform(8, 1200), random.uniform(8, 1200)}, random.uniform(-1, 4)};
        shape.layers = random.uniform(1, 9);
        shape.topLevel = shape.layers + random.uniform(0, 3);
        shape.sigma = std::exp2(random.uniform(-1.0, 2.5));
        while (octaveSide(std::min(shape.size.width, shape.size.height),
                          shape.firstOctave + shape.octaveCount) > 0)
            ++shape.octaveCount;
        const ScaleSpacePlan plan(device, {shape});
        BlurPasses passes(shape, plan.octaves, plan.image.pitch);
        BlurPasses padded = passes;
        const int computeUnits = 1 << i % 8;
        SCOPED_TRACE(i);
        for (const bool groupsCanWait : {false, true})
            expectSound(padded, scheduleLevels(padded, groupsCanWait), groupsCanWait);
        if (canFuse(passes))
            expectSound(passes, scheduleFusedTiles(passes, computeUnits), true);
    }
}

} // namespace
} // namespace opencv_test
