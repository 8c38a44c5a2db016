#pragma once

#include "ops/sift/blur_schedule.hpp"
#include "primitives/image/input_range.hpp"
#include "primitives/pyramid/kernels/pyramid.h"

namespace cv::gpufeat::impl {

/// Where a scale space's parts lie, and the tables that build it.
class ScaleSpacePlan {
public:
    struct Key : ScaleSpaceShape {
        int fusedUnits = 0; // an image's share of the multiprocessors, or 0 for the shared kernels

        bool operator==(const Key& other) const {
            return ScaleSpaceShape::operator==(other) && fusedUnits == other.fusedUnits;
        }
    };
    ScaleSpacePlan(Device& device, const Key& shape);

    Key key;
    Level image{};
    size_t imageStride = 0; // in bytes
    size_t spaceStride = 0; // in floats
    size_t markStride = 0;  // in marks
    int chunkCount = 0;
    int tileCounters = 0; // blurFusedLevels has two for each row of tiles
    std::vector<Octave> octaves;
    std::vector<BlurLaunch> launches;
    UsualWeights usualWeights{};

    DeviceTable<Octave> octaveTable;
    DeviceTable<BlurTile> tiles;
    DeviceTable<BlurPass> passes;
    DeviceTable<float> weights;
};

/// The scale spaces of a batch of images, in a job's memory.
struct ScaleSpaces {
    /// Enqueues their building. Each image's counters start with `tallyWords` zeros for later stages.
    /// @param threshold Differences of Gaussians no larger than this are not marked.
    ScaleSpaces(Job& job, const ScaleSpaceShape& shape, const std::vector<Array>& images,
                const InputRange& range, int tallyWords = 0, float threshold = 0);

    std::shared_ptr<const ScaleSpacePlan> plan;
    int counterStride;
    DevicePointer<float> levels;
    DevicePointer<ushort> marks;
    DevicePointer<ushort> settled;
    DevicePointer<uint> counters;
};

} // namespace cv::gpufeat::impl
