#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_ARITHMETIC_KERNELS(X)                                                                        \
    X(totalBytes, "arithmetic/integrate_tiles")                                                              \
    X(integrateBytes, "arithmetic/integrate_tiles")                                                          \
    X(integrate8Bits, "arithmetic/integrate_tiles")                                                          \
    X(integrate16Bits, "arithmetic/integrate_tiles")                                                         \
    X(integrate32Bits, "arithmetic/integrate_tiles")                                                         \
    X(integrate64Bits, "arithmetic/integrate_tiles")                                                         \
    X(joinTileEdges, "arithmetic/integrate_tiles")                                                           \
    X(multiplyFloatSpectra, "arithmetic/multiply_spectra")                                                   \
    X(multiplyDoubleSpectra, "arithmetic/multiply_spectra")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)

#define GPUFEAT_STATISTICS_KERNELS(X)                                                                        \
    X(tally8U, "arithmetic/tally_bytes")                                                                     \
    X(tally8S, "arithmetic/tally_rare_wholes")                                                               \
    X(tally16U, "arithmetic/tally_shorts")                                                                   \
    X(tally16S, "arithmetic/tally_shorts")                                                                   \
    X(tally32S, "arithmetic/tally_rare_wholes")                                                              \
    X(tally32F, "arithmetic/tally_floats")                                                                   \
    X(tally64F, "arithmetic/tally_floats")                                                                   \
    X(finishStatistics, "arithmetic/tally_columns")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_STATISTICS_KERNELS)
