#include "cuda/entry.cuh"

#include "features/kernels.hpp"
#include "kernels/features/copy_rows.cl"
#include "kernels/features/keep_strongest.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FEATURE_KERNELS)
