// How much device memory calls hold, and that neither taking nor freeing it waits for other work.

#include "test_precomp.hpp"

#include "runtime/device_choice.hpp"
#include "support/overrides.hpp"

#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>

#include <future>
#endif

namespace opencv_test {
namespace {

size_t memoryAfter(const std::function<void()>& call) {
    gpufeat::releaseDeviceMemory();
    call();
    return gpufeat::deviceMemoryInUse();
}

TEST(Memory, ThatIsZeroedIsSoForASlightlyLargerRequest) {
    using namespace gpufeat::impl;
    gpufeat::releaseDeviceMemory();
    const Target target = chooseTarget({}, Residence::host);
    // The driver is likely to hand this memory out again.
    target.device->allocateFilled(std::vector<uchar>(256, 1));
    for (const int bytes : {8, 256}) {
        Job job(target);
        const uchar* zeros = job.fetch(job.zeroedScratch<uchar>(bytes), 0, bytes).get();
        EXPECT_EQ(std::count(zeros, zeros + bytes, 0), bytes);
    }
}

TEST(Memory, WhatFitsAloneAlsoFitsAfterASlightlySmallerImage) {
    const Mat image = mosaic("small");
    const Ptr<gpufeat::SIFT> sift = gpufeat::SIFT::create(500);
    std::vector<KeyPoint> expected;
    const size_t needed = memoryAfter([&] { sift->detect(image, expected); });
    for (const int rows : {image.rows - 10, image.rows - 40}) {
        gpufeat::releaseDeviceMemory();
        const MemoryCap cap(needed + needed / 50);
        std::vector<KeyPoint> keypoints;
        sift->detect(image.rowRange(0, rows), keypoints);
        sift->detect(image, keypoints);
        EXPECT_EQ(difference({keypoints, {}}, {expected, {}}), "");
    }
}

#ifdef GPUFEAT_HAVE_CUDA
class Stream {
public:
    Stream() { cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking); }
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream() {
        release();
        cudaStreamSynchronize(stream_);
        cudaStreamDestroy(stream_);
    }

    cudaStream_t get() const { return stream_; }

    /// Later work waits until release(), or for 20 seconds so that a failing test ends.
    void block() {
        released_ = promise_.get_future();
        const auto wait = [](void* released) {
            static_cast<std::future<void>*>(released)->wait_for(std::chrono::seconds(20));
        };
        cudaLaunchHostFunc(stream_, wait, &released_);
    }
    bool isBlocked() const { return cudaStreamQuery(stream_) == cudaErrorNotReady; }
    void release() { promise_ = {}; }

private:
    cudaStream_t stream_ = nullptr;
    std::promise<void> promise_;
    std::future<void> released_;
};

TEST(CudaMemory, GrowingAndFreeingWaitForNoOtherStream) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    const Stream own;
    const auto use = [&](int side) {
        gpufeat::DeviceFeatures features;
        orb->detectAndComputeAsync(noiseImage({side, side}), noArray(), features, own.get());
        cuda::GpuMat view;
        features.view(view, noArray(), noArray());
        EXPECT_GT(features.count(), 400);
        if (!hasGpuMat())
            return;
        cuda::GpuMat result;
        gpufeat::setRecycleResults(true);
        gpufeat::cornerHarris(noiseImage({side, side}), result, 2, 3, 0.04);
        gpufeat::setRecycleResults(false);
    };
    // CUDA may wait while it loads a kernel.
    use(2000);
    gpufeat::releaseDeviceMemory();
    use(400);
    Stream other;
    other.block();
    for (const int side : {400, 900, 2000})
        use(side);
    EXPECT_TRUE(other.isBlocked());
}

TEST(CudaMemory, AReleasedViewIsNotReusedBeforeTheApplicationHasReadIt) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    const auto detect = [&](const Mat& image) {
        gpufeat::DeviceFeatures features;
        orb->detectAndComputeAsync(image, noArray(), features);
        features.count();
        return features;
    };
    const Mat image = sampleImage("box.png");
    const Features expected = detectWith(*orb, image);
    void* pinned = nullptr;
    ASSERT_EQ(cudaMallocHost(&pinned, expected.descriptors.total()), cudaSuccess);
    detect(255 - image);
    {
        Stream reader;
        {
            const gpufeat::DeviceFeatures features = detect(image);
            cuda::GpuMat view;
            features.view(noArray(), view, noArray());
            reader.block();
            cudaMemcpyAsync(pinned, view.data, expected.descriptors.total(), cudaMemcpyDeviceToHost,
                            reader.get());
        }
        const std::vector<gpufeat::DeviceFeatures> others{detect(255 - image), detect(255 - image),
                                                          detect(255 - image)};
    }
    EXPECT_TRUE(areEqual(Mat(expected.descriptors.size(), CV_8U, pinned), expected.descriptors));
    cudaFreeHost(pinned);
}

TEST(CudaMemory, SixteenStreamsShareALargeWorkspace) {
    const Mat image = mosaic("4k");
    const Ptr<gpufeat::SIFT> sift = gpufeat::SIFT::create(1000);
    std::vector<gpufeat::DeviceFeatures> features(16);
    const size_t alone = memoryAfter([&] { sift->detectAndComputeAsync(image, noArray(), features[0]); });
    const Features expected = downloaded(features[0]);
    std::vector<Stream> streams(features.size());
    streams[0].block();
    for (size_t i = 0; i < streams.size(); ++i)
        sift->detectAndComputeAsync(image, noArray(), features[i], streams[i].get());
    EXPECT_LT(gpufeat::deviceMemoryInUse(), 2 * alone);
    streams[0].release();
    for (const gpufeat::DeviceFeatures& one : features)
        EXPECT_SAME_FEATURES(downloaded(one), expected);
}
#endif

} // namespace
} // namespace opencv_test
