#include "cuda/entry.cuh"

#include "image/kernels.hpp"

#include "kernels/image/build_pyramid.cl"
#include "kernels/image/find_extremes.cl"
#include "kernels/image/import_gray.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_IMAGE_KERNELS)
