#pragma once

#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// Half spectra of one shape, with the slices of each as rows, and `stacked` of them in each array. The
/// arrays may also hold the real images or volumes that the spectra are still to be made of.
struct HalfSpectra {
    std::vector<Array> arrays;
    int width = 0; // of a spectrum
    int height = 0;
    int depth = 0;
    int stacked = 0;

    /// Takes one array or a list, of two dimensions or three, and refuses what is not such spectra.
    HalfSpectra(InputArrayOfArrays argument, const char* name, int givenDepth, int givenStacked);

    int type() const { return arrays.front().type(); }
    bool isReal() const { return CV_MAT_CN(type()) == 1; }
    int largestShell() const;
    bool pairsWith(const HalfSpectra& other) const;
    /// Their number, shape and type in words.
    std::string describe() const;
};

} // namespace cv::gpufeat::impl
