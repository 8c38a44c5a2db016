// Finds a part in an image at any angle, and lists and draws the matches.

#include "support.hpp"

#include <opencv2/gpufeat.hpp>

#include <array>
#include <iostream>

int main(int argc, char** argv) try {
    if (argc != 4) {
        std::cerr << "usage: " << argv[0] << " IMAGE PART PICTURE\n";
        return 2;
    }
    const cv::Mat image = readImage(argv[1]);
    const cv::Mat part = readImage(argv[2]);

    const auto finder = cv::gpufeat::TemplateSearch::create(/*maxMatches*/ 100, /*minScore*/ 0.65);
    finder->setMethod(cv::gpufeat::TM_GRADIENT_DIRECTION);
    finder->setAngleRange(-180, 180);

    std::vector<cv::gpufeat::TemplateMatch> matches;
    finder->search(image, part, matches);

    const cv::Scalar green(0, 255, 0);
    std::cout << matches.size() << " matches\n       x        y    angle  score\n";
    for (const cv::gpufeat::TemplateMatch& match : matches) {
        std::cout << cv::format("%8.2f %8.2f %8.2f %6.2f\n", match.center.x, match.center.y, match.angle,
                                match.score);
        std::array<cv::Point2f, 4> corners;
        match.box().points(corners.data());
        cv::polylines(image, std::vector<cv::Point>(corners.begin(), corners.end()), true, green, 2,
                      cv::LINE_AA);
        cv::putText(image, cv::format("%.2f", match.score), match.center, cv::FONT_HERSHEY_SIMPLEX, 0.6,
                    green, 2, cv::LINE_AA);
    }
    writeImage(argv[3], image);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
