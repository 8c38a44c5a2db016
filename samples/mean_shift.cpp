// Shows a photograph beside its mean-shift filtering and its segmentation.

#include <opencv2/gpufeat.hpp>
#include <opencv2/imgcodecs.hpp>

#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 3 && argc != 6) {
        std::cerr << "usage: " << argv[0] << " PHOTOGRAPH PICTURE [SP SR MINSIZE]\n";
        return 2;
    }
    const cv::Mat image = cv::imread(argv[1]);
    if (image.empty())
        throw std::runtime_error(std::string("cannot read ") + argv[1] + " as an image");
    const auto meanShift =
        argc == 6 ? cv::gpufeat::MeanShift::create(std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5]))
                  : cv::gpufeat::MeanShift::create(10, 20, 50);
    meanShift->setTightJoins(true);
    cv::Mat filtered;
    meanShift->filter(image, filtered);
    cv::Mat segmented;
    cv::Mat labels;
    meanShift->segment(image, segmented, labels);

    cv::Mat picture;
    cv::hconcat(std::vector{image, filtered, segmented}, picture);
    if (!cv::imwrite(argv[2], picture))
        throw std::runtime_error(std::string("cannot write ") + argv[2]);
    std::cout << cv::norm(labels, cv::NORM_INF) + 1 << " regions drawn in " << argv[2] << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
