#include "kernels/arithmetic/tally_columns.cl"

BEGIN_SHARED_TYPES

TALLY_KERNEL(tally8U, 1, NUMBER_UNSIGNED)

END_SHARED_TYPES
