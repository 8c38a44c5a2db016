#pragma once

#include "sift/scale_space_shape.hpp"

#include <vector>

namespace cv::gpufeat::impl {

/// Consecutive tasks for one kernel.
struct BlurLaunch {
    int endTask;
    bool isUnrolled;
};

/// The tiles of a scale space as tasks, each after those that it reads.
struct BlurSchedule {
    std::vector<TileRow> rows;
    std::vector<TileTask> tasks;
    std::vector<BlurLaunch> launches;
    std::vector<float> weights;
};

/// @param groupsCanWait Whether a task may be in the same launch as one that it reads.
CV_EXPORTS BlurSchedule scheduleBlurs(const ScaleSpaceShape& shape, const std::vector<Octave>& octaves,
                                      int imagePitch, bool groupsCanWait);

} // namespace cv::gpufeat::impl
