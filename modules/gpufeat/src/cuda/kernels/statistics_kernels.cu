#include "cuda/entry.cuh"

#include "arithmetic/kernels.hpp"

#include "kernels/arithmetic/tally_bytes.cl"
#include "kernels/arithmetic/tally_floats.cl"
#include "kernels/arithmetic/tally_rare_wholes.cl"
#include "kernels/arithmetic/tally_shorts.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_STATISTICS_KERNELS)
