#include "ops/sift/blur_schedule.hpp"

namespace cv::gpufeat::impl {

BlurStage BlurSchedule::addStage(const BlurPasses& passes, Range indices, Size tileSize, int reach,
                                 const BlurStage& source) {
    const BlurPass& pass = passes.all[indices.start];
    const int bottom = roundUp(pass.height, BLUR_RUN);
    const BlurStage stage{static_cast<int>(rows.size()), divUp(bottom, tileSize.height), tileSize.height,
                          divUp(pass.width, tileSize.width)};
    for (int top = 0; top < bottom; top += tileSize.height) {
        BlurTile tile{};
        tile.pass = indices.start;
        tile.passCount = indices.size();
        tile.top = top;
        tile.width = tileSize.width;
        tile.height = std::min(tileSize.height, bottom - top);
        tile.row = static_cast<int>(rows.size());
        if (source.rowCount > 0) {
            // A tile that ends beyond the level reads mirrored rows, up to a run further back.
            const int first =
                std::max(std::min(top, pass.height - 1 - BLUR_RUN) - reach, 0) / source.tileHeight;
            const int last = (std::min(top + tile.height + reach, pass.height) - 1) / source.tileHeight;
            tile.firstAwaited = source.firstRow + first;
            tile.awaitedCount = last - first + 1;
            tile.awaitedTiles = source.tilesAcross;
            tile.awaitsSamples = source.isSampled;
        }
        rows.push_back(tile);
    }
    return stage;
}

void BlurSchedule::place(const BlurTile& tile, BlurKernel kernel, bool mayJoin) {
    if (launches.empty() || launches.back().kernel != kernel || !mayJoin)
        launches.push_back({0, kernel});
    tiles.push_back(tile);
    launches.back().endTile = static_cast<int>(tiles.size());
}

} // namespace cv::gpufeat::impl
