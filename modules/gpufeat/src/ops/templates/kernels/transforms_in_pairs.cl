#include "primitives/correlation/kernels/pair_precision.cl"

#include "ops/templates/kernels/strip_transforms.cl"

STRIP_TRANSFORM_KERNELS(InPairs, 2)
