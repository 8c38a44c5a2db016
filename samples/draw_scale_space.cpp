// Draws SIFT's pyramid for a photograph: a row for each octave, with its Gaussian levels and their keypoints
// on the left and its differences of Gaussians on the right.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>

namespace {

using Sift = cv::gpufeat::SIFT;

constexpr int panelWidth = 320;

cv::Mat panelOf(const cv::Mat& level, cv::Size size, double gain, double offset) {
    cv::Mat panel;
    level.convertTo(panel, CV_8U, gain, offset);
    cv::resize(panel, panel, size, 0, 0, level.cols > size.width ? cv::INTER_AREA : cv::INTER_NEAREST);
    cv::cvtColor(panel, panel, cv::COLOR_GRAY2BGR);
    return panel;
}

/// The keypoints found on one level, scaled to a panel. KeyPoint::octave packs the octave and the layer.
std::vector<cv::KeyPoint> keypointsOn(const std::vector<cv::KeyPoint>& all, int octave, int layer,
                                      float scale) {
    std::vector<cv::KeyPoint> found;
    for (const cv::KeyPoint& keypoint : all)
        if ((keypoint.octave & 0xFFFF) == ((octave & 255) | layer << 8))
            found.emplace_back(keypoint.pt * scale, keypoint.size * scale, keypoint.angle);
    return found;
}

cv::Mat drawScaleSpace(Sift& sift, const cv::Mat& image, const std::vector<cv::KeyPoint>& keypoints) {
    const float scale = float{panelWidth} / static_cast<float>(std::max(image.cols, image.rows));
    const cv::Size size = cv::Size2f(image.size()) * scale + cv::Size2f(1, 1);
    const cv::Range octaves = sift.getOctaves(image.size());
    if (octaves.empty())
        throw std::runtime_error("the image is too small for SIFT");
    cv::Mat picture;
    for (int octave = octaves.start; octave < octaves.end; ++octave) {
        std::vector<cv::Mat> gaussians;
        std::vector<cv::Mat> differences;
        for (int layer = 1; layer <= sift.getNOctaveLayers(); ++layer) {
            cv::Mat level;
            sift.readLevel(image, Sift::LEVEL_GAUSSIAN, octave, layer, level);
            cv::Mat& panel = gaussians.emplace_back(panelOf(level, size, 1, 0));
            cv::drawKeypoints(panel, keypointsOn(keypoints, octave, layer, scale), panel, {0, 255, 0},
                              cv::DrawMatchesFlags::DRAW_RICH_KEYPOINTS |
                                  cv::DrawMatchesFlags::DRAW_OVER_OUTIMG);
            cv::putText(panel, cv::format("octave %d, layer %d", octave, layer), {4, 16},
                        cv::FONT_HERSHEY_PLAIN, 1, {0, 255, 255});
            sift.readLevel(image, Sift::LEVEL_DIFFERENCE, octave, layer, level);
            differences.push_back(panelOf(level, size, 8, 128));
        }
        gaussians.insert(gaussians.end(), differences.begin(), differences.end());
        cv::Mat row;
        cv::hconcat(gaussians, row);
        picture.push_back(row);
    }
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " PHOTOGRAPH PICTURE\n";
        return 2;
    }
    const cv::Mat image = readImage(argv[1]);
    const cv::Ptr<Sift> sift = Sift::create();
    std::vector<cv::KeyPoint> keypoints;
    sift->detect(image, keypoints);
    writeImage(argv[2], drawScaleSpace(*sift, image, keypoints));
    std::cout << keypoints.size() << " keypoints drawn in " << argv[2] << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
