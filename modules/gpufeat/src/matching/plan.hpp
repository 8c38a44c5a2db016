#pragma once

// Which kernel searches, and how its work is divided. No choice here changes a result.

#include "features/feature_block.hpp"

namespace cv::gpufeat::impl {

/// The tensor-core kernels for one kind and length of row.
struct TensorKernels {
    int metric;
    int rowBytes; // the longest
    Kernel narrow;
    Kernel wide;
    std::optional<Kernel> reduce; // what floats need first
};

/// How rows are compared.
struct Comparison {
    /// @param mayUseTensorCores Whether the device has them, and the search has no mask or window.
    Comparison(int norm, DescriptorFormat format, bool mayUseTensorCores);

    int metric;
    int finish;
    int sourceBytes;
    int rowBytes;                          // as the kernels read them
    const TensorKernels* tensor = nullptr; // null for the shared kernel
};

struct SearchShape {
    int queries;
    int trainRows;
    int pairs;
};

struct SearchLaunch {
    Kernel kernel;
    Grid grid; // tiles of queries, splits of the train rows, pairs
};

/// Whether converting floats for tensor cores costs less than it saves.
bool paysToReduce(SearchShape shape);
SearchLaunch planSearch(const TensorKernels* tensor, SearchShape shape, int computeUnits);

} // namespace cv::gpufeat::impl
