#include "bare_fft.hpp"

#include "places.hpp"

#ifdef GPUFEAT_HAVE_BARE_CUFFT
#include <cufft.h>
#include <opencv2/core/cuda_stream_accessor.hpp>
#endif
#ifdef GPUFEAT_HAVE_BARE_CLFFT
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.h>
#endif

#include <list>
#include <mutex>

namespace opencv_test {
namespace {

using namespace cv;

// The buffers hold zeros, which take as long as any numbers, and which an inverse cannot make grow.

#ifdef GPUFEAT_HAVE_BARE_CUFFT
class BareCufft {
public:
    using Place = OnCuda;
    static constexpr const char* name = "cufft";

    BareCufft(Place& place, Size size, BareKind kind)
        : kind_(kind), from_(1, size.area(), CV_32FC2, Scalar()), to_(from_.clone()) {
        const cufftType type = kind == BareKind::realToHalf   ? CUFFT_R2C
                               : kind == BareKind::halfToReal ? CUFFT_C2R
                                                              : CUFFT_C2C;
        check(kind == BareKind::complexRows ? cufftPlan1d(&plan_, size.width, type, size.height)
                                            : cufftPlan2d(&plan_, size.height, size.width, type));
        check(cufftSetStream(plan_, cuda::StreamAccessor::getStream(place.queue)));
    }
    BareCufft(const BareCufft&) = delete;
    BareCufft& operator=(const BareCufft&) = delete;
    ~BareCufft() { cufftDestroy(plan_); }

    void enqueue() {
        if (kind_ == BareKind::realToHalf)
            check(cufftExecR2C(plan_, from_.ptr<cufftReal>(), to_.ptr<cufftComplex>()));
        else if (kind_ == BareKind::halfToReal)
            check(cufftExecC2R(plan_, from_.ptr<cufftComplex>(), to_.ptr<cufftReal>()));
        else
            check(cufftExecC2C(plan_, from_.ptr<cufftComplex>(), to_.ptr<cufftComplex>(), CUFFT_FORWARD));
    }

private:
    static void check(cufftResult status) {
        if (status != CUFFT_SUCCESS)
            CV_Error(Error::GpuApiCallError, format("cuFFT gave error %d", static_cast<int>(status)));
    }

    BareKind kind_;
    cuda::GpuMat from_;
    cuda::GpuMat to_;
    cufftHandle plan_ = 0;
};
#endif

#ifdef GPUFEAT_HAVE_BARE_CLFFT
/// This program links clFFT, so gpufeat leaves the teardown to it.
void setUpClfft() {
    static std::once_flag once;
    std::call_once(once, [] {
        clfftSetupData data;
        clfftInitSetupData(&data);
        clfftSetup(&data);
        std::atexit([] { clfftTeardown(); });
    });
}

class BareClfft {
public:
    using Place = OnOpenCl;
    static constexpr const char* name = "clfft";

    BareClfft(Place& place, Size size, BareKind kind)
        : queue_(static_cast<cl_command_queue>(place.queue.ptr())), from_(size, CV_32FC2, Scalar()),
          to_(from_.clone()) {
        const size_t lengths[] = {static_cast<size_t>(size.width), static_cast<size_t>(size.height)};
        const clfftDim rank = kind == BareKind::complexRows ? CLFFT_1D : CLFFT_2D;
        const bool isReal = kind == BareKind::realToHalf || kind == BareKind::halfToReal;
        struct Side {
            clfftLayout layout;
            size_t strides[2];
        };
        Side from{isReal ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED, {1, lengths[0]}};
        Side to = isReal ? Side{CLFFT_HERMITIAN_INTERLEAVED, {1, lengths[0] / 2 + 1}} : from;
        if (kind == BareKind::halfToReal)
            std::swap(from, to);
        const size_t rows = rank == CLFFT_2D ? lengths[1] : 1;
        check(clfftCreateDefaultPlan(&plan_, static_cast<cl_context>(ocl::Context::getDefault().ptr()), rank,
                                     lengths));
        check(clfftSetLayout(plan_, from.layout, to.layout));
        check(clfftSetResultLocation(plan_, CLFFT_OUTOFPLACE));
        check(clfftSetPlanInStride(plan_, rank, from.strides));
        check(clfftSetPlanOutStride(plan_, rank, to.strides));
        check(clfftSetPlanDistance(plan_, from.strides[1] * rows, to.strides[1] * rows));
        check(clfftSetPlanBatchSize(plan_, lengths[1] / rows));
        check(clfftBakePlan(plan_, 1, &queue_, nullptr, nullptr));
    }
    BareClfft(const BareClfft&) = delete;
    BareClfft& operator=(const BareClfft&) = delete;
    ~BareClfft() { clfftDestroyPlan(&plan_); }

    /// A real plan ignores the direction.
    void enqueue() {
        auto* from = static_cast<cl_mem>(from_.handle(ACCESS_READ));
        auto* to = static_cast<cl_mem>(to_.handle(ACCESS_WRITE));
        check(clfftEnqueueTransform(plan_, CLFFT_FORWARD, 1, &queue_, 0, nullptr, nullptr, &from, &to,
                                    nullptr));
    }

private:
    static void check(clfftStatus status) {
        if (status != CLFFT_SUCCESS)
            CV_Error(Error::OpenCLApiCallError,
                     status == CLFFT_NOTIMPLEMENTED
                         ? "clFFT does not take this size"
                         : format("clFFT gave error %d", static_cast<int>(status)));
    }

    cl_command_queue queue_;
    UMat from_;
    UMat to_;
    clfftPlanHandle plan_ = 0;
};
#endif

template <class Library>
void addCasesOf(std::vector<BenchmarkCase>& cases, const std::string& name, Size size,
                const std::vector<BareKind>& kinds) {
    using Place = typename Library::Place;
    if (!gpufeat::available(Place::backend) || !Place::hasContainer())
        return;
    for (const int calls : {1, 20}) {
        cases.push_back({name + (calls > 1 ? "/queued" : ""), Library::name, [=] {
                             const auto place = std::make_shared<Place>();
                             const auto plans = std::make_shared<std::list<Library>>();
                             for (const BareKind kind : kinds)
                                 plans->emplace_back(*place, size, kind);
                             PreparedCase prepared{[=] {
                                 for (int call = 0; call < calls; ++call)
                                     for (Library& plan : *plans)
                                         plan.enqueue();
                                 place->wait();
                             }};
                             prepared.items = calls;
                             return prepared;
                         }});
    }
}

} // namespace

void addBareFftCases([[maybe_unused]] std::vector<BenchmarkCase>& cases,
                     [[maybe_unused]] const std::string& name, [[maybe_unused]] Size size,
                     [[maybe_unused]] const std::vector<BareKind>& kinds) {
#ifdef GPUFEAT_HAVE_BARE_CUFFT
    addCasesOf<BareCufft>(cases, name, size, kinds);
#endif
#ifdef GPUFEAT_HAVE_BARE_CLFFT
    setUpClfft();
    addCasesOf<BareClfft>(cases, name, size, kinds);
#endif
}

} // namespace opencv_test
