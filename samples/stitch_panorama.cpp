// Stitches a panorama with cv::Stitcher on gpufeat's parts, and times each stage beside stock OpenCV.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#include <opencv2/gpufeat/stitching.hpp>
#include <opencv2/imgproc.hpp>

#include <functional>
#include <iostream>

namespace {

/// A stitcher and what it has made so far.
struct Run {
    const char* library;
    cv::Ptr<cv::Stitcher> stitcher = cv::Stitcher::create();
    std::vector<cv::detail::ImageFeatures> features = {};
    cv::Mat panorama = {};
    /// Why it gave up, if it did.
    std::string failure = {};
};

using Stage = std::function<void(Run&)>;

template <class Orb, class Sift, class Matcher, class Plane, class Cylinder, class Sphere>
Run runWith(const char* library, const std::string& features, const std::string& surface) {
    Run run{library};
    if (features == "orb")
        run.stitcher->setFeaturesFinder(Orb::create());
    else if (features == "sift")
        run.stitcher->setFeaturesFinder(Sift::create());
    else
        throw std::runtime_error("--features is '" + features + "'; it must be orb or sift");
    run.stitcher->setFeaturesMatcher(cv::makePtr<Matcher>());
    if (surface == "plane")
        run.stitcher->setWarper(cv::makePtr<Plane>());
    else if (surface == "cylinder")
        run.stitcher->setWarper(cv::makePtr<Cylinder>());
    else if (surface == "sphere")
        run.stitcher->setWarper(cv::makePtr<Sphere>());
    else
        throw std::runtime_error("--surface is '" + surface + "'; it must be plane, cylinder or sphere");
    return run;
}

void timeStage(const char* name, std::vector<Run>& runs, const Stage& stage) {
    std::cout << cv::format("%-28s", name) << std::flush;
    for (Run& run : runs) {
        cv::TickMeter timer;
        timer.start();
        if (run.failure.empty())
            stage(run);
        cv::ocl::finish();
        timer.stop();
        std::cout << (run.failure.empty() ? cv::format("%9.1f ms", timer.getTimeMilli()) : "      failed")
                  << std::flush;
    }
    std::cout << "\n";
}

void noteStatus(Run& run, cv::Stitcher::Status status) {
    if (status == cv::Stitcher::ERR_NEED_MORE_IMGS)
        run.failure = "no two photographs overlap enough; --features=sift finds more";
    else if (status != cv::Stitcher::OK)
        run.failure = "the photographs do not fit a camera that only turns";
}

std::vector<cv::UMat> atRegistrationSize(const std::vector<cv::UMat>& images, const cv::Stitcher& stitcher) {
    const double scale =
        std::min(1.0, std::sqrt(stitcher.registrationResol() * 1e6 / images[0].size().area()));
    std::vector<cv::UMat> small(images.size());
    for (size_t i = 0; i < images.size(); ++i)
        cv::resize(images[i], small[i], {}, scale, scale, cv::INTER_LINEAR_EXACT);
    return small;
}

void warpAll(cv::Stitcher& stitcher, const std::vector<cv::UMat>& images) {
    const std::vector<cv::detail::CameraParams> cameras = stitcher.cameras();
    const double zoom = 1 / stitcher.workScale();
    const auto warper = stitcher.warper()->create(static_cast<float>(cameras[0].focal * zoom));
    cv::UMat warped;
    for (size_t i = 0; i < cameras.size(); ++i) {
        const cv::Matx33f intrinsics = cv::Matx33d::diag({zoom, zoom, 1}) * cv::Matx33d(cameras[i].K());
        warper->warp(images[stitcher.component()[i]], intrinsics, cameras[i].R, cv::INTER_LINEAR,
                     cv::BORDER_REFLECT, warped);
    }
}

/// The time to find seams varies by half between cameras that are equally good, so both get the same.
void shareCameras(const cv::Stitcher& from, cv::Stitcher& to, const std::vector<cv::UMat>& images) {
    to.setTransform(images, from.cameras(), from.component());
    // New sizes can need new kernels, which `from` has compiled already. Composing uses the transform up.
    cv::Mat unused;
    to.composePanorama(unused);
    to.setTransform(images, from.cameras(), from.component());
}

/// The indented stages are run by themselves as well, since cv::Stitcher does not time its own.
void stitch(std::vector<Run>& runs, const std::vector<cv::UMat>& images) {
    std::cout << cv::format("%40s%12s\n", runs[0].library, runs[1].library);
    timeStage("First stitch, with start-up", runs,
              [&](Run& run) { noteStatus(run, run.stitcher->stitch(images, run.panorama)); });
    const std::vector<cv::UMat> small = atRegistrationSize(images, *runs[0].stitcher);
    timeStage("  finding features", runs, [&](Run& run) {
        cv::detail::computeImageFeatures(run.stitcher->featuresFinder(), small, run.features);
    });
    timeStage("  matching pairs", runs, [](Run& run) {
        std::vector<cv::detail::MatchesInfo> matches;
        (*run.stitcher->featuresMatcher())(run.features, matches);
    });
    timeStage("Registration, with cameras", runs,
              [&](Run& run) { noteStatus(run, run.stitcher->estimateTransform(images)); });
    if (runs[0].failure.empty() && runs[1].failure.empty())
        shareCameras(*runs[0].stitcher, *runs[1].stitcher, images);
    timeStage("  warping", runs, [&](Run& run) { warpAll(*run.stitcher, images); });
    timeStage("Composition, with blending", runs,
              [](Run& run) { noteStatus(run, run.stitcher->composePanorama(run.panorama)); });
}

std::vector<cv::UMat> readPhotos(const std::vector<std::string>& paths) {
    std::vector<cv::UMat> images;
    for (const std::string& path : paths) {
        std::cout << "Reading " << path << std::endl;
        readImage(path).copyTo(images.emplace_back());
    }
    return images;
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
                     "[--surface=sphere|cylinder|plane]\n";
        return 2;
    }
    const auto features = options.get<std::string>("features");
    const auto surface = options.get<std::string>("surface");
    const auto output = options.get<std::string>("output");
    requireImageEnding(output);
    namespace gpu = cv::gpufeat;
    std::vector<Run> runs{runWith<gpu::ORB, gpu::SIFT, gpu::BestOf2NearestMatcher, gpu::PlaneWarper,
                                  gpu::CylindricalWarper, gpu::SphericalWarper>("gpufeat", features, surface),
                          runWith<cv::ORB, cv::SIFT, cv::detail::BestOf2NearestMatcher, cv::PlaneWarper,
                                  cv::CylindricalWarper, cv::SphericalWarper>("OpenCV", features, surface)};
    const std::vector<cv::UMat> images = readPhotos(paths);
    std::cout << gpu::deviceInfo() << "\n";
    stitch(runs, images);

    const Run& ours = runs[0];
    if (!ours.failure.empty())
        throw std::runtime_error("no panorama: " + ours.failure);
    writeImage(output, ours.panorama);
    std::cout << ours.stitcher->component().size() << " of " << images.size() << " photographs, "
              << ours.panorama.cols << "x" << ours.panorama.rows << ", in " << output << "\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
