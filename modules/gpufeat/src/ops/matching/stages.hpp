#pragma once

#include "ops/matching/plan.hpp"
#include "ops/matching/sides.hpp"
#include "primitives/features/device_lists.hpp"

#include <opencv2/gpufeat/matcher.hpp>

namespace cv::gpufeat::impl {

/// What is to be matched, on the device.
struct MatchInput {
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
    DevicePointer<IndexRows> indices;
    DevicePointer<DistanceRows> distances;
    NeighbourLayout layout{};

    /// One buffer: all the indices, then all the distances.
    static NeighbourTable inScratch(Job& job, size_t sets, size_t queries, int k);
};

/// What matching by radius has beside its table.
struct RadiusLimit {
    float maxDistance = FLT_MAX;
    DeviceRows counts{}; // receives each query's count, unless it is null
    DevicePointer<Offset> starts =
        nullptr; // an Offset for each query and one more, if the lists lie end to end
};

/// The launches of one call. Each method only enqueues.
class MatchStages {
public:
    /// @param k The most neighbours that will be asked for, or INT_MAX for a radius.
    MatchStages(Job& job, const MatchInput& input, int k);

    /// The nearest table.layout.k of each query.
    void findNearest(const NeighbourTable& table);
    /// For a single pair.
    /// @param usualLength About how many rows are within the limit. For speed alone.
    void findWithin(const NeighbourTable& table, const RadiusLimit& limit, int usualLength);
    /// `results` has the layout that matchLayout() gives.
    void filter(const MatchFilter& filter, DeviceBytes results, size_t resultStride);

private:
    /// The query's and the train's set for each pair. Without `sets`, pair i has set i of each.
    struct Pairs {
        DevicePointer<int> sets;
        int count;
    };

    void uploadPairs(const std::vector<Vec2i>& pairs);
    void pack(Side& side);
    void reduceFloats();
    void findNeighbours(const Side& query, const Side& train, Pairs pairs, const NeighbourTable& table,
                        const RadiusLimit& limit, int usualLength);
    void keepMutualMatches(DeviceBytes results, FilterParams params);

    Job& job_;
    Side query_;
    Side train_;
    std::vector<Vec2i> listedPairs_;
    Pairs pairs_;
    bool isTwoAtMost_;
    Comparison comparison_;
    DeviceRows mask_;
    float searchRadius_;
    DevicePointer<ReducedFloats> reduced_;
    ReducedLayout reducedLayout_{};
    DevicePointer<TwoNearest> parts_;
    size_t partsHeld_ = 0;
};

/// A list of matches for each pair.
ListLayout matchLayout(const MatchInput& input);

} // namespace cv::gpufeat::impl
