#include "runtime/fork.hpp"

#include <opencv2/core.hpp>

#include <atomic>

#ifndef _WIN32
#include <pthread.h>
#endif

namespace cv::gpufeat::impl {
namespace {

std::atomic<bool> isDriverStarted{false};
bool isDriverInherited = false;
bool isChild = false;

#ifndef _WIN32
[[maybe_unused]] const int forkWatch = pthread_atfork(nullptr, nullptr, [] {
    isChild = true;
    isDriverInherited = isDriverStarted;
});
#endif

} // namespace

void noteDriverStarted() { isDriverStarted = true; }

bool hasInheritedDriver() { return isDriverInherited; }

void requireOwnDriver() {
    if (hasInheritedDriver())
        CV_Error(Error::GpuNotSupported, forkRemedy);
}

bool isForkedChild() { return isChild; }

} // namespace cv::gpufeat::impl
