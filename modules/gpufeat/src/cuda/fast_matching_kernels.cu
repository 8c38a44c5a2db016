#include "cuda/entry.cuh"

#include "matching/kernels.hpp"

#include "cuda/gather_pieces.cuh"
#include "cuda/tensor_search.cuh"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_MATCHING_KERNELS)
