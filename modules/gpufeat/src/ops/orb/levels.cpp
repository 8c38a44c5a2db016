#include "ops/orb/levels.hpp"

#include "primitives/features/frames.hpp"
#include "primitives/image/import.hpp"
#include "primitives/pyramid/pyramid.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

void readOrbLevels(const OrbSettings& settings, InputArray image, OutputArrayOfArrays levels) {
    const Array source = Frames::one(image, noArray(), settings.inputRange).images[0];
    const PyramidShape shape{
        source.size(), {}, settings.scaleFactor, settings.levelCount, settings.firstLevel};
    if (source.empty()) {
        resizeOutputList(levels, 0, "levels");
        return;
    }
    runCall(settings, {source}, {levels}, [&](Call& call) {
        Job& job = call.job();
        const auto plan = job.plan<PyramidPlan>(shape);
        const std::vector<_OutputArray> outputs = resizeOutputList(levels, plan->levels.size(), "levels");
        if (!levels.needed())
            return;
        const DeviceBytes pyramid = job.scratch(plan->imageStride);
        importImage(job, source, settings.inputRange, {pyramid, 0, plan->base});
        plan->build(job, pyramid, 1, false);
        // One transfer for all levels costs far less than one for each.
        const Fetched<uchar> all =
            levels.isMatVector() ? job.fetch(pyramid, 0, plan->imageStride) : Fetched<uchar>();
        for (size_t i = 0; i < outputs.size(); ++i) {
            const Level& level = plan->levels[i];
            const DeviceRows rows{pyramid, static_cast<size_t>(level.origin),
                                  static_cast<size_t>(level.pitch)};
            writeOutput(job, {{level.width, level.height}, CV_8U, rows, all.at(level.origin)}, outputs[i]);
        }
    });
}

} // namespace cv::gpufeat::impl
