#pragma once

// A GPU that drives a display is reset if one launch takes about 2 seconds. So work that can take that long
// is cut into several launches, by its estimated number of arithmetic operations.

#include "runtime/device.hpp"

namespace cv::gpufeat::impl {

/// The operations that one launch may have. A slow integrated GPU takes about a quarter of a second for them.
double launchBudget(const Device& device);

/// The operations that one group may have, such that a launch still has room for several on each unit.
double groupBudget(const Device& device);

/// Calls `launch(Range)` for nearly equal runs of the items, which fit the budget or have a single item.
template <class Launch>
void forEachSlice(int items, double operationsOfItem, double budget, const Launch& launch) {
    const double fitting = std::max(std::floor(budget / operationsOfItem), 1.0);
    const auto slices = static_cast<int64>(std::ceil(items / fitting));
    for (int64 slice = 0; slice < slices; ++slice)
        launch(
            Range(static_cast<int>(slice * items / slices), static_cast<int>((slice + 1) * items / slices)));
}

} // namespace cv::gpufeat::impl
