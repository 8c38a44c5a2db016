#pragma once

// Images as they are after warping, for the stages that follow it.

#include "stitching/stitching_scenes.hpp"
#include "support/trial.hpp"

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {

/// Overlapping parts of a photograph, which differ in brightness, are a little out of line, and have round
/// masks.
struct WarpedScene {
    WarpedScene(int count, cv::Size largest, int seed, int flags = cv::IMREAD_COLOR) {
        static const cv::Mat colour = sampleImage("starry_night.jpg", cv::IMREAD_COLOR);
        static const cv::Mat grey = sampleImage("starry_night.jpg");
        cv::RNG rng(seed + 1);
        for (int i = 0; i < count; ++i) {
            const cv::Size size(largest.width - rng.uniform(0, largest.width / 4),
                                largest.height - rng.uniform(0, largest.height / 4));
            const cv::Point place(rng.uniform(0, largest.width), rng.uniform(0, largest.height));
            const cv::Point error(rng.uniform(0, 3), rng.uniform(0, 3));
            corners.push_back(place - cv::Point(40, 30));
            (flags == cv::IMREAD_COLOR ? colour : grey)({place + error, size})
                .convertTo(images.emplace_back(), CV_8U, rng.uniform(0.7, 1.2));
            cv::Mat& mask = masks.emplace_back(cv::Mat::zeros(size, CV_8U));
            cv::ellipse(mask, {size.width / 2, size.height / 2}, cv::Size2f(size) * rng.uniform(0.5F, 0.8F),
                        0, 0, 360, 255, cv::FILLED);
        }
    }

    std::vector<cv::UMat> imagesAs(int depth) const {
        std::vector<cv::UMat> converted(images.size());
        for (size_t i = 0; i < images.size(); ++i)
            images[i].convertTo(converted[i], depth);
        return converted;
    }

    Mats images;
    Mats masks;
    std::vector<cv::Point> corners;
};

/// OpenCV's CPU code is the reference, so it must not take its OpenCL paths.
class WithoutOpenCl {
public:
    WithoutOpenCl() { cv::ocl::setUseOpenCL(false); }
    WithoutOpenCl(const WithoutOpenCl&) = delete;
    WithoutOpenCl& operator=(const WithoutOpenCl&) = delete;
    ~WithoutOpenCl() { cv::ocl::setUseOpenCL(before_); }

private:
    bool before_ = cv::ocl::useOpenCL();
};

} // namespace opencv_test
#endif
