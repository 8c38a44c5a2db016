#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/sift '^sift/'

namespace cv::gpufeat::impl::tuning {

/// The lists have room for this many keypoints for each that a photograph has. Grids are sized for the
/// latter.
constexpr int slotsPerUsualKeypoint = 6;
/// Groups of relistDenseKeypoints for each compute unit. More would slow the usual launch, which does
/// nothing.
constexpr int denseGroupsPerUnit = 4;
/// The most groups for each compute unit that orient or describe an image's points. Those that find no point
/// left still take time to start, and an ordinary photograph has a fifth of the usual count.
constexpr int pointGroupsPerUnit = 64;

// Pixels in a level. Tiles are taller in larger octaves, and halos wider in small ones.
constexpr int smallOctavePixels = 200000;
constexpr int largeOctavePixels = 1000000;

// The rest is for blurFusedLevels. These are the pixels around a tile that its fused levels may need.
constexpr int widestHalo = 25;
constexpr int widestHaloOfSmallOctave = 36;

// A tile's time, in cycles of a multiprocessor.
constexpr double loadStartCycles = 1500;
constexpr double loadCyclesPerPixel = 0.08;
constexpr double passStartCycles = 1200;
constexpr double turnStartCycles = 80;
constexpr double turnCyclesPerRadius = 36;
constexpr double storeCyclesPerPixel = 0.1;
constexpr double markCyclesPerPixel = 0.2; // for a level that is also searched for extrema
constexpr double signalCycles = 2000;      // until other groups see that a tile is done

// How many cycles before its source is ready a tile of the chain of octaves may take a multiprocessor.
constexpr double leadCycles = 3000;
constexpr double leadCyclesOfFewTiles = 16000;

// How much a stage's total work counts beside the time until it ends, when its tile is chosen.
constexpr double weightOfChainWork = 0.5;
constexpr double weightOfOtherWork = 4;

} // namespace cv::gpufeat::impl::tuning
