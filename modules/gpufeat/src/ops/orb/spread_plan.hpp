#pragma once

#include "ops/orb/kernels/spread.h"
#include "ops/orb/plan.hpp"

namespace cv::gpufeat::impl {

/// The grids that spread an OrbPlan's corners.
class SpreadPlan {
public:
    using Key = OrbPlan::Key;
    SpreadPlan(Device& device, const Key& wanted);

    Key key;
    int boxCount = 0; // of one image
    DeviceTable<SpreadLevel> levelTable;
};

} // namespace cv::gpufeat::impl
