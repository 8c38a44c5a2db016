#include "cuda/entry.cuh"

#include "templates/score_kernels.hpp"

#include "kernels/templates/strip_scores.cl"
#include "kernels/templates/strip_transforms.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_SPECTRAL_SCORE_KERNELS)
