#include "cuda/entry.cuh"

#include "arithmetic/kernels.hpp"

#include "kernels/tally_bytes.cl"
#include "kernels/tally_floats.cl"
#include "kernels/tally_rare_wholes.cl"
#include "kernels/tally_shorts.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_STATISTICS_KERNELS)
