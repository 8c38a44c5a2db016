#include "convolution/tiling.hpp"

#include "runtime/fft.hpp"

#include <cfloat>

namespace cv::gpufeat::impl {
namespace {

/// The lengths that hold a piece, up to the first that makes one tile of it all.
std::vector<int> lengthsFor(int result, int piece, int longest) {
    std::vector<int> lengths{goodFftLength(piece)};
    while (lengths.back() < std::min(result + piece - 1, longest))
        lengths.push_back(goodFftLength(lengths.back() + 1));
    return lengths;
}

double relativeCostOf(int length) { return (length & (length - 1)) == 0 ? 1 : 1.15; }

} // namespace

Tiling::Tiling(Size result, Size weights, int channels, TilingLimits limits) {
    const Size pieces(divUp(weights.width, limits.longestSide / 2),
                      divUp(weights.height, limits.longestSide / 2));
    piece = {divUp(weights.width, pieces.width), divUp(weights.height, pieces.height)};
    work = DBL_MAX;
    const std::vector<int> heights = lengthsFor(result.height, piece.height, limits.longestSide);
    for (const int width : lengthsFor(result.width, piece.width, limits.longestSide)) {
        for (const int height : heights) {
            const Size count(divUp(result.width, width - piece.width + 1),
                             divUp(result.height, height - piece.height + 1));
            const int batchCount =
                divUp(count.area(), std::max(limits.batchFloats / (width * height * channels), 1));
            // The weights go only one way, with each batch.
            const double floats = (1.0 * count.area() * channels + 0.5 * batchCount) * width * height *
                                  pieces.area() * relativeCostOf(width) * relativeCostOf(height);
            if (floats < work) {
                work = floats;
                plane = {width, height};
                tiles = count;
                tilesInBatch = divUp(count.area(), batchCount);
            }
        }
    }
}

} // namespace cv::gpufeat::impl
