#include "primitives/correlation/windows.hpp"

#include "primitives/correlation/tuning.hpp"
#include "runtime/require.hpp"
#include "runtime/slices.hpp"

namespace cv::gpufeat::impl {

void checkCorrelatable(Size size, int type, const char* name) {
    constexpr int longestSide = 1 << 22;
    constexpr int largestArea = 1 << 30;
    GPUFEAT_REQUIRE(!size.empty(), "%s is empty", name);
    const int depth = CV_MAT_DEPTH(type);
    GPUFEAT_REQUIRE((depth == CV_8U || depth == CV_16U || depth == CV_16S || depth == CV_32F) &&
                        CV_MAT_CN(type) <= 4,
                    "%s is %s; it must be CV_8U, CV_16U, CV_16S or CV_32F, with 1 to 4 channels", name,
                    typeToString(type).c_str());
    GPUFEAT_REQUIRE(std::max(size.width, size.height) <= longestSide &&
                        int64{size.width} * size.height <= largestArea,
                    "%s is %dx%d; a side can have %d pixels, and all of it %d", name, size.width, size.height,
                    longestSide, largestArea);
}

SourceTemplate sourceTemplateOf(const DeviceImage& templ, const DeviceImage& mask) {
    return {templ.layout(), mask.size.empty() ? SourceImage{} : mask.layout(), 0, 0};
}

WindowParams windowParamsOf(const DeviceImage& image, SourceTemplate templ, DeviceRows map, bool sameSize,
                            int tileWidth) {
    const Size templateSize(templ.pixels.width, templ.pixels.height);
    const auto [width, height] = mapSizeOf(image.size, templateSize, sameSize);
    const auto [left, top] = marginOf(templateSize, sameSize);
    return {image.layout(), templ, {map.layout(), width, height}, left, top, divUp(width, tileWidth), 0};
}

void forEachSliceOfTiles(const Device& device, WindowParams params, int sampleOperations,
                         const std::function<void(int, const WindowParams&)>& launch) {
    // A multiprocessor's whole budget. Fewer tiles than there are multiprocessors would end no sooner.
    constexpr double mostCounted = 8e9;
    const double operationsOfTile = 1.0 * DIRECT_TILE_WIDTH * DIRECT_TILE_HEIGHT * sampleOperations *
                                    params.templ.pixels.width * params.templ.pixels.height;
    forEachSlice(sweptTilesOf({params.map.width, params.map.height}), std::min(operationsOfTile, mostCounted),
                 launchBudget(device), [&](Range tiles) {
                     params.firstTile = tiles.start;
                     launch(tiles.size(), params);
                 });
}

double timeOfSweeps(double tilesPerUnit, Size templ, int sweeps, double sampleTime) {
    const double band =
        tuning::pieceLoadTime * divUp(templ.width, PIECE_WIDTH) + tuning::pieceColumnTime * templ.width;
    const double sweep = band * divUp(templ.height, PIECE_HEIGHT) + sampleTime * templ.area();
    return tuning::sweepStartTime + (std::ceil(tilesPerUnit) + 0.5) * sweeps * sweep;
}

} // namespace cv::gpufeat::impl
