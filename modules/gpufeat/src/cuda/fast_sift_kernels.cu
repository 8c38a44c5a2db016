#include "cuda/entry.cuh"

#include "sift/kernels.hpp"

#include "cuda/tensor_descriptors.cuh"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FAST_SIFT_KERNELS)
