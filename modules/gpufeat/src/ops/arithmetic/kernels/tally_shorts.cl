#include "ops/arithmetic/kernels/tally_columns.cl"

TALLY_KERNEL(tally16U, 2, NUMBER_UNSIGNED)
TALLY_KERNEL(tally16S, 2, NUMBER_SIGNED)
