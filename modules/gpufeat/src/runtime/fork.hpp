#pragma once

// A driver does not survive fork(): its threads are gone in the child, where calls fail or never return.

namespace cv::gpufeat::impl {

inline constexpr const char* forkRemedy =
    "a GPU driver cannot be used in a child that was forked after its parent had started it; start workers "
    "with spawn (in Python, multiprocessing.get_context('spawn')), or fork before the first GPU call";

/// Children that are forked from now on cannot use any device.
void noteDriverStarted();
/// Whether this process is such a child. It must then leave every driver's objects alone.
bool hasInheritedDriver();
/// Throws in such a child.
void requireOwnDriver();
/// Whether this process was forked at all. Another library may have started a driver before that.
bool isForkedChild();

} // namespace cv::gpufeat::impl
