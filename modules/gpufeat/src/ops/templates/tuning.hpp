#pragma once

// Estimates of time, in microseconds, from which the quickest kernels are chosen. Every choice meets the same
// tolerance. They were fitted to an H100. To refit them:
//
//     scripts/tune ops/templates '^(ccoeff|ccorr|sqdiff)'

namespace cv::gpufeat::impl::tuning {

/// The bytes that one compute unit writes and reads back in a microsecond.
constexpr double trafficBytesPerMicrosecond = 11e3;

// Exact sums of bytes.
constexpr double bytesStartTime = 18;
constexpr double tensorRowTime = 0.068; // for one tile and 32 bytes of a template's row
constexpr double dotWordTime = 0.08;    // for one tile and 4 bytes, without tensor cores
constexpr double sharedStartTime = 16;  // what the FFT's estimate counts too, when it supplies the products

// The same in one launch.
constexpr double onePassStartTime = 9;
constexpr double onePassTileTime = 4.5;
constexpr double onePassNormedTileTime = 9;
constexpr double onePassWordTime = 0.07;
/// How many times longer a group takes if no other shares its compute unit and hides its waits.
constexpr double slownessOfLoneGroup = 1.6;

// Direct sums of floats, for one tile and one sample of the template.
constexpr double differenceSampleTime = 0.019;
constexpr double normedDifferenceSampleTime = 0.047;
constexpr double productSampleTime = 0.012;
constexpr double normedProductSampleTime = 0.028;
constexpr double centredSampleTime = 0.037;

// Launches that come on top of the FFT.
constexpr double repairTime = 3;
constexpr double momentsTime = 8;

} // namespace cv::gpufeat::impl::tuning
