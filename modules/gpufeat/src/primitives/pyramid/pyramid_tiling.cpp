#include "primitives/pyramid/pyramid_tiling.hpp"

#include "primitives/pyramid/tuning.hpp"

#include <opencv2/core.hpp>

#include <cstring>
#include <optional>

namespace cv::gpufeat::impl {
namespace {

constexpr unsigned weightMask = (1U << TAP_WEIGHT_BITS) - 1;
constexpr int spanWords = offsetof(TileAxis, taps) / sizeof(unsigned);

using Taps = std::vector<unsigned>;

/// INTER_LINEAR_EXACT's source pixel and 8-bit weight for each target pixel, rounded as it rounds them.
Taps resizeTaps(int sourceLength, int length) {
    const double step = 1.0 / (static_cast<double>(length) / sourceLength);
    Taps taps(length);
    for (int i = 0; i < length; ++i) {
        const double position = std::clamp(step * (i + 0.5) - 0.5, 0.0, sourceLength - 1.0);
        const int first = cvFloor(position);
        taps[i] = static_cast<unsigned>(first) << TAP_WEIGHT_BITS | cvRound((position - first) * 256);
    }
    return taps;
}

Range sourcesOf(const Taps& taps, Range pixels) {
    const unsigned last = taps[pixels.end - 1];
    return {static_cast<int>(taps[pixels.start] >> TAP_WEIGHT_BITS),
            static_cast<int>(last >> TAP_WEIGHT_BITS) + ((last & weightMask) ? 2 : 1)};
}

Range hull(Range a, Range b) {
    if (a.empty() || b.empty())
        return a.empty() ? b : a;
    return {std::min(a.start, b.start), std::max(a.end, b.end)};
}

/// The tiles along one axis.
struct AxisTiling {
    std::vector<TileAxis> tiles;
    int tapCount = 0; // of the tile with the most
    int longestSpan = 0;
};

/// Tile `tile` of `tileCount` stores an equal share of each level, and computes what those shares need.
std::optional<TileAxis> planTile(const std::vector<Taps>& chain, int tile, int tileCount, int alignment) {
    const int levelCount = static_cast<int>(chain.size());
    TileAxis axis{};
    Range needed[PYRAMID_RUN_LEVELS];
    Range read(0, 0);
    for (int step = levelCount - 1; step >= 0; --step) {
        const int length = static_cast<int>(chain[step].size());
        const int64 units = divUp(length, alignment);
        const Range own(static_cast<int>(units * tile / tileCount) * alignment,
                        static_cast<int>(units * (tile + 1) / tileCount) * alignment);
        needed[step] = hull(own.empty() ? own : Range(own.start, std::min(own.end, length)), read);
        if (needed[step].empty())
            continue;
        read = sourcesOf(chain[step], needed[step]);
        Span& span = axis.spans[step];
        span.begin = needed[step].start / alignment * alignment;
        span.count = static_cast<int>(alignSize(needed[step].end, alignment)) - span.begin;
        span.ownBegin = own.start - span.begin;
        span.ownEnd = own.end - span.begin;
        span.wordsReciprocal = divUp(65536, std::max(span.count / 4, 1));
    }

    int tapCount = 0;
    for (int step = 0; step < levelCount; ++step) {
        Span& span = axis.spans[step];
        span.firstTap = tapCount;
        if (tapCount + span.count > PYRAMID_AXIS_TAPS)
            return std::nullopt;
        const unsigned origin = step == 0 ? 0 : static_cast<unsigned>(axis.spans[step - 1].begin);
        // Pixels that only fill out a word repeat a neighbour, whose sources are at hand.
        for (int i = span.begin; i < span.begin + span.count; ++i)
            axis.taps[tapCount++] = chain[step][std::clamp(i, needed[step].start, needed[step].end - 1)] -
                                    (origin << TAP_WEIGHT_BITS);
    }
    return axis;
}

std::optional<AxisTiling> tileAxis(const std::vector<Taps>& chain, int tileLength, int alignment) {
    AxisTiling tiling;
    const int tileCount = divUp(static_cast<int>(chain[0].size()), tileLength);
    for (int tile = 0; tile < tileCount; ++tile) {
        const std::optional<TileAxis> axis = planTile(chain, tile, tileCount, alignment);
        if (!axis)
            return std::nullopt;
        for (const Span& span : axis->spans) {
            tiling.tapCount = std::max(tiling.tapCount, span.firstTap + span.count);
            tiling.longestSpan = std::max(tiling.longestSpan, span.count);
        }
        tiling.tiles.push_back(*axis);
    }
    return tiling;
}

/// Returns where the records start.
int append(const AxisTiling& tiling, std::vector<unsigned>& axes) {
    const size_t first = axes.size();
    const size_t words = spanWords + tiling.tapCount;
    axes.resize(first + words * tiling.tiles.size());
    for (size_t tile = 0; tile < tiling.tiles.size(); ++tile)
        std::memcpy(&axes[first + tile * words], &tiling.tiles[tile], words * sizeof(unsigned));
    return static_cast<int>(first);
}

Size tileSizeFor(const Level& first) {
    return int64{first.width} * first.height > tuning::mostPixelsInSmallTiles
               ? Size(tuning::largeTileWidth, tuning::largeTileHeight)
               : Size(tuning::smallTileWidth, tuning::smallTileHeight);
}

} // namespace

TiledRun tileRun(const Level& source, std::vector<Level> chain, std::vector<unsigned>& axes) {
    chain.resize(std::min<size_t>(chain.size(), PYRAMID_RUN_LEVELS));
    std::vector<Taps> columnTaps;
    std::vector<Taps> rowTaps;
    for (size_t step = 0; step < chain.size(); ++step) {
        const Level& before = step == 0 ? source : chain[step - 1];
        columnTaps.push_back(resizeTaps(before.width, chain[step].width));
        rowTaps.push_back(resizeTaps(before.height, chain[step].height));
    }

    // The overlap grows with the chain, and a single level has none.
    const Size tile = tileSizeFor(chain[0]);
    for (;; columnTaps.pop_back(), rowTaps.pop_back()) {
        CV_Assert(!columnTaps.empty());
        const std::optional<AxisTiling> columns = tileAxis(columnTaps, tile.width, 4);
        const std::optional<AxisTiling> rows = tileAxis(rowTaps, tile.height, 1);
        if (!columns || !rows || columns->longestSpan * rows->longestSpan > PYRAMID_TILE_BYTES)
            continue;
        PyramidRun run{};
        run.sourceOrigin = source.origin;
        run.sourcePitch = source.pitch;
        run.levelCount = static_cast<int>(columnTaps.size());
        for (int step = 0; step < run.levelCount; ++step) {
            run.origins[step] = chain[step].origin;
            run.pitches[step] = chain[step].pitch;
        }
        run.tilesAcross = static_cast<int>(columns->tiles.size());
        run.firstColumn = append(*columns, axes);
        run.columnWords = spanWords + columns->tapCount;
        run.firstRow = append(*rows, axes);
        run.rowWords = spanWords + rows->tapCount;
        return {run, run.tilesAcross * static_cast<int>(rows->tiles.size())};
    }
}

} // namespace cv::gpufeat::impl
