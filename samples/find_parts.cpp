// Finds a part in a photograph at any angle and size, and draws each match.
// With no files it pastes a part into a photograph first, turned, scaled and in other light.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

#include <array>
#include <iostream>

namespace {

using cv::gpufeat::TemplateMatch;

void scatter(const cv::Mat& part, cv::Mat& scene) {
    constexpr int pitch = 200;
    cv::RNG rng(3);
    const cv::Point2f centre = cv::Point2f(cv::Size2f(part.size() - cv::Size(1, 1))) / 2;
    for (int y = pitch / 2; y + pitch / 2 <= scene.rows; y += pitch) {
        for (int x = pitch / 2; x + pitch / 2 <= scene.cols; x += pitch) {
            const double angle = rng.uniform(-180.0, 180.0);
            cv::Matx23d mapping = cv::getRotationMatrix2D(centre, angle, rng.uniform(0.8, 1.25));
            mapping(0, 2) += x - double{centre.x};
            mapping(1, 2) += y - double{centre.y};
            cv::warpAffine(part * rng.uniform(0.6, 1.1), scene, mapping, scene.size(), cv::INTER_LINEAR,
                           cv::BORDER_TRANSPARENT);
        }
    }
    cv::Mat noise(scene.size(), CV_16SC3);
    rng.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(5));
    cv::add(scene, noise, scene, cv::noArray(), scene.type());
}

/// The outline, and a line from the centre to the part's top.
void draw(const TemplateMatch& match, cv::Mat& picture) {
    const cv::Scalar green(0, 255, 0);
    std::array<cv::Point2f, 4> corners;
    match.box().points(corners.data());
    cv::polylines(picture, std::vector<cv::Point>(corners.begin(), corners.end()), true, green, 2,
                  cv::LINE_AA);
    cv::line(picture, match.center, (corners[1] + corners[2]) / 2, green, 2, cv::LINE_AA);
    const std::string label = cv::format("%.2f", match.score);
    const cv::Point corner = cv::Point(match.center) + cv::Point(-20, 20);
    cv::rectangle(picture, cv::Rect(corner + cv::Point(-2, -14), cv::Size(40, 18)), cv::Scalar(), cv::FILLED);
    cv::putText(picture, label, corner, cv::FONT_HERSHEY_SIMPLEX, 0.5, green, 1, cv::LINE_AA);
}

} // namespace

int main(int argc, char** argv) try {
    const bool hasFiles = argc == 4;
    if (!hasFiles && argc != 2) {
        std::cerr << "usage: " << argv[0] << " [IMAGE PART] PICTURE\n";
        return 2;
    }
    const char* folder = std::getenv("GPUFEAT_SAMPLE_DATA"); // NOLINT(concurrency-mt-unsafe)
    const std::string samples = folder ? folder : GPUFEAT_SAMPLE_DATA;
    cv::Mat image = readImage(hasFiles ? argv[1] : samples + "/building.jpg");
    cv::Mat part = readImage(hasFiles ? argv[2] : samples + "/baboon.jpg");
    if (!hasFiles) {
        // Pasting blends the rim with the background, so the part that is sought lies inside it.
        scatter(part(cv::Rect(118, 18, 124, 94)), image);
        part = part(cv::Rect(120, 20, 120, 90));
    }

    const auto finder = cv::gpufeat::TemplateSearch::create();
    finder->setAngleRange(-180, 180);
    finder->setScaleRange(0.8, 1.25);
    std::vector<TemplateMatch> matches;
    finder->search(image, part, matches);

    std::cout << matches.size() << " matches\n       x        y    angle  scale  score\n";
    for (const TemplateMatch& match : matches) {
        std::cout << cv::format("%8.2f %8.2f %8.2f %6.3f %6.3f\n", match.center.x, match.center.y,
                                match.angle, match.scale, match.score);
        draw(match, image);
    }
    writeImage(argv[argc - 1], image);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
