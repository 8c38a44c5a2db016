// Matches two photographs with gpufeat and with OpenCV's CPU code, and compares the times and the results.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>

#include <algorithm>
#include <functional>
#include <iostream>
#include <map>

namespace {

constexpr int featureCount = 2000;
constexpr float ratio = 0.75F;

struct Features {
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
};

struct Result {
    Features features[2];
    std::vector<cv::DMatch> matches;
    double milliseconds = 0;
};

/// The median of a few calls, because the first one starts the device.
double millisecondsOf(const std::function<void()>& work) {
    std::vector<double> times(5);
    for (double& time : times) {
        cv::TickMeter timer;
        timer.start();
        work();
        timer.stop();
        time = timer.getTimeMilli();
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

template <class Detector>
Result matchOnGpu(Detector& detector, const std::vector<cv::Mat>& images) {
    const cv::gpufeat::BFMatcher matcher(detector.defaultNorm());
    cv::gpufeat::DeviceFeatures features;
    cv::gpufeat::DeviceMatches matches;
    // Ties can take an image beyond the usual capacity, so a trial run finds out what these two need.
    detector.detectAndComputeAsync(images, cv::noArray(), features);
    if (const int needed = std::max(features.total(0), features.total(1)); needed > features.capacity())
        features = cv::gpufeat::DeviceFeatures(needed);

    Result result;
    result.milliseconds = millisecondsOf([&] {
        detector.detectAndComputeAsync(images, cv::noArray(), features);
        matcher.matchFeaturesAsync(features, features, {{0, 1}}, matches, cv::gpufeat::MatchFilter(ratio));
        matches.download(result.matches); // the only wait
    });
    for (int i = 0; i < 2; ++i)
        features.download(result.features[i].keypoints, result.features[i].descriptors, i);
    return result;
}

/// Lowe's ratio test.
std::vector<cv::DMatch> cpuMatches(const Features (&features)[2], int norm) {
    std::vector<std::vector<cv::DMatch>> nearest;
    if (!features[0].keypoints.empty() && !features[1].keypoints.empty())
        cv::BFMatcher(norm).knnMatch(features[0].descriptors, features[1].descriptors, nearest, 2);
    std::vector<cv::DMatch> matches;
    for (const std::vector<cv::DMatch>& two : nearest)
        if (two.size() == 1 || two[0].distance < ratio * two[1].distance)
            matches.push_back(two[0]);
    return matches;
}

Result matchOnCpu(cv::Feature2D& detector, const std::vector<cv::Mat>& images) {
    Result result;
    result.milliseconds = millisecondsOf([&] {
        for (int i = 0; i < 2; ++i)
            detector.detectAndCompute(images[i], cv::noArray(), result.features[i].keypoints,
                                      result.features[i].descriptors);
        result.matches = cpuMatches(result.features, detector.defaultNorm());
    });
    return result;
}

/// Orders differ, so each of OpenCV's keypoints is looked for among all of gpufeat's.
void printAgreement(const char* which, const Features& ours, const Features& theirs) {
    int found = 0;
    int sameDescriptor = 0;
    for (int i = 0; i < theirs.descriptors.rows; ++i) {
        const cv::KeyPoint& wanted = theirs.keypoints[i];
        const auto twin =
            std::find_if(ours.keypoints.begin(), ours.keypoints.end(), [&](const cv::KeyPoint& k) {
                return cv::norm(k.pt - wanted.pt) < 0.01 && std::abs(k.size - wanted.size) < 0.01 &&
                       std::abs(k.angle - wanted.angle) < 0.1;
            });
        if (twin == ours.keypoints.end())
            continue;
        ++found;
        const cv::Mat descriptor = ours.descriptors.row(static_cast<int>(twin - ours.keypoints.begin()));
        sameDescriptor += cv::norm(descriptor, theirs.descriptors.row(i), cv::NORM_INF) == 0;
    }
    std::cout << "In the " << which << " image gpufeat has " << found << " of OpenCV's "
              << theirs.keypoints.size() << " keypoints, " << sameDescriptor
              << " with the very same descriptor.\n";
}

void print(const char* library, const Result& result) {
    std::cout << cv::format("  %-8s %9.3f ms  %zu and %zu features, %zu matches\n", library,
                            result.milliseconds, result.features[0].keypoints.size(),
                            result.features[1].keypoints.size(), result.matches.size());
}

template <class Ours, class Theirs>
void matchAndCompare(const std::vector<cv::Mat>& images) {
    const cv::Ptr<Ours> detector = Ours::create(featureCount);
    const Result ours = matchOnGpu(*detector, images);
    const Result theirs = matchOnCpu(*Theirs::create(featureCount), images);
    print("gpufeat", ours);
    print("OpenCV", theirs);
    const std::vector<cv::DMatch> expected = cpuMatches(ours.features, detector->defaultNorm());
    const bool isSame = std::equal(ours.matches.begin(), ours.matches.end(), expected.begin(), expected.end(),
                                   [](const cv::DMatch& a, const cv::DMatch& b) {
                                       return a.queryIdx == b.queryIdx && a.trainIdx == b.trainIdx &&
                                              a.distance == b.distance;
                                   });
    for (int i = 0; i < 2; ++i)
        printAgreement(i == 0 ? "first" : "second", ours.features[i], theirs.features[i]);
    std::cout << "Given gpufeat's descriptors, cv::BFMatcher finds " << (isSame ? "the same" : "OTHER")
              << " matches.\n";
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, void (*)(const std::vector<cv::Mat>&)> detectors{
        {"orb", matchAndCompare<cv::gpufeat::ORB, cv::ORB>},
        {"sift", matchAndCompare<cv::gpufeat::SIFT, cv::SIFT>}};
    const auto detector = detectors.find(argc == 4 ? argv[3] : "orb");
    if (argc < 3 || argc > 4 || detector == detectors.end()) {
        std::cerr << "usage: " << argv[0] << " FIRST SECOND [orb|sift]\n";
        return 2;
    }
    const std::vector<cv::Mat> images{readImage(argv[1]), readImage(argv[2])};
    const std::string devices = cv::gpufeat::deviceInfo();
    std::cout << "Device: " << devices.substr(0, devices.find('\n')) << "\n"
              << "From two images to their matches, with " << detector->first << ":\n";

    detector->second(images);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
