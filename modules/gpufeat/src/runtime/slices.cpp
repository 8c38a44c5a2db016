#include "runtime/slices.hpp"

#include "runtime/test_overrides.hpp"

namespace cv::gpufeat::impl {
namespace {

/// What OpenCL calls a compute unit has 8 lanes on Intel's GPUs. NVIDIA's multiprocessors have 64 or more.
double unitBudget(const Device& device) {
    return (device.nvidiaGeneration() > 0 ? 8e9 : 1e9) * testOverrides.launchBudgetScale;
}

} // namespace

double launchBudget(const Device& device) { return unitBudget(device) * device.computeUnits(); }

double groupBudget(const Device& device) { return unitBudget(device) / 4; }

} // namespace cv::gpufeat::impl
