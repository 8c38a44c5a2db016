#include "cuda/entry.cuh"

#include "fast/kernels.hpp"

#include "kernels/fast/fill_segments.cl"
#include "kernels/fast/join_segments.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_CORNER_KERNELS)
