// Turns a rectified stereo pair, such as OpenCV's aloeL.jpg and aloeR.jpg, into a coloured disparity picture
// and a PLY point cloud. OpenCV's CPU code does the matching.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgproc.hpp>
#if CV_VERSION_MAJOR < 5
#include <opencv2/calib3d.hpp>
#else
#include <opencv2/stereo.hpp>
#endif

#include <fstream>
#include <iostream>

namespace {

/// In pixels, and below 0 where there is no match.
cv::Mat disparitiesOf(const cv::Mat& left, const cv::Mat& right, int count) {
    constexpr int block = 5;
    constexpr int samples = 3 * block * block;
    cv::Mat sixteenths;
    cv::StereoSGBM::create(0, count, block, 8 * samples, 32 * samples, 1, 63, 10, 400, 2,
                           cv::StereoSGBM::MODE_SGBM_3WAY)
        ->compute(left, right, sixteenths);
    cv::Mat disparities;
    sixteenths.convertTo(disparities, CV_32F, 1.0 / 16);
    return disparities;
}

/// Writes the points of the pixels in `mask`, and returns their number.
int writeCloud(const std::string& path, const cv::Mat& points, const cv::Mat& colours, const cv::Mat& mask) {
    std::vector<cv::Point> pixels;
    cv::findNonZero(mask, pixels);
    std::ofstream file(path);
    file << "ply\nformat ascii 1.0\nelement vertex " << pixels.size()
         << "\nproperty float x\nproperty float y\nproperty float z\n"
            "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
    for (const cv::Point& pixel : pixels) {
        const auto& point = points.at<cv::Vec3f>(pixel);
        const auto& bgr = colours.at<cv::Vec3b>(pixel);
        file << cv::format("%g %g %g %d %d %d\n", point[0], point[1], point[2], bgr[2], bgr[1], bgr[0]);
    }
    if (!file.flush())
        throw std::runtime_error("cannot write " + path);
    return static_cast<int>(pixels.size());
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 5) {
        std::cerr << "usage: " << argv[0] << " LEFT RIGHT PICTURE CLOUD.ply\n";
        return 2;
    }
    const cv::Mat left = readImage(argv[1]);
    const cv::Mat right = readImage(argv[2]);
    if (left.size() != right.size())
        throw std::runtime_error("the two photographs differ in size");
    const int count = 16 * cv::divUp(left.cols, 16 * 6); // a sixth of the width
    const cv::Mat disparities = disparitiesOf(left, right, count);
    const cv::Mat matched = disparities >= 1;

    cv::Mat picture;
    cv::gpufeat::drawColorDisp(disparities, picture, count);
    picture.setTo(cv::Scalar(0, 0, 0, 255), ~matched);
    writeImage(argv[3], picture);

    // A guess at stereoRectify's Q: in baselines, with y up and z toward the viewer.
    const double focalLength = 0.8 * left.cols;
    const cv::Matx44d q(1, 0, 0, -left.cols / 2.0, 0, -1, 0, left.rows / 2.0, 0, 0, 0, -focalLength, 0, 0, 1,
                        0);
    cv::Mat points;
    cv::gpufeat::reprojectImageTo3D(disparities, points, q);
    std::cout << writeCloud(argv[4], points, left, matched) << " points written to " << argv[4] << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
