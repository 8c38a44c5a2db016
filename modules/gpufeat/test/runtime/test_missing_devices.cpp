// What a user is told when there is nothing to run on.

#include "support/fresh_process.hpp"

#ifdef GPUFEAT_HAVE_OPENCL
#include "opencl/kernels.hpp"
#include "opencl/pocl_guard.hpp"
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
cl_device_id firstDevice() {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    CV_Assert(clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
              clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) == CL_SUCCESS);
    return device;
}

gpufeat::impl::ClProgram
compiledOnFirstDevice(const char* name, const std::string& source,
                      decltype(&gpufeat::impl::compileProgram) compile = gpufeat::impl::compileProgram) {
    cl_device_id device = firstDevice();
    const gpufeat::impl::ClOwner<_cl_context> context(
        clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), clReleaseContext);
    return compile(context.get(), device, name, source);
}

TEST(OpenClPrograms, OneThatWillNotCompileGivesTheDriversLog) {
    EXPECT_TRUE(refuses([] { compiledOnFirstDevice("broken", "int f() { return absent; }"); },
                        {"kernel broken", "update its driver", "absent"}));
}

TEST(OpenClPrograms, OneKernelOfAFileCanBeCompiledAlone) {
    // PoCL defines the keyword away.
    const std::string file = std::string("#undef inline\n") +
                             gpufeat::impl::kernel::giveKnownAnswers.openClSource +
                             "KERNEL(another, 1)(GLOBAL int* word) { *word = 1; }\n";
    const auto program = compiledOnFirstDevice("another", file, gpufeat::impl::compileOneKernel);
    char names[64] = {};
    clGetProgramInfo(program.get(), CL_PROGRAM_KERNEL_NAMES, sizeof(names), names, nullptr);
    // Intel's compiler keeps the other kernel.
    if (gpufeat::impl::isPocl(firstDevice()) || gpufeat::impl::nvidiaGenerationOf(firstDevice()) > 0)
        EXPECT_STREQ(names, "another");
    else
        EXPECT_NE(std::string(names).find("another"), std::string::npos);
}

TEST(OpenClPrograms, TheWholeFileServesWhereOneKernelCannotBeCompiledAlone) {
    for (const char* alone : {"#error refused", "__kernel void other() {}"}) {
        const std::string file =
            format("#ifdef HAS_ONE_KERNEL\n%s\n#else\n__kernel void wanted() {}\n#endif\n", alone);
        const auto program = compiledOnFirstDevice("wanted", file, gpufeat::impl::compileOneKernel);
        char names[64] = {};
        clGetProgramInfo(program.get(), CL_PROGRAM_KERNEL_NAMES, sizeof(names), names, nullptr);
        EXPECT_STREQ(names, "wanted") << alone;
    }
}
#endif

} // namespace
} // namespace opencv_test
