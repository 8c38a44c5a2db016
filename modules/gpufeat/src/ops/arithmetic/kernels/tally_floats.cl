#include "ops/arithmetic/kernels/tally_columns.cl"

TALLY_KERNEL(tally32F, 4, NUMBER_FLOAT)
TALLY_KERNEL(tally64F, 8, NUMBER_FLOAT)
