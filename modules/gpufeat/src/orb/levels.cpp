#include "orb/levels.hpp"

#include "features/frames.hpp"
#include "image/import.hpp"
#include "image/pyramid.hpp"
#include "runtime/call.hpp"
#include "runtime/pinned_access.hpp"

namespace cv::gpufeat::impl {
namespace {

/// One transfer for all levels costs far less than one for each.
void fetchLevels(Job& job, const PyramidPlan& plan, BufferHandle pyramid,
                 const std::vector<_OutputArray>& outputs) {
    const uchar* fetched = job.download(pyramid, 0, plan.imageStride);
    for (size_t i = 0; i < outputs.size(); ++i)
        outputs[i].create(plan.levels[i].height, plan.levels[i].width, CV_8U);
    job.wait();
    // Each part takes the rows that start in it.
    drainPinned(fetched, static_cast<int>(plan.imageStride), 1, [&](const Range& bytes) {
        for (size_t i = 0; i < outputs.size(); ++i) {
            const Level& level = plan.levels[i];
            const auto rowsBefore = [&](int byte) {
                return divUp(std::clamp(byte - level.origin, 0, level.height * level.pitch), level.pitch);
            };
            Mat& output = outputs[i].getMatRef();
            for (int y = rowsBefore(bytes.start); y < rowsBefore(bytes.end); ++y)
                std::copy_n(&fetched[level.origin + y * level.pitch], level.width, output.ptr(y));
        }
    });
}

} // namespace

void readOrbLevels(const OrbSettings& settings, InputArray image, OutputArrayOfArrays levels,
                   const Queue* queue) {
    const Array source = Frames::one(image, noArray(), settings.inputRange).images[0];
    const PyramidShape shape{
        source.size(), {}, settings.scaleFactor, settings.levelCount, settings.firstLevel};
    if (source.empty()) {
        resizeOutputList(levels, 0, "levels");
        return;
    }
    Call call(settings, queue, {source}, {levels});
    Job& job = call.job();
    const auto plan = job.plan<PyramidPlan>(shape);
    const std::vector<_OutputArray> outputs = resizeOutputList(levels, plan->levels.size(), "levels");
    if (!levels.needed())
        return;
    BufferHandle pyramid = job.scratch(plan->imageStride);
    importImage(job, source, settings.inputRange, {pyramid, 0, plan->base});
    plan->build(job, pyramid, 1, false);
    if (levels.isMatVector())
        return fetchLevels(job, *plan, pyramid, outputs);
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Level& level = plan->levels[i];
        const DeviceRows rows{pyramid, static_cast<size_t>(level.origin), static_cast<size_t>(level.pitch)};
        job.copy(call.output(outputs[i], {level.width, level.height}, CV_8U), rows, level.width,
                 level.height);
    }
    call.finish();
}

} // namespace cv::gpufeat::impl
