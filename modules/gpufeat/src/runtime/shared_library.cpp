#include "runtime/shared_library.hpp"

#include <opencv2/core.hpp>

#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace cv::gpufeat::impl {
namespace {

#ifdef _WIN32
bool isOpen(const std::string& file) { return GetModuleHandleA(file.c_str()) != nullptr; }

void* openLibrary(const std::string& file) { return LoadLibraryA(file.c_str()); }

void* findSymbol(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::string whyNotOpened(const std::string& file) {
    const unsigned long error = GetLastError();
    return format("%s: error %lu", file.c_str(), error);
}
#else
bool isOpen(const std::string& file) { return dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr; }

void* openLibrary(const std::string& file) { return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL); }

void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

std::string whyNotOpened(const std::string& file) {
    const char* reason = dlerror(); // NOLINT(concurrency-mt-unsafe): each thread has its own
    return reason ? reason : file;
}
#endif

} // namespace

SharedLibrary::SharedLibrary(const char* name, std::vector<std::string> files, const char* variable,
                             const char* remedy) {
    if (const char* chosen = std::getenv(variable); chosen && *chosen) // NOLINT(concurrency-mt-unsafe)
        files = {chosen};
    std::string reason;
    for (const std::string& file : files) {
        file_ = file;
        isShared_ = isOpen(file);
        handle_ = openLibrary(file);
        if (handle_)
            return;
        if (reason.empty())
            reason = whyNotOpened(file);
    }
    CV_Error(Error::GpuNotSupported,
             format("this call needs %s, which could not be loaded (%s); %s, or set %s to its file", name,
                    reason.c_str(), remedy, variable));
}

void* SharedLibrary::addressOf(const char* function) const {
    void* address = findSymbol(handle_, function);
    if (!address)
        CV_Error(Error::GpuNotSupported,
                 format("%s has no function %s; install a current release", file_.c_str(), function));
    return address;
}

} // namespace cv::gpufeat::impl
