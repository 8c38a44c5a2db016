#include "ops/panorama/min_cut.hpp"

#include "ops/panorama/kernels.hpp"
#include "ops/panorama/tuning.hpp"
#include "primitives/clear/clear_words.hpp"

namespace cv::gpufeat::impl {
namespace {

// Each search starts with the tiles of the first colour.
static_assert(tuning::relaxLaunches % 2 == 0 && tuning::relaxLaunches <= CUT_MOST_LAUNCHES &&
              tuning::pushLaunches <= CUT_MOST_LAUNCHES);

/// Runs a kernel on the tiles of each colour in turn.
/// @return The flag of each launch.
std::vector<unsigned> takeTurns(Target target, const decltype(kernel::pushFlows)& kernel, int launches,
                                const GridGraph& graph, DevicePointer<int> planes) {
    Job job(target);
    const auto flags = job.scratch<unsigned>(CUT_MOST_LAUNCHES);
    clearWords(job, flags, CUT_MOST_LAUNCHES);
    for (int turn = 0; turn < launches; ++turn)
        job.launch(kernel, {divUp(graph.tilesAcross, 2), graph.tilesDown}, planes, flags, graph, turn);
    const unsigned* fetched = job.fetch<unsigned>(flags.as<uchar>(), 0, launches).get();
    return {fetched, fetched + launches};
}

} // namespace

GridGraph gridGraphOf(Size size, Point sourceToSink) {
    GridGraph graph{};
    graph.width = size.width;
    graph.height = size.height;
    graph.tilesAcross = size.width / CUT_TILE + 1;
    graph.tilesDown = size.height / CUT_TILE + 1;
    graph.pitch = graph.tilesAcross * CUT_TILE + 2;
    graph.planeSize = graph.pitch * (graph.tilesDown * CUT_TILE + 2);
    graph.isCutUpright = std::abs(sourceToSink.x) >= std::abs(sourceToSink.y);
    graph.isSourceFirst = (graph.isCutUpright ? sourceToSink.x : sourceToSink.y) > 0;
    return graph;
}

void findMinimumCut(Job& job, const GridGraph& graph, DevicePointer<int> planes) {
    const auto findDistances = [&](const auto& start) {
        job.launch(start, groupsForNodes(graph), planes, graph);
        while (takeTurns(job.target(), kernel::relaxDistances, tuning::relaxLaunches, graph, planes).back()) {
        }
    };
    findDistances(kernel::startDualPaths);
    job.launch(kernel::startFlows, groupsForNodes(graph), planes, graph);
    for (bool hasPushed = true; hasPushed;) {
        findDistances(kernel::startHeights);
        const auto worked = takeTurns(job.target(), kernel::pushFlows, tuning::pushLaunches, graph, planes);
        hasPushed = worked[0] || worked[1];
    }
}

} // namespace cv::gpufeat::impl
