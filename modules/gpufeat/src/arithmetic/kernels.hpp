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
    X(multiplyDoubleSpectra, "multiply_spectra")                                                             \
    X(tallyGrayBytes, "tally_samples")                                                                       \
    X(tallyBytes, "tally_samples")                                                                           \
    X(tally8Bits, "tally_samples")                                                                           \
    X(tally16Bits, "tally_samples")                                                                          \
    X(tally32Bits, "tally_samples")                                                                          \
    X(tally64Bits, "tally_samples")                                                                          \
    X(finishStatistics, "tally_samples")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_ARITHMETIC_KERNELS)

// Ask Job::hasFastKernels() first.
#define GPUFEAT_FAST_ARITHMETIC_KERNELS(X) X(sumGrayBytes, "")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_FAST_ARITHMETIC_KERNELS)
