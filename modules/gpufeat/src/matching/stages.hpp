#pragma once

#include "features/device_lists.hpp"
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
    /// @param k The most neighbours that will be asked for, or INT_MAX for a radius.
    MatchStages(Job& job, const SearchInput& input, int k);

    /// The nearest table.layout.k of each query.
    void findNearest(const NeighbourTable& table);
    /// For a single pair.
    /// @param usualLength About how many rows are within the limit. For speed alone.
    void findWithin(const NeighbourTable& table, const RadiusLimit& limit, int usualLength);
    /// `results` has the layout that matchLayout() gives.
    void filter(const MatchFilter& filter, BufferHandle results, size_t resultStride);

private:
    void uploadPairs(const std::vector<Vec2i>& pairs);
    void pack(Side& side);
    void reduceFloats();
    void search(const Side& query, const Side& train, const NeighbourTable& table, const RadiusLimit& limit,
                int usualLength);

    Job& job_;
    Side query_;
    Side train_;
    int pairCount_;
    bool isTwoAtMost_;
    Comparison comparison_;
    DeviceRows mask_;
    float searchRadius_;
    BufferHandle pairs_ = nullptr;
    BufferHandle reduced_ = nullptr;
    ReducedLayout reducedLayout_{};
    BufferHandle parts_ = nullptr;
    size_t partBytes_ = 0;
};

/// A list of matches for each pair.
ListLayout matchLayout(const SearchInput& input);

} // namespace cv::gpufeat::impl
