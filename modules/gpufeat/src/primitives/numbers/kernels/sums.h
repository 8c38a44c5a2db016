#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum { NUMBER_UNSIGNED, NUMBER_SIGNED, NUMBER_FLOAT };
enum { SUM_WORD, SUM_LONG, SUM_DOUBLE };

/// The bits of a number of a kind SUM_...
typedef Offset Sum;

END_SHARED_TYPES
