#pragma once

#include "ops/panorama/kernels/grid_graph.h"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// @param sourceToSink Roughly from the source's nodes to the sink's.
GridGraph gridGraphOf(Size size, Point sourceToSink);

inline Grid groupsForNodes(const GridGraph& graph) { return {divUp(graph.planeSize, CUT_THREADS)}; }

/// Takes the planes of the terminals and the capacities. It leaves a distance below CUT_UNREACHED in the
/// nodes of the smallest sink's side that any minimum cut has. It waits several times.
void findMinimumCut(Job& job, const GridGraph& graph, DevicePointer<int> planes);

} // namespace cv::gpufeat::impl
