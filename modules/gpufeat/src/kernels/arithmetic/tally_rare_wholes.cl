#include "kernels/arithmetic/tally_columns.cl"

BEGIN_SHARED_TYPES

TALLY_KERNEL(tally8S, 1, NUMBER_SIGNED)
TALLY_KERNEL(tally32S, 4, NUMBER_SIGNED)

END_SHARED_TYPES
