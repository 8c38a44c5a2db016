#include "cuda/entry.cuh"

#include "matching/kernels.hpp"

#include "cuda/kernels/gather_pieces.cuh"
#include "cuda/kernels/tensor_search.cuh"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_MATCHING_KERNELS)
