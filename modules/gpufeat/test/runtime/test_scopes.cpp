#include "test_precomp.hpp"

#include "runtime/call.hpp"
#include "support/overrides.hpp"

namespace opencv_test {
namespace {

using gpufeat::impl::Call;
using gpufeat::impl::runCall;

/// A call with no work has no step but its wait.
bool emptyCallWaits() {
    const FailingStep firstStep(0);
    try {
        runCall({}, {}, {}, [](Call&) {});
    } catch (const cv::Exception&) {
    }
    return firstStep.wasReached();
}

void* queueOfCall() {
    void* queue = nullptr;
    runCall({}, {}, {}, [&](Call& call) { queue = call.job().target().queue; });
    return queue;
}

TEST(Scopes, CallsWaitOnlyOutsideAnEnqueueScope) {
    const UserQueue queue;
    EXPECT_TRUE(emptyCallWaits());
    {
        const gpufeat::EnqueueScope outer(queue.get());
        const gpufeat::DeviceScope device(testedBackend());
        const gpufeat::EnqueueScope inner;
        EXPECT_FALSE(emptyCallWaits());
        EXPECT_TRUE(!queue.get().handle() || queueOfCall() == queue.get().handle());
    }
    EXPECT_TRUE(emptyCallWaits());
}

TEST(Scopes, AChainWithTheDefaultsGivesWhatBlockingCallsGive) {
    const Mat image = sampleImage("box.png");
    Mat expected;
    gpufeat::cornerMinEigenVal(image, expected, 3);
    gpufeat::integral(expected, expected);
    forEachContainer([&](auto responses) {
        auto sums = responses;
        const UserQueue queue;
        {
            const gpufeat::EnqueueScope scope(queue.get());
            gpufeat::cornerMinEigenVal(image, responses, 3);
            gpufeat::integral(responses, sums);
            EXPECT_EQ(gpufeat::sum(image), cv::sum(image));
        }
        queue.wait();
        EXPECT_TRUE(areEqual(copyToMat(sums), expected));
    });
}

TEST(Scopes, ADeviceScopeChoosesForFreeFunctionsAndUnboundObjects) {
    const Mat image = sampleImage("box.png");
    const Ptr<gpufeat::CornerResponse> bound = gpufeat::CornerResponse::create();
    bound->setDevice(0);
    Mat result;
    {
        const gpufeat::DeviceScope absent(testedBackend(), 99);
        EXPECT_TRUE(refuses([&] { gpufeat::integral(image, result); }, {"99"}));
        EXPECT_TRUE(refuses([&] { gpufeat::CornerResponse::create()->compute(image, result); }, {"99"}));
        bound->compute(image, result);
        EXPECT_EQ(result.size(), image.size());
    }
    EXPECT_TRUE(refuses([] { const gpufeat::DeviceScope scope(gpufeat::BACKEND_AUTO, -2); }, {"device"}));
    EXPECT_EQ(gpufeat::sum(image), cv::sum(image));
}

TEST(Scopes, EveryDetectorEnqueuesThroughOneType) {
    const Mat image = sampleImage("box.png");
    const auto check = [&](const auto& detector) {
        std::vector<KeyPoint> expected;
        detector->detect(image, expected);
        const Ptr<gpufeat::AsyncDetector> any = detector;
        gpufeat::DeviceFeatures features;
        any->detectAsync(image, noArray(), features);
        EXPECT_GT(features.count(), 0);
        EXPECT_EQ(features.count(), static_cast<int>(expected.size()));
    };
    check(gpufeat::ORB::create());
    check(gpufeat::SIFT::create());
    check(gpufeat::FastFeatureDetector::create());
    check(gpufeat::GFTTDetector::create());
}

TEST(Calls, RunOnceMoreWhenMemoryRunsOut) {
    int attempts = 0;
    runCall({}, {}, {}, [&](Call&) {
        if (++attempts == 1)
            CV_Error(Error::StsNoMem, "as if a borrowed buffer were in the way");
    });
    EXPECT_EQ(attempts, 2);
}

} // namespace
} // namespace opencv_test
