#include "ops/orb/stock_sines.hpp"

#include <opencv2/gpufeat/opencv_versions.hpp>

namespace cv::gpufeat::impl {
namespace {

bool probeStock() {
    // At this angle the two round one point of the pattern to different pixels, which on these slopes decides
    // this bit by several grey levels.
    constexpr float degrees = 0x1.6e554ap+5F;
    constexpr int bit = 71;
    Mat_<uchar> image(64, 64);
    for (int y = 0; y < image.rows; ++y)
        for (int x = 0; x < image.cols; ++x)
            image(y, x) = static_cast<uchar>(16 * x + 12 * y);
    std::vector<KeyPoint> keypoints{{32, 32, 31, degrees}};
    Mat descriptor;
    cv::ORB::create()->compute(image, keypoints, descriptor);
    return (descriptor.at<uchar>(bit / 8) >> bit % 8 & 1) == 0;
}

} // namespace

bool stockUsesDoubleSines() {
    static const bool usesDouble = probeStock();
    return usesDouble;
}

Patch patchAt(int level, int x, int y, float degrees) {
    const float radians = degrees * static_cast<float>(CV_PI / 180);
    if (!stockUsesDoubleSines())
        return {level, x, y, std::cos(radians), std::sin(radians)};
    const double wide = radians;
    return {level, x, y, static_cast<float>(std::cos(wide)), static_cast<float>(std::sin(wide))};
}

} // namespace cv::gpufeat::impl
