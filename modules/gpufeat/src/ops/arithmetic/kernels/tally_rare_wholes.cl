#include "ops/arithmetic/kernels/tally_columns.cl"

TALLY_KERNEL(tally8S, 1, NUMBER_SIGNED)
TALLY_KERNEL(tally32S, 4, NUMBER_SIGNED)
