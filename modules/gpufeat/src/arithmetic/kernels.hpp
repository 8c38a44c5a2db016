#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_ARITHMETIC_KERNELS(X)                                                                        \
    X(totalBytes, "integrate_tiles")                                                                         \
    X(integrateBytes, "integrate_tiles")                                                                     \
    X(integrate8Bits, "integrate_tiles")                                                                     \
    X(integrate16Bits, "integrate_tiles")                                                                    \
    X(integrate32Bits, "integrate_tiles")                                                                    \
    X(integrate64Bits, "integrate_tiles")                                                                    \
    X(joinTileEdges, "integrate_tiles")                                                                      \
    X(multiplyFloatSpectra, "multiply_spectra")                                                              \
    X(multiplyDoubleSpectra, "multiply_spectra")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)

#define GPUFEAT_STATISTICS_KERNELS(X)                                                                        \
    X(tally8U, "tally_bytes")                                                                                \
    X(tally8S, "tally_rare_wholes")                                                                          \
    X(tally16U, "tally_shorts")                                                                              \
    X(tally16S, "tally_shorts")                                                                              \
    X(tally32S, "tally_rare_wholes")                                                                         \
    X(tally32F, "tally_floats")                                                                              \
    X(tally64F, "tally_floats")                                                                              \
    X(finishStatistics, "tally_columns")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_STATISTICS_KERNELS)
