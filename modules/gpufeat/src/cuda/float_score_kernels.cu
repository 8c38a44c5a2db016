#include "cuda/entry.cuh"

#include "templates/score_kernels.hpp"

#include "kernels/score_directly.cl"
#include "kernels/template_moments.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FLOAT_SCORE_KERNELS)
