// The half of the bridge that is preloaded into qemu.

#include "opencl_bridge.hpp"

#ifdef __linux__
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" int ftruncate64(int fd, off64_t length) noexcept {
    if (fd != bridgeDescriptor)
        return static_cast<int>(syscall(SYS_ftruncate, fd, length));
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    auto& call = *reinterpret_cast<BridgedCall*>(length); // NOLINT(performance-no-int-to-ptr)
    const Word* a = call.arguments;
    call.result = reinterpret_cast<AnyFunction>(dlsym(loader, call.name))(
        a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
    return 0;
}
#endif
