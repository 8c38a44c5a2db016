#include "primitives/correlation/kernels/double_precision.cl"

#include "ops/templates/kernels/strip_scores.cl"

STRIP_SCORE_KERNELS(InDoubles, 3)
