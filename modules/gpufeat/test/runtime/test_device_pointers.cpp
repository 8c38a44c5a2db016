// Raw CUDA memory and streams. Nothing here needs an OpenCV that was built with CUDA.

#include "orb/orb_support.hpp"

#include <opencv2/gpufeat.hpp>

#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>

#include <thread>
#endif

namespace opencv_test {
namespace {

TEST(DevicePointers, ScopesNestAndNeedACudaStream) {
    EXPECT_TRUE(refuses([] { const gpufeat::CudaScope scope{gpufeat::Queue()}; }, {"stream", "CUDA"}));
    EXPECT_TRUE(gpufeat::CudaScope::current() == nullptr);
    const gpufeat::CudaScope outer(static_cast<CUstream_st*>(nullptr));
    {
        const gpufeat::CudaScope inner(outer.stream());
        EXPECT_EQ(gpufeat::CudaScope::current(), &inner);
    }
    EXPECT_EQ(gpufeat::CudaScope::current(), &outer);
}

TEST(DevicePointers, ACopyOfDeviceFeaturesOutlivesThem) {
    const Mat image = sampleImage("box.png");
    const Features expected = OrbParams().expected(image);
    forEachContainer([&](auto keypoints) {
        auto descriptors = keypoints;
        auto summary = keypoints;
        {
            gpufeat::DeviceFeatures features;
            gpufeat::ORB::create()->detectAndComputeAsync(image, noArray(), features);
            features.copyToAsync(keypoints, descriptors, summary);
            EXPECT_EQ(keypoints.rows, features.capacity());
            EXPECT_TRUE(
                refuses([&] { features.copyToAsync(keypoints, noArray(), noArray(), 1); }, {"image"}));
            gpufeat::ORB::create()->detectAndComputeAsync(255 - image, noArray(), features);
            features.count();
        }
        const Vec2i countAndStatus = copyToMat(summary).row(0);
        ASSERT_EQ(countAndStatus, Vec2i(expected.descriptors.rows, gpufeat::FEATURES_COMPLETE));
        EXPECT_TRUE(areEqual(copyToMat(descriptors).rowRange(0, countAndStatus[0]), expected.descriptors));
        EXPECT_EQ(copyToMat(keypoints).template at<float>(0, gpufeat::KEYPOINT_X),
                  expected.keypoints[0].pt.x);
    });
}

#ifdef GPUFEAT_HAVE_CUDA
/// An application with a stream that nothing else waits for, and pitched memory of its own.
class CudaPointers : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    }

    void TearDown() override {
        for (void* block : blocks)
            cudaFree(block);
        cudaStreamDestroy(stream);
    }

    cuda::GpuMat allocate(Size size, int type) {
        size_t pitch = 0;
        CV_Assert(cudaMallocPitch(&blocks.emplace_back(), &pitch, size_t{1} * size.width * CV_ELEM_SIZE(type),
                                  size.height) == cudaSuccess);
        return {size, type, blocks.back(), pitch};
    }

    gpufeat::CudaScope lend() {
        return gpufeat::CudaScope(stream, [this](Size size, int type) { return allocate(size, type); });
    }

    void copy(const cuda::GpuMat& shape, void* to, size_t toPitch, const void* from, size_t fromPitch) const {
        CV_Assert(cudaMemcpy2DAsync(to, toPitch, from, fromPitch, shape.cols * shape.elemSize(), shape.rows,
                                    cudaMemcpyDefault, stream) == cudaSuccess);
    }

    /// The pixels arrive late, so a call on any other stream would miss them.
    cuda::GpuMat sent(const Mat& pixels) {
        const cuda::GpuMat early = allocate(pixels.size(), pixels.type());
        cuda::GpuMat late = allocate(pixels.size(), pixels.type());
        cudaMemset2DAsync(late.data, late.step, 0, late.cols * late.elemSize(), late.rows, stream);
        copy(early, early.data, early.step, pixels.data, pixels.step);
        cudaLaunchHostFunc(
            stream, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }, nullptr);
        copy(late, late.data, late.step, early.data, early.step);
        return late;
    }

    Mat fetched(const cuda::GpuMat& matrix) const {
        Mat host(matrix.size(), matrix.type());
        copy(matrix, host.data, host.step, matrix.data, matrix.step);
        cudaStreamSynchronize(stream);
        return host;
    }

    cudaStream_t stream = nullptr;
    std::vector<void*> blocks;
    Mat image = sampleImage("box.png");
};

