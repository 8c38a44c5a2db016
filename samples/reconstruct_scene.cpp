// Finds the camera's motion between two photographs, and the points in space that both of them show.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdlib>
#include <iostream>

namespace {

constexpr double maxDepth = 50; // in units of the distance between the two cameras
constexpr int minInliers = 15;

struct ScenePoint {
    cv::Point2f pixel;
    cv::Vec3d position;
};

/// The points on the photograph and from above, from red for near to blue for far.
cv::Mat draw(const cv::Mat& photo, const std::vector<ScenePoint>& points, const cv::Vec3d& secondCamera) {
    const int side = photo.rows;
    double range = 0;
    for (const ScenePoint& point : points)
        range += 2 * point.position[2] / static_cast<double>(points.size());
    cv::Mat plan(side, side, CV_8UC3, cv::Scalar::all(255));
    cv::Mat colours(256, 1, CV_8UC1);
    for (int i = 0; i < colours.rows; ++i)
        colours.at<uchar>(i) = static_cast<uchar>(255 - i);
    cv::applyColorMap(colours, colours, cv::COLORMAP_TURBO);
    const auto onPlan = [&](const cv::Vec3d& point) {
        return cv::Point2d(0.5 + 0.8 * point[0] / range, 0.82 - 0.8 * point[2] / range) * side;
    };
    for (const ScenePoint& point : points) {
        const cv::Scalar colour =
            colours.at<cv::Vec3b>(cv::saturate_cast<uchar>(255 * point.position[2] / range));
        cv::circle(photo, point.pixel, 4, colour, cv::FILLED, cv::LINE_AA);
        cv::circle(plan, onPlan(point.position), 2, colour, cv::FILLED, cv::LINE_AA);
    }
    for (const cv::Vec3d& camera : {cv::Vec3d(), secondCamera})
        cv::drawMarker(plan, onPlan(camera), cv::Scalar::all(0), cv::MARKER_TRIANGLE_UP, 12, 2);
    cv::Mat picture;
    cv::hconcat(photo, plan, picture);
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    const double f = argc == 5 ? std::strtod(argv[3], nullptr) : 0;
    if (!(f > 0)) {
        std::cerr << "usage: " << argv[0] << " FIRST SECOND FOCAL_LENGTH_IN_PIXELS PICTURE\n";
        return 2;
    }
    const cv::Mat first = readImage(argv[1]);
    const cv::Mat second = readImage(argv[2]);
    if (first.size() != second.size())
        throw std::runtime_error("the photographs must be from one camera, and have one size");

    const auto sift = cv::gpufeat::SIFT::create(0, 3, /*contrastThreshold*/ 0.01);
    std::vector<std::vector<cv::KeyPoint>> keypoints;
    std::vector<cv::Mat> descriptors;
    sift->detectAndComputeBatch(std::vector<cv::Mat>{first, second}, cv::noArray(), keypoints, descriptors);
    const cv::gpufeat::MatchFilter tests(/*ratio*/ 0.8F, /*mutual*/ true);
    std::vector<cv::DMatch> matches;
    cv::gpufeat::BFMatcher().matchFiltered(descriptors[0], descriptors[1], matches, tests);
    std::vector<cv::Point2f> pixels1;
    std::vector<cv::Point2f> pixels2;
    for (const cv::DMatch& match : matches) {
        pixels1.push_back(keypoints[0][match.queryIdx].pt);
        pixels2.push_back(keypoints[1][match.trainIdx].pt);
    }

    const cv::Matx33d K(f, 0, first.cols / 2.0, 0, f, first.rows / 2.0, 0, 0, 1);
    cv::Mat inliers;
    const cv::Mat E =
        cv::gpufeat::findEssentialMat(pixels1, pixels2, K, cv::gpufeat::RANSAC, 0.999, 1, inliers);
    if (E.empty() || cv::countNonZero(inliers) < minInliers)
        throw std::runtime_error("no reconstruction: the photographs have too little in common");

    cv::Matx33d R;
    cv::Vec3d t;
    cv::Mat homogeneous;
    cv::gpufeat::recoverPose(E, pixels1, pixels2, K, R, t, maxDepth, inliers, homogeneous);
    std::vector<ScenePoint> points;
    for (int i = 0; i < homogeneous.cols; ++i) {
        const cv::Vec4d xyzw = homogeneous.col(i);
        if (inliers.at<uchar>(i))
            points.push_back({pixels1[i], cv::Vec3d(xyzw.val) / xyzw[3]});
    }
    if (points.empty())
        throw std::runtime_error("no reconstruction: the camera has moved too little");

    writeImage(argv[4], draw(first, points, -(R.t() * t)));
    const double turn = std::acos(std::min(1.0, (cv::trace(R) - 1) / 2)) * 180 / CV_PI;
    std::cout << cv::format("%zu matches, %zu points; the camera turned by %.1f degrees\n", matches.size(),
                            points.size(), turn);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
