#pragma once

#include "kernels/tensor_search.h"
#include "matching/plan.hpp"
#include "matching/sides.hpp"

#include <opencv2/gpufeat/matcher.hpp>

namespace cv::gpufeat::impl {

/// What is to be searched, on the device.
struct SearchInput {
    int norm = NORM_L2;
    DescriptorFormat format;
    Side query;
    Side train;
    std::vector<Vec2i> pairs{Vec2i(0, 0)};
    DeviceRows mask{};
    float searchRadius = 0;
};

/// Neighbours on the device; NeighbourLayout describes them.
struct NeighbourTable {
    BufferHandle indices = nullptr;
    BufferHandle distances = nullptr;
    NeighbourLayout layout{};

    /// One buffer: all the indices, then all the distances.
    static NeighbourTable inScratch(Job& job, size_t sets, size_t queries, int k);
};

/// What a search for a radius has beside its table.
struct RadiusLimit {
    float maxDistance = FLT_MAX;
    DeviceRows counts{};           // receives each query's count, unless it is null
    BufferHandle starts = nullptr; // an Offset for each query and one more, if the lists lie end to end
};

/// The launches of one search. Each method only enqueues.
class MatchStages {
public:
    /// @param k The most neighbours that will be asked for.
    MatchStages(Job& job, const SearchInput& input, int k);

    /// The nearest table.layout.k of each query, for a single pair.
    void findNearest(const NeighbourTable& table);
    void findWithin(const NeighbourTable& table, const RadiusLimit& limit);
    /// `results` has a set for each pair, of the layout that matchLayout() gives.
    void filter(const MatchFilter& filter, const FeatureBlock& results);

private:
    struct ReadySide {
        Side side;
        ReducedFloats reduced{};

        TensorSide forTensorCores() const;
    };

    void uploadPairs(const std::vector<Vec2i>& pairs);
    void pack(Side& side);
    void reduceFloats();
    SearchParams paramsFor(const Side& query, const Side& train, const NeighbourTable& table,
                           int splits) const;
    void launchShared(Grid grid, const Side& query, const Side& train, const NeighbourTable& table,
                      const SearchParams& params);
    void findTwoNearest(const ReadySide& query, const ReadySide& train, const NeighbourTable& table);

    Job& job_;
    Comparison comparison_;
    ReadySide query_;
    ReadySide train_;
    int pairCount_;
    BufferHandle pairs_ = nullptr;
    DeviceRows mask_;
    float searchRadius_;
};

FeatureLayout matchLayout(int queryCapacity);

} // namespace cv::gpufeat::impl
