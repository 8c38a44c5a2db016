#pragma once

#include "ops/orb/kernels/patches.h"
#include "primitives/pyramid/pyramid.hpp"

namespace cv::gpufeat::impl {

/// The tables that ORB's stages read, for one image size and settings.
class OrbPlan {
public:
    struct Key {
        PyramidShape shape;
        int maxFeatures;
        int edgeThreshold;
        int patchSize;
        int pointsCompared;
        bool useHarris;

        bool operator==(const Key& other) const {
            return shape == other.shape && maxFeatures == other.maxFeatures &&
                   edgeThreshold == other.edgeThreshold && patchSize == other.patchSize &&
                   pointsCompared == other.pointsCompared && useHarris == other.useHarris;
        }
    };

    OrbPlan(Device& device, const Key& wanted);

    Key key;
    std::shared_ptr<const PyramidPlan> pyramid;
    std::vector<CornerLevel> levels;
    int tileCount = 0;
    size_t slotStride = 0;
    int mostSlots = 0; // of any level
    int largestQuota = 0;
    int patternRadius = 0;
    int discWords = 0;

    DeviceTable<CornerLevel> levelTable;
    DeviceTable<CornerTile> tiles;
    DeviceTable<PatternTuple> pattern;
    DeviceTable<DiscWord> disc;
};

} // namespace cv::gpufeat::impl
