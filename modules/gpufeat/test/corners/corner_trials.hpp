#pragma once

// Corner responses and good features with their references, for the tests and the benchmark.

#include "support/features.hpp"
#include "support/trial.hpp"

#include <opencv2/imgproc.hpp>

namespace opencv_test {

/// Stock's corner functions take no colour.
inline cv::Mat grayOf(const cv::Mat& image) {
    if (image.channels() == 1)
        return image;
    cv::Mat gray;
    cv::cvtColor(image, gray, cv::COLOR_BGR2GRAY);
    return gray;
}

struct ResponseOptions {
    bool isHarris = true;
    int blockSize = 3;
    int ksize = 3;
    double k = 0.04;
    int border = cv::BORDER_DEFAULT;

    void runStock(cv::InputArray src, cv::OutputArray dst) const {
        if (isHarris)
            cv::cornerHarris(src, dst, blockSize, ksize, k, border);
        else
            cv::cornerMinEigenVal(src, dst, blockSize, ksize, border);
    }

    void run(cv::InputArray src, cv::OutputArray dst, const cv::gpufeat::Queue* queue = nullptr) const {
        if (isHarris && queue)
            cv::gpufeat::cornerHarris(src, dst, blockSize, ksize, k, border, *queue);
        else if (isHarris)
            cv::gpufeat::cornerHarris(src, dst, blockSize, ksize, k, border);
        else if (queue)
            cv::gpufeat::cornerMinEigenVal(src, dst, blockSize, ksize, border, *queue);
        else
            cv::gpufeat::cornerMinEigenVal(src, dst, blockSize, ksize, border);
    }

    std::string text() const {
        return cv::format("%s, block %d, ksize %d, k %g, border %d", isHarris ? "Harris" : "eigenvalue",
                          blockSize, ksize, k, border);
    }
};

/// The sums of xx, xy and yy from stock's filters, in double.
inline Mats referenceProducts(const cv::Mat& image, const ResponseOptions& options, int depth = CV_32F) {
    const double scale = 1.0 / ((options.ksize < 0 ? 8 : 1 << (options.ksize - 1)) * options.blockSize *
                                (image.depth() == CV_8U ? 255 : 1));
    cv::Mat dx;
    cv::Mat dy;
    cv::Sobel(grayOf(image), dx, CV_64F, 1, 0, options.ksize, 1, 0, options.border);
    cv::Sobel(grayOf(image), dy, CV_64F, 0, 1, options.ksize, 1, 0, options.border);
    Mats products = {dx.mul(dx, scale * scale), dx.mul(dy, scale * scale), dy.mul(dy, scale * scale)};
    for (cv::Mat& product : products) {
        cv::boxFilter(product.clone(), product, -1, {options.blockSize, options.blockSize}, {-1, -1}, false,
                      options.border);
        product.convertTo(product, depth);
    }
    return products;
}

inline Trial responseTrial(const cv::Mat& image, const ResponseOptions& options) {
    return {cv::typeToString(image.type()) + ", " + options.text(),
            {image},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                options.run(in[0], out[0], queue);
            },
            [=](const Mats& in, const Mats& out) {
                cv::Mat expected;
                options.runStock(grayOf(in[0]), expected);
                std::string fault = mismatch(out[0], expected, 1e-5 * cv::norm(expected, cv::NORM_INF));
                if (fault.empty() || (options.blockSize > 1 && std::min(image.rows, image.cols) > 2))
                    return fault;
                // With one gradient in each block there is no corner, and stock's responses are its rounding
                // errors.
                const Mats products = referenceProducts(in[0], options);
                const double trace = cv::norm(products[0] + products[2], cv::NORM_INF);
                return mismatch(out[0], expected, 1e-6 * (options.isHarris ? trace * trace : trace) + 1e-14);
            }};
}

inline Trial productsTrial(const cv::Mat& image, const ResponseOptions& options) {
    const auto response = cv::gpufeat::CornerResponse::create(cv::gpufeat::CORNER_HARRIS, options.blockSize,
                                                              options.ksize, options.k, options.border);
    return {cv::typeToString(image.type()) + ", " + options.text(),
            {image},
            3,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (queue)
                    response->gradientProductsAsync(in[0], out[0], out[1], out[2], *queue);
                else
                    response->gradientProducts(in[0], out[0], out[1], out[2]);
            },
            [=](const Mats& in, const Mats& out) {
                const Mats expected = referenceProducts(in[0], options);
                const double tolerance =
                    1e-5 * std::max(cv::norm(expected[0], cv::NORM_INF), cv::norm(expected[2], cv::NORM_INF));
                return mismatch(out[0], expected[0], tolerance) + mismatch(out[1], expected[1], tolerance) +
                       mismatch(out[2], expected[2], tolerance);
            }};
}

