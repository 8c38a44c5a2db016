#pragma once

// Lets a program under qemu use the OpenCL driver of the real machine, as Wine does. An emulated driver would
// spend most of the time compiling kernels. qemu runs the program in its own address space, so pointers pass
// as they are. A call crosses over as ftruncate() on a descriptor that cannot exist, with its address for the
// length.

#include <cstdint>

constexpr int bridgeDescriptor = -0xC1;

/// Every argument and result in OpenCL is an integer or a pointer, and no function takes more than 14.
using Word = std::uintptr_t;
using AnyFunction = Word (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word,
                             Word);

struct BridgedCall {
    const char* name;
    Word arguments[14];
    Word result;
};
