#pragma once

// Inputs that the tests and the benchmark share, made from OpenCV's sample photographs.

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <cstdlib>

namespace opencv_test {

inline std::string samplePath(const std::string& name) {
    const char* folder = std::getenv("GPUFEAT_SAMPLE_DATA"); // NOLINT(concurrency-mt-unsafe)
    return std::string(folder ? folder : GPUFEAT_SAMPLE_DATA) + "/" + name;
}

inline cv::Mat sampleImage(const std::string& name, int flags = cv::IMREAD_GRAYSCALE) {
    const std::string path = samplePath(name);
    cv::Mat image = cv::imread(path, flags);
    if (image.empty())
        CV_Error(cv::Error::StsObjectNotFound,
                 "cannot read " + path + "; install opencv-doc or set GPUFEAT_SAMPLE_DATA");
    return image;
}

inline std::vector<std::string> photographNames() {
    return {"aero1.jpg",
            "aero3.jpg",
            "aloeL.jpg",
            "aloeR.jpg",
            "apple.jpg",
            "baboon.jpg",
            "basketball1.png",
            "blox.jpg",
            "board.jpg",
            "box.png",
            "box_in_scene.png",
            "building.jpg",
            "butterfly.jpg",
            "chicky_512.png",
            "ela_original.jpg",
            "fruits.jpg",
            "graf1.png",
            "graf3.png",
            "HappyFish.jpg",
            "home.jpg",
            "left.jpg",
            "left01.jpg",
            "leuvenA.jpg",
            "leuvenB.jpg",
            "licenseplate_motion.jpg",
            "messi5.jpg",
            "orange.jpg",
            "right07.jpg",
            "rubberwhale1.png",
            "smarties.png",
            "squirrel_cls.jpg",
            "starry_night.jpg",
            "stuff.jpg",
            "sudoku.png",
            "text_defocus.jpg"};
}

/// "hd" is 1920x1080 from six photographs, "4k" is that mirrored 2x2, and "small" its top-left 752x480.
inline cv::Mat mosaic(const std::string& size, int flags = cv::IMREAD_GRAYSCALE) {
    const char* names[] = {"graf1.png", "building.jpg",     "leuvenA.jpg",
                           "aloeL.jpg", "starry_night.jpg", "ela_original.jpg"};
    cv::Mat hd(1080, 1920, flags == cv::IMREAD_GRAYSCALE ? CV_8UC1 : CV_8UC3);
    for (int i = 0; i < 6; ++i)
        sampleImage(names[i], flags)(cv::Rect(0, 0, 640, 540))
            .copyTo(hd(cv::Rect(i % 3 * 640, i / 3 * 540, 640, 540)));
    if (size == "small")
        return hd(cv::Rect(0, 0, 752, 480)).clone();
    if (size == "hd")
        return hd;
    CV_Assert(size == "4k");
    cv::Mat large;
    cv::copyMakeBorder(hd, large, 0, hd.rows, 0, hd.cols, cv::BORDER_REFLECT);
    return large;
}

inline cv::Mat noiseImage(cv::Size size, int seed = 1, int type = CV_8UC1) {
    cv::Mat image(size, type);
    cv::RNG(seed).fill(image, cv::RNG::UNIFORM, 0, 256);
    return image;
}

/// Identical corners, which all tie.
inline cv::Mat dotGrid(cv::Size size, int spacing = 4) {
    cv::Mat image = cv::Mat::zeros(size, CV_8UC1);
    for (int y = 0; y < size.height; y += spacing)
        for (int x = 0; x < size.width; x += spacing)
            image.at<uchar>(y, x) = 255;
    return image;
}

/// Shapes with curved and straight edges, holes, and specks that the pyramid wears away.
inline cv::Mat patternedMask(cv::Size size) {
    cv::Mat mask = cv::Mat::zeros(size, CV_8UC1);
    cv::ellipse(mask, {size.width / 2, size.height / 2}, {size.width * 2 / 5, size.height / 3}, 20, 0, 360,
                255, cv::FILLED);
    mask.colRange(0, size.width / 4) = 255;
    cv::circle(mask, {size.width / 2, size.height / 2}, size.height / 9, 0, cv::FILLED);
    mask.setTo(0, noiseImage(size, 5) == 0);
    return mask;
}

} // namespace opencv_test
