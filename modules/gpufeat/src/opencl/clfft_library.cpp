// clFFT is opened at run time, and what is used of it is declared here, so the build needs no part of it.
//
// It gets only batches of rows that it transforms with one kernel. Its other plans keep buffers of their own,
// which two queues would share.

#include "opencl/pocl_guard.hpp"
#include "runtime/fft_library.hpp"
#include "runtime/fork.hpp"
#include "runtime/shared_library.hpp"

#include <cstdlib>

namespace cv::gpufeat::impl {
namespace {

enum Precision : int { floats = 1, doubles = 2 };
enum Layout : int { complexLayout = 1, halfLayout = 3, realLayout = 5 };
enum Direction : int { forwardSign = -1, inverseSign = 1 };
constexpr int outOfPlace = 2;
constexpr int whenLoading = 0;

// clFFT's complex kernels convert pointers without a cast, which compilers that are based on a recent Clang
// refuse. It takes no compiler options, but it pastes a callback's source above its own. So this callback
// only loads an element, and its source allows the conversion.
#define GPUFEAT_PLAIN_LOAD(Element)                                                                          \
    "\n#pragma clang diagnostic ignored \"-Wincompatible-pointer-types\"\n" #Element                         \
    " plainLoad(__global const void* from, uint index, __global void* unused) {\n"                           \
    "    return ((__global const " #Element "*)from)[index];\n}\n"

struct SetupData {
    cl_uint version[3] = {2, 12, 2};
    cl_ulong debugFlags = 0;
};

std::vector<std::string> clfftFiles() {
#if defined(_WIN32)
    return {"clFFT.dll", "libclFFT.dll"};
#elif defined(__APPLE__)
    return {"libclFFT.2.dylib", "/opt/homebrew/lib/libclFFT.2.dylib", "/usr/local/lib/libclFFT.2.dylib"};
#else
    return {"libclFFT.so.2"};
#endif
}

/// A plan is a number, and each function returns an OpenCL status or one of clFFT's own.
struct Clfft {
    int (*setUp)(const SetupData*) = nullptr;
    int (*tearDown)() = nullptr;
    int (*createPlan)(size_t* plan, cl_context, int rank, const size_t* lengths) = nullptr;
    int (*destroyPlan)(size_t* plan) = nullptr;
    int (*setPrecision)(size_t plan, Precision) = nullptr;
    int (*setLayout)(size_t plan, Layout from, Layout to) = nullptr;
    int (*setResultLocation)(size_t plan, int location) = nullptr;
    int (*setDistance)(size_t plan, size_t from, size_t to) = nullptr;
    int (*setBatchSize)(size_t plan, size_t batch) = nullptr;
    int (*setScale)(size_t plan, Direction, float scale) = nullptr;
    int (*setCallback)(size_t plan, const char* name, const char* source, int localBytes, int moment,
                       cl_mem* buffers, int bufferCount) = nullptr;
    int (*bake)(size_t plan, cl_uint queueCount, cl_command_queue*, void* callback, void* data) = nullptr;
    int (*getWorkBytes)(size_t plan, size_t* bytes) = nullptr;
    int (*enqueue)(size_t plan, Direction, cl_uint queueCount, cl_command_queue*, cl_uint waitCount,
                   const cl_event* waitList, cl_event*, cl_mem* from, cl_mem* to, cl_mem workArea) = nullptr;

    /// Plans share kernels and tables, which clFFT's own locks do not cover.
    std::mutex mutex;
    bool isSetUp = true;
    /// A program that uses clFFT tears it down itself, and a second teardown would free every plan again.
    bool isShared = false;

    Clfft() {
        const SharedLibrary library("clFFT", clfftFiles(), "GPUFEAT_CLFFT_LIBRARY",
                                    "install it (on Debian and Ubuntu, apt install libclfft2)");
        isShared = library.isShared();
        library.find("clfftSetup", setUp);
        library.find("clfftTeardown", tearDown);
        library.find("clfftCreateDefaultPlan", createPlan);
        library.find("clfftDestroyPlan", destroyPlan);
        library.find("clfftSetPlanPrecision", setPrecision);
        library.find("clfftSetLayout", setLayout);
        library.find("clfftSetResultLocation", setResultLocation);
        library.find("clfftSetPlanDistance", setDistance);
        library.find("clfftSetPlanBatchSize", setBatchSize);
        library.find("clfftSetPlanScale", setScale);
        library.find("clfftSetPlanCallback", setCallback);
        library.find("clfftBakePlan", bake);
        library.find("clfftGetTmpBufSize", getWorkBytes);
        library.find("clfftEnqueueTransform", enqueue);
        const SetupData data;
        checkCl(setUp(&data), "set clFFT up");
    }
};

void tearDownAtExit();

/// It is never destroyed, because plans may outlive static objects.
Clfft& clfft() {
    static Clfft* const functions = [] {
        auto* loaded = new Clfft;
        std::atexit(tearDownAtExit);
        return loaded;
    }();
    return *functions;
}

/// Without this, clFFT prints a warning.
void tearDownAtExit() {
    if (hasInheritedDriver())
        return;
    const std::lock_guard lock(clfft().mutex);
    clfft().isSetUp = false;
    if (!clfft().isShared)
        clfft().tearDown();
}

class ClfftPlan final : public FftPlan {
public:
    ClfftPlan(cl_command_queue queue, const FftShape& shape)
        : context_(clProperty<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
          device_(clProperty<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)),
          isPocl_(isPocl(device_)),
          sign_(shape.kind == FftKind::forward || shape.kind == FftKind::realToHalf ? forwardSign
                                                                                    : inverseSign) {
        CV_Assert(shape.lengths.size() == 1);
        const size_t length = shape.lengths[0];
        const auto lock = lockLibrary();
        checkCl(clfft_.createPlan(&plan_, context_, 1, &length), "create a plan of clFFT");
    }

