#pragma once

#include "ops/panorama/kernels/grid_graph.h"

typedef struct {
    int x, y;
    int index;
} Node;

DEVICE Node nodeAt(GridGraph graph, int x, int y) {
    const Node node = {x, y, (y + 1) * graph.pitch + x + 1};
    return node;
}

/// For kernels with a thread for each element of a plane.
DEVICE Node nodeOfThread(GridGraph graph) {
    const int index = min(groupX() * CUT_THREADS + threadIndex(), graph.planeSize);
    return nodeAt(graph, index % graph.pitch - 1, index / graph.pitch - 1);
}

DEVICE bool isInGraph(GridGraph graph, int x, int y) {
    return (uint)x < (uint)graph.width && (uint)y < (uint)graph.height;
}

#define PLANE(name) (planes + (Offset)PLANE_##name * graph.planeSize)
