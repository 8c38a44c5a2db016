#pragma once

// Chooses the numbers of the transforms that are included after it.

typedef double Real;
#define Complex double2 // a macro, so that the build can show the host a kernel's real parameter types
#define SQRT_OF_HALF 0.70710678118654752440
