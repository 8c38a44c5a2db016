#include "orb/levels.hpp"

#include "features/frames.hpp"
#include "image/import.hpp"
#include "image/pyramid.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {
namespace {

/// One transfer for all levels costs far less than one for each.
void fetchLevels(Job& job, const PyramidPlan& plan, BufferHandle pyramid,
                 const std::vector<_OutputArray>& outputs) {
    auto* fetched = const_cast<uchar*>(job.download(pyramid, 0, plan.imageStride));
    job.wait();
    for (size_t i = 0; i < outputs.size(); ++i) {
        const Level& level = plan.levels[i];
        Mat(level.height, level.width, CV_8U, fetched + level.origin, level.pitch).copyTo(outputs[i]);
    }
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
    Call call(static_cast<Backend>(settings.backend), queue, {source}, {levels});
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
