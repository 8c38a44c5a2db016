#pragma once

#include "ops/matching/settings.hpp"
#include "ops/matching/stages.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

using MatchLists = std::vector<std::vector<DMatch>>;

/// A NeighbourTable on its way to the host.
struct FetchedTable {
    Fetched<int> indices;
    Fetched<float> distances;
};

/// One set of queries against a collection: the stock calls and their enqueue-only forms.
class NeighbourCall {
public:
    /// Checks the arguments, and touches no device.
    NeighbourCall(MatcherSettings settings, InputArray query, std::vector<Array> images,
                  InputArrayOfArrays masks);

    void nearest(std::vector<DMatch>& matches) const;
    void nearest(int k, bool compact, MatchLists& matches) const;
    void within(float maxDistance, bool compact, MatchLists& matches) const;

    void enqueueNearest(int k, OutputArray indices, OutputArray distances) const;
    void enqueueWithin(float maxDistance, int capacity, OutputArray indices, OutputArray distances,
                       OutputArray counts) const;

private:
    void run(OutputArray output, const std::function<void(Call&)>& work) const;
    void findWithin(Job& job, float maxDistance, MatchLists& matches) const;
    MatchInput bind(Job& job) const;
    /// `train` counts through all the images.
    DMatch matchOf(int query, int train, float distance) const;
    FetchedTable fetchNearest(Job& job, int k) const;
    /// Takes up to `length` neighbours, starting at that element.
    void appendList(FetchedTable table, size_t start, size_t length, int query,
                    std::vector<DMatch>& list) const;
    /// Sizes the lists, and says whether there is anything to match.
    bool prepare(MatchLists& matches) const;
    void enqueue(int k, std::optional<float> maxDistance, OutputArray indices, OutputArray distances,
                 OutputArray counts) const;

    MatcherSettings settings_;
    std::vector<Array> query_; // a list of one
    std::vector<Array> images_;
    std::vector<Array> masks_;
    DescriptorFormat format_;
    int queryCount_;
    std::vector<int> imageStarts_; // and the end of the last
};

} // namespace cv::gpufeat::impl
