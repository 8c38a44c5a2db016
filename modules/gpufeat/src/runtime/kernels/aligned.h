#pragma once

// Stands behind the word `struct`, in a type that the host shares with the kernels.
#ifdef __OPENCL_VERSION__
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define ALIGNED(bytes) alignas(bytes)
#endif
