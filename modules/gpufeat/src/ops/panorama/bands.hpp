#pragma once

// The launches of multi-band blending, for ImageBlender and Rig.

#include "ops/panorama/kernels/bands.h"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// As in OpenCV, there are no more bands than it takes to reach one pixel.
int bandsFor(int wanted, Size canvas);

/// The smallest rectangle around `area` whose corners are multiples of `unit`.
Rect alignedOutwards(Rect area, int unit);

/// Places a pyramid at `end`, which then moves past it.
BandPyramid placePyramid(Rect area, Offset& end, bool hasFinestLevel = true);

/// Groups with a thread for each `cell` of that pyramid's level.
int groupsForLevel(const BandPyramid& pyramid, int level, Size cell);

/// Pyramids in a pair of buffers.
struct BandBuffers {
    DevicePointer<Offset> colours;
    DevicePointer<float> weights;

    static BandBuffers scratch(Job& job, Offset pixels) {
        return {job.scratch<Offset>(pixels), job.scratch<float>(pixels)};
    }
};

/// Makes the coarser levels of the layers, whose list is on the host and on the device.
void reduceLayers(Job& job, const std::vector<BandPyramid>& layers, DevicePointer<const BandPyramid> onDevice,
                  BandBuffers buffers, BandParams p);

/// Where a part of the canvas goes. Either buffer may be null.
struct CanvasRows {
    DeviceRows colours;
    DeviceRows mask;
    Point corner;
    int type;

    CanvasOutput layout() const {
        return {colours.layout(), mask.layout(), corner.x, corner.y, CV_MAT_CN(type), type == CV_16SC3};
    }
};

/// @param layers Null if the patches' pyramids hold their sums.
void collapsePatches(Job& job, const std::vector<BandPatch>& patches, DevicePointer<const BandPatch> onDevice,
                     DevicePointer<const BandPyramid> layers, BandBuffers buffers, const CanvasRows& output,
                     BandParams p);

} // namespace cv::gpufeat::impl
