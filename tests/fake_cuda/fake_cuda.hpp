#pragma once

// A stand-in for the CUDA runtime, for one thread. Its memory is the host's, and its kernels do nothing.

#include <cuda_runtime_api.h>

#include <set>

namespace fake_cuda {

/// GPUs 0 and 1 work, and 2 is too old.
constexpr int deviceCount = 3;
constexpr int oldDevice = 2;

/// The devices that were current for an allocation, a copy or a launch, since the last call of this.
std::set<int> takeDevicesUsed();

int eventsCreated();

} // namespace fake_cuda
