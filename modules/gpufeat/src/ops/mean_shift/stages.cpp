#include "ops/mean_shift/stages.hpp"

#include "ops/mean_shift/kernels.hpp"
#include "runtime/slices.hpp"

namespace cv::gpufeat::impl {
namespace {

RegionParams paramsFor(const MeanShiftSettings& settings, const DeviceImage& image) {
    return {image.rows.layout(),
            image.size.width,
            image.size.height,
            CV_MAT_CN(image.type),
            static_cast<unsigned>(image.size.area()),
            settings.tightJoins ? settings.colourRadius : settings.squaredColourRadius(),
            settings.tightJoins ? settings.radius : settings.radius * settings.radius,
            static_cast<unsigned>(settings.minSize)};
}

/// An image's regions while they grow.
class Regions {
public:
    /// Starts from the pixels whose modes are close.
    Regions(Job& job, const MeanShiftSettings& settings, const DeviceImage& image)
        : job_(job), image_(image.rows.buffer),
          params_(paramsFor(settings, image)), grid_{divUp(image.size.area(), REGION_THREADS)},
          owners_(job.scratch<uint>(params_.pixels)), parents_(job.scratch<uint>(params_.pixels)),
          regions_(job.scratch<Region>(params_.pixels)) {
        const DeviceRows colours = job.scratchRows(rowBytesOf(image.size, image.type), image.size.height);
        const DeviceRows positions = job.scratchRows(rowBytesOf(image.size, CV_16SC2), image.size.height);
        enqueueModes(job, settings, image, colours, positions);
        job.launch(kernel::startRegions, grid_, image_, colours.buffer, positions.buffer.as<uint>(), owners_,
                   parents_, regions_, params_);
        job.launch(kernel::joinRuns, grid_, colours.buffer, positions.buffer.as<uint>(), owners_, parents_,
                   params_);
        settle();
    }

    void mergeSmallOnes() {
        // A round joins every small region to another, so the least size at least doubles.
        for (unsigned least = 1; least < std::min(params_.minSize, params_.pixels); least *= 2) {
            for (const int knowsDistance : {0, 1})
                job_.launch(kernel::compareNeighbours, grid_, owners_, regions_, params_, knowsDistance);
            job_.launch(kernel::joinNearest, grid_, owners_, parents_, regions_, params_);
            settle();
        }
    }

    void paint(DeviceRows colours) {
        job_.launch(kernel::paintRegions, grid_, image_, owners_, regions_, params_, colours.buffer,
                    colours.layout());
    }

    /// Nothing can be merged after this.
    void label(DeviceRows labels) {
        // There are no more groups than one group has threads to add up their counts.
        const unsigned share = divUp(grid_.x, REGION_THREADS) * REGION_THREADS;
        const Grid groups{static_cast<int>(divUp(size_t{params_.pixels}, share))};
        const DevicePointer<uint> numbers = parents_;
        const auto counts = job_.scratch<int>(groups.x);
        job_.launch(kernel::numberRegions, groups, owners_, numbers, counts, params_, share);
        job_.launch(kernel::labelRegions, groups, owners_, numbers, counts, params_, share, labels.buffer,
                    labels.layout());
    }

private:
    void settle() {
        job_.launch(kernel::gatherRegions, grid_, owners_, parents_, regions_, params_);
        job_.launch(kernel::settleRegions, grid_, owners_, parents_, regions_, params_);
    }

    Job& job_;
    DeviceBytes image_;
    RegionParams params_;
    Grid grid_;
    DevicePointer<uint> owners_;
    DevicePointer<uint> parents_;
    DevicePointer<Region> regions_;
};

} // namespace

void enqueueModes(Job& job, const MeanShiftSettings& settings, const DeviceImage& image, DeviceRows colours,
                  DeviceRows positions) {
    const int margins = 4 * settings.radius;
    const ColourStrips strips{image.size.width,
                              image.size.height,
                              CV_MAT_CN(image.type),
                              settings.radius,
                              divUp(image.size.width + margins, STRIP_PIXELS),
                              image.size.height + margins};
    const auto quads = job.scratch<Vec4i>(size_t{1} * strips.stripCount * strips.stripRows);
    job.launch(kernel::packStrips,
               {divUp(strips.stripCount, PACKED_STRIPS) * divUp(strips.stripRows, PACKED_ROWS)},
               image.rows.buffer, image.rows.layout(), quads, strips);

    ShiftParams params{};
    params.strips = strips;
    params.source = image.rows.layout();
    params.colours = colours.layout();
    params.positions = positions.layout();
    params.squaredColourRadius = settings.squaredColourRadius();
    params.smallMove = static_cast<int>(std::min<double>(settings.epsilon, INT_MAX));
    const bool isSmall = settings.radius >= 1 && settings.radius <= SMALL_SIDE / 2;

    // With a wide window, one tile's steps alone can be too long for a launch.
    constexpr double operationsOfPixel = 7;
    const double side = 2 * settings.radius + 1;
    const double operationsOfStep = operationsOfPixel * side * side * SHIFT_THREADS;
    const double operationsOfTile = operationsOfStep * settings.maxSteps;
    const double tileBudget = groupBudget(job.device());
    DevicePointer<Walk> paused = nullptr;
    const auto seekTiles = [&](Range tiles) {
        if (operationsOfTile > tileBudget && !paused) // later slices have at most one tile more
            paused = job.scratch<Walk>(size_t{SHIFT_THREADS} * (tiles.size() + 1));
        params.firstTile = tiles.start;
        forEachSlice(settings.maxSteps, operationsOfStep, tileBudget, [&](Range steps) {
            params.steps = steps.size();
            params.resumes = steps.start > 0;
            job.launch(isSmall ? kernel::seekModesNearby : kernel::seekModes, {tiles.size()}, quads,
                       image.rows.buffer, colours.buffer, positions.buffer, paused, params);
        });
    };
    forEachSlice(divUp(strips.width, SHIFT_TILE) * divUp(strips.height, SHIFT_TILE),
                 std::min(operationsOfTile, tileBudget), launchBudget(job.device()), seekTiles);
}

void enqueueSegmentation(Job& job, const MeanShiftSettings& settings, const DeviceImage& image,
                         DeviceRows colours, DeviceRows labels) {
    Regions regions(job, settings, image);
    regions.mergeSmallOnes();
    if (colours.buffer)
        regions.paint(colours);
    if (labels.buffer)
        regions.label(labels);
}

} // namespace cv::gpufeat::impl
