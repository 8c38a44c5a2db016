#pragma once

#include "ops/sift/filters.hpp"
#include "primitives/image/input_range.hpp"

namespace cv::gpufeat::impl {

/// Where a scale space's parts lie, and the tables that build it.
class ScaleSpacePlan {
public:
    struct Key : ScaleSpaceShape {
        bool mayUseTensorCores = false;

        bool operator==(const Key& other) const {
            return ScaleSpaceShape::operator==(other) && mayUseTensorCores == other.mayUseTensorCores;
        }
    };
    ScaleSpacePlan(Device& device, const Key& shape);

    Key key;
    Level image{};
    size_t imageStride = 0; // in bytes
    size_t spaceStride = 0; // in floats
    size_t markStride = 0;  // in marks
    int chunkCount = 0;
    int tileCount = 0;
    bool usesTensorCores = false;
    std::vector<Octave> octaves;
    Range stepsFromImage;
    Range stepsFromLevelZero;
    Reduction toFirstOctave;
    Reduction toNextOctave;
    std::vector<ChainLink> chain;

    DeviceTable<Octave> octaveTable;
    DeviceTable<BlurStep> steps;
    DeviceTable<float> weights;
    DeviceTable<TensorFilter> tensorSteps;
};

/// The scale spaces of a batch of images, in a job's memory.
struct ScaleSpaces {
    /// Enqueues their building. Each image's counters are `tallyWords` zeros, for later stages.
    /// @param threshold Differences of Gaussians smaller than this are not marked.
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
