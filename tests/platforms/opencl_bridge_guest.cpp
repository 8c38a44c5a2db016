// The half of the bridge that takes the place of OpenCL's loader in the emulated program.

#include "opencl_bridge.hpp"

#ifdef __linux__
#include <cstdlib>

#include <unistd.h>

namespace {

Word cross(BridgedCall call) {
    if (ftruncate(bridgeDescriptor, reinterpret_cast<off_t>(&call)) != 0)
        std::abort();
    return call.result;
}

} // namespace

/// The driver cannot call emulated code, so this waits and does it.
extern "C" Word clSetEventCallback(Word event, int status, void (*notify)(Word, int, void*), void* data) {
    const Word result = cross({"clWaitForEvents", {1, reinterpret_cast<Word>(&event)}, 0});
    notify(event, status, data);
    return result;
}

#define BRIDGE(name)                                                                                         \
    extern "C" Word name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j,     \
                         Word k, Word l, Word m, Word n) {                                                   \
        return cross({#name, {a, b, c, d, e, f, g, h, i, j, k, l, m, n}, 0});                                \
    }

// scripts/checks/aarch64 defines this from the loader's symbols.
#ifdef BRIDGE_THE_OTHERS
BRIDGE_THE_OTHERS
#endif
#endif
