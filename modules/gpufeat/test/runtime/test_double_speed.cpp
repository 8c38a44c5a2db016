// Which numbers template matching's transforms use on each kind of device.

#include "test_precomp.hpp"

#include "primitives/correlation/strip_plan.hpp"

#ifdef GPUFEAT_HAVE_OPENCL
#include "opencl/double_speed.hpp"

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

bool usesPairs(const DeviceModel& model) {
    return quickestWidePrecision(slownessOfDoublesOn(model)) == StripPrecision::floatPairs;
}

TEST(DoubleSpeed, PairsOfFloatsReplaceDoublesThatAreSlowOrMissing) {
    const DeviceModel models[] = {{"Intel(R) Iris(R) Xe Graphics", false},
                                  {"Intel(R) UHD Graphics 770", false},
                                  {"Apple M2", false},
                                  {"llvmpipe", false, true},
                                  {"Intel(R) Arc(TM) B580 Graphics"},
                                  {"gfx1100"},
                                  {"gfx90c"},
                                  {"An unknown GPU"},
                                  {"NVIDIA GeForce RTX 2080", true, false, 75},
                                  {"NVIDIA GeForce RTX 4090", true, false, 89},
                                  {"NVIDIA GeForce RTX 5090", true, false, 120}};
    for (const DeviceModel& model : models)
        EXPECT_TRUE(usesPairs(model)) << model.name;
}

TEST(DoubleSpeed, FastDoublesAreUsed) {
    const DeviceModel models[] = {{"NVIDIA A100", true, false, 80},
                                  {"NVIDIA H100", true, false, 90},
                                  {"gfx90a:sramecc+:xnack-"},
                                  {"Intel(R) UHD Graphics 620"},
                                  {"A processor", true, true}};
    for (const DeviceModel& model : models)
        EXPECT_FALSE(usesPairs(model)) << model.name;
}

} // namespace
} // namespace opencv_test
#endif
