// Stitches a panorama, and compares the time and the result with those of cv::Stitcher.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/gpufeat/stitching.hpp>

#include <iostream>

namespace {

template <class Stitcher, class Sift, class Plane, class Cylinder>
cv::Ptr<Stitcher> stitcherFor(const std::string& features, const std::string& surface) {
    cv::Ptr<Stitcher> stitcher = Stitcher::create(surface == "scan" ? Stitcher::SCANS : Stitcher::PANORAMA);
    if (features == "sift")
        stitcher->setFeaturesFinder(Sift::create());
    else if (features != "orb")
        throw std::runtime_error("--features is '" + features + "'; it must be orb or sift");
    if (surface == "plane")
        stitcher->setWarper(cv::makePtr<Plane>());
    else if (surface == "cylinder")
        stitcher->setWarper(cv::makePtr<Cylinder>());
    else if (surface != "sphere" && surface != "scan")
        throw std::runtime_error("--surface is '" + surface +
                                 "'; it must be plane, cylinder, sphere or scan");
    return stitcher;
}

/// Prints the time of a second stitch, since the first also pays for starting the device.
template <class Stitcher>
cv::Stitcher::Status timeStitch(const char* library, Stitcher& stitcher, const std::vector<cv::Mat>& images,
                                cv::Mat& panorama) {
    stitcher.stitch(images, panorama);
    cv::TickMeter timer;
    timer.start();
    const cv::Stitcher::Status status = stitcher.stitch(images, panorama);
    timer.stop();
    std::cout << cv::format("%-8s%9.1f ms, with %zu photographs", library, timer.getTimeMilli(),
                            status == cv::Stitcher::OK ? stitcher.component().size() : 0)
              << std::endl;
    return status;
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
    const auto features = options.get<std::string>("features");
    const auto surface = options.get<std::string>("surface");
    const auto output = options.get<std::string>("output");
    requireImageEnding(output);
    namespace gpu = cv::gpufeat;
    const auto own =
        stitcherFor<gpu::Stitcher, gpu::SIFT, gpu::PlaneWarper, gpu::CylindricalWarper>(features, surface);
    const auto stock =
        stitcherFor<cv::Stitcher, cv::SIFT, cv::PlaneWarper, cv::CylindricalWarper>(features, surface);
    std::vector<cv::Mat> images(paths.size());
    std::transform(paths.begin(), paths.end(), images.begin(),
                   [](const auto& path) { return readImage(path); });
    std::cout << gpu::deviceInfo() << "\n";

    cv::Mat panorama;
    const cv::Stitcher::Status status = timeStitch("gpufeat", *own, images, panorama);
    if (status != cv::Stitcher::OK)
        throw std::runtime_error(
            status == cv::Stitcher::ERR_NEED_MORE_IMGS
                ? "no panorama: no two photographs overlap enough; --features=sift finds more"
                : "no panorama: the photographs do not fit a camera that only turns");
    writeImage(output, panorama);
    for (const int number : own->leftOut())
        std::cout << "Left out " << paths[number] << "\n";

    cv::Mat expected;
    timeStitch("OpenCV", *stock, images, expected);
    cv::ocl::setUseOpenCL(false);
    stock->setTransform(images, own->cameras(), own->component());
    stock->composePanorama(expected);
    if (expected.size() == panorama.size())
        std::cout << cv::format("From the same cameras, the two agree to %.1f dB\n",
                                cv::PSNR(panorama, expected));
    std::cout << own->component().size() << " of " << images.size() << " photographs, " << panorama.cols
              << "x" << panorama.rows << ", in " << output << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
