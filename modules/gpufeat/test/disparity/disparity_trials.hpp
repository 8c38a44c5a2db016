#pragma once

#include "support/trial.hpp"

#include <opencv2/gpufeat/disparity.hpp>

#include <opencv2/opencv_modules.hpp>
#if CV_VERSION_MAJOR >= 5 && defined(HAVE_OPENCV_STEREO)
#include <opencv2/stereo.hpp>
#define GPUFEAT_HAVE_STOCK_STEREO
#elif defined(HAVE_OPENCV_CALIB3D)
#include <opencv2/calib3d.hpp>
#define GPUFEAT_HAVE_STOCK_STEREO
#endif

namespace opencv_test {

inline cv::Vec4b referenceColour(double disparity, int count, bool isWhole) {
    const float clamped =
        std::isnan(disparity) ? 0 : static_cast<float>(std::clamp<double>(disparity, 0, count));
    const auto all = static_cast<float>(count);
    const int hue = isWhole ? (count - static_cast<int>(clamped)) * 240 / count
                            : static_cast<int>((all - clamped) * 240 / all);
    const int sector = hue / 60;
    const float fraction = static_cast<float>(hue) / 60 - static_cast<float>(sector);
    const auto falling = static_cast<uchar>((1 - fraction) * 255);
    const auto rising = static_cast<uchar>((1 - (1 - fraction)) * 255);
    const cv::Vec4b ofSector[] = {{0, rising, 255, 255},
                                  {0, 255, falling, 255},
                                  {rising, 255, 0, 255},
                                  {255, falling, 0, 255},
                                  {255, 0, rising, 255}};
    return ofSector[sector];
}

inline cv::Mat referenceColours(const cv::Mat& disparities, int count) {
    cv::Mat picture(disparities.size(), CV_8UC4);
    cv::Mat_<double> row;
    for (int y = 0; y < picture.rows; ++y) {
        disparities.row(y).convertTo(row, CV_64F);
        for (int x = 0; x < picture.cols; ++x)
            picture.at<cv::Vec4b>(y, x) = referenceColour(row(x), count, disparities.depth() != CV_32F);
    }
    return picture;
}

inline Trial colourTrial(const cv::Mat& disparities, int count) {
    return {
        cv::format("%s, ndisp %d", cv::typeToString(disparities.type()).c_str(), count),
        {disparities},
        1,
        [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
            if (queue)
                cv::gpufeat::drawColorDisp(in[0], out[0], count, *queue);
            else
                cv::gpufeat::drawColorDisp(in[0], out[0], count);
        },
        [=](const Mats& in, const Mats& out) { return mismatch(out[0], referenceColours(in[0], count)); }};
}

/// As stereoRectify gives. W is 0 at a disparity of `offset`.
inline cv::Matx44d stereoProjection(cv::Point2d centre, double focalLength, double baseline, double offset) {
    return {
        1, 0, 0, -centre.x, 0, 1, 0, -centre.y, 0, 0, 0, focalLength, 0, 0, 1 / baseline, -offset / baseline};
}

/// Stock's, where this OpenCV has it.
inline cv::Mat referencePoints(const cv::Mat& disparities, const cv::Matx44d& q, bool marksMissing,
                               int depth) {
    cv::Mat points(disparities.size(), CV_32FC3);
#ifdef GPUFEAT_HAVE_STOCK_STEREO
    cv::reprojectImageTo3D(disparities, points, q, marksMissing, depth);
#else
    double missing = FLT_MAX;
    if (marksMissing)
        cv::minMaxIdx(disparities, &missing);
    const cv::Mat_<float> values = disparities;
    points.forEach<cv::Vec3f>([&](cv::Vec3f& point, const int* at) {
        const double disparity = values(at[0], at[1]);
        const cv::Vec4d homogeneous = q * cv::Vec4d(at[1], at[0], disparity, 1);
        point = cv::Vec3f(cv::Vec3d(homogeneous.val)) / homogeneous[3];
        if (std::abs(disparity - missing) <= FLT_EPSILON)
            point[2] = 10000;
    });
    points.convertTo(points, depth);
#endif
    return points;
}

/// Each coordinate must be within 1e-5 of stock's, relatively, and a fourth one must be 1.
inline std::string faultInPoints(const cv::Mat& points, const cv::Mat& stock, int type) {
    if (points.size() != stock.size() || points.type() != type)
        return "the points are not of the right size and type";
    if (stock.depth() != CV_32F)
        return mismatch(points, stock);
    for (int y = 0; y < points.rows; ++y)
        for (int x = 0; x < points.cols; ++x)
            for (int i = 0; i < points.channels(); ++i) {
                const float got = points.ptr<float>(y, x)[i];
                const float wanted = i < 3 ? stock.ptr<float>(y, x)[i] : 1;
                if (std::isfinite(wanted) ? !(std::abs(got - wanted) <= 1e-5 * std::abs(wanted))
                                          : got != wanted && !(std::isnan(got) && std::isnan(wanted)))
                    return cv::format("(%d, %d) channel %d is %.9g instead of %.9g", x, y, i, got, wanted);
            }
    return {};
}

inline Trial reprojectionTrial(const cv::Mat& disparities, const cv::Matx44d& q, int type,
                               bool marksMissing) {
    const int depth = CV_MAT_DEPTH(type);
    return {cv::format("%s to %s, missing %d", cv::typeToString(disparities.type()).c_str(),
                       cv::typeToString(type).c_str(), marksMissing),
            {disparities},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (type == CV_32FC4 && queue)
                    cv::gpufeat::reprojectImageToXYZW(in[0], out[0], q, marksMissing, *queue);
                else if (type == CV_32FC4)
                    cv::gpufeat::reprojectImageToXYZW(in[0], out[0], q, marksMissing);
                else if (queue)
                    cv::gpufeat::reprojectImageTo3D(in[0], out[0], q, marksMissing, depth, *queue);
                else
                    cv::gpufeat::reprojectImageTo3D(in[0], out[0], q, marksMissing, depth);
            },
            [=](const Mats& in, const Mats& out) {
                return faultInPoints(out[0], referencePoints(in[0], q, marksMissing, depth), type);
            }};
}

} // namespace opencv_test
