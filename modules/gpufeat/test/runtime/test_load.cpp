// All the operations together: from many threads, for a long time, and with little memory.

#include "support/fresh_process.hpp"
#include "support/operation_checks.hpp"
#include "support/threads.hpp"
#include "support/trial_runs.hpp"

#include "support/overrides.hpp"

#include <atomic>
#include <fstream>
#include <iostream>
#include <list>

#ifdef __linux__
#include <unistd.h>
#endif

#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace opencv_test {
namespace {

struct KnownTrial {
    Trial trial;
    Mats outputs;
};

std::vector<KnownTrial> trialsOfEveryOperation(int each, Size largest = {200, 150}) {
    std::vector<KnownTrial> known;
    for (const DrawTrial draw : allOperations())
        for (int i = 0; i < each; ++i) {
            RNG rng = rngFor(static_cast<int>(known.size()));
            const Trial trial = draw({rng.uniform(20, largest.width), rng.uniform(20, largest.height)}, rng);
            known.push_back({trial, runIn(trial, trial.inputs)});
        }
    return known;
}

void mixOnEightThreads(const std::vector<KnownTrial>& known, int calls) {
    std::atomic<int> next{0};
    std::atomic<int> wrong{0};
    onEightThreads([&](int /*thread*/) {
        const UserQueue queue;
        for (int call = next++; call < calls && wrong == 0; call = next++) {
            RNG rng = rngFor(call);
            const auto& [trial, expected] = known[rng.uniform(0, static_cast<int>(known.size()))];
            const UserQueue* enqueueOn = rng.uniform(0, 2) == 0 ? &queue : nullptr;
            // Freeing a GpuMat waits for the whole device, so many of them would keep the threads apart.
            const bool isOnDevice = testedBackend() == gpufeat::BACKEND_CUDA && hasGpuMat() && call % 50 == 0;
            const Mats outputs = isOnDevice
                                     ? runIn(trial, copyEachAs(cuda::GpuMat(), trial.inputs), enqueueOn)
                                     : runIn(trial, trial.inputs, enqueueOn);
            if (!haveSameBytes(outputs, expected) && wrong++ == 0)
                ADD_FAILURE() << "call " << call << " differs from one thread's: " << trial.description;
        }
    });
}

TEST(Load, MixedCallsOnEightThreadsEqualOneThreads) { mixOnEightThreads(trialsOfEveryOperation(1), 300); }

#ifdef __linux__
struct Footprint {
    double deviceMegabytes = static_cast<double>(gpufeat::deviceMemoryInUse()) / 1e6;
    double hostMegabytes = 0;

    Footprint() {
        double pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        hostMegabytes = pages * getpagesize() / 1e6;
    }
};

TEST(LoadLarge, HundredThousandCallsInFlatMemory) {
    const std::vector<KnownTrial> known = trialsOfEveryOperation(6);
    mixOnEightThreads(known, 20000);
    const Footprint warm;
    mixOnEightThreads(known, 80000);
    const Footprint end;
    std::cout << format("After 20,000 and 100,000 calls: device %.1f and %.1f MB, host %.1f and %.1f MB\n",
                        warm.deviceMegabytes, end.deviceMegabytes, warm.hostMegabytes, end.hostMegabytes);
    // A pool still grows a little when the threads meet in a new way.
    EXPECT_LE(end.deviceMegabytes, 1.25 * warm.deviceMegabytes);
    EXPECT_LE(end.hostMegabytes, 1.05 * warm.hostMegabytes);
}
#endif

#ifdef GPUFEAT_HAVE_CUDA
TEST(CudaLoad, CallsLeaveAnotherStreamsGraphCaptureWhole) {
    // cuFFT waits for the whole device when it plans a length with a prime factor above 127.
    const std::vector<KnownTrial> known = trialsOfEveryOperation(1, {128, 128});
    gpufeat::releaseDeviceMemory();
    cudaStream_t stream = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    for (const KnownTrial& one : known)
        EXPECT_NO_THROW(EXPECT_TRUE(haveSameBytes(runIn(one.trial, one.trial.inputs), one.outputs)))
            << one.trial.description;
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
}
#endif

template <class Container>
void enqueueEveryOperation() {
    // The trials, and the objects in them, are destroyed by exit(). The arrays must outlast the work.
    static std::vector<Trial> trials;
    static auto& arrays = *new std::list<std::vector<Container>>;
    const gpufeat::Queue queue;
    for (const DrawTrial draw : allOperations()) {
        RNG rng = rngFor(0);
        const Trial& trial = trials.emplace_back(draw({75, 53}, rng));
        const Inputs inputs = inputsOf(arrays.emplace_back(copyEachAs(Container(), trial.inputs)));
        trial.run(inputs, outputsOf(arrays.emplace_back(trial.outputCount)), &queue);
    }
}

void exitWithEveryOperationQueued() {
    if (testedBackend() == gpufeat::BACKEND_CUDA && hasGpuMat())
        enqueueEveryOperation<cuda::GpuMat>();
    else
        enqueueEveryOperation<UMat>();
    std::exit(passedInFreshProcess); // NOLINT(concurrency-mt-unsafe)
}

TEST(Exit, WithEveryOperationQueued) {
    EXPECT_EQ(exitCodeOfFreshProcess(exitWithEveryOperationQueued), passedInFreshProcess);
}

TEST(Load, CachedMemoryIsGivenBackBeforeACallFails) {
    const Mat image = noiseImage({400, 300});
    const auto heldAfter = [](const std::function<void()>& call) {
        gpufeat::releaseDeviceMemory();
        call();
        return gpufeat::deviceMemoryInUse();
    };
    Mat sums;
    const auto integrate = [&] { gpufeat::integral(image, sums); };
    const size_t needed = heldAfter(integrate);
    const Mat expected = sums.clone();
    // This leaves buffers that an integral cannot use.
    const size_t cached = heldAfter([&] { gpufeat::sum(image); });
    {
        const MemoryCap cap(std::max(needed, cached));
        sums.release();
        integrate();
        EXPECT_TRUE(areEqual(sums, expected));
    }
    gpufeat::releaseDeviceMemory();
    const MemoryCap cap(needed - 1);
    EXPECT_TRUE(refuses(integrate, {"could not provide", "smaller image"}));
}

} // namespace
} // namespace opencv_test
