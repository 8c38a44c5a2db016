// cuFFT is opened at run time, and what is used of it is declared here, so the build needs no part of it.

#include "cuda/cuda_fence.hpp"
#include "runtime/fft_library.hpp"
#include "runtime/shared_library.hpp"

#include <library_types.h>

namespace cv::gpufeat::impl {
namespace {

constexpr int allocationFailed = 2;
constexpr int forwardSign = -1;
constexpr int inverseSign = 1;

std::vector<std::string> cufftFiles() {
    // CUDA 13 comes with cuFFT 12, and CUDA 12 with cuFFT 11. Either works if the driver is new enough.
    constexpr int ownRelease = CUDART_VERSION / 1000 - 1;
    std::vector<std::string> files;
    for (const int release : {ownRelease, ownRelease == 11 ? 12 : 11}) {
#ifdef _WIN32
        files.push_back(format("cufft64_%d.dll", release));
#else
        files.push_back(format("libcufft.so.%d", release));
        files.push_back(format("/usr/local/cuda/lib64/libcufft.so.%d", release));
#endif
    }
    return files;
}

/// A plan is a number, and each function returns 0 or an error.
struct Cufft {
    int (*create)(int* plan) = nullptr;
    int (*destroy)(int plan) = nullptr;
    int (*setAutoAllocation)(int plan, int allocates) = nullptr;
    int (*makePlan)(int plan, int rank, long long* lengths, long long* fromSizes, long long fromStride,
                    long long fromDistance, cudaDataType fromType, long long* toSizes, long long toStride,
                    long long toDistance, cudaDataType toType, long long batch, size_t* workBytes,
                    cudaDataType workingType) = nullptr;
    int (*setStream)(int plan, cudaStream_t stream) = nullptr;
    int (*setWorkArea)(int plan, void* workArea) = nullptr;
    int (*execute)(int plan, void* from, void* to, int sign) = nullptr;

    Cufft() {
        const SharedLibrary library(
            "cuFFT", cufftFiles(), "GPUFEAT_CUFFT_LIBRARY",
            CUDART_VERSION >= 13000 ? "install the CUDA Toolkit (in Python, pip install nvidia-cufft)"
                                    : "install the CUDA Toolkit (in Python, pip install nvidia-cufft-cu12)");
        library.find("cufftCreate", create);
        library.find("cufftDestroy", destroy);
        library.find("cufftSetAutoAllocation", setAutoAllocation);
        library.find("cufftXtMakePlanMany", makePlan);
        library.find("cufftSetStream", setStream);
        library.find("cufftSetWorkArea", setWorkArea);
        library.find("cufftXtExec", execute);
    }
};

const Cufft& cufft() {
    static const Cufft functions;
    return functions;
}

void checkCufft(int status, const char* action) {
    if (status != 0)
        CV_Error(status == allocationFailed ? Error::StsNoMem : Error::GpuApiCallError,
                 format("cuFFT could not %s: %s", action,
                        status == allocationFailed ? "memory ran out" : format("error %d", status).c_str()));
}

/// cuFFT works in the thread's current context, which a thread that is new to CUDA does not have yet.
class CurrentContext {
public:
    explicit CurrentContext(int ordinal) : device_(ordinal) { check(cudaFree(nullptr), "use the device"); }

private:
    CurrentDevice device_;
};

/// One side of a transform, as cuFFT describes it.
struct Side {
    Side(const FftShape& shape, size_t step, bool isReal, bool isHalf)
        : sizes(shape.lengths.rbegin(), shape.lengths.rend()) {
        const bool isDouble = shape.depth == CV_64F;
        type = isReal ? (isDouble ? CUDA_R_64F : CUDA_R_32F) : (isDouble ? CUDA_C_64F : CUDA_C_32F);
        const long long width = isHalf ? sizes.back() / 2 + 1 : sizes.back();
        sizes.back() = static_cast<long long>(step);
        isDense = sizes.back() == width;
        for (const long long size : sizes)
            distance *= size;
    }

    std::vector<long long> sizes; // in memory, the slowest axis first
    long long distance = 1;
    cudaDataType type;
    bool isDense;
};

class CufftPlan final : public FftPlan {
public:
    CufftPlan(int ordinal, FftKind kind)
        : ordinal_(ordinal),
          sign_(kind == FftKind::forward || kind == FftKind::realToHalf ? forwardSign : inverseSign) {
        checkCufft(cufft_.create(&plan_), "create a plan");
    }

    ~CufftPlan() override {
        try {
            const CurrentContext current(ordinal_);
            cufft_.destroy(plan_);
        } catch (const Exception&) { // CUDA has shut down, as at process exit
        }
    }

    void prepare(const FftShape& shape) {
        const bool isFromReal = shape.kind == FftKind::realToHalf;
        const bool isToReal = shape.kind == FftKind::halfToReal;
        Side from(shape, shape.fromStep, isFromReal, isToReal);
        Side to(shape, shape.toStep, isToReal, isFromReal);
        std::vector<long long> lengths(shape.lengths.rbegin(), shape.lengths.rend());
        const bool isDense = from.isDense && to.isDense;
        checkCufft(cufft_.setAutoAllocation(plan_, 0), "do without a work area of its own");
        checkCufft(cufft_.makePlan(plan_, static_cast<int>(lengths.size()), lengths.data(),
                                   isDense ? nullptr : from.sizes.data(), 1, from.distance, from.type,
                                   isDense ? nullptr : to.sizes.data(), 1, to.distance, to.type, shape.batch,
                                   &workBytes_, isToReal ? from.type : to.type),
                   "make a plan (for some sizes it cannot while a stream is being captured into a graph)");
    }

    size_t workBytes() const override { return workBytes_; }

    void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) override {
        const CurrentContext current(ordinal_);
        // The plan holds the stream and the work area from their setting to the launch.
        const std::lock_guard lock(mutex_);
        checkCufft(cufft_.setStream(plan_, streamOf(queue)), "use the stream");
        if (workBytes_ > 0)
            checkCufft(cufft_.setWorkArea(plan_, workArea), "use the work area");
        checkCufft(cufft_.execute(plan_, from, to, sign_), "run a transform");
    }

private:
    const Cufft& cufft_ = cufft();
    int ordinal_;
    int sign_;
    int plan_ = 0;
    size_t workBytes_ = 0;
    std::mutex mutex_;
};

std::unique_ptr<FftPlan> planWithCufft(Device& device, const FftShape& shape) {
    const CurrentContext current(device.number());
    auto plan = std::make_unique<CufftPlan>(device.number(), shape.kind);
    plan->prepare(shape);
    return plan;
}

} // namespace

FftLibrary loadCufft() {
    cufft();
    return {true, [](int /*length*/, int /*depth*/) { return true; }, planWithCufft};
}

} // namespace cv::gpufeat::impl
