#include "cuda/entry.cuh"

#include "templates/score_kernels.hpp"

#include "cuda/tensor_correlation.cuh"
#include "kernels/correlate_bytes.cl"
#include "kernels/finish_byte_scores.cl"
#include "kernels/score_small_template.cl"
#include "kernels/stage_bytes.cl"
#include "kernels/window_columns.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_BYTE_SCORE_KERNELS)
