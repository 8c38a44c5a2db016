// What every detector's enqueue-only calls leave when the features do not all fit.

#include "sift/sift_support.hpp"

namespace opencv_test {
namespace {

using gpufeat::DeviceFeatures;

/// The `count` with the highest responses, in their order. Of equals, the earlier ones.
Features strongestOf(const Features& all, int count) {
    std::vector<int> order(all.keypoints.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return all.keypoints[a].response > all.keypoints[b].response; });
    order.resize(std::min<size_t>(order.size(), count));
    std::sort(order.begin(), order.end());
    Features kept;
    for (const int i : order) {
        kept.keypoints.push_back(all.keypoints[i]);
        if (!all.descriptors.empty())
            kept.descriptors.push_back(all.descriptors.row(i));
    }
    return kept;
}

Features validRows(const Mat& keypoints, const Mat& descriptors, const Mat_<int>& summary, int total) {
    const int capacity = keypoints.rows;
    const int count = std::min(total, capacity);
    const int status = total > capacity ? gpufeat::FEATURES_OVERFLOW : gpufeat::FEATURES_COMPLETE;
    EXPECT_EQ(mismatch(summary, Mat(Matx<int, 2, 2>(count, status, total, capacity))), "");
    for (const Mat& rows : {keypoints, descriptors})
        EXPECT_TRUE(rows.rows <= count || countNonZero(rows.rowRange(count, capacity)) == 0);
    return {keypointsOfRows(keypoints.rowRange(0, count)),
            descriptors.empty() || count == 0 ? Mat() : descriptors.rowRange(0, count)};
}

/// What copyToAsync shows. It checks the summary, and that the other rows are zero.
Features copied(const DeviceFeatures& features, const Features& all, int image = 0) {
    const auto total = static_cast<int>(all.keypoints.size());
    EXPECT_EQ(features.count(image), std::min(total, features.capacity()));
    EXPECT_EQ(features.total(image), total);
    EXPECT_EQ(features.status(image) == gpufeat::FEATURES_OVERFLOW, total > features.capacity());
    Mats parts(3);
    features.copyToAsync(parts[0], parts[1], parts[2], image);
    return validRows(parts[0], parts[1], parts[2], total);
}

template <class Detector>
Features blockingResult(Detector& detector, const Mat& image, const Mat& mask = {}) {
    Features all;
    if (detector.descriptorSize() > 0)
        return detectWith(detector, image, mask);
    detector.detect(image, all.keypoints, mask);
    return all;
}

template <class Detector>
void enqueue(Detector& detector, InputArray images, InputArray masks, DeviceFeatures& features,
             const gpufeat::Queue& queue = {}) {
    if constexpr (std::is_same_v<Detector, gpufeat::ORB> || std::is_same_v<Detector, gpufeat::SIFT>)
        detector.detectAndComputeAsync(images, masks, features, queue);
    else
        detector.detectAsync(images, masks, features, queue);
}

template <class Check>
void forEachDetector(Check check) {
    check(*gpufeat::ORB::create());
    check(*gpufeat::ORB::create(300, 1.3F, 4, 19, 1, 2, cv::ORB::FAST_SCORE));
    const Ptr<gpufeat::ORB> spreading = gpufeat::ORB::create();
    spreading->setSpreadEvenly(true);
    check(*spreading);
    check(*gpufeat::SIFT::create());
    check(*gpufeat::SIFT::create(200));
    check(*gpufeat::FastFeatureDetector::create());
    check(*gpufeat::FastFeatureDetector::create(30, false));
    check(*gpufeat::GFTTDetector::create(0));
}

Mat photograph() { return sampleImage("box.png"); }

/// Each dot's features tie with those of the others.
Mat dotTarget(Size cells) {
    Mat cell(40, 40, CV_8U, Scalar(255));
    circle(cell, {20, 20}, 8, 0, FILLED, LINE_AA);
    return repeat(cell, cells.height, cells.width);
}

/// Newsprint with a pitch of 5 pixels, which has more SIFT keypoints than the stages can list.
Mat halftone(Size size) {
    Mat shades;
    GaussianBlur(Mat1f(noiseImage(size)), shades, {}, 3);
    normalize(shades, shades, 0, 255, NORM_MINMAX, CV_8U);
    Mat print(size, CV_8U);
    print.forEach<uchar>([&](uchar& pixel, const int* at) {
        const double screen = 128 + 64 * (std::cos((at[1] + at[0]) * 0.9) + std::cos((at[1] - at[0]) * 0.9));
        pixel = shades.at<uchar>(at) > screen ? 255 : 0;
    });
    GaussianBlur(print, print, {}, 0.7);
    return print;
}

TEST(Overflow, KeepsTheStrongestOfEachImageAndTheTrueTotal) {
    const Mats images{photograph(), 255 - photograph(), Mat(), dotTarget({8, 6}),
                      Mat(photograph().size(), CV_8U, 9)};
    forEachDetector([&](auto& detector) {
        std::vector<Features> all;
        for (const Mat& image : images)
            all.push_back(blockingResult(detector, image));
        const auto total = static_cast<int>(all[0].keypoints.size());
        ASSERT_GT(total, 150);
        for (const int capacity : {1, 77, total - 1, total, total + 1}) {
            SCOPED_TRACE(detector.getDefaultName() + format(", capacity %d", capacity));
            DeviceFeatures features(capacity);
            enqueue(detector, images, noArray(), features);
            for (int i = 0; i < features.imageCount(); ++i)
                EXPECT_SAME_FEATURES(copied(features, all[i], i), strongestOf(all[i], capacity));
            EXPECT_EQ(capacity < total,
                      bool(refuses([&] { downloaded(features); }, {format("room for %d", total)})));
        }
    });
}

TEST(OverflowKernels, RunOnTinyCases) {
    const Mat image = photograph()(Rect(60, 40, 80, 76)).clone();
    const auto check = [&](auto& detector) {
        const Features all = blockingResult(detector, image);
        ASSERT_GT(all.keypoints.size(), 5U);
        DeviceFeatures features(5);
        enqueue(detector, image, noArray(), features);
        EXPECT_SAME_FEATURES(copied(features, all), strongestOf(all, 5));
    };
    check(*gpufeat::ORB::create(30, 1.2F, 2, 15));
    check(*gpufeat::FastFeatureDetector::create());
}

TEST(Overflow, NoRowOfAnEarlierCallShows) {
    const UserQueue queue;
    const auto check = [&](auto container, auto& detector) {
        const Mat sparse = photograph()(Rect(40, 40, 120, 100));
        const Features all = blockingResult(detector, sparse);
        DeviceFeatures features(20000);
        // The first view comes after a refill, and the second follows a view.
        for (int turn = 0; turn < 2; ++turn) {
            enqueue(detector, photograph(), noArray(), features, queue.get());
            enqueue(detector, sparse, noArray(), features, queue.get());
            EXPECT_SAME_FEATURES(copied(features, all), all);
            std::vector<decltype(container)> views(3);
            features.view(views[0], views[1], views[2]);
            queue.wait();
            const Mats parts = copyEachToMat(views);
            EXPECT_SAME_FEATURES(
                validRows(parts[0], parts[1], parts[2], static_cast<int>(all.keypoints.size())), all);
        }
    };
    forEachDetector([&](auto& detector) {
        if (queue.get().backend() == gpufeat::BACKEND_CUDA)
            check(cuda::GpuMat(), detector);
        else
            check(UMat(), detector);
    });
}

TEST(Overflow, DefaultCapacityHoldsTheTiesOfADotTarget) {
    const Mat image = dotTarget({48, 27});
    const Ptr<gpufeat::ORB> orb = gpufeat::ORB::create();
    const Features all = blockingResult(*orb, image);
    ASSERT_GT(all.keypoints.size(), 1500U);
    DeviceFeatures features;
    enqueue(*orb, image, noArray(), features);
    EXPECT_SAME_FEATURES(downloaded(features), all);
}

TEST(Overflow, DefaultCapacityHoldsFastsDensestPattern) {
    const Mat image = dotGrid({101, 75}, 2).mul(noiseImage({101, 75}) | 128, 1.0 / 255);
    for (const bool suppresses : {true, false}) {
        const auto fast = gpufeat::FastFeatureDetector::create(1, suppresses);
        DeviceFeatures features;
        enqueue(*fast, image, noArray(), features);
        EXPECT_SAME_FEATURES(downloaded(features), blockingResult(*fast, image));
    }
}

/// Ties at the cut may be any of the equals.
void expectStrongest(const Features& actual, const Features& all, int capacity) {
    const Features expected = strongestOf(all, capacity);
    ASSERT_EQ(actual.keypoints.size(), expected.keypoints.size());
    const auto byResponse = [](const KeyPoint& a, const KeyPoint& b) { return a.response < b.response; };
    const float cut =
        std::min_element(expected.keypoints.begin(), expected.keypoints.end(), byResponse)->response;
    const auto isAbove = [&](const KeyPoint& keypoint) { return keypoint.response > cut; };
    EXPECT_SAME_FEATURES(featuresWhere(actual, isAbove), featuresWhere(expected, isAbove));
    size_t next = 0;
    EXPECT_SAME_FEATURES(actual, featuresWhere(all, [&](const KeyPoint& keypoint) {
                             const bool isNext = next < actual.keypoints.size() && keypoint.response >= cut &&
                                                 textOf(keypoint) == textOf(actual.keypoints[next]);
                             next += isNext;
                             return isNext;
                         }));
}

/// The reference has room for every keypoint, so its lists cannot overflow.
Features withRoomForAll(gpufeat::SIFT& sift, const Mat& image, const Mat& mask) {
    DeviceFeatures roomy(image.size().area());
    enqueue(sift, image, mask, roomy);
    return downloaded(roomy);
}

TEST(Overflow, SiftKeepsTheStrongestOfADensePattern) {
    Mat dots;
    dilate(dotGrid({240, 180}, 6), dots, Mat::ones(2, 2, CV_8U));
    using Change = std::function<void(gpufeat::SIFT&)>;
    const std::vector<Change> changes{[](auto&) {}, [](auto& sift) { sift.setNFeatures(2000); },
                                      [](auto& sift) {
                                          sift.setNFeatures(900);
                                          sift.setLimitKind(gpufeat::SIFT::KEEP_COARSEST);
                                      }};
    for (const Mat& image : {halftone({480, 360}), dots})
        for (size_t i = 0; i < changes.size(); ++i) {
            SCOPED_TRACE(format("%d columns, setting %zu", image.cols, i));
            const Ptr<gpufeat::SIFT> sift = siftWith(changes[i]);
            const Mat mask = i == 2 ? patternedMask(image.size()) : Mat();
            const Features all = withRoomForAll(*sift, image, mask);
            // More than the lists' usual room.
            EXPECT_TRUE(i > 0 || all.keypoints.size() > image.total() / 16 + 4096) << all.keypoints.size();
            EXPECT_SAME_FEATURES(blockingResult(*sift, image, mask), all);
            DeviceFeatures features(i == 1 ? 0 : 300);
            enqueue(*sift, Mats{image, image}, Mats{mask, mask}, features);
            expectStrongest(copied(features, all, 1), all, features.capacity());
            EXPECT_SAME_FEATURES(copied(features, all, 0), copied(features, all, 1));
        }
}

TEST(CudaOverflowKernels, RunOnADensePattern) {
    const Ptr<gpufeat::SIFT> sift = gpufeat::SIFT::create(500);
    const Mat image = halftone({480, 360});
    DeviceFeatures features(50);
    enqueue(*sift, image, noArray(), features);
    const Features all = withRoomForAll(*sift, image, {});
    expectStrongest(copied(features, all), all, 50);
}

} // namespace
} // namespace opencv_test
