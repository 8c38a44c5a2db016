// Matches two photographs with gpufeat's ORB, draws the matches, and compares it with stock ORB.

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <iostream>
#include <set>

namespace {

constexpr int featureCount = 2000;

struct Features {
    std::vector<cv::KeyPoint> keypoints;
    cv::Mat descriptors;
    double milliseconds = 0;
};

/// The time is the median of a few calls, because the first one starts the device.
Features extract(cv::Feature2D& detector, const cv::Mat& image) {
    Features features;
    std::vector<double> times(7);
    for (double& time : times) {
        cv::TickMeter timer;
        timer.start();
        detector.detectAndCompute(image, cv::noArray(), features.keypoints, features.descriptors);
        timer.stop();
        time = timer.getTimeMilli();
    }
    std::sort(times.begin(), times.end());
    features.milliseconds = times[times.size() / 2];
    return features;
}

/// How many features have the same fields and the same descriptor in both, in any order.
size_t countIdentical(const Features& ours, const Features& stock) {
    const auto keyOf = [](const Features& features, int i) {
        const cv::KeyPoint& k = features.keypoints[i];
        std::vector<float> key = features.descriptors.row(i);
        key.insert(key.end(), {k.pt.x, k.pt.y, k.size, k.angle, k.response, static_cast<float>(k.octave)});
        return key;
    };
    std::set<std::vector<float>> stockKeys;
    for (int i = 0; i < stock.descriptors.rows; ++i)
        stockKeys.insert(keyOf(stock, i));
    size_t identical = 0;
    for (int i = 0; i < ours.descriptors.rows; ++i)
        identical += stockKeys.count(keyOf(ours, i));
    return identical;
}

Features extractAndCompare(const std::string& path, const cv::Mat& image) {
    Features ours = extract(*cv::gpufeat::ORB::create(featureCount), image);
    const Features stock = extract(*cv::ORB::create(featureCount), image);
    std::cout << path << cv::format(" (%dx%d)\n", image.cols, image.rows)
              << cv::format("  cv::gpufeat::ORB %9.3f ms  %zu features\n", ours.milliseconds,
                            ours.keypoints.size())
              << cv::format("  cv::ORB          %9.3f ms  %zu features, %zu of them identical in gpufeat\n",
                            stock.milliseconds, stock.keypoints.size(), countIdentical(ours, stock));
    return ours;
}

/// Lowe's ratio test.
std::vector<cv::DMatch> distinctMatches(const Features& first, const Features& second) {
    std::vector<std::vector<cv::DMatch>> nearest;
    if (!first.keypoints.empty() && !second.keypoints.empty())
        cv::BFMatcher(cv::NORM_HAMMING).knnMatch(first.descriptors, second.descriptors, nearest, 2);
    std::vector<cv::DMatch> matches;
    for (const std::vector<cv::DMatch>& pair : nearest)
        if (pair.size() == 2 && pair[0].distance < 0.75F * pair[1].distance)
            matches.push_back(pair[0]);
    return matches;
}

cv::Mat readPhoto(const std::string& path) {
    cv::Mat image = cv::imread(path);
    if (image.empty())
        throw std::runtime_error("cannot read " + path + " as an image");
    return image;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: " << argv[0] << " FIRST SECOND PICTURE\n";
        return 2;
    }
    const cv::Mat firstImage = readPhoto(argv[1]);
    const cv::Mat secondImage = readPhoto(argv[2]);
    const std::string devices = cv::gpufeat::deviceInfo();
    std::cout << "Device: " << devices.substr(0, devices.find('\n')) << "\n";

    const Features first = extractAndCompare(argv[1], firstImage);
    const Features second = extractAndCompare(argv[2], secondImage);
    const std::vector<cv::DMatch> matches = distinctMatches(first, second);
    cv::Mat picture;
    cv::drawMatches(firstImage, first.keypoints, secondImage, second.keypoints, matches, picture,
                    cv::Scalar::all(-1), cv::Scalar::all(-1), {},
                    cv::DrawMatchesFlags::NOT_DRAW_SINGLE_POINTS);
    if (!cv::imwrite(argv[3], picture))
        throw std::runtime_error(std::string("cannot write ") + argv[3]);
    std::cout << matches.size() << " matches drawn in " << argv[3] << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
