#include "primitives/correlation/kernels/double_precision.cl"

#include "ops/templates/kernels/strip_transforms.cl"

STRIP_TRANSFORM_KERNELS(InDoubles, 3)
