// The order of the blurs' tiles. Only CUDA waits on it, where a mistake would be a hang or a rare race.

#include "test_precomp.hpp"

#include "runtime/device_choice.hpp"
#include "sift/scale_space.hpp"

#include <map>

namespace opencv_test {
namespace {

using namespace cv::gpufeat::impl;

/// For each row of pixels, named by its level's offset and its y, the row of tiles that writes it.
std::map<std::pair<Offset, int>, int> writersOf(const std::vector<TileRow>& rows) {
    std::map<std::pair<Offset, int>, int> writers;
    for (int index = 0; index < static_cast<int>(rows.size()); ++index) {
        const TileRow& row = rows[index];
        for (int y = row.top; y < std::min(row.top + row.tileHeight, row.height); ++y) {
            writers[{row.target, y}] = index;
            if (row.halvedPitch != 0 && y % 2 == 0)
                writers[{row.halved, y / 2}] = index;
        }
    }
    return writers;
}

void expectSound(const BlurSchedule& schedule, bool groupsCanWait) {
    const auto writers = writersOf(schedule.rows);
    std::vector<int> started(schedule.rows.size());
    int number = 0;
    for (const BlurLaunch& launch : schedule.launches) {
        const std::vector<int> finished = started;
        for (; number < launch.endTask; ++number) {
            const TileTask& task = schedule.tasks[number];
            const TileRow& row = schedule.rows[task.row];
            const Range awaited(task.firstAwaited, task.firstAwaited + task.awaitedCount);
            ASSERT_EQ(launch.isUnrolled, row.firstWeight < 0);
            for (int i = awaited.start; i < awaited.end; ++i)
                ASSERT_EQ((groupsCanWait ? started : finished)[i], task.awaitedTiles) << "task " << number;
            const int bottom =
                std::min(row.top + row.tileHeight, static_cast<int>(alignSize(row.height, BLUR_RUN)));
            for (int y = row.top - row.radius; !row.readsImage && task.left == 0 && y < bottom + row.radius;
                 ++y) {
                const int writer =
                    writers.at({row.source, borderInterpolate(y, row.height, BORDER_REFLECT_101)});
                ASSERT_TRUE(writer >= awaited.start && writer < awaited.end) << "task " << number;
            }
            ++started[task.row];
        }
    }
    EXPECT_EQ(number, static_cast<int>(schedule.tasks.size()));
}

TEST(SiftSchedule, EveryRowThatIsReadIsAwaitedAndComesEarlier) {
    Device& device = *chooseTarget(gpufeat::BACKEND_AUTO, Residence::host).device;
    RNG random(1);
    for (int i = 0; i < 100; ++i) {
        ScaleSpaceShape shape{{random.uniform(8, 1200), random.uniform(8, 1200)}, random.uniform(-1, 3)};
        shape.layers = random.uniform(1, 6);
        shape.topLevel = shape.layers + random.uniform(0, 3);
        shape.sigma = std::exp2(random.uniform(-1.0, 2.5));
        while (octaveSide(std::min(shape.size.width, shape.size.height),
                          shape.firstOctave + shape.octaveCount) > 0)
            ++shape.octaveCount;
        const ScaleSpacePlan plan(device, shape);
        SCOPED_TRACE(i);
        for (const bool groupsCanWait : {false, true})
            expectSound(scheduleBlurs(shape, plan.octaves, plan.image.pitch, groupsCanWait), groupsCanWait);
    }
}

} // namespace
} // namespace opencv_test
