// The graph whose minimum cut is the seam between two images, with the weights of OpenCV's seam finder.

#include "ops/panorama/kernels/atlas_pixels.cl"
#include "ops/panorama/kernels/grid_nodes.cl"
#include "primitives/group/kernels/scan.cl"
#include "primitives/resampling/kernels/border.cl"

/// The squared length of the three channels' Sobel derivatives along (alongX, 1 - alongX).
DEVICE float squaredGradient(GLOBAL const float* atlas, AtlasImage image, int x, int y, int alongX) {
    float sums[3] = {0.0f, 0.0f, 0.0f};
    for (int i = 0; i < 9 && isInAtlasImage(image, x, y); ++i) {
        const int dx = i % 3 - 1;
        const int dy = i / 3 - 1;
        const float weight = (float)(alongX ? dx * (2 - dy * dy) : dy * (2 - dx * dx));
        const float4 pixel = atlasPixel(
            atlas, image, image.left + borderIndex(x + dx - image.left, image.width, EDGE_REFLECT_101),
            image.top + borderIndex(y + dy - image.top, image.height, EDGE_REFLECT_101));
        sums[0] += weight * pixel.x;
        sums[1] += weight * pixel.y;
        sums[2] += weight * pixel.z;
    }
    return squaredLength(sums[0], sums[1], sums[2]);
}

DEVICE float edgeWeight(GLOBAL const float* atlas, SeamParams p, Node node, int alongX) {
    if (!isInGraph(p.graph, node.x, node.y) || !isInGraph(p.graph, node.x + alongX, node.y + 1 - alongX))
        return 0.0f;
    float difference = 0.0f;
    float gradient = 1.0f;
    bool isBad = false;
    for (int end = 0; end < 2; ++end) {
        const int x = p.left + node.x + end * alongX;
        const int y = p.top + node.y + end * (1 - alongX);
        const float4 a = atlasPixel(atlas, p.first, x, y);
        const float4 b = atlasPixel(atlas, p.second, x, y);
        difference += squaredDistance(a, b);
        isBad |= a.w == 0.0f || b.w == 0.0f;
        if (p.usesGradients)
            gradient += squaredGradient(atlas, p.first, x, y, alongX) +
                        squaredGradient(atlas, p.second, x, y, alongX);
    }
    return divideRounded(difference, gradient) + 1.0f + (isBad ? p.badRegionPenalty : 0.0f);
}

KERNEL(clearSeamSummary, 1)(GLOBAL SeamSummary* summary) {
    summary->greatestWeight = 0;
    summary->hasSharedPixel = 0;
}

/// Leaves floats in the planes of the capacities.
KERNEL(weighSeamEdges, CUT_THREADS)(GLOBAL const float* atlas, GLOBAL int* planes,
                                    GLOBAL SeamSummary* summary, SeamParams p) {
    SHARED uint shared[2];
    const GridGraph graph = p.graph;
    const Node node = nodeOfThread(graph);
    const bool isNode = isInGraph(graph, node.x, node.y);
    const bool inFirst = isNode && atlasPixel(atlas, p.first, p.left + node.x, p.top + node.y).w != 0.0f;
    const bool inSecond = isNode && atlasPixel(atlas, p.second, p.left + node.x, p.top + node.y).w != 0.0f;
    const uint right = as_uint(edgeWeight(atlas, p, node, 1));
    const uint down = as_uint(edgeWeight(atlas, p, node, 0));
    if (node.index < graph.planeSize) {
        PLANE(TERMINAL)[node.index] = (int)inFirst - (int)inSecond;
        PLANE(CAPACITY_RIGHT)[node.index] = (int)right;
        PLANE(CAPACITY_DOWN)[node.index] = (int)down;
    }
    const uint greatest = groupMax(max(right, down), shared);
    const uint isShared = groupMax(inFirst && inSecond, shared + 1);
    if (threadIndex() == 0) {
        atomic_max(&summary->greatestWeight, greatest);
        atomic_max(&summary->hasSharedPixel, isShared);
    }
}

KERNEL(roundSeamWeights, CUT_THREADS)(GLOBAL int* planes, SeamParams p, float scale) {
    const GridGraph graph = p.graph;
    const int index = nodeOfThread(graph).index;
    if (index >= graph.planeSize)
        return;
    PLANE(TERMINAL)[index] *= convert_int_rte(p.terminalCost * scale);
    PLANE(CAPACITY_RIGHT)[index] = convert_int_rte(as_float((uint)PLANE(CAPACITY_RIGHT)[index]) * scale);
    PLANE(CAPACITY_DOWN)[index] = convert_int_rte(as_float((uint)PLANE(CAPACITY_DOWN)[index]) * scale);
}

/// A pixel that both masks have stays in that of its side alone.
KERNEL(cutSeamMasks, CUT_THREADS)(GLOBAL const int* planes, GLOBAL float* atlas, SeamParams p) {
    const GridGraph graph = p.graph;
    const Node node = nodeOfThread(graph);
    const int x = p.left + node.x;
    const int y = p.top + node.y;
    if (atlasPixel(atlas, p.first, x, y).w == 0.0f || atlasPixel(atlas, p.second, x, y).w == 0.0f)
        return;
    const bool reachesSink = PLANE(DISTANCE)[node.index] < CUT_UNREACHED;
    atlas[4 * (reachesSink ? atlasIndex(p.first, x, y) : atlasIndex(p.second, x, y)) + 3] = 0.0f;
}
