#include "ops/panorama/atlas.hpp"
#include "ops/panorama/kernels.hpp"
#include "ops/panorama/min_cut.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/panorama.hpp>

#include <cstring>

namespace cv::gpufeat {
namespace impl {
namespace {

/// OpenCV's graph reaches this far beyond the overlap.
constexpr int margin = 10;
/// Finer units would let the length of a seam overflow.
constexpr float finestScale = 1024;

void cutPair(Target target, const Atlas& atlas, DevicePointer<float> pixels, int first, int second,
             SeamParams p) {
    const Rect a = atlas.region(first);
    const Rect b = atlas.region(second);
    if ((a & b).empty())
        return;
    const Rect covered = (a & b) - Point(margin, margin) + Size(2 * margin, 2 * margin);
    p.graph = gridGraphOf(covered.size(), b.tl() + b.br() - a.tl() - a.br());
    p.first = atlas.layout(first);
    p.second = atlas.layout(second);
    p.left = covered.x;
    p.top = covered.y;

    Job job(target);
    const auto planes = job.scratch<int>(size_t{PLANE_COUNT} * p.graph.planeSize);
    const auto summary = job.scratch<SeamSummary>(1);
    job.launch(kernel::clearSeamSummary, {}, summary);
    job.launch(kernel::weighSeamEdges, groupsForNodes(p.graph), pixels, planes, summary, p);
    const SeamSummary found = *job.fetch<SeamSummary>(summary.as<uchar>(), 0, 1).get();
    float greatest = 0;
    std::memcpy(&greatest, &found.greatestWeight, sizeof(float));
    GPUFEAT_REQUIRE(std::isfinite(greatest),
                    "images %d and %d have NaN, infinity or huge values where they meet", first, second);
    if (!found.hasSharedPixel)
        return;
    // Whole numbers make the flow exact, and so the cut the same on every run.
    float scale = finestScale;
    while (std::max<double>(greatest, p.terminalCost) * scale > CUT_MOST_CAPACITY)
        scale /= 2;
    job.launch(kernel::roundSeamWeights, groupsForNodes(p.graph), planes, p, scale);
    findMinimumCut(job, p.graph, planes);
    job.launch(kernel::cutSeamMasks, groupsForNodes(p.graph), planes, pixels, p);
}

} // namespace
} // namespace impl

void findSeams(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
               OutputArrayOfArrays seamMasks, int costType, float terminalCost, float badRegionPenalty) {
    using namespace impl;
    const Atlas atlas(images, corners, masks, {CV_8U, CV_32F});
    GPUFEAT_REQUIRE(costType == SEAM_COST_COLOR || costType == SEAM_COST_COLOR_GRAD,
                    "costType is %d; it must be SEAM_COST_COLOR or SEAM_COST_COLOR_GRAD", costType);
    GPUFEAT_REQUIRE(terminalCost >= 0 && terminalCost <= 1e8 && badRegionPenalty >= 0 &&
                        badRegionPenalty <= 1e8,
                    "terminalCost is %g and badRegionPenalty %g; each must be from 0 to 1e8", terminalCost,
                    badRegionPenalty);
    const std::vector<_OutputArray> outputs = resizeOutputList(seamMasks, atlas.count(), "seamMasks");
    if (outputs.empty())
        return;
    SeamParams p{};
    p.usesGradients = costType == SEAM_COST_COLOR_GRAD;
    p.terminalCost = terminalCost;
    p.badRegionPenalty = badRegionPenalty;
    runCall({}, atlas.inputs(), {seamMasks}, [&](Call& call) {
        Job& job = call.job();
        const DevicePointer<float> pixels = atlas.upload(job);
        for (int first = 0; first < atlas.count(); ++first)
            for (int second = first + 1; second < atlas.count(); ++second)
                cutPair(job.target(), atlas, pixels, first, second, p);
        for (int i = 0; i < atlas.count(); ++i) {
            const Size size = atlas.region(i).size();
            if (const DeviceRows mask = call.output(outputs[i], size, CV_8UC1); mask.buffer)
                job.launch(kernel::exportAtlasMask, {divUp(size.area(), ATLAS_THREADS)}, pixels,
                           atlas.layout(i), mask.buffer, mask.layout());
        }
    });
}

} // namespace cv::gpufeat
