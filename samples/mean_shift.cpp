// Shows a photograph beside its mean-shift filtering and its segmentation.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    const cv::CommandLineParser options =
        parseOptions(argc, argv,
                     "{help h||}{@photograph||}{@picture||where to draw}{@sp|10|the window's radius}"
                     "{@sr|20|the colour radius}{@minsize|50|the fewest pixels in a region}");
    const auto picturePath = options.get<std::string>("@picture");
    const int sp = options.get<int>("@sp");
    const int sr = options.get<int>("@sr");
    const int minsize = options.get<int>("@minsize");
    if (options.has("help") || picturePath.empty() || !options.check()) {
        options.printErrors();
        options.printMessage();
        return 2;
    }
    const cv::Mat image = readImage(options.get<std::string>("@photograph"));
    const auto meanShift = cv::gpufeat::MeanShift::create(sp, sr, minsize);
    cv::Mat filtered;
    meanShift->filter(image, filtered);
    cv::Mat segmented;
    cv::Mat labels;
    meanShift->segment(image, segmented, labels);

    cv::Mat picture;
    cv::hconcat(std::vector{image, filtered, segmented}, picture);
    writeImage(picturePath, picture);
    std::cout << cv::norm(labels, cv::NORM_INF) + 1 << " regions drawn in " << picturePath << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