struct CornerOptions {
    int maxCorners = 1000;
    double quality = 0.01;
    double minDistance = 10;
    ResponseOptions response{false};

    template <class Detector = cv::gpufeat::GFTTDetector>
    cv::Ptr<Detector> create() const {
        return Detector::create(maxCorners, quality, minDistance, response.blockSize, response.ksize,
                                response.isHarris, response.k);
    }

    std::string text() const {
        return cv::format("%d corners, quality %g, distance %g, ", maxCorners, quality, minDistance) +
               response.text();
    }
};

/// Sets the pixels that are nearer than `distance` to a point to 0.
inline void clearDisc(cv::Mat& mask, cv::Point2f centre, double distance) {
    const auto within = [&](double middle, int side) {
        return cv::Range(static_cast<int>(std::clamp<double>(middle - distance, 0, side)),
                         static_cast<int>(std::clamp<double>(middle + distance + 1, 0, side)));
    };
    const cv::Range rows = within(centre.y, mask.rows);
    const cv::Range columns = within(centre.x, mask.cols);
    for (int y = rows.start; y < rows.end; ++y)
        for (int x = columns.start; x < columns.end; ++x)
            if (const cv::Point2f apart = centre - cv::Point2f(cv::Point(x, y));
                apart.dot(apart) < distance * distance)
                mask.at<uchar>(y, x) = 0;
}

/// The sequential greedy choice among gpufeat's own responses.
inline Features greedyCorners(const cv::Mat& image, const CornerOptions& options, const cv::Mat& mask = {}) {
    cv::Mat_<float> responses;
    options.response.run(image, responses);
    cv::Mat allowed = mask.empty() ? cv::Mat(image.size(), CV_8U, 255) : mask.clone();
    double strongest = 0;
    cv::minMaxLoc(responses, nullptr, &strongest, nullptr, nullptr, allowed);
    const auto threshold = static_cast<float>(std::max(strongest, 0.0) * options.quality);
    cv::Mat_<float> highest;
    cv::dilate(responses, highest, cv::Mat());
    std::vector<std::tuple<float, int, int>> peaks;
    for (int y = 1; y < image.rows - 1; ++y)
        for (int x = 1; x < image.cols - 1; ++x)
            if (responses(y, x) > threshold && responses(y, x) == highest(y, x))
                peaks.emplace_back(responses(y, x), y, x);
    std::sort(peaks.rbegin(), peaks.rend());
    Features chosen;
    for (const auto& [response, y, x] : peaks) {
        if (allowed.at<uchar>(y, x) == 0)
            continue;
        chosen.keypoints.emplace_back(cv::Point(x, y), options.response.blockSize, -1, response);
        if (static_cast<int>(chosen.keypoints.size()) == options.maxCorners)
            break;
        clearDisc(allowed, cv::Point(x, y), options.minDistance);
    }
    return chosen;
}

/// Dots that grow stronger along a path that winds over the whole image, so that each choice depends on the
/// one before.
inline cv::Mat windingRamp(cv::Size size, int rowSpacing) {
    cv::Mat_<float> image(size, 0.F);
    float brightness = 1;
    for (int y = 2, turn = 0; y < size.height - 2; y += rowSpacing, ++turn)
        for (int x = 2; x < size.width - 2; x += 5)
            image(y, turn % 2 == 0 ? x : size.width - 1 - x) = brightness += 1e-5F;
    return image;
}

/// With a block of 3 every pixel's response is the same, so all are peaks.
inline cv::Mat plateauPattern(cv::Size size) {
    cv::Mat image(size, CV_8U);
    image.forEach<uchar>(
        [](uchar& pixel, const int* at) { pixel = at[0] % 3 == 0 && at[1] % 3 == 0 ? 255 : 0; });
    return image;
}

/// Four peaks tie at each crossing, and all crossings tie.
inline cv::Mat checkerboard(cv::Size size, int square) {
    cv::Mat image(size, CV_8U);
    image.forEach<uchar>(
        [=](uchar& pixel, const int* at) { pixel = (at[0] / square + at[1] / square) % 2 * 255; });
    return image;
}

} // namespace opencv_test
