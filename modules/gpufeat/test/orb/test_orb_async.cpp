// The enqueue-only calls, and behaviour over many calls and threads.

#include "orb/orb_support.hpp"
#include "support/fresh_process.hpp"
#include "support/threads.hpp"

#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace opencv_test {
namespace {

TEST(OrbAsync, BatchOnEachQueue) {
    const std::vector<Mat> images{sampleImage("aero1.jpg"), sampleImage("aero3.jpg"), Mat(),
                                  sampleImage("box.png")};
    const UserQueue own;
    gpufeat::DeviceFeatures features;
    for (const gpufeat::Queue& queue : {gpufeat::Queue(), own.get()})
        forEachContainer([&](auto kind) {
            const auto inputs = copyEachAs(kind, images);
            gpufeat::ORB::create()->detectAndComputeAsync(inputs, noArray(), features, queue);
            ASSERT_EQ(features.imageCount(), 4);
            for (int i = 0; i < 4; ++i)
                EXPECT_SAME_FEATURES(downloaded(features, i), OrbParams().expected(images[i])) << i;
            gpufeat::ORB::create()->detectAsync(inputs[3], noArray(), features, queue);
            EXPECT_SAME_FEATURES(downloaded(features),
                                 (Features{OrbParams().expected(images[3]).keypoints, Mat()}));
        });
}

TEST(OrbAsync, ManyCallsBeforeOneWaitWhileTheMatIsReused) {
    const UserQueue queue;
    const auto orb = borderless().gpu();
    std::vector<gpufeat::DeviceFeatures> results(12);
    Mat frame;
    for (int i = 0; i < 12; ++i) {
        noiseImage({160 + i % 3, 120}, i + 1).copyTo(frame);
        orb->detectAndComputeAsync(frame, noArray(), results[i], queue.get());
        frame = 0;
    }
    for (int i = 0; i < 12; ++i)
        EXPECT_SAME_FEATURES(downloaded(results[i]),
                             borderless().expected(noiseImage({160 + i % 3, 120}, i + 1)));
}

TEST(OrbAsync, RefusesAMissingImageAndAViewOnTheHost) {
    gpufeat::DeviceFeatures features;
    gpufeat::ORB::create()->detectAndComputeAsync(sampleImage("box.png"), noArray(), features);
    EXPECT_TRUE(refuses([&] { features.count(2); }, {"image is 2"}));
    Mat onHost;
    EXPECT_TRUE(refuses([&] { features.view(onHost, noArray(), noArray()); }, {"a view of them must be"}));
}

TEST(OrbAsync, DefaultCapacityHoldsWhatWasAskedFor) {
    const Mat image = sampleImage("baboon.jpg")(Rect(0, 0, 256, 256)).clone();
    const OrbParams params{10000, 1.2F, 8, 15, 0, 2, cv::ORB::HARRIS_SCORE, 31, 7};
    gpufeat::DeviceFeatures features;
    params.gpu()->detectAndComputeAsync(image, noArray(), features);
    EXPECT_GT(features.count(), 6000);
    EXPECT_SAME_FEATURES(downloaded(features), params.expected(image));
}

TEST(OrbAsync, DownloadIntoAUMatComesAfterOpenCvsWorkOnIt) {
    const Mat image = sampleImage("box.png");
    const Mat before = noiseImage(OrbParams().expected(image).descriptors.size());
    const UMat large = copyAs(UMat(), noiseImage({4000, 4000}));
    const UserQueue queue;
    gpufeat::DeviceFeatures features;
    gpufeat::ORB::create()->detectAndComputeAsync(image, noArray(), features, queue.get());
    UMat descriptors = copyAs(UMat(), before);
    UMat delay;
    UMat kept;
    for (int i = 0; i < 20; ++i)
        large.copyTo(delay);
    descriptors.copyTo(kept);
    std::vector<KeyPoint> keypoints;
    features.download(keypoints, descriptors);
    EXPECT_TRUE(areEqual(copyToMat(kept), before));
    EXPECT_SAME_FEATURES((Features{keypoints, copyToMat(descriptors)}), OrbParams().expected(image));
}

#ifdef GPUFEAT_HAVE_CUDA
// Needs no CUDA in OpenCV itself.
TEST(CudaOrb, RawStreamAndRawPointer) {
    const Mat image = sampleImage("box.png");
    cudaStream_t stream = nullptr;
    void* pixels = nullptr;
    ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
    ASSERT_EQ(cudaMalloc(&pixels, image.total()), cudaSuccess);
    ASSERT_EQ(cudaMemcpyAsync(pixels, image.data, image.total(), cudaMemcpyHostToDevice, stream),
              cudaSuccess);
    const cuda::GpuMat wrapped(image.size(), CV_8UC1, pixels);
    gpufeat::DeviceFeatures features;
    const auto orb = gpufeat::ORB::create();
    orb->detectAndComputeAsync(wrapped, noArray(), features, stream);
    EXPECT_SAME_FEATURES(downloaded(features), OrbParams().expected(image));

    ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), cudaSuccess);
    EXPECT_TRUE(refuses([&] { orb->detectAsync(wrapped, noArray(), features, stream); }, {"captured"}));
    cudaGraph_t graph = nullptr;
    EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    cudaGraphDestroy(graph);
    orb->setBackend(gpufeat::BACKEND_OPENCL);
    EXPECT_TRUE(
        refuses([&] { orb->detectAsync(wrapped, noArray(), features, stream); }, {"queue is on CUDA"}));
    cudaStreamDestroy(stream);
    cudaFree(pixels);
}
#endif

