// Stitches overlapping photographs into a panorama.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/gpufeat/stitching.hpp>

#include <iostream>

namespace {

void chooseParts(cv::Stitcher& stitcher, const std::string& features, const std::string& surface) {
    if (features == "sift")
        stitcher.setFeaturesFinder(cv::gpufeat::SIFT::create());
    else if (features != "orb")
        throw std::runtime_error("--features is '" + features + "'; it must be orb or sift");
    if (surface == "plane")
        stitcher.setWarper(cv::makePtr<cv::gpufeat::PlaneWarper>());
    else if (surface == "cylinder")
        stitcher.setWarper(cv::makePtr<cv::gpufeat::CylindricalWarper>());
    else if (surface != "sphere" && surface != "scan")
        throw std::runtime_error("--surface is '" + surface +
                                 "'; it must be plane, cylinder, sphere or scan");
}

} // namespace

int main(int argc, char** argv) try {
    const cv::CommandLineParser options =
        parseOptions(argc, argv, "{help h||}{features|orb|}{surface|sphere|}{output|panorama.jpg|}");
    std::vector<std::string> paths;
    std::copy_if(argv + 1, argv + argc, std::back_inserter(paths),
                 [](const char* word) { return word[0] != '-'; });
    if (options.has("help") || paths.size() < 2) {
        std::cerr << "usage: " << argv[0]
                  << " PHOTO PHOTO... [--output=panorama.jpg] [--features=orb|sift] "
                     "[--surface=sphere|cylinder|plane|scan]\n";
        return 2;
    }
    const auto surface = options.get<std::string>("surface");
    const auto output = options.get<std::string>("output");
    requireImageEnding(output);
    std::vector<cv::Mat> images(paths.size());
    std::transform(paths.begin(), paths.end(), images.begin(),
                   [](const auto& path) { return readImage(path); });

    const cv::Stitcher::Mode mode = surface == "scan" ? cv::Stitcher::SCANS : cv::Stitcher::PANORAMA;
    const auto stitcher = cv::gpufeat::Stitcher::create(mode);
    chooseParts(*stitcher, options.get<std::string>("features"), surface);

    cv::Mat panorama;
    const cv::Stitcher::Status status = stitcher->stitch(images, panorama);
    if (status == cv::Stitcher::ERR_NEED_MORE_IMGS)
        throw std::runtime_error("no panorama: no two photographs overlap enough");
    if (status != cv::Stitcher::OK)
        throw std::runtime_error("no panorama: the photographs do not fit a camera that only turns");
    for (const int number : stitcher->leftOut())
        std::cout << "Left out " << paths[number] << "\n";

    writeImage(output, panorama);
    std::cout << stitcher->component().size() << " of " << images.size() << " photographs, " << panorama.cols
              << "x" << panorama.rows << ", in " << output << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
