#pragma once

#include "ops/sift/kernels/scale_space.h"

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

inline int64 octaveSide(int imageSide, int octave) {
    return octave < 0 ? int64{imageSide} << -octave : int64{imageSide} >> std::min(octave, 32);
}

struct ScaleSpaceShape {
    static constexpr int pitchAlignment = 32; // a cache line, so that none holds rows of two tiles

    Size size;
    int firstOctave = 0;
    int octaveCount = 0;
    int layers = 0;
    int topLevel = 0; // of each octave; at least `layers`, from which the next is made
    bool isSearched = false;
    double sigma = 0;
    bool preciseUpscale = false;

    Size2d sizeOf(int index) const {
        return Size_<int64>(octaveSide(size.width, firstOctave + index),
                            octaveSide(size.height, firstOctave + index));
    }

    /// The pixels of one level of each octave, in double because they may be past any limit.
    double pixels() const;
    /// For the 8-bit image, the levels, their marks and the plan's tables.
    double bytes() const;
    /// Whether the kernels' 32-bit offsets and float coordinates reach all of it.
    bool isAddressable() const;

    bool operator==(const ScaleSpaceShape& other) const {
        return size == other.size && firstOctave == other.firstOctave && octaveCount == other.octaveCount &&
               layers == other.layers && topLevel == other.topLevel && isSearched == other.isSearched &&
               sigma == other.sigma && preciseUpscale == other.preciseUpscale;
    }
};

} // namespace cv::gpufeat::impl
