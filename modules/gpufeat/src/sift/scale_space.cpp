#include "sift/scale_space.hpp"

#include "image/import.hpp"
#include "image/pyramid.hpp"
#include "kernels/sift.h"
#include "sift/kernels.hpp"

#include <cfloat>

namespace cv::gpufeat::impl {

ScaleSpacePlan::ScaleSpacePlan(Device& device, const Key& shape) : key(shape) {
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
    const BlurSchedule schedule = scheduleBlurs(shape, octaves, image.pitch, device.groupsCanWait());
    tileRowCount = static_cast<int>(schedule.rows.size());
    launches = schedule.launches;
    octaveTable = device.allocateFilled(octaves);
    tasks = device.allocateFilled(schedule.tasks);
    tileRows = device.allocateFilled(schedule.rows);
    weights = device.allocateFilled(schedule.weights);
}

ScaleSpaces::ScaleSpaces(Job& job, const ScaleSpaceShape& shape, const std::vector<Array>& images,
                         const InputRange& range, int tallyWords, float threshold)
    : plan(job.plan<ScaleSpacePlan>(shape)),
      counterStride(tallyWords + static_cast<int>(alignSize(plan->tileRowCount, 32))) {
    const int imageCount = static_cast<int>(images.size());
    levels = job.scratch(plan->spaceStride * sizeof(float) * imageCount);
    marks = job.scratch(plan->markStride * sizeof(ushort) * imageCount);
    settled = job.scratch(plan->markStride * sizeof(ushort) * imageCount);
    counters = job.scratch(counterStride * sizeof(unsigned) * imageCount);
    BufferHandle grays = job.scratch(plan->imageStride * imageCount);
    for (int i = 0; i < imageCount; ++i)
        importImage(job, images[i], range, {grays, i * plan->imageStride, plan->image},
                    {counters, i == 0 ? counterStride * imageCount : 0});

    // The kernel marks what reaches its threshold.
    BlurParams params{plan->imageStride,
                      plan->spaceStride,
                      plan->markStride,
                      counterStride,
                      tallyWords,
                      imageCount,
                      0,
                      std::max(std::nextafter(threshold, FLT_MAX), FLT_MIN)};
    for (const BlurLaunch& launch : plan->launches) {
        const auto launchWith = [&](Kernel kernel, const auto&... rest) {
            job.launch(kernel, {(launch.endTask - params.firstTask) * imageCount}, grays, levels, marks,
                       settled, counters, plan->tasks.handle(), plan->tileRows.handle(), rest...);
        };
        if (launch.isUnrolled)
            launchWith(kernel::blurLevels, params);
        else
            launchWith(kernel::blurAnyLevels, plan->weights.handle(), params);
        params.firstTask = launch.endTask;
    }
}

} // namespace cv::gpufeat::impl
