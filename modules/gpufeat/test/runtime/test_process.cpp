// What a process does around the library: threads at start-up, fork(), and OpenCL contexts of its own.

#include "support/fresh_process.hpp"

#include <random>
#include <thread>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif
#ifdef GPUFEAT_HAVE_OPENCL
#include "opencl/api.hpp"
#endif

namespace opencv_test {
namespace {

#ifndef _WIN32
double sumOfOnes() { return gpufeat::sum(Mat::ones(8, 8, CV_8U))[0]; }

/// Whether `body` passes in a forked child. A hang counts as a failure.
bool passesAfterFork(const std::function<void()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        body();
        exitWithVerdict();
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) && WEXITSTATUS(status) == passedInFreshProcess;
}

TEST(Fork, ChildIsRefusedAtOnceAndTheParentGoesOn) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    gpufeat::DeviceFeatures features;
    orb->detectAsync(sampleImage("box.png"), noArray(), features);
    const int count = features.count();
    EXPECT_TRUE(passesAfterFork([&] {
        EXPECT_TRUE(refuses(sumOfOnes, {"forked", "spawn"}));
        EXPECT_TRUE(refuses([&] { features.count(); }, {"forked", "spawn"}));
        EXPECT_FALSE(gpufeat::available());
        EXPECT_NE(gpufeat::deviceInfo().find("forked"), std::string::npos);
        features = gpufeat::DeviceFeatures();
        gpufeat::releaseDeviceMemory();
    }));
    EXPECT_EQ(sumOfOnes(), 64);
    EXPECT_EQ(features.count(), count);
}

TEST(Fork, BeforeTheFirstCallIsHarmless) {
    const auto body = [] {
        EXPECT_TRUE(passesAfterFork([] { EXPECT_EQ(sumOfOnes(), 64); }));
        EXPECT_EQ(sumOfOnes(), 64);
        exitWithVerdict();
    };
    EXPECT_EQ(exitCodeOfFreshProcess(body), passedInFreshProcess);
}

TEST(PoclFork, AfterOpenCvHasStartedTheDriverIsRefused) {
    const auto body = [] {
        EXPECT_TRUE(ocl::useOpenCL());
        EXPECT_TRUE(passesAfterFork([] { EXPECT_TRUE(refuses(sumOfOnes, {"forked", "spawn"})); }));
        exitWithVerdict();
    };
    EXPECT_EQ(exitCodeOfFreshProcess(body), passedInFreshProcess);
}
#endif

TEST(OpenClStart, FindsTheDeviceWhileOpenCvStartsOnAnotherThread) {
    const auto body = [] {
        std::thread other([] { EXPECT_TRUE(ocl::useOpenCL()); });
        std::this_thread::sleep_for(std::chrono::milliseconds(std::random_device()() % 4 * 2));
        EXPECT_TRUE(gpufeat::available());
        other.join();
        exitWithVerdict();
    };
    for (int run = 0; run < 8; ++run)
        EXPECT_EQ(exitCodeOfFreshProcess(body), passedInFreshProcess);
}

#ifdef GPUFEAT_HAVE_CUDA
TEST(CudaReset, LosesOldResultsButNewCallsWork) {
    const auto body = [] {
        const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
        gpufeat::DeviceFeatures features;
        orb->detectAndComputeAsync(sampleImage("box.png"), noArray(), features);
        const Features expected = downloaded(features);
        cudaDeviceReset();
        EXPECT_TRUE(refuses([&] { features.count(); }, {"reset"}));
        orb->detectAndComputeAsync(sampleImage("box.png"), noArray(), features);
        EXPECT_SAME_FEATURES(downloaded(features), expected);
        gpufeat::releaseDeviceMemory();
        exitWithVerdict();
    };
    EXPECT_EQ(exitCodeOfFreshProcess(body), passedInFreshProcess);
}
#endif

#ifdef GPUFEAT_HAVE_OPENCL
/// An application's own context, which is OpenCV's current one while a call runs in it.
class OwnContext {
public:
    OwnContext() {
        auto* device = static_cast<cl_device_id>(ocl::Device::getDefault().ptr());
        context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
        const auto context = ocl::Context::fromHandle(context_);
        const ocl::OpenCLExecutionContextScope scope(
            ocl::OpenCLExecutionContext::create(context, context.device(0)));
        EXPECT_EQ(gpufeat::sum(copyAs(UMat(), Mat::ones(8, 8, CV_8U)))[0], 64);
    }
    OwnContext(const OwnContext&) = delete;
    OwnContext& operator=(const OwnContext&) = delete;
    ~OwnContext() { clReleaseContext(context_); }

    cl_uint references() const {
        return gpufeat::impl::clProperty<cl_uint>(clGetContextInfo, context_, CL_CONTEXT_REFERENCE_COUNT);
    }

private:
    cl_context context_;
};

TEST(OpenClContexts, AreLetGoOnceOthersFollowOrOnRequest) {
    const OwnContext first;
    EXPECT_GT(first.references(), 1U);
    for (int i = 0; i < 5; ++i)
        const OwnContext later;
    EXPECT_EQ(first.references(), 1U);
    const OwnContext last;
    gpufeat::releaseDeviceMemory();
    EXPECT_EQ(last.references(), 1U);
}
#endif

} // namespace
} // namespace opencv_test
