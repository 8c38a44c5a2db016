#pragma once

// What the manual's C++ examples take for granted: a struct for each page, with the names that they use.

#include "geometry/geometry_scenes.hpp"
#include "support/sample_images.hpp"

#include <gtest/gtest.h>
#include <opencv2/gpufeat.hpp>
#ifdef GPUFEAT_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

namespace given {

inline bool hasGpuMat() {
    return cv::cuda::getCudaEnabledDeviceCount() > 0 && cv::gpufeat::deviceInfo().rfind("CUDA", 0) == 0;
}

inline cv::Mat photograph(int left = 200, int flags = cv::IMREAD_GRAYSCALE) {
    return opencv_test::sampleImage("graf1.png", flags)(cv::Rect(left, 200, 320, 240)).clone();
}

inline cv::Mat floats(cv::Size size, int channels = 1) {
    return opencv_test::noiseImage(size, 1, CV_32FC(channels));
}

struct AnyPage {
    cv::Mat image = photograph();
    cv::Mat mask = opencv_test::patternedMask(image.size());
    cv::gpufeat::Queue stream;
};

struct DetectorPage : AnyPage {
    cv::Ptr<cv::gpufeat::ORB> orb = cv::gpufeat::ORB::create();
    std::vector<cv::Mat> images{image, photograph(210)};
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
    cv::gpufeat::DeviceFeatures features;
};

using ReadmePage = DetectorPage;

struct DetectorsPage : DetectorPage {
    cv::Mat left = images[0], right = images[1];
    std::vector<cv::Point2f> tracked{{50, 60}, {200, 100}}, fresh;
};

struct MatchingPage : DetectorPage {
    cv::gpufeat::BFMatcher matcher{cv::NORM_HAMMING};
    cv::gpufeat::MatchFilter filter;
    cv::Mat query = opencv_test::noiseImage({32, 50}, 1), train = opencv_test::noiseImage({32, 60}, 2);
    cv::Mat predictedPoints = floats({2, query.rows}), trainPoints = floats({2, train.rows});
    std::vector<cv::Mat> descriptors{query, train, query};
    std::vector<cv::Point2f> predictedPlaces = std::vector<cv::Point2f>(query.rows, {160, 120});
    std::vector<cv::DMatch> matches;
    std::vector<std::vector<cv::DMatch>> lists;
};

struct GeometryPage {
    opencv_test::MatchedScene scene{{}};
    std::vector<cv::Point2f> points1 = scene.first, points2 = scene.second;
    cv::Ptr<cv::gpufeat::SIFT> sift = cv::gpufeat::SIFT::create();
    cv::gpufeat::BFMatcher matcher;
    std::vector<cv::Mat> twoImages{photograph(), photograph(210)};
};

struct TrackingPage : AnyPage {
    cv::Mat before = image, after = photograph(203);
    std::vector<cv::Mat> frames{before, after};
    std::vector<cv::Point2f> points{{50, 60}, {200, 100}}, moved;
    std::vector<uchar> status;
    cv::Ptr<cv::gpufeat::PointTracker> tracker = cv::gpufeat::PointTracker::create(50);
    double fx = 400, fy = 400, cx = 160, cy = 120;
};

struct TemplatesPage : AnyPage {
    cv::Mat templ = image(cv::Rect(100, 80, 48, 40)), scores;
    std::vector<cv::Mat> templates{templ, templ.rowRange(0, 20)};
};

struct TemplateSearchPage : AnyPage {
    // The other page's part is so plain that a search over angles and scales takes minutes on PoCL.
    cv::Mat part = image(cv::Rect(100, 60, 120, 110)), mask;
    cv::Ptr<cv::gpufeat::TemplateSearch> finder = cv::gpufeat::TemplateSearch::create();
    std::vector<cv::gpufeat::TemplateMatch> matches;
};

struct ImageOperationsPage : AnyPage {
    cv::Mat weights = floats({9, 7}), disparity = image, result;
    cv::Matx44d Q{1, 0, 0, -160, 0, 1, 0, -120, 0, 0, 0, 400, 0, 0, 10, 0};
};

struct FourierPage {
    cv::Mat image = floats({40, 40}), filter = image.t(), moved = image.clone();
};

struct WarpingPage : AnyPage {
    cv::Mat warped, xMap = floats(image.size()), yMap = xMap;
    cv::Matx33f H = cv::Matx33f::eye();
};

struct StitchingPage {
    std::vector<cv::Mat> images{photograph(200, cv::IMREAD_COLOR), photograph(320, cv::IMREAD_COLOR)};
    cv::Mat panorama;
};

struct ResidualsPage {
    cv::Mat observed = floats({17, 32}, 2), reference = observed * 0.9, variances = floats({17, 1}) + 1;
    std::vector<cv::Mat> observedList{observed, reference}, referenceList{reference, observed};
    cv::Mat image = floats({40, 40}), projection = image * 0.9, imageVariances = floats({21, 1}) + 1;
    cv::Mat counts, divergences, p, q;
};

struct DevicesPage : AnyPage {
    cv::gpufeat::Queue queue;
    cv::Mat response, sums;
    std::vector<cv::Ptr<cv::gpufeat::ORB>> detectors;
};

struct MigrationPage : DetectorPage {
    cv::Mat result;
};

#ifdef GPUFEAT_HAVE_CUDA
struct DeviceArraysPage {
    cv::cuda::GpuMat image{photograph()}, spare{image.rows + 1, image.cols + 1, CV_32SC1};
    int rows = image.rows, cols = image.cols;
    void *pixels = image.data, *room = spare.data;
    size_t pitch = image.step, roomPitch = spare.step;
    cudaStream_t stream = cudaStreamPerThread;
};
#endif

} // namespace given