TEST(OrbLoad, HundredCallsGiveTheSameBytes) {
    const Mat image = sampleImage("box.png");
    const Features expected = OrbParams().expected(image);
    const auto orb = gpufeat::ORB::create();
    for (int i = 0; i < 100; ++i)
        ASSERT_EQ(difference(detectWith(*orb, image), expected), "") << i;
}

TEST(OrbLoad, ThreadsWithTheirOwnQueuesAndSettings) {
    const Mat image = sampleImage("box.png");
    onEightThreads([&](int thread) {
        const OrbParams params{
            200 + 50 * thread, 1.2F + 0.05F * static_cast<float>(thread), 4, 31 - thread, 0, 2 + thread % 3};
        const Features expected = params.expected(image);
        const UserQueue queue;
        gpufeat::DeviceFeatures features;
        for (int i = 0; i < 10; ++i) {
            params.gpu()->detectAndComputeAsync(image, noArray(), features, queue.get());
            EXPECT_SAME_FEATURES(downloaded(features), expected);
        }
    });
}

TEST(OrbLoad, ThreadsSharingOneObject) {
    const Mat photograph = sampleImage("baboon.jpg");
    const auto orb = gpufeat::ORB::create();
    onEightThreads([&](int thread) {
        const Mat image = photograph(Rect(thread, 0, 200 + 9 * thread, 180)).clone();
        const Features expected = OrbParams().expected(image);
        for (int i = 0; i < 4; ++i)
            forEachContainer(
                [&](auto kind) { EXPECT_SAME_FEATURES(detectWith(*orb, copyAs(kind, image)), expected); });
    });
}

TEST(OrbLoad, WorksInsideAffineFeature) {
    const Mat image = sampleImage("box.png");
    const auto sortedRows = [&](const Ptr<Feature2D>& orb) {
        const Features features = detectWith(*AffineFeature::create(orb, 2), image);
        std::vector<std::pair<std::string, std::vector<uchar>>> rows;
        rows.reserve(features.keypoints.size());
        for (int i = 0; i < features.descriptors.rows; ++i)
            rows.emplace_back(textOf(features.keypoints[i]), features.descriptors.row(i));
        std::sort(rows.begin(), rows.end());
        return rows;
    };
    const auto expected = sortedRows(cv::ORB::create());
    ASSERT_GT(expected.size(), 1000U);
    EXPECT_TRUE(sortedRows(gpufeat::ORB::create()) == expected);
}

TEST(OrbLoad, MemoryStaysBoundedWhileSizesAndSettingsChange) {
    gpufeat::releaseDeviceMemory();
    const size_t atStart = gpufeat::deviceMemoryInUse();
    const Mat photograph = sampleImage("baboon.jpg");
    RNG random(9);
    std::vector<size_t> held;
    for (int i = 0; i < 300; ++i) {
        const Mat image = photograph(Rect(0, 0, random.uniform(60, 120), random.uniform(60, 120))).clone();
        expectSameAsStock({random.uniform(1, 60), 1.2F, random.uniform(1, 5), random.uniform(0, 20)}, image);
        held.push_back(gpufeat::deviceMemoryInUse() - atStart);
    }
    EXPECT_LT(held.back(), held[100] * 5 / 4);
    gpufeat::releaseDeviceMemory();
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), atStart);
}

TEST(OrbLoad, WarmCallsHoldSixteenBytesAPixelAndNoMore) {
    gpufeat::releaseDeviceMemory();
    const size_t atStart = gpufeat::deviceMemoryInUse();
    const Mat image = mosaic("hd");
    detectWith(*gpufeat::ORB::create(2000), image);
    const size_t held = gpufeat::deviceMemoryInUse();
    EXPECT_LE(held - atStart, 16 * image.total());
    detectWith(*gpufeat::ORB::create(2000), image);
    EXPECT_EQ(gpufeat::deviceMemoryInUse(), held);
}

void exitWithWorkQueued() {
    static const auto orb = gpufeat::ORB::create();
    static gpufeat::DeviceFeatures features;
    const Mat image = sampleImage("graf1.png");
    for (int i = 0; i < 4; ++i) {
        gpufeat::DeviceFeatures dropped;
        gpufeat::ORB::create()->detectAndComputeAsync(image, noArray(), dropped);
        orb->detectAndComputeAsync(image, noArray(), features);
    }
    std::exit(42); // NOLINT(concurrency-mt-unsafe)
}

TEST(OrbExit, WithWorkQueued) { EXPECT_EQ(exitCodeOfFreshProcess(exitWithWorkQueued), 42); }

} // namespace
} // namespace opencv_test
