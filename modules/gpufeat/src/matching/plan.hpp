#pragma once

// Which kernels search, and how their work is divided. No choice here changes a result.

#include "features/feature_block.hpp"

namespace cv::gpufeat::impl {

/// While one exists, the calling thread's searches run the kernels for tensor cores on any device, so that
/// tests reach them there.
class CV_EXPORTS AsIfWithTensorCores {
public:
    AsIfWithTensorCores();
    AsIfWithTensorCores(const AsIfWithTensorCores&) = delete;
    AsIfWithTensorCores& operator=(const AsIfWithTensorCores&) = delete;
    ~AsIfWithTensorCores();
};

struct SearchShape {
    int queries;
    int trainRows;
    int pairs;
};

struct FastSearch;

/// How rows are compared.
struct Comparison {
    /// @param isPlain Whether at most two neighbours are wanted, with no mask, window or radius.
    Comparison(const Job& job, int norm, DescriptorFormat format, SearchShape shape, bool isPlain);

    int quads() const;
    bool reducesFloats() const;

    int metric;
    int finish;
    int sourceBytes;
    int rowBytes;  // as the kernels read them
    int byteQuads; // of a row of floats, if they are reduced
    bool usesProducts;
    const FastSearch* fast = nullptr;
};

/// A kernel, and the queries that each of its groups takes.
struct TiledKernel {
    Kernel kernel;
    int queries;
};

/// The scan and the selection take turns on strips, whose parts stay in a large GPU's cache in between.
struct SearchPlan {
    /// @param length About how many neighbours a query will have.
    /// @param isTwoAtMost Whether none has room for more than two, and they need not be counted.
    SearchPlan(const Comparison& comparison, SearchShape shape, int length, bool isTwoAtMost,
               int computeUnits);

    TiledKernel scan;
    std::optional<TiledKernel> rescan; // of floats that halves cannot tell apart
    std::optional<TiledKernel> select; // a fast search needs none for a single split
    int splits;
    int partCount;
    int stripQueries;
    int stripPairs;
    size_t partBytes = 0; // of a strip
};

} // namespace cv::gpufeat::impl
