// Which GPU gets the work and the memory. No kernel runs, so no result is looked at.

#include "fake_cuda.hpp"

#include "support/public_classes.hpp"
#include "test_precomp.hpp"

#include "support/overrides.hpp"

namespace opencv_test {
namespace {

int currentDevice() {
    int device = -1;
    cudaGetDevice(&device);
    return device;
}

/// Leaves device 0 current.
template <class Make>
auto madeOn(int device, Make make) {
    cudaSetDevice(device);
    auto made = make();
    cudaSetDevice(0);
    fake_cuda::takeDevicesUsed();
    return made;
}

cuda::GpuMat imageOn(int device) {
    return madeOn(device, [] {
        void* pixels = nullptr;
        cudaMalloc(&pixels, 12000);
        return cuda::GpuMat(100, 120, CV_8U, pixels);
    });
}

cudaStream_t streamOn(int device) {
    return madeOn(device, [] {
        cudaStream_t stream = nullptr;
        cudaStreamCreateWithFlags(&stream, 0);
        return stream;
    });
}

void useOn(int device, const PublicClass& kind, InputArray image) {
    Mat result;
    kind.use(*kind.createOn(device), image, result);
}

TEST(SeveralGpus, AreCountedAndDescribed) {
    EXPECT_EQ(gpufeat::deviceCount(), fake_cuda::deviceCount);
    EXPECT_EQ(gpufeat::deviceInfo(gpufeat::BACKEND_CUDA, 1), "CUDA: Fake GPU 1 (sm_90, 4096 MiB)");
    EXPECT_EQ(currentDevice(), 0);
}

TEST(SeveralGpus, BoundObjectsWorkOnTheirOwnAndLeaveTheCurrentOne) {
    for (const PublicClass& kind : publicClasses())
        for (const int device : {1, 0}) {
            const cuda::GpuMat image = imageOn(device);
            cudaSetDevice(1 - device);
            useOn(device, kind, image);
            useOn(device, kind, noiseImage({120, 100}));
            EXPECT_EQ(fake_cuda::takeDevicesUsed(), std::set<int>{device}) << kind.name;
            EXPECT_EQ(currentDevice(), 1 - device) << kind.name;
        }
}

TEST(SeveralGpus, UnboundObjectsAndFunctionsFollowTheCurrentOne) {
    const cuda::GpuMat image = imageOn(1);
    cudaSetDevice(1);
    for (const PublicClass& kind : publicClasses())
        useOn(gpufeat::ANY_DEVICE, kind, image);
    gpufeat::sum(image);
    EXPECT_EQ(fake_cuda::takeDevicesUsed(), std::set<int>{1});
}

TEST(SeveralGpus, DataOfAnotherIsRefused) {
    const cuda::GpuMat image = imageOn(1);
    const std::vector<std::string> words{"GpuMat is on CUDA device 1", "for device 0", "setDevice(1)"};
    for (const PublicClass& kind : publicClasses())
        for (const int device : {0, int{gpufeat::ANY_DEVICE}})
            EXPECT_TRUE(refuses([&] { useOn(device, kind, image); }, words)) << kind.name;
    cuda::GpuMat output = image;
    EXPECT_TRUE(
        refuses([&] { gpufeat::MeanShift::create()->filter(noiseImage(image.size()), output); }, words));
    EXPECT_EQ(currentDevice(), 0);
}

TEST(SeveralGpus, StreamsAndFeaturesOfAnotherAreRefused) {
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    orb->setDevice(1);
    gpufeat::DeviceFeatures features;
    const cuda::GpuMat image = imageOn(1);
    EXPECT_THROW(orb->detectAndComputeAsync(image, noArray(), features, streamOn(0)), cv::Exception);
    orb->detectAndComputeAsync(image, noArray(), features, streamOn(1));

    const Ptr<gpufeat::BFMatcher> matcher = gpufeat::BFMatcher::create(NORM_HAMMING);
    gpufeat::DeviceMatches matches;
    const auto match = [&] { matcher->matchFeaturesAsync(features, features, {{0, 0}}, matches); };
    match();
    EXPECT_EQ(features.count(), 0);
    EXPECT_EQ(fake_cuda::takeDevicesUsed(), std::set<int>{1});
    matcher->setDevice(0);
    EXPECT_TRUE(refuses(match, {"queryFeatures is on device 1", "on device 0"}));
    EXPECT_EQ(currentDevice(), 0);
}

TEST(SeveralGpus, ReuseTheirOwnEvents) {
    const cuda::GpuMat images[] = {imageOn(0), imageOn(1)};
    const cudaStream_t streams[] = {streamOn(0), streamOn(1)};
    const auto eventsAfterCalls = [&] {
        for (const int device : {1, 0, 1, 0, 1, 0}) {
            cudaSetDevice(device);
            cuda::GpuMat total(1, 1, CV_64F, images[device].data);
            gpufeat::statistics(images[device], total, gpufeat::STAT_SUM, noArray(), streams[device]);
        }
        return fake_cuda::eventsCreated();
    };
    const int warm = eventsAfterCalls();
    EXPECT_GT(warm, 0);
    EXPECT_EQ(eventsAfterCalls(), warm);
}

TEST(SeveralGpus, OneThatIsTooOldOrMissingIsNamed) {
    const PublicClass kind = publicClasses()[0];
    const Mat image = noiseImage({120, 100});
    EXPECT_TRUE(
        refuses([&] { useOn(fake_cuda::oldDevice, kind, image); }, {"sm_60", "needs sm_75 or later"}));
    EXPECT_TRUE(refuses([&] { useOn(7, kind, image); }, {"no device 7", "from 0 to 2"}));
}

class RecycledResults : public testing::Test {
protected:
    void SetUp() override {
        if (!hasGpuMat())
            GTEST_SKIP() << "this OpenCV cannot allocate a GpuMat";
        gpufeat::setRecycleResults(true);
    }
    void TearDown() override { gpufeat::setRecycleResults(false); }
};

TEST_F(RecycledResults, StayWithTheirGpu) {
    for (const int device : {1, 0, 1}) {
        const cuda::GpuMat image = imageOn(device);
        cuda::GpuMat sums;
        madeOn(device, [&] {
            gpufeat::integral(image, sums);
            return 0;
        });
        const size_t withResult = gpufeat::deviceMemoryInUse();
        fake_cuda::takeDevicesUsed();
        sums.release();
        EXPECT_EQ(fake_cuda::takeDevicesUsed(), std::set<int>{device});
        EXPECT_LT(gpufeat::deviceMemoryInUse(), withResult);
    }
}

TEST_F(RecycledResults, OneThatFoundNoMemoryCanBePassedAgain) {
    const cuda::GpuMat image = imageOn(0);
    cuda::GpuMat sums;
    gpufeat::releaseDeviceMemory();
    {
        const MemoryCap none(0);
        EXPECT_THROW(gpufeat::integral(image, sums), cv::Exception);
    }
    gpufeat::integral(image, sums);
    EXPECT_NE(sums.data, nullptr);
}

} // namespace
} // namespace opencv_test