TEST_F(CudaPointers, BlockingCallsUseTheScopesStreamAndMemory) {
    const auto orb = gpufeat::ORB::create();
    Mat points;
    Mat descriptors;
    orb->detectAndComputeArrays(image, noArray(), points, descriptors);

    const gpufeat::CudaScope scope = lend();
    cuda::GpuMat pointsThere;
    cuda::GpuMat descriptorsThere;
    orb->detectAndComputeArrays(sent(image), noArray(), pointsThere, descriptorsThere);
    EXPECT_EQ(std::count(blocks.begin(), blocks.end(), descriptorsThere.data), 1);
    EXPECT_TRUE(areEqual(fetched(pointsThere), points));
    EXPECT_TRUE(areEqual(fetched(descriptorsThere), descriptors));

    orb->detectAndComputeArrays(sent(Mat::zeros(image.size(), CV_8U)), noArray(), pointsThere,
                                descriptorsThere);
    EXPECT_TRUE(pointsThere.empty() && descriptorsThere.empty());
}

TEST_F(CudaPointers, AHeaderOfTheRightSizeIsFilledWithoutAScope) {
    Mat expected;
    cv::integral(image, expected, CV_32S);
    cuda::GpuMat sums = allocate(expected.size(), CV_32S);
    gpufeat::integral(sent(image), sums, CV_32S, stream);
    EXPECT_EQ(sums.data, blocks.front());
    EXPECT_TRUE(areEqual(fetched(sums), expected));

    cuda::GpuMat unsized;
    if (!hasGpuMat()) {
        EXPECT_TRUE(refuses([&] { gpufeat::integral(sent(image), unsized); }, {"325x224", "CudaScope"}));
    }
}

TEST_F(CudaPointers, WhatPassesThroughTheHostFollowsTheStreamToo) {
    const Mat patch = image(Rect(50, 60, 16, 16));
    Mat expected;
    gpufeat::matchTemplate(image, patch, expected, TM_CCOEFF_NORMED);

    const gpufeat::CudaScope scope = lend();
    const auto matcher = gpufeat::TemplateMatcher::create();
    matcher->setTemplates(sent(patch));
    std::vector<cuda::GpuMat> scores;
    matcher->matchAllAsync(sent(image), scores);
    EXPECT_TRUE(areEqual(fetched(scores.at(0)), expected));

    cuda::GpuMat means;
    gpufeat::meanStdDev(sent(image), means, noArray());
    EXPECT_NEAR(fetched(means).at<double>(0), cv::mean(image)[0], 1e-9);
}

TEST_F(CudaPointers, AMatchersCloneCopiesItsCollectionWithinTheScope) {
    const gpufeat::CudaScope scope = lend();
    gpufeat::BFMatcher matcher(NORM_HAMMING);
    matcher.add(sent(image));
    const size_t blockCount = blocks.size();
    const Ptr<DescriptorMatcher> copy = matcher.clone();
    EXPECT_EQ(blocks.size(), blockCount + 1);
    std::vector<DMatch> matches;
    copy->match(image.row(100), matches);
    EXPECT_EQ(matches.at(0).trainIdx, 100);
}

TEST_F(CudaPointers, AWrongAllocationIsRefused) {
    const gpufeat::CudaScope scope(stream, [this](Size size, int) { return allocate(size, CV_8U); });
    cuda::GpuMat sums;
    EXPECT_TRUE(refuses([&] { gpufeat::integral(sent(image), sums); }, {"allocator", "CV_32SC1"}));
    EXPECT_TRUE(sums.empty());
}

TEST_F(CudaPointers, RecycledResultsAreCountedAndOutlastQueuedWork) {
    if (!hasGpuMat())
        return;
    gpufeat::releaseDeviceMemory();
    const size_t before = gpufeat::deviceMemoryInUse();
    Mat expected;
    cv::integral(image, expected, CV_32S);
    cuda::GpuMat sums;
    cuda::GpuMat other;
    gpufeat::setRecycleResults(true);
    gpufeat::integral(image, sums);
    gpufeat::integral(image, other);
    gpufeat::setRecycleResults(false);
    other.release();
    // The memory is released while this may still be writing to it.
    gpufeat::integral(sent(255 - image), sums, CV_32S, stream);
    sums.release();
    gpufeat::integral(image, other);
    ASSERT_EQ(cudaStreamSynchronize(stream), cudaSuccess);
    EXPECT_TRUE(areEqual(Mat(other), expected));
    EXPECT_TRUE(cuda::GpuMat(9, 1, CV_8U, sums.allocator).isContinuous());

    other.release();
    gpufeat::releaseDeviceMemory();
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), before);
    std::vector<cuda::GpuMat> many(200, sums);
    for (cuda::GpuMat& one : many)
        one.create(2, 512, CV_8U);
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), before + many.size() * 1024);
    many.clear();
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), before);
}
#endif

} // namespace
} // namespace opencv_test
