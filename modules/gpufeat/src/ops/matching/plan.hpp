#pragma once

// Which kernels find the neighbours, and how their work is divided. No choice here changes a result.

#include "ops/matching/kernels.hpp"
#include "primitives/features/feature_block.hpp"

namespace cv::gpufeat::impl {

struct MatchShape {
    int queries;
    int trainRows;
    int pairs;
};

struct CudaScan;

/// How rows are compared.
struct Comparison {
    /// @param isPlain Whether at most two neighbours are wanted, with no mask, window or radius.
    Comparison(const Job& job, int norm, DescriptorFormat format, MatchShape shape, bool isPlain);

    int quads() const;
    bool reducesFloats() const;

    int metric;
    int finish;
    int sourceBytes;
    int rowBytes;  // as the kernels read them
    int byteQuads; // of a row of floats, if they are reduced
    bool usesProducts;
    bool takesBitsAsBytes;       // in those products
    bool scanTakesRoots = false; // of every pair, so that a merge can follow it
    const CudaScan* cudaScan = nullptr;
};

/// Every kernel that takes SCAN_ARGUMENTS.
using ScanKernel = std::remove_const_t<decltype(kernel::scanDirectly)>;

/// A kernel, and the queries that each of its groups takes.
struct TiledKernel {
    ScanKernel kernel;
    int queries;
};

/// The scan and the selection take turns on strips, whose parts stay in a large GPU's cache in between.
struct ScanPlan {
    /// @param length About how many neighbours a query will have.
    /// @param isTwoAtMost Whether none has room for more than two, and they need not be counted.
    ScanPlan(const Comparison& comparison, MatchShape shape, int length, bool isTwoAtMost, int computeUnits);

    /// Makes the strips smaller if one has more operations than that.
    void limitStrips(const Comparison& comparison, int trainRows, double budget);

    TiledKernel scan;
    std::optional<TiledKernel> rescan; // of floats that fp16 cannot tell apart
    std::optional<TiledKernel> select; // a scan whose ranks are final needs none for a single split
    int splits;
    int partCount;
    int stripQueries;
    int stripPairs;
    size_t partsInStrip = 0;
};

} // namespace cv::gpufeat::impl
