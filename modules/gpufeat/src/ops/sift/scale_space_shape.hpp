#pragma once

#include "ops/sift/kernels/scale_space.h"

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

inline int64 octaveSide(int imageSide, int octave) {
    return octave < 0 ? int64{imageSide} << -octave : int64{imageSide} >> std::min(octave, 32);
}

struct ScaleSpaceShape {
    Size size;
    int firstOctave = 0;
    int octaveCount = 0;
    int layers = 0;
    int topLevel = 0; // of each octave; at least `layers`, from which the next is made
    bool isSearched = false;
    double sigma = 0;
    bool preciseUpscale = false;
    bool findsShallowExtrema = false; // which the levels' last bits can move

    Size2d sizeOf(int index) const {
        return Size_<int64>(octaveSide(size.width, firstOctave + index),
                            octaveSide(size.height, firstOctave + index));
    }

    /// Whether each level is blurred from the one before, which repeats OpenCV's rounding. OpenCV detects
    /// from no other first octave.
    bool isChained() const { return findsShallowExtrema && firstOctave == -1; }
    /// Whether the octave's source is the image, which has yet to be blurred to level 0.
    bool readsImage(int index) const { return index == 0 && firstOctave <= 0; }
    /// It is 2 if the octave's filters double the size of its source.
    int phasesOf(int index) const { return index == 0 && firstOctave < 0 ? 2 : 1; }
    /// Whether they do that about pixel centres, as cv::resize does.
    bool isCentred() const { return firstOctave == -1 && !preciseUpscale; }
    /// Such an octave gives the next one its source. The others share a launch, after their sources are made.
    bool hasOwnLaunch(int index) const;
    /// The floats that an octave's source takes after its levels. They are 0 if it borrows the room of the
    /// next octave's levels, which are made later, or if the levels are chained.
    double ownSourceFloats(int index) const;

    /// The pixels of one level of each octave, in double because they may be past any limit.
    double pixels() const;
    /// For the 8-bit image, the sources, the levels and their marks.
    double bytes() const;
    /// Whether the kernels' 32-bit offsets and float coordinates reach all of it.
    bool isAddressable() const;

    bool operator==(const ScaleSpaceShape& other) const {
        return size == other.size && firstOctave == other.firstOctave && octaveCount == other.octaveCount &&
               layers == other.layers && topLevel == other.topLevel && isSearched == other.isSearched &&
               sigma == other.sigma && preciseUpscale == other.preciseUpscale &&
               findsShallowExtrema == other.findsShallowExtrema;
    }
};

} // namespace cv::gpufeat::impl
