// Matches two photographs, and draws the matches that agree with the geometry of the two views.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    const std::string features = argc == 5 ? argv[4] : "orb";
    if (argc < 4 || argc > 5 || (features != "orb" && features != "sift")) {
        std::cerr << "usage: " << argv[0] << " FIRST SECOND PICTURE [orb|sift]\n";
        return 2;
    }
    const cv::Mat first = readImage(argv[1]);
    const cv::Mat second = readImage(argv[2]);

    cv::Ptr<cv::Feature2D> detector = cv::gpufeat::ORB::create(2000);
    if (features == "sift")
        detector = cv::gpufeat::SIFT::create(2000);
    std::vector<cv::KeyPoint> keypoints1;
    std::vector<cv::KeyPoint> keypoints2;
    cv::Mat descriptors1;
    cv::Mat descriptors2;
    detector->detectAndCompute(first, cv::noArray(), keypoints1, descriptors1);
    detector->detectAndCompute(second, cv::noArray(), keypoints2, descriptors2);

    const cv::gpufeat::BFMatcher matcher(detector->defaultNorm());
    std::vector<cv::DMatch> matches;
    matcher.matchFiltered(descriptors1, descriptors2, matches, cv::gpufeat::MatchFilter(0.75F));

    std::vector<std::vector<cv::Point2f>> points(2);
    cv::KeyPoint::convert(keypoints1, points[0]);
    cv::KeyPoint::convert(keypoints2, points[1]);
    std::vector<std::vector<cv::Vec2i>> indices(1);
    for (const cv::DMatch& match : matches)
        indices[0].emplace_back(match.queryIdx, match.trainIdx);
    std::vector<cv::gpufeat::TwoViewGeometry> geometries;
    cv::gpufeat::TwoViewVerifier::create()->verify(points, {{0, 1}}, indices, geometries);
    const cv::gpufeat::TwoViewGeometry& geometry = geometries[0];

    if (geometry.kind == cv::gpufeat::PAIR_PLANAR_OR_PANORAMIC) {
        const cv::Size2f size = first.size();
        std::vector<cv::Point2f> corners{
            {0, 0}, {size.width, 0}, {size.width, size.height}, {0, size.height}};
        cv::perspectiveTransform(corners, corners, geometry.H);
        cv::polylines(second, std::vector<cv::Point>(corners.begin(), corners.end()), true, {0, 255, 0}, 3,
                      cv::LINE_AA);
    }
    std::vector<cv::DMatch> inliers(geometry.inliers.rows);
    for (int i = 0; i < geometry.inliers.rows; ++i)
        inliers[i] = {geometry.inliers.at<int>(i, 0), geometry.inliers.at<int>(i, 1), 0};
    cv::Mat picture;
    cv::drawMatches(first, keypoints1, second, keypoints2, inliers, picture, cv::Scalar::all(-1),
                    cv::Scalar::all(-1), {}, cv::DrawMatchesFlags::NOT_DRAW_SINGLE_POINTS);
    writeImage(argv[3], picture);
    std::cout << keypoints1.size() << " and " << keypoints2.size() << " features, " << matches.size()
              << " matches, " << inliers.size() << " verified\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
