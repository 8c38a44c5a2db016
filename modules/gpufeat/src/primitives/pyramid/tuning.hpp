#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune primitives/pyramid '^orb/'

namespace cv::gpufeat::impl::tuning {

// Tiles of a pyramid's level, in pixels. Large ones compute less twice; small ones let a small level fill the
// device.
constexpr int mostPixelsInSmallTiles = 1000000;
constexpr int smallTileWidth = 80;
constexpr int smallTileHeight = 24;
constexpr int largeTileWidth = 112;
constexpr int largeTileHeight = 48;

} // namespace cv::gpufeat::impl::tuning
