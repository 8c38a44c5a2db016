#include "ops/panorama/bands.hpp"

#include "ops/panorama/kernels.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

int bandsFor(int wanted, Size canvas) {
    return std::min(wanted, cvCeil(std::log(std::max(canvas.width, canvas.height)) / std::log(2.0)));
}

Rect alignedOutwards(Rect area, int unit) {
    return {Point(area.x / unit * unit, area.y / unit * unit),
            Point(roundUp(area.br().x, unit), roundUp(area.br().y, unit))};
}

BandPyramid placePyramid(Rect area, Offset& end, bool hasFinestLevel) {
    const Offset pixels = Offset{1} * area.width * area.height;
    GPUFEAT_REQUIRE(pixels <= 1 << 30, "%dx%d pixels would be blended at once; at most 2^30 can be",
                    area.width, area.height);
    const BandPyramid pyramid{end, area.x, area.y, area.width, area.height};
    end += pixels / 3 + (hasFinestLevel ? pixels : 0);
    return pyramid;
}

int groupsForLevel(const BandPyramid& pyramid, int level, Size cell) {
    return divUp(pyramid.width >> level, cell.width * BAND_TILE_COLUMNS) *
           divUp(pyramid.height >> level, cell.height * BAND_TILE_ROWS);
}

void reduceLayers(Job& job, const std::vector<BandPyramid>& layers, DevicePointer<const BandPyramid> onDevice,
                  BandBuffers buffers, BandParams p) {
    for (p.level = 1; p.level <= p.topLevel; ++p.level) {
        Grid grid{0, static_cast<int>(layers.size())};
        for (const BandPyramid& layer : layers)
            grid.x = std::max(grid.x, groupsForLevel(layer, p.level, {1, REDUCED_ROWS}));
        job.launch(kernel::reduceLayers, grid, onDevice, buffers.colours, buffers.weights, p);
    }
}

void collapsePatches(Job& job, const std::vector<BandPatch>& patches, DevicePointer<const BandPatch> onDevice,
                     DevicePointer<const BandPyramid> layers, BandBuffers buffers, const CanvasRows& output,
                     BandParams p) {
    for (p.level = p.topLevel; p.level >= 0; --p.level) {
        Grid grid{0, static_cast<int>(patches.size())};
        for (const BandPatch& patch : patches)
            grid.x = std::max(grid.x, groupsForLevel(patch.sums, p.level, {2, 2}));
        job.launch(!layers                       ? kernel::collapseSums
                   : p.weighting == WEIGHTS_FINE ? kernel::collapseFineLayers
                                                 : kernel::collapseLayers,
                   grid, onDevice, layers, buffers.colours, buffers.weights, output.colours.buffer,
                   output.mask.buffer, output.layout(), p);
    }
}

} // namespace cv::gpufeat::impl
