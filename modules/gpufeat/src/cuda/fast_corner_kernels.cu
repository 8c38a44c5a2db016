#include "cuda/entry.cuh"

#include "fast/kernels.hpp"

#include "kernels/fill_segments.cl"
#include "kernels/join_segments.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_CORNER_KERNELS)
