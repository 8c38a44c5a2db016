#include "opencl/clfft_transform.hpp"

#include "opencl/pocl_guard.hpp"

#include <clFFT.h>

#include <mutex>

namespace cv::gpufeat::impl {
namespace {

void check(clfftStatus status, const char* action) { checkCl(static_cast<cl_int>(status), action); }

/// clFFT's plans share kernels and tables, which its own locks do not cover.
struct Library {
    std::mutex mutex;
    bool isSetUp = false;
};

Library& library() {
    static auto* state = new Library;
    return *state;
}

/// Without this, clFFT prints a warning at exit.
void tearDown() {
    const std::lock_guard lock(library().mutex);
    library().isSetUp = false;
    clfftTeardown();
}

void setUpOnce() {
    static const int registered = [] {
        const clfftSetupData version{clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
        check(clfftSetup(&version), "set clFFT up");
        library().isSetUp = true;
        return std::atexit(tearDown);
    }();
    CV_Assert(registered == 0 && library().isSetUp);
}

class ClfftTransform final : public FftTransform {
public:
    ClfftTransform(cl_command_queue queue, FftShape shape, FftDirection direction)
        : context_(clProperty<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
          isPocl_(isPocl(clProperty<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE))),
          isForward_(direction == FftDirection::forward) {
        const std::lock_guard lock(library().mutex);
        setUpOnce();
        const size_t lengths[] = {static_cast<size_t>(shape.size.width),
                                  static_cast<size_t>(shape.size.height)};
        check(clfftCreateDefaultPlan(&plan_, context_, CLFFT_2D, lengths), "create an FFT plan");
    }

    ~ClfftTransform() override {
        const std::lock_guard lock(library().mutex);
        if (library().isSetUp)
            clfftDestroyPlan(&plan_);
    }

    void bake(cl_command_queue queue, FftShape shape) {
        struct Side {
            clfftLayout layout;
            size_t strides[2];
        };
        const size_t complexRow = shape.spectrumSize().width;
        Side from{CLFFT_REAL, {1, isInPlace() ? 2 * complexRow : shape.size.width}};
        Side to{CLFFT_HERMITIAN_INTERLEAVED, {1, complexRow}};
        if (!isForward_)
            std::swap(from, to);
        const size_t rows = shape.size.height;
        const std::lock_guard lock(library().mutex);
        for (const clfftStatus status :
             {clfftSetPlanPrecision(plan_, shape.hasDoubles ? CLFFT_DOUBLE : CLFFT_SINGLE),
              clfftSetLayout(plan_, from.layout, to.layout),
              clfftSetResultLocation(plan_, isInPlace() ? CLFFT_INPLACE : CLFFT_OUTOFPLACE),
              clfftSetPlanInStride(plan_, CLFFT_2D, from.strides),
              clfftSetPlanOutStride(plan_, CLFFT_2D, to.strides),
              clfftSetPlanDistance(plan_, from.strides[1] * rows, to.strides[1] * rows),
              clfftSetPlanBatchSize(plan_, shape.planes), clfftSetPlanScale(plan_, CLFFT_BACKWARD, 1.0F)})
            check(status, "describe an FFT plan");
        check(clfftBakePlan(plan_, 1, &queue, nullptr, nullptr), "compile an FFT plan");
        // It writes the plan's constants through this queue, and another will read them.
        checkCl(clFinish(queue), "finish an FFT plan");
        check(clfftGetTmpBufSize(plan_, &workBytes_), "size an FFT's work area");
    }

    size_t workBytes() const override { return workBytes_; }
    /// Otherwise an inverse goes through a buffer of the plan's own, which two queues would share.
    bool isInPlace() const override { return !isForward_; }

    void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) override {
        auto* commands = static_cast<cl_command_queue>(queue);
        auto* input = static_cast<cl_mem>(from);
        auto* output = static_cast<cl_mem>(to);
        const auto transform = [&](cl_uint waitCount, const cl_event* waitList, cl_event* event) {
            return static_cast<cl_int>(clfftEnqueueTransform(
                plan_, isForward_ ? CLFFT_FORWARD : CLFFT_BACKWARD, 1, &commands, waitCount, waitList, event,
                &input, isInPlace() ? nullptr : &output, static_cast<cl_mem>(workArea)));
        };
        const std::lock_guard lock(library().mutex);
        checkCl(isPocl_ ? launchOnPocl(context_, transform) : transform(0, nullptr, nullptr), "run an FFT");
    }

private:
    cl_context context_;
    bool isPocl_;
    bool isForward_;
    clfftPlanHandle plan_ = 0;
    size_t workBytes_ = 0;
};

} // namespace

std::unique_ptr<FftTransform> planWithClfft(cl_command_queue queue, FftShape shape, FftDirection direction) {
    auto transform = std::make_unique<ClfftTransform>(queue, shape, direction);
    transform->bake(queue, shape);
    return transform;
}

} // namespace cv::gpufeat::impl
