#pragma once

#include "runtime/kernels/shared_types.h"

BEGIN_SHARED_TYPES

enum { CLEAR_THREADS = 256 };

END_SHARED_TYPES
