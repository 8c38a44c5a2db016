// What a user is told when an OpenCL driver fails, or cannot be trusted.

#include "support/fresh_process.hpp"

#ifdef GPUFEAT_HAVE_OPENCL
#include "opencl/api.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/job.hpp"

#include <filesystem>

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

TEST(OpenClErrors, HaveTheirNames) {
    EXPECT_TRUE(
        refuses([] { checkCl(clFinish(nullptr), "finish"); }, {"finish: CL_INVALID_COMMAND_QUEUE (-36)"}));
    EXPECT_TRUE(refuses([] { checkCl(-9999, "finish"); }, {"-9999"}));
}

void launchTooLargeGroup() {
    const Kernel<void(int)> wide{
        {"wide", "kernel __attribute__((reqd_work_group_size(512, 1, 1))) void wide(int unused) {}",
         nullptr}};
    Job job(chooseTarget(gpufeat::BACKEND_OPENCL, Residence::host));
    EXPECT_TRUE(refuses([&] { job.launch(wide, {}, 0); }, {"kernel wide", "512 threads", "only 256"}));
    EXPECT_EQ(gpufeat::sum(Mat::ones(8, 8, CV_8U))[0], 64);
    exitWithVerdict();
}

TEST(PoclLimits, AKernelWhoseGroupIsTooLargeIsNamed) {
    EXPECT_EQ(exitCodeOfFreshProcess(launchTooLargeGroup, "POCL_MAX_WORK_GROUP_SIZE=256"),
              passedInFreshProcess);
}

void callOnWrongDriver() {
    EXPECT_FALSE(gpufeat::available());
    const Mat image = noiseImage({8, 8});
    const std::vector<std::string> words{"is refused", "(version ", "wrong answers"};
    EXPECT_TRUE(refuses([&] { gpufeat::sum(image); }, words));
    EXPECT_TRUE(refuses([&] { gpufeat::sum(copyAs(UMat(), image)); }, words));
    exitWithVerdict();
}

TEST(PoclDrivers, OneThatMiscompilesIsRefusedAndRemembered) {
    const std::string folder = tempfile();
    const std::string cache = "GPUFEAT_CACHE_DIR=" + folder;
    // This stands in for a compiler that loses barriers.
    const std::string fault = " POCL_EXTRA_BUILD_FLAGS=-Dbarrier=mem_fence";
    EXPECT_EQ(exitCodeOfFreshProcess(callOnWrongDriver, (cache + fault).c_str()), passedInFreshProcess);
    EXPECT_EQ(exitCodeOfFreshProcess(callOnWrongDriver, cache.c_str()), passedInFreshProcess);
    std::filesystem::remove_all(folder);
}

} // namespace
} // namespace opencv_test
#endif
