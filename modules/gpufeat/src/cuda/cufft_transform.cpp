#include "cuda/cufft_transform.hpp"

#include "cuda/api.hpp"

#include <cufft.h>
#include <dlfcn.h>

#include <mutex>

namespace cv::gpufeat::impl {
namespace {

void* openCufft() {
    const std::string name = format("libcufft.so.%d", CUFFT_VER_MAJOR);
    void* library = dlopen(name.c_str(), RTLD_LAZY);
    return library ? library : dlopen((GPUFEAT_CUFFT_FOLDER "/" + name).c_str(), RTLD_LAZY);
}

void* cufftLibrary() {
    static void* const library = openCufft();
    return library;
}

#define GPUFEAT_CUFFT(function)                                                                              \
    ([] {                                                                                                    \
        static void* const address = dlsym(cufftLibrary(), #function);                                       \
        return reinterpret_cast<decltype(&(function))>(address);                                             \
    }())

void check(cufftResult status, const char* action) {
    if (status != CUFFT_SUCCESS)
        CV_Error(status == CUFFT_ALLOC_FAILED ? Error::StsNoMem : Error::GpuApiCallError,
                 format("cuFFT could not %s: error %d", action, static_cast<int>(status)));
}

class CufftTransform final : public FftTransform {
public:
    CufftTransform(int ordinal, FftShape shape, FftDirection direction)
        : ordinal_(ordinal), type_(typeOf(shape, direction)) {
        check(GPUFEAT_CUFFT(cufftCreate)(&plan_), "create a plan");
    }
    ~CufftTransform() override {
        const OutsideCaptures outside;
        GPUFEAT_CUFFT(cufftDestroy)(plan_);
    }

    void prepare(FftShape shape) {
        check(GPUFEAT_CUFFT(cufftSetAutoAllocation)(plan_, 0), "do without a work area of its own");
        int lengths[] = {shape.size.height, shape.size.width};
        check(GPUFEAT_CUFFT(cufftMakePlanMany)(plan_, 2, lengths, nullptr, 1, 0, nullptr, 1, 0, type_,
                                               shape.planes, &workBytes_),
              "make a plan");
    }

    size_t workBytes() const override { return workBytes_; }

    void enqueue(QueueHandle queue, BufferHandle from, BufferHandle to, BufferHandle workArea) override {
        const DeviceScope scope(ordinal_);
        const std::lock_guard lock(mutex_);
        check(GPUFEAT_CUFFT(cufftSetStream)(plan_, static_cast<cudaStream_t>(queue)), "use the stream");
        if (workBytes_ > 0)
            check(GPUFEAT_CUFFT(cufftSetWorkArea)(plan_, workArea), "use the work area");
        check(execute(from, to), "transform");
    }

private:
    static cufftType typeOf(FftShape shape, FftDirection direction) {
        if (direction == FftDirection::forward)
            return shape.hasDoubles ? CUFFT_D2Z : CUFFT_R2C;
        return shape.hasDoubles ? CUFFT_Z2D : CUFFT_C2R;
    }

    cufftResult execute(BufferHandle from, BufferHandle to) const {
        switch (type_) {
        case CUFFT_R2C:
            return GPUFEAT_CUFFT(cufftExecR2C)(plan_, static_cast<float*>(from),
                                               static_cast<cufftComplex*>(to));
        case CUFFT_C2R:
            return GPUFEAT_CUFFT(cufftExecC2R)(plan_, static_cast<cufftComplex*>(from),
                                               static_cast<float*>(to));
        case CUFFT_D2Z:
            return GPUFEAT_CUFFT(cufftExecD2Z)(plan_, static_cast<double*>(from),
                                               static_cast<cufftDoubleComplex*>(to));
        default:
            return GPUFEAT_CUFFT(cufftExecZ2D)(plan_, static_cast<cufftDoubleComplex*>(from),
                                               static_cast<double*>(to));
        }
    }

    int ordinal_;
    cufftType type_;
    cufftHandle plan_ = 0;
    size_t workBytes_ = 0;
    std::mutex mutex_; // the plan holds the stream and work area from their setting to the launch
};

} // namespace

bool canLoadCufft() { return cufftLibrary() != nullptr; }

std::unique_ptr<FftTransform> planWithCufft(int ordinal, FftShape shape, FftDirection direction) {
    auto transform = std::make_unique<CufftTransform>(ordinal, shape, direction);
    transform->prepare(shape);
    return transform;
}

} // namespace cv::gpufeat::impl
