#pragma once

// The arithmetic operations as trials, each with its plain reference.

#include "support/trial.hpp"

#include <opencv2/gpufeat/arithmetic.hpp>

namespace opencv_test {

/// Sums in long double, which holds any whole-number sum exactly. CV_32S wraps.
inline cv::Mat plainSums(const cv::Mat& source, int depth, bool sumsRows, bool squares) {
    const int channels = source.channels();
    const int lead = sumsRows ? 1 : 0;
    cv::Mat sums = cv::Mat::zeros(source.rows + lead, source.cols + lead, CV_MAKETYPE(depth, channels));
    std::vector<long double> down(size_t{1} * source.cols * channels);
    cv::Mat_<double> row;
    for (int y = 0; y < source.rows; ++y) {
        source.row(y).reshape(1).convertTo(row, CV_64F);
        long double along[4] = {};
        for (int i = 0; i < row.cols; ++i) {
            down[i] += squares ? row(i) * row(i) : row(i);
            const long double sum = sumsRows ? along[i % channels] += down[i] : down[i];
            const int x = i + lead * channels;
            if (depth == CV_32S)
                sums.ptr<int>(y + lead)[x] = static_cast<int>(static_cast<int64_t>(sum));
            else if (depth == CV_32F)
                sums.ptr<float>(y + lead)[x] = static_cast<float>(sum);
            else
                sums.ptr<double>(y + lead)[x] = static_cast<double>(sum);
        }
    }
    return sums;
}

/// Exact for input of up to 16 bits. Otherwise double precision, and then one rounding.
inline std::string judgeSums(const cv::Mat& actual, const cv::Mat& source, int depth, bool sumsRows,
                             bool squares) {
    const cv::Mat expected = plainSums(source, depth, sumsRows, squares);
    if (source.elemSize1() <= 2)
        return mismatch(actual, expected);
    return mismatch(actual, expected,
                    1e-14 * cv::norm(source, squares ? cv::NORM_L2SQR : cv::NORM_L1) +
                        (depth == CV_32F ? 0x1p-23 * cv::norm(expected, cv::NORM_INF) : 0));
}

/// With no `sqdepth` there are no squares.
inline Trial integralTrial(const cv::Mat& image, int sdepth, int sqdepth = 0) {
    return {cv::format("%s to depths %d and %d", cv::typeToString(image.type()).c_str(), sdepth, sqdepth),
            {image},
            sqdepth != 0 ? 2 : 1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (sqdepth != 0 && queue)
                    cv::gpufeat::integral(in[0], out[0], out[1], sdepth, sqdepth, *queue);
                else if (sqdepth != 0)
                    cv::gpufeat::integral(in[0], out[0], out[1], sdepth, sqdepth);
                else if (queue)
                    cv::gpufeat::integral(in[0], out[0], sdepth, *queue);
                else
                    cv::gpufeat::integral(in[0], out[0], sdepth);
            },
            [=](const Mats& in, const Mats& out) {
                return judgeSums(out[0], in[0], sdepth, true, false) +
                       (sqdepth != 0 ? judgeSums(out[1], in[0], sqdepth, true, true) : "");
            }};
}

inline Trial columnSumTrial(const cv::Mat& image, int sdepth) {
    return {cv::format("%s to depth %d", cv::typeToString(image.type()).c_str(), sdepth),
            {image},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                queue ? cv::gpufeat::columnSum(in[0], out[0], sdepth, *queue)
                      : cv::gpufeat::columnSum(in[0], out[0], sdepth);
            },
            [=](const Mats& in, const Mats& out) { return judgeSums(out[0], in[0], sdepth, false, false); }};
}

inline Trial spectrumTrial(const cv::Mat& a, const cv::Mat& b, int flags, bool conjugates, float scale = 1) {
    return {cv::format("%s, flags %d, conjB %d, scale %g", cv::typeToString(a.type()).c_str(), flags,
                       conjugates, scale),
            {a, b},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                if (scale != 1 && queue)
                    cv::gpufeat::mulAndScaleSpectrums(in[0], in[1], out[0], flags, scale, conjugates, *queue);
                else if (scale != 1)
                    cv::gpufeat::mulAndScaleSpectrums(in[0], in[1], out[0], flags, scale, conjugates);
                else if (queue)
                    cv::gpufeat::mulSpectrums(in[0], in[1], out[0], flags, conjugates, *queue);
                else
                    cv::gpufeat::mulSpectrums(in[0], in[1], out[0], flags, conjugates);
            },
            [=](const Mats& in, const Mats& out) {
                cv::Mat expected;
                cv::mulSpectrums(in[0], in[1], expected, flags, conjugates);
                return mismatch(out[0], expected * scale);
            }};
}

/// All ten, a row each.
inline cv::Mat_<double> plainStatistics(const cv::Mat& source, const cv::Mat& mask) {
    cv::Mat_<double> all(10, source.channels(), 0.0);
    cv::Mat_<double> row;
    for (int channel = 0; channel < source.channels(); ++channel) {
        long double count = 0, sum = 0, absSum = 0, squares = 0;
        double low = DBL_MAX, high = -DBL_MAX, absLow = DBL_MAX, absHigh = 0;
        for (int y = 0; y < source.rows; ++y) {
            source.row(y).reshape(1).convertTo(row, CV_64F);
            for (int x = 0; x < source.cols; ++x) {
                if (!mask.empty() && mask.at<uchar>(y, x) == 0)
                    continue;
                const double value = row(x * source.channels() + channel);
                count += 1;
                sum += value;
                absSum += std::abs(value);
                squares += value * value;
                low = std::min(low, value);
                high = std::max(high, value);
                absLow = std::min(absLow, std::abs(value));
                absHigh = std::max(absHigh, std::abs(value));
            }
        }
        const long double mean = sum / count;
        const long double deviation = std::sqrt(std::max(squares / count - mean * mean, 0.0L));
        const long double column[] = {count,     sum, absSum, squares, mean,
                                      deviation, low, high,   absLow,  absHigh};
        for (int i = 0; i < all.rows && count > 0; ++i)
            all(i, channel) = static_cast<double>(column[i]);
    }
    return all;
}

inline std::string judgeStatistics(const cv::Mat& actual, const cv::Mat& source, const cv::Mat& mask,
                                   int which) {
    const cv::Mat_<double> all = plainStatistics(source, mask);
    const auto largest = [&](int row) { return cv::norm(all.row(row), cv::NORM_INF); };
    const double loss = source.elemSize1() <= 2 ? 0 : 1e-13;
    const double tolerances[10] = {
        0, loss * largest(2), loss * largest(2), loss * largest(3), 1e-13 * largest(9), 1e-7 * largest(9)};
    int row = 0;
    for (int i = 0; i < all.rows; ++i)
        if (which >> i & 1)
            if (const std::string fault = mismatch(actual.row(row++), all.row(i), tolerances[i]);
                !fault.empty())
                return cv::format("statistic %d: ", i) + fault;
    return row == actual.rows ? "" : "there are too many rows";
}

inline Trial statisticsTrial(const cv::Mat& image, const cv::Mat& mask, int which) {
    return {cv::format("%s, mask %d, which %d", cv::typeToString(image.type()).c_str(), !mask.empty(), which),
            {image, mask},
            1,
            [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
                queue ? cv::gpufeat::statistics(in[0], out[0], which, in[1], *queue)
                      : cv::gpufeat::statistics(in[0], out[0], which, in[1]);
            },
            [=](const Mats& in, const Mats& out) { return judgeStatistics(out[0], in[0], in[1], which); }};
}

} // namespace opencv_test
