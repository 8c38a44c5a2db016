#include "primitives/correlation/kernels/pair_precision.cl"

#include "ops/templates/kernels/strip_scores.cl"

STRIP_SCORE_KERNELS(InPairs, 2)
