#pragma once

#include "primitives/pyramid/kernels/pyramid.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// Lays a level out at `end`, and moves that past it.
Level placeLevel(Size size, Margins margins, size_t& end);

/// Stock ORB's pyramid: level `firstLevel` is the image, earlier ones are enlarged from it, and each later
/// one is reduced from the one before.
struct PyramidShape {
    Size size;
    Margins margins; // pixels of a view's parent, kept around the image
    double scaleFactor = 1;
    int levelCount = 1;
    int firstLevel = 0;

    float scaleOf(int level) const;
    /// Empty once a side rounds to nothing.
    Size sizeOf(int level) const;
    /// An upper bound on what it stores, in double because it may be past any limit.
    double pixels() const;
    /// Refuses a pyramid beyond what the kernels' 32-bit offsets reach.
    void checkLimits() const;

    bool operator==(const PyramidShape& other) const {
        return size == other.size && margins == other.margins && scaleFactor == other.scaleFactor &&
               levelCount == other.levelCount && firstLevel == other.firstLevel;
    }
};

class PyramidPlan {
public:
    using Key = PyramidShape;
    PyramidPlan(Device& device, const Key& shape);

    /// Makes the other levels of a batch whose images have been imported to `base`.
    void build(Job& job, DeviceBytes pyramids, int imageCount, bool isMask) const;

    Key key;
    Level base{};
    std::vector<Level> levels; // without the empty ones
    size_t imageStride = 0;

private:
    struct Run {
        PyramidRun params;
        int tileCount;
        bool reduces;
    };

    std::vector<Run> runs_;
    DeviceTable<uint> axes_;
};

} // namespace cv::gpufeat::impl
