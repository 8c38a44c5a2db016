#pragma once

#include "kernels/orb/spread.h"
#include "orb/plan.hpp"

namespace cv::gpufeat::impl {

/// The grids that spread an OrbPlan's corners.
class SpreadPlan {
public:
    using Key = OrbPlan::Key;
    SpreadPlan(Device& device, const Key& wanted);

    Key key;
    int boxCount = 0; // of one image
    Buffer levelTable;
};

} // namespace cv::gpufeat::impl
