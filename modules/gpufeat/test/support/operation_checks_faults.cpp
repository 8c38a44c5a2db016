// The shared checks of failures, limits and memory.

#include "support/operation_checks.hpp"
#include "support/trial_runs.hpp"

#include "support/overrides.hpp"

namespace opencv_test {
namespace {

size_t memoryAfterRelease() {
    gpufeat::releaseDeviceMemory();
    return gpufeat::deviceMemoryInUse();
}

/// Whether the call got as far as that step, and so had to throw.
bool failsAtStep(const Trial& trial, int step) {
    const FailingStep failure(step);
    try {
        runIn(trial, trial.inputs);
        EXPECT_FALSE(failure.wasReached()) << "the failure went unreported";
    } catch (const cv::Exception& error) {
        EXPECT_TRUE(failure.wasReached()) << error.err;
    }
    return failure.wasReached();
}

/// Device bytes that a trial takes.
double memoryFor(const Trial& trial) {
    const size_t before = memoryAfterRelease();
    runIn(trial, trial.inputs);
    return static_cast<double>(gpufeat::deviceMemoryInUse() - before);
}

} // namespace

void checkFailingSteps(DrawTrial draw) {
    RNG rng = rngFor(numberInEnvironment("GPUFEAT_TEST_SEED", 0));
    const Trial trial = draw({75, 53}, rng);
    const Mats expected = runIn(trial, trial.inputs);
    const size_t held = memoryAfterRelease();
    int step = 0;
    for (; failsAtStep(trial, step) && !testing::Test::HasFailure(); ++step) {
        SCOPED_TRACE(format("step %d of %s", step, trial.description.c_str()));
        EXPECT_TRUE(haveSameBytes(runIn(trial, trial.inputs), expected));
        EXPECT_EQ(memoryAfterRelease(), held);
    }
    EXPECT_GT(step, 2);
}

void checkAbsurdSize(DrawTrial draw) {
    constexpr int side = 1000000;
    // Any reading of the pixels would crash, and any allocation would fail with another error.
    void* unreadable = reinterpret_cast<void*>(256); // NOLINT(performance-no-int-to-ptr)
    const MemoryCap cap(0);
    for (int seed = 0; seed < 4; ++seed) {
        RNG rng = rngFor(seed);
        const Trial trial = draw({75, 53}, rng);
        if (trial.inputs.empty()) {
            EXPECT_TRUE(refuses(
                [&] {
                    trial.runWith({2 * side, 2 * side}, 0);
                },
                {"2000000"}))
                << trial.description;
            continue;
        }
        Mats absurd = trial.inputs;
        for (Mat& input : absurd)
            if (input.size() == trial.inputs[0].size())
                input = Mat(side, side, input.type(), unreadable);
        EXPECT_TRUE(refuses([&] { runIn(trial, absurd); }, {"1000000"})) << trial.description;
    }
}

void checkMemoryGrowth(DrawTrial draw) {
    for (int seed = 0; seed < 2; ++seed) {
        RNG rng = rngFor(seed);
        const Trial small = draw({320, 240}, rng);
        rng = rngFor(seed);
        const Trial large = draw({1012, 759}, rng);
        // Equal seeds need not draw equal types.
        const auto bytesOfPixel = [](const Trial& trial) {
            return trial.inputs.empty() ? 1.0 : static_cast<double>(trial.inputs[0].elemSize());
        };
        EXPECT_LE(memoryFor(large),
                  20 * memoryFor(small) * std::max(bytesOfPixel(large) / bytesOfPixel(small), 1.0))
            << small.description << ", then " << large.description;
    }
}

} // namespace opencv_test
