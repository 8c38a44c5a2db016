#include "ops/arithmetic/kernels/tally_columns.cl"

TALLY_KERNEL(tally8U, 1, NUMBER_UNSIGNED)
