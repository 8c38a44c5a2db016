#pragma once

#include "ops/sift/blur_passes.hpp"

namespace cv::gpufeat::impl {

enum class BlurKernel { any, levels, fused };

/// Consecutive tiles for one kernel.
struct BlurLaunch {
    int endTile;
    BlurKernel kernel;
};

/// Consecutive passes, cut into tiles of one size.
struct BlurStage {
    int firstRow = 0; // of tiles, in the schedule
    int rowCount = 0;
    int tileHeight = 0;
    int tilesAcross = 0;
    bool isSampled = false;

    /// As the stage that reads its samples sees it.
    BlurStage sampled(int sampling) const {
        return {firstRow, rowCount, tileHeight >> sampling, tilesAcross, sampling > 0};
    }
};

/// The tiles of a scale space, each after those that it reads.
struct BlurSchedule {
    /// Adds the rows of a stage, but does not yet give its tiles a place.
    /// @param reach How many rows above and below a tile it reads from `source`.
    BlurStage addStage(const BlurPasses& passes, Range indices, Size tileSize, int reach,
                       const BlurStage& source);
    /// Appends a tile to the last launch if that is of the same kernel and `mayJoin` it.
    void place(const BlurTile& tile, BlurKernel kernel, bool mayJoin = true);

    std::vector<BlurTile> rows; // the first tile of each
    std::vector<BlurTile> tiles;
    std::vector<BlurLaunch> launches;
};

/// For blurLevels and blurAnyLevels. Also pads the passes' radii to those that have code.
/// @param groupsCanWait Whether a tile may be in the same launch as one that it reads.
BlurSchedule scheduleLevels(BlurPasses& passes, bool groupsCanWait);

/// Whether blurFusedLevels can make every level after the first.
bool canFuse(const BlurPasses& passes);
/// For that kernel. Also sets the passes' halos.
BlurSchedule scheduleFusedTiles(BlurPasses& passes, int computeUnits);

} // namespace cv::gpufeat::impl