    ~ClfftPlan() override {
        const std::lock_guard lock(clfft_.mutex);
        if (clfft_.isSetUp)
            clfft_.destroyPlan(&plan_);
    }

    void bake(const FftShape& shape) {
        // Baking waits for its queue, so it gets one that holds no caller's work.
        cl_int status = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueue(context_, device_, 0, &status);
        checkCl(status, "create a queue");
        const ClOwner<_cl_command_queue> owner(queue, clReleaseCommandQueue);
        const auto [from, to] = shape.kind == FftKind::realToHalf   ? std::pair(realLayout, halfLayout)
                                : shape.kind == FftKind::halfToReal ? std::pair(halfLayout, realLayout)
                                                                    : std::pair(complexLayout, complexLayout);
        const auto lock = lockLibrary();
        for (const int described :
             {clfft_.setPrecision(plan_, shape.depth == CV_64F ? doubles : floats),
              clfft_.setLayout(plan_, from, to), clfft_.setResultLocation(plan_, outOfPlace),
              clfft_.setDistance(plan_, shape.fromStep, shape.toStep),
              clfft_.setBatchSize(plan_, shape.batch), clfft_.setScale(plan_, inverseSign, 1)})
            checkCl(described, "describe a plan of clFFT");
        if (from == complexLayout) {
            const char* source =
                shape.depth == CV_64F ? GPUFEAT_PLAIN_LOAD(double2) : GPUFEAT_PLAIN_LOAD(float2);
            cl_mem none = nullptr;
            checkCl(clfft_.setCallback(plan_, "plainLoad", source, 0, whenLoading, &none, 1),
                    "describe a plan of clFFT");
        }
        checkCl(clfft_.bake(plan_, 1, &queue, nullptr, nullptr), "compile a plan of clFFT");
        checkCl(clFinish(queue), "finish a plan of clFFT");
        checkCl(clfft_.getWorkBytes(plan_, &workBytes_), "size the work area of clFFT");
    }

    size_t workBytes() const override { return workBytes_; }

    void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) override {
        auto* commands = static_cast<cl_command_queue>(queue);
        auto* input = static_cast<cl_mem>(from);
        auto* output = static_cast<cl_mem>(to);
        const auto transform = [&](cl_uint waitCount, const cl_event* waitList, cl_event* event) {
            return clfft_.enqueue(plan_, sign_, 1, &commands, waitCount, waitList, event, &input, &output,
                                  static_cast<cl_mem>(workArea));
        };
        const auto lock = lockLibrary();
        checkCl(isPocl_ ? launchOnPocl(context_, transform) : transform(0, nullptr, nullptr), "run clFFT");
    }

private:
    std::unique_lock<std::mutex> lockLibrary() {
        std::unique_lock lock(clfft_.mutex);
        if (!clfft_.isSetUp)
            CV_Error(Error::StsError, "clFFT has shut down, because the process is ending");
        return lock;
    }

    Clfft& clfft_ = clfft();
    cl_context context_;
    cl_device_id device_;
    bool isPocl_;
    Direction sign_;
    size_t plan_ = 0;
    size_t workBytes_ = 0;
};

/// A row must fit 32 KiB of local memory, and only some sets of prime factors can share a kernel.
bool fitsOneKernel(int length, int depth) {
    if (length > (depth == CV_64F ? 2048 : 4096))
        return false;
    const auto hasOnly = [&](std::initializer_list<int> primes) {
        int rest = length;
        for (const int prime : primes)
            while (rest % prime == 0)
                rest /= prime;
        return rest == 1;
    };
    return hasOnly({2, 3, 5}) || hasOnly({2, 3, 7}) || hasOnly({2, 5, 7}) || hasOnly({2, 11}) ||
           hasOnly({2, 13});
}

std::unique_ptr<FftPlan> planWithClfft(Device& device, const FftShape& shape) {
    auto plan = std::make_unique<ClfftPlan>(static_cast<cl_command_queue>(device.ownQueue()), shape);
    plan->bake(shape);
    return plan;
}

} // namespace

FftLibrary loadClfft() {
    clfft();
    return {false, fitsOneKernel, planWithClfft};
}

} // namespace cv::gpufeat::impl
