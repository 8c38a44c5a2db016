#include "cuda/entry.cuh"

#include "templates/score_kernels.hpp"

#include "cuda/kernels/tensor_correlation.cuh"
#include "kernels/templates/correlate_bytes.cl"
#include "kernels/templates/finish_byte_scores.cl"
#include "kernels/templates/score_small_template.cl"
#include "kernels/templates/stage_bytes.cl"
#include "kernels/templates/window_columns.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_BYTE_SCORE_KERNELS)
