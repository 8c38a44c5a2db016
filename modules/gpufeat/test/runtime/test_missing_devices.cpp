// What a user is told when there is nothing to run on.

#include "support/fresh_process.hpp"

#ifdef GPUFEAT_HAVE_OPENCL
#include "opencl/programs.hpp"
#endif

namespace opencv_test {
namespace {

void callWithNoDevice() {
    EXPECT_FALSE(gpufeat::available());
    EXPECT_EQ(gpufeat::deviceCount(), 0);
    std::vector<std::string> words{"no device to run on"};
#ifdef GPUFEAT_HAVE_OPENCL
    words.emplace_back("install the GPU's OpenCL driver");
#endif
#ifdef GPUFEAT_HAVE_CUDA
    words.emplace_back("needs an NVIDIA GPU and a driver");
#endif
    EXPECT_TRUE(refuses([] { gpufeat::sum(noiseImage({8, 8})); }, words));
    exitWithVerdict();
}

TEST(MissingDevices, ACallSaysWhatToInstall) {
    EXPECT_EQ(exitCodeOfFreshProcess(callWithNoDevice, "GPUFEAT_BACKEND= CUDA_VISIBLE_DEVICES= "
                                                       "OCL_ICD_VENDORS=/dev/null OCL_ICD_FILENAMES="),
              passedInFreshProcess);
}

#ifdef GPUFEAT_HAVE_OPENCL
TEST(OpenClPrograms, OneThatWillNotCompileGivesTheDriversLog) {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
    ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    EXPECT_TRUE(refuses(
        [&] { gpufeat::impl::compileProgram(context, device, "broken", "int f() { return absent; }"); },
        {"kernel broken", "update its driver", "absent"}));
    clReleaseContext(context);
}
#endif

} // namespace
} // namespace opencv_test
