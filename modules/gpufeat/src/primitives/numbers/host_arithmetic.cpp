#include "primitives/numbers/host_arithmetic.hpp"

namespace cv::gpufeat::impl {
namespace {

int radiusOf(const std::vector<float>& taps) { return static_cast<int>(taps.size() / 2); }

/// Fills `result` from `source`, whose first tap for each sample is at the same row and column.
void applyTaps(const Mat1f& source, const std::vector<float>& taps, size_t floatsBetweenTaps, Mat1f result) {
    const int radius = radiusOf(taps);
    for (int y = 0; y < result.rows; ++y) {
        float* sums = result[y];
        const float* middle = source[y] + radius * floatsBetweenTaps;
        std::transform(middle, middle + result.cols, sums, [tap = taps[radius]](float x) { return tap * x; });
        // In pairs, so that a mirrored image gives exactly the mirrored result.
        for (int i = 1; i <= radius; ++i) {
            const float* before = middle - i * floatsBetweenTaps;
            const float* after = middle + i * floatsBetweenTaps;
            const Vec2f pair(taps[radius - i], taps[radius + i]);
            for (int x = 0; x < result.cols; ++x)
                sums[x] += pair[0] * before[x] + pair[1] * after[x];
        }
    }
}

} // namespace

Mat filteredSeparably(const Mat& image, const std::vector<float>& across, const std::vector<float>& down,
                      int borderType) {
    Mat padded;
    copyMakeBorder(image, padded, radiusOf(down), radiusOf(down), radiusOf(across), radiusOf(across),
                   borderType);
    const Mat1f rows(padded.rows, image.cols * image.channels());
    applyTaps(padded.reshape(1), across, image.channels(), rows);
    const Mat1f result(image.rows, rows.cols);
    applyTaps(rows, down, rows.cols, result);
    return static_cast<const Mat&>(result).reshape(image.channels());
}

} // namespace cv::gpufeat::impl
