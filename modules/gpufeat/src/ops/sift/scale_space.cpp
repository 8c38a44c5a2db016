#include "ops/sift/scale_space.hpp"

#include "ops/sift/kernels.hpp"
#include "ops/sift/memory.hpp"
#include "primitives/image/import.hpp"
#include "primitives/pyramid/pyramid.hpp"

#include <cfloat>
#include <utility>

namespace cv::gpufeat::impl {
namespace {

int fusedUnitsFor(const Job& job, size_t imageCount) {
    if (!job.hasCudaKernels(90) || job.device().mostLocalBytes() < FUSED_LOCAL_BYTES)
        return 0;
    return divUp(job.device().computeUnits(), static_cast<unsigned>(imageCount));
}

} // namespace

ScaleSpacePlan::ScaleSpacePlan(Device& device, const Key& shape) : key(shape) {
    requireRoom(device, shape);
    image = placeLevel(shape.size, {}, imageStride);
    for (int index = 0; index < shape.octaveCount; ++index) {
        const Size size = shape.sizeOf(index);
        Octave& octave = octaves.emplace_back();
        octave.width = size.width;
        octave.height = size.height;
        octave.pitch = static_cast<int>(alignSize(size.width, ScaleSpaceShape::pitchAlignment));
        octave.firstLevel = spaceStride;
        octave.levelStride = size_t{1} * octave.pitch * alignSize(size.height, BLUR_RUN);
        octave.firstMark = static_cast<int>(markStride);
        octave.markColumns = static_cast<int>(alignSize(size.width, 2));
        octave.markCount =
            shape.isSearched ? divUp(size.height, BLUR_RUN) * shape.layers * octave.markColumns : 0;
        octave.firstChunk = chunkCount;
        octave.number = shape.firstOctave + index;
        octave.scale = std::ldexp(1.F, octave.number);
        spaceStride += octave.levelStride * (shape.topLevel + 1);
        markStride += octave.markCount;
        chunkCount += divUp(octave.markCount, REFINE_CHUNK);
    }
    BlurPasses blurs(shape, octaves, image.pitch);
    const BlurSchedule schedule = shape.fusedUnits > 0 && canFuse(blurs)
                                      ? scheduleFusedTiles(blurs, shape.fusedUnits)
                                      : scheduleLevels(blurs, device.groupsCanWait());
    tileCounters = 2 * static_cast<int>(schedule.rows.size());
    usualWeights = blurs.usualWeights;
    launches = schedule.launches;
    octaveTable = device.allocateFilled(octaves);
    tiles = device.allocateFilled(schedule.tiles);
    passes = device.allocateFilled(blurs.all);
    weights = device.allocateFilled(blurs.weights);
}

ScaleSpaces::ScaleSpaces(Job& job, const ScaleSpaceShape& shape, const std::vector<Array>& images,
                         const InputRange& range, int tallyWords, float threshold)
    : plan(job.plan<ScaleSpacePlan>({shape, fusedUnitsFor(job, images.size())})),
      counterStride(tallyWords + static_cast<int>(alignSize(plan->tileCounters + 2, 32))) {
    const int imageCount = static_cast<int>(images.size());
    levels = job.scratch<float>(plan->spaceStride * imageCount);
    marks = job.scratch<ushort>(plan->markStride * imageCount);
    settled = job.scratch<ushort>(plan->markStride * imageCount);
    counters = job.scratch<unsigned>(size_t{1} * counterStride * imageCount);
    const DeviceBytes grays = job.scratch(plan->imageStride * imageCount);
    for (int i = 0; i < imageCount; ++i)
        importImage(job, images[i], range, {grays, i * plan->imageStride, plan->image},
                    {counters, i == 0 ? counterStride * imageCount : 0});

    BlurParams params{};
    params.imageStride = plan->imageStride;
    params.spaceStride = plan->spaceStride;
    params.markStride = plan->markStride;
    params.counterStride = counterStride;
    params.firstCounter = tallyWords;
    params.ticketCounter = plan->tileCounters;
    params.imageCount = imageCount;
    params.threshold = std::max(std::nextafter(threshold, FLT_MAX), FLT_MIN); // the least that is marked
    for (const BlurLaunch& launch : plan->launches) {
        params.firstTile = std::exchange(params.endTile, launch.endTile);
        const int tileCount = (params.endTile - params.firstTile) * imageCount;
        const auto launchWith = [&](const auto& kernel, int groups, const auto&... rest) {
            job.launch(kernel, {groups}, grays, levels, marks, settled, counters, plan->tiles, plan->passes,
                       rest...);
        };
        if (launch.kernel == BlurKernel::fused)
            launchWith(kernel::blurFusedLevels, std::min(tileCount, job.device().computeUnits()), params,
                       plan->usualWeights);
        else if (launch.kernel == BlurKernel::levels)
            launchWith(kernel::blurLevels, tileCount, params);
        else
            launchWith(kernel::blurAnyLevels, tileCount, plan->weights, params);
    }
}

} // namespace cv::gpufeat::impl
