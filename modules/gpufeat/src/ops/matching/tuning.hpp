#pragma once

// These change the speed and never a result. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/matching '^(knn|radius|filtered)'

namespace cv::gpufeat::impl::tuning {

// Groups for each compute unit: as many as fit at once, or so many that the last leave few units idle.
constexpr int productGroupsPerUnit = 3;
constexpr int cudaGroupsPerUnit = 4;
constexpr int directGroupsPerUnit = 8;
/// The share of the compute units that one wide group each must fill, for that division to be chosen.
constexpr double leastShareOfUnits = 0.75;
/// The train rows are split further until the groups fill this share of their waves.
constexpr double leastShareOfWaves = 0.85;
/// Train rows in a split of a CUDA-only scan. Fewer do not repay the launch that merges the splits.
constexpr int minCudaSplitRows = 1600;

// Rows on each side, and elements in a row. Below these, converting floats to fp16 costs more than it saves.
constexpr int minReducedRows = 32;
constexpr int minReducedLength = 17;
// Many queries among so few rows of floats are summed directly, which spares them a selection each.
constexpr int mostDirectTrainRows = 128;
constexpr int leastDirectQueries = 4096;
/// 16-byte steps of a row, from which a root for every pair costs less than the selection that it spares.
constexpr int leastQuadsForRoots = 8;
/// Parts, of a group's 512, that fp16 may leave in doubt before the group's rows are all summed directly.
constexpr int mostBlurredParts = 12;

/// The time to compute 16 bytes of a row again, as a share of the time to keep one part.
constexpr double quadCost = 0.2;
/// The time to find and rank a row, in the same 16-byte steps.
constexpr int rowOverheadQuads = 12;
/// Rounds of the selection, beyond which a sort may be faster.
constexpr int fewRounds = 4;

/// MiB of parts between a scan and its selection. They should stay in the cache.
constexpr int stripMiB = 32;
/// The same for a sort, which keeps every rank and needs a group for each compute unit.
constexpr int sortStripMiB = 128;
/// From this many pairs on, the mutual test searches only from the train rows that a match names.
constexpr int leastPairsForCandidates = 4;
/// MiB for the copies of those rows.
constexpr int candidateMiB = 128;
/// Bytes up to which joining both sides on the host costs less than a second upload.
constexpr unsigned mostJoinedBytes = 131072;
/// Neighbours for each query that the first pass of radiusMatch has room for. A query with more causes a
/// second.
constexpr int usualRadiusCount = 16;

} // namespace cv::gpufeat::impl::tuning
