#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/warp '^(warp|maps)/'

namespace cv::gpufeat::impl::tuning {

/// Tiles get lower until each compute unit has this many.
constexpr int leastTilesPerUnit = 12;
/// A camera whose roll has a smaller cosine is read in patches of 8 x 4 pixels instead of in rows.
constexpr double steepCosine = 0.85;

} // namespace cv::gpufeat::impl::tuning
