#pragma once

#include "ops/orb/settings.hpp"
#include "ops/orb/spread_plan.hpp"
#include "primitives/features/feature_block.hpp"
#include "primitives/features/frames.hpp"

namespace cv::gpufeat::impl {

/// The pyramid that those settings give an image.
PyramidShape pyramidShapeOf(const Array& image, const OrbSettings& settings);

/// ORB's stages, in order, on frames that share a pyramid shape and all have a mask or all have none.
/// Each only enqueues.
class OrbStages {
public:
    OrbStages(Job& job, const OrbSettings& settings, Frames frames);

    void buildPyramids();
    void findCorners();
    /// By score, or by spreading if that is set.
    void shortlistCorners();
    void selectCorners();
    void orientCorners(const FeatureBlock& results);
    /// Instead of the four stages above. Each list fits the capacity.
    void supplyPatches(const std::vector<std::vector<Patch>>& lists, int capacity);
    void describePatches(const FeatureBlock& results);

    /// What the stages have written so far.
    struct Buffers {
        DeviceBytes pyramids;
        DeviceBytes masks;
        DevicePointer<CornerTally> tallies; // and after them the boxes for spreading
        DevicePointer<uint> positions;      // and later the selection, which takes their place
        DeviceBytes scores;
        DevicePointer<RankedCorner> shortlists;
        DevicePointer<Patch> patches;
        DevicePointer<int> patchCounts;
    };
    const Buffers& buffers() const { return buffers_; }
    const OrbPlan& plan() const { return *plan_; }

private:
    void shortlistSpread();
    /// For each of that many lists. Beyond filling the device, it pays to give each group more corners.
    int groupsAtMost(int wanted, int lists) const;
    size_t tallyWords() const { return sizeof(CornerTally) / 4 * params_.levelCount; }

    template <class Element>
    DevicePointer<Element> scratchFor(size_t perImage) {
        return job_.scratch<Element>(perImage * imageCount_);
    }

    Job& job_;
    OrbSettings settings_;
    Frames frames_;
    int imageCount_;
    std::shared_ptr<const OrbPlan> plan_;
    std::shared_ptr<const SpreadPlan> spread_; // null unless corners are spread
    CornerParams params_;
    Buffers buffers_;
};

} // namespace cv::gpufeat::impl
