#include "cuda/entry.cuh"

#include "templates/score_kernels.hpp"

#include "kernels/templates/score_directly.cl"
#include "kernels/templates/template_moments.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_FLOAT_SCORE_KERNELS)
