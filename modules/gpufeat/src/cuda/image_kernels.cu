#include "cuda/entry.cuh"

#include "image/kernels.hpp"

#include "kernels/build_pyramid.cl"
#include "kernels/find_extremes.cl"
#include "kernels/import_gray.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_IMAGE_KERNELS)
