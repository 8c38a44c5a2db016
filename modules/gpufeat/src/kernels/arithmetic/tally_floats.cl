#include "kernels/arithmetic/tally_columns.cl"

BEGIN_SHARED_TYPES

TALLY_KERNEL(tally32F, 4, NUMBER_FLOAT)
TALLY_KERNEL(tally64F, 8, NUMBER_FLOAT)

END_SHARED_TYPES
