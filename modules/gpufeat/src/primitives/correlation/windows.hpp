#pragma once

// The host's side of kernels/windows.h.

#include "primitives/correlation/kernels/windows.h"
#include "primitives/image/device_image.hpp"

#include <functional>

namespace cv::gpufeat::impl {

/// Refuses an image or a template that is empty, too large or of a type that the kernels cannot read.
void checkCorrelatable(Size size, int type, const char* name);

inline bool fitsIn(Size inner, Size outer) {
    return inner.width <= outer.width && inner.height <= outer.height;
}

/// With `sameSize` the image has zeros around it, and every pixel has a window.
inline Size mapSizeOf(Size image, Size templ, bool sameSize) {
    return sameSize ? image : image - templ + Size(1, 1);
}

/// The zeros before the image.
inline Point marginOf(Size templ, bool sameSize) { return sameSize ? Point(templ / 2) : Point(); }

/// `mask` may have no size.
SourceTemplate sourceTemplateOf(const DeviceImage& templ, const DeviceImage& mask);

/// For a kernel whose tiles are `tileWidth` windows wide.
WindowParams windowParamsOf(const DeviceImage& image, SourceTemplate templ, DeviceRows map, bool sameSize,
                            int tileWidth = DIRECT_TILE_WIDTH);

/// The groups of a kernel that uses window_sweeps.cl.
inline int sweptTilesOf(Size map) {
    return divUp(map.width, DIRECT_TILE_WIDTH) * divUp(map.height, DIRECT_TILE_HEIGHT);
}

/// Cuts such a kernel's work into launches that a display's watchdog allows, and calls `launch` with the
/// number of tiles and the parameters of each.
/// @param sampleOperations For one window and one pixel of the template, with all its channels.
void forEachSliceOfTiles(const Device& device, WindowParams params, int sampleOperations,
                         const std::function<void(int, const WindowParams&)>& launch);

/// The microseconds of such a kernel. `sampleTime` is for one tile and one sample of the template.
double timeOfSweeps(double tilesPerUnit, Size templ, int sweeps, double sampleTime);

} // namespace cv::gpufeat::impl
