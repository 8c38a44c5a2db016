#include "mean_shift/stages.hpp"

#include "kernels/mean_shift/mean_shift.h"
#include "mean_shift/kernels.hpp"

namespace cv::gpufeat::impl {
namespace {

RegionParams paramsFor(const MeanShiftSettings& settings, const ColourImage& image) {
    return {image.rows.layout(),
            image.size.width,
            image.size.height,
            image.channels,
            static_cast<unsigned>(image.size.area()),
            settings.tightJoins ? settings.colourRadius : settings.squaredColourRadius(),
            settings.tightJoins ? settings.radius : settings.radius * settings.radius,
            static_cast<unsigned>(settings.minSize)};
}

/// An image's regions while they grow.
class Regions {
public:
    /// Starts from the pixels whose modes are close.
    Regions(Job& job, const MeanShiftSettings& settings, const ColourImage& image)
        : job_(job), image_(image.rows.buffer),
          params_(paramsFor(settings, image)), grid_{divUp(image.size.area(), REGION_THREADS)},
          owners_(rowsOf(sizeof(int)).buffer), parents_(rowsOf(sizeof(int)).buffer),
          regions_(rowsOf(sizeof(Region)).buffer) {
        const DeviceRows colours = rowsOf(image.channels);
        const DeviceRows positions = rowsOf(sizeof(Vec2s));
        enqueueModes(job, settings, image, colours, positions);
        job.launch(kernel::startRegions, grid_, image_, colours.buffer, positions.buffer, owners_, parents_,
                   regions_, params_);
        job.launch(kernel::joinRuns, grid_, colours.buffer, positions.buffer, owners_, parents_, params_);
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
        BufferHandle numbers = parents_;
        BufferHandle counts = job_.scratch(groups.x * sizeof(int));
        job_.launch(kernel::numberRegions, groups, owners_, numbers, counts, params_, share);
        job_.launch(kernel::labelRegions, groups, owners_, numbers, counts, params_, share, labels.buffer,
                    labels.layout());
    }

private:
    DeviceRows rowsOf(size_t pixelBytes) {
        return {job_.scratch(pixelBytes * params_.pixels), 0, pixelBytes * params_.width};
    }

    void settle() {
        job_.launch(kernel::gatherRegions, grid_, owners_, parents_, regions_, params_);
        job_.launch(kernel::settleRegions, grid_, owners_, parents_, regions_, params_);
    }

    Job& job_;
    BufferHandle image_;
    RegionParams params_;
    Grid grid_;
    BufferHandle owners_;
    BufferHandle parents_;
    BufferHandle regions_;
};

} // namespace

void enqueueModes(Job& job, const MeanShiftSettings& settings, const ColourImage& image, DeviceRows colours,
                  DeviceRows positions) {
    const int margins = 4 * settings.radius;
    const Strips strips{image.size.width,
                        image.size.height,
                        image.channels,
                        settings.radius,
                        divUp(image.size.width + margins, STRIP_WIDTH),
                        image.size.height + margins};
    BufferHandle quads = job.scratch(sizeof(Vec4i) * strips.stripCount * strips.stripRows);
    job.launch(kernel::packStrips,
               {divUp(strips.stripCount, PACKED_STRIPS) * divUp(strips.stripRows, PACKED_ROWS)},
               image.rows.buffer, image.rows.layout(), quads, strips);

    const ShiftParams params{strips,
                             image.rows.layout(),
                             colours.layout(),
                             positions.layout(),
                             settings.squaredColourRadius(),
                             settings.maxSteps,
                             static_cast<int>(std::min<double>(settings.epsilon, INT_MAX))};
    const bool isSmall = settings.radius >= 1 && settings.radius <= SMALL_SIDE / 2;
    job.launch(isSmall ? kernel::seekModesNearby : kernel::seekModes,
               {divUp(strips.width, SHIFT_TILE) * divUp(strips.height, SHIFT_TILE)}, quads, image.rows.buffer,
               colours.buffer, positions.buffer, params);
}

void enqueueSegmentation(Job& job, const MeanShiftSettings& settings, const ColourImage& image,
                         DeviceRows colours, DeviceRows labels) {
    Regions regions(job, settings, image);
    regions.mergeSmallOnes();
    if (colours.buffer)
        regions.paint(colours);
    if (labels.buffer)
        regions.label(labels);
}

} // namespace cv::gpufeat::impl
