#pragma once

// Divides a rig's canvas into the parts that one camera paints, and those near seams that are blended.

#include "ops/panorama/kernels/rig.h"

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

/// Where a camera has any weight.
struct Footprint {
    Rect region; // on the canvas
    Mat1b mask;  // stretched over it
};

/// A part of the canvas that is made on its own, with only the cameras that reach it.
struct Sheet {
    struct View {
        int camera;
        int firstTile;
        int tileCount;
    };

    Rect area;
    std::vector<View> views;
    std::vector<ViewTile> tiles;
    std::vector<BandPyramid> layers;
    std::vector<BandPatch> patches;
    Offset pixels = 0; // of all its pyramids
};

/// @param blendsAll Whether what is far from any seam goes through the pyramids too.
/// @param side About the longest side that a sheet has, if there are several.
std::vector<Sheet> sheetsOf(Size canvas, const std::vector<Footprint>& footprints, int bands, bool blendsAll,
                            int side);

} // namespace cv::gpufeat::impl
