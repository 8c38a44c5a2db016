// A minimum cut of a grid, by push-relabel from a first flow that shortest paths in the dual graph give.
//
// Tiles take turns as the squares of a chessboard do, and so do the nodes within a tile. Nothing is then
// written while a neighbour reads it. A node's excess is not stored, but follows from the flows on its edges.

#include "ops/panorama/kernels/grid_nodes.cl"
#include "primitives/group/kernels/scan.cl"

enum {
    STAGED_PITCH = CUT_TILE + 3, // odd, so that the nodes of one colour spread over the banks
    STAGED_NODES = STAGED_PITCH * (CUT_TILE + 2),
    THREAD_NODES = CUT_TILE * CUT_TILE / CUT_THREADS,
    PUSH_SWEEPS = 32
};

/// The directions are left, right, up and down.
DEVICE int neighbourStep(int direction, int pitch) {
    return (direction % 2 * 2 - 1) * (direction < 2 ? 1 : pitch);
}

/// What the edge in that direction holds in a pair of planes, the second of which is for the edges downwards.
DEVICE int edgeValue(GLOBAL const int* plane, GridGraph graph, int index, int direction) {
    return plane[direction / 2 * graph.planeSize + index + min(neighbourStep(direction, graph.pitch), 0)];
}

/// The top left node of the group's tile. In every other row of tiles, there may be none.
DEVICE Node tileOfGroup(GridGraph graph, int turn) {
    return nodeAt(graph, (2 * groupX() + (groupY() + turn) % 2) * CUT_TILE, groupY() * CUT_TILE);
}

DEVICE bool isTileInGraph(GridGraph graph, Node tile) { return tile.x < graph.tilesAcross * CUT_TILE; }

/// A thread's nodes, within the tile. The first half have one colour, and the second the other.
DEVICE Node ownNode(int number) {
    const int y = threadIndex() / (CUT_TILE / 2) + number % (THREAD_NODES / 2) * (2 * CUT_THREADS / CUT_TILE);
    const int x = threadIndex() % (CUT_TILE / 2) * 2 + (y + number / (THREAD_NODES / 2)) % 2;
    const Node node = {x, y, (y + 1) * STAGED_PITCH + x + 1};
    return node;
}

DEVICE int indexInPlane(GridGraph graph, Node tile, Node own) {
    return tile.index + own.y * graph.pitch + own.x;
}

DEVICE void stageTile(GLOBAL const int* plane, GridGraph graph, Node tile, LOCAL int* staged) {
    for (int i = threadIndex(); i < (CUT_TILE + 2) * (CUT_TILE + 2); i += CUT_THREADS) {
        const int x = i % (CUT_TILE + 2);
        const int y = i / (CUT_TILE + 2);
        // The ring's corners are in tiles of the same turn.
        if (x % (CUT_TILE + 1) != 0 || y % (CUT_TILE + 1) != 0)
            staged[y * STAGED_PITCH + x] = plane[tile.index + (y - 1) * graph.pitch + x - 1];
    }
}

/// Shortens distances until each tile of that turn agrees with its ring. `changed[turn]` says if any did.
KERNEL(relaxDistances, CUT_THREADS)(GLOBAL int* planes, GLOBAL uint* changed, GridGraph graph, int turn) {
    SHARED int distances[STAGED_NODES];
    SHARED int goesOn[3];
    const Node tile = tileOfGroup(graph, turn);
    const bool works = isTileInGraph(graph, tile) && (turn < 2 || changed[turn - 1] != 0);
    int steps[THREAD_NODES][4];
    int before[THREAD_NODES];
    if (works) {
        stageTile(PLANE(DISTANCE), graph, tile, distances);
        UNROLL
        for (int n = 0; n < THREAD_NODES; ++n) {
            const int index = indexInPlane(graph, tile, ownNode(n));
            before[n] = PLANE(DISTANCE)[index];
            UNROLL
            for (int direction = 0; direction < 4; ++direction)
                steps[n][direction] = PLANE(STEP_LEFT)[(Offset)direction * graph.planeSize + index];
        }
    }
    if (threadIndex() < 3)
        goesOn[threadIndex()] = threadIndex() == 0 && works;
    syncGroup();
    for (int sweep = 0; goesOn[sweep % 3]; ++sweep) {
        bool hasChanged = false;
        UNROLL
        for (int colour = 0; colour < 2; ++colour) {
            UNROLL
            for (int n = colour * THREAD_NODES / 2; n < (colour + 1) * THREAD_NODES / 2; ++n) {
                LOCAL int* own = distances + ownNode(n).index;
                uint least = (uint)*own;
                UNROLL
                for (int direction = 0; direction < 4; ++direction)
                    least = min(least, (uint)own[neighbourStep(direction, STAGED_PITCH)] +
                                           (uint)steps[n][direction]);
                hasChanged |= (int)least < *own;
                *own = (int)least;
            }
            if (colour == 1 && hasChanged)
                atomic_or((LOCAL uint*)goesOn + (sweep + 1) % 3, 1U);
            if (colour == 1 && threadIndex() == 0)
                goesOn[(sweep + 2) % 3] = 0;
            syncGroup();
        }
    }
    bool differs = false;
    UNROLL
    for (int n = 0; n < THREAD_NODES; ++n)
        if (works && distances[ownNode(n).index] != before[n]) {
            PLANE(DISTANCE)[indexInPlane(graph, tile, ownNode(n))] = distances[ownNode(n).index];
            differs = true;
        }
    if (differs)
        atomic_or(changed + turn, 1U);
}

/// What it costs to cut between two nodes. A cut should not run through a terminal's region, or along its
/// rim.
DEVICE int crossingCost(GLOBAL const int* planes, GridGraph graph, int x, int y, int alongX) {
    const bool hasFirst = isInGraph(graph, x, y);
    const bool hasSecond = isInGraph(graph, x + alongX, y + 1 - alongX);
    if (!hasFirst && !hasSecond)
        return CUT_UNREACHED;
    const int index = nodeAt(graph, x, y).index;
    const int first = PLANE(TERMINAL)[index];
    const int second = PLANE(TERMINAL)[index + (alongX ? 1 : graph.pitch)];
    if (hasFirst && hasSecond ? first != 0 && first == second : first + second != 0)
        return CUT_UNREACHED;
    return alongX ? PLANE(CAPACITY_RIGHT)[index] : PLANE(CAPACITY_DOWN)[index];
}

/// A vertex of the dual graph is a node's top left corner. The paths start on the top or the left side.
KERNEL(startDualPaths, CUT_THREADS)(GLOBAL int* planes, GridGraph graph) {
    const Node node = nodeOfThread(graph);
    if (node.index >= graph.planeSize)
        return;
    PLANE(DISTANCE)[node.index] = (graph.isCutUpright ? node.y : node.x) == 0 ? 0 : CUT_UNREACHED;
    UNROLL
    for (int direction = 0; direction < 4; ++direction)
        PLANE(STEP_LEFT)
    [(Offset)direction * graph.planeSize + node.index] =
        crossingCost(planes, graph, node.x - (direction != 1), node.y - (direction != 3), direction >= 2);
}

/// Differences of those distances are a flow that fills the shortest path's edges (Hassin, 1981).
KERNEL(startFlows, CUT_THREADS)(GLOBAL int* planes, GridGraph graph) {
    SHARED uint shared[1];
    uint nearness = 0;
    for (int i = threadIndex(); i <= (graph.isCutUpright ? graph.width : graph.height); i += CUT_THREADS) {
        const Node end = graph.isCutUpright ? nodeAt(graph, i, graph.height) : nodeAt(graph, graph.width, i);
        nearness = max(nearness, (uint)(CUT_UNREACHED - PLANE(DISTANCE)[end.index]));
    }
    const int shortest = (CUT_UNREACHED - (int)groupMax(nearness, shared)) % CUT_UNREACHED;
    const Node node = nodeOfThread(graph);
    if (node.index >= graph.planeSize)
        return;
    int flows[2] = {0, 0};
    UNROLL
    for (int alongX = 0; alongX < 2; ++alongX)
        if (isInGraph(graph, node.x, node.y) &&
            crossingCost(planes, graph, node.x, node.y, alongX) < CUT_UNREACHED)
            flows[alongX] = min(PLANE(DISTANCE)[node.index + graph.pitch + 1], shortest) -
                            min(PLANE(DISTANCE)[node.index + (alongX ? 1 : graph.pitch)], shortest);
    const int sign = graph.isCutUpright == graph.isSourceFirst ? 1 : -1;
    PLANE(FLOW_RIGHT)[node.index] = sign * flows[1];
    PLANE(FLOW_DOWN)[node.index] = -sign * flows[0];
}

/// Prepares the search for each node's distance to one that lacks flow, along edges with room.
KERNEL(startHeights, CUT_THREADS)(GLOBAL int* planes, GridGraph graph) {
    const Node node = nodeOfThread(graph);
    if (node.index >= graph.planeSize)
        return;
    const bool isNode = isInGraph(graph, node.x, node.y);
    int excess = PLANE(TERMINAL)[node.index];
    UNROLL
    for (int direction = 0; direction < 4; ++direction) {
        const int outflow =
            isNode ? (direction % 2 * 2 - 1) * edgeValue(PLANE(FLOW_RIGHT), graph, node.index, direction) : 0;
        const bool hasRoom =
            isNode && outflow < edgeValue(PLANE(CAPACITY_RIGHT), graph, node.index, direction);
        PLANE(STEP_LEFT)[(Offset)direction * graph.planeSize + node.index] = hasRoom ? 1 : CUT_UNREACHED;
        excess -= outflow;
    }
    PLANE(DISTANCE)[node.index] = excess < 0 ? 0 : CUT_UNREACHED;
}

/// Lifts a node with excess above its lowest open neighbours, and pushes to those.
/// @return Whether it had excess that might still reach the sink.
DEVICE bool discharge(LOCAL int* height, LOCAL int* flowRight, LOCAL int* flowDown, int excess,
                      const int* capacities) {
    const int outflows[4] = {-flowRight[-1], flowRight[0], -flowDown[-STAGED_PITCH], flowDown[0]};
    excess -= outflows[0] + outflows[1] + outflows[2] + outflows[3];
    if (excess <= 0 || *height >= CUT_UNREACHED)
        return false;
    int heights[4];
    int lowest = CUT_UNREACHED - 1;
    UNROLL
    for (int direction = 0; direction < 4; ++direction) {
        heights[direction] = outflows[direction] < capacities[direction]
                                 ? height[neighbourStep(direction, STAGED_PITCH)]
                                 : CUT_UNREACHED;
        lowest = min(lowest, heights[direction]);
    }
    *height = lowest + 1;
    UNROLL
    for (int direction = 0; direction < 4; ++direction)
        if (heights[direction] == lowest) {
            const int pushed = min(excess, capacities[direction] - outflows[direction]);
            excess -= pushed;
            (direction < 2 ? flowRight : flowDown)[min(neighbourStep(direction, STAGED_PITCH), 0)] =
                (direction % 2 * 2 - 1) * (outflows[direction] + pushed);
        }
    return true;
}

/// `worked[turn]` says whether any node had something to push.
KERNEL(pushFlows, CUT_THREADS)(GLOBAL int* planes, GLOBAL uint* worked, GridGraph graph, int turn) {
    SHARED int heights[STAGED_NODES];
    SHARED int flowsRight[STAGED_NODES];
    SHARED int flowsDown[STAGED_NODES];
    SHARED int goesOn[3];
    const Node tile = tileOfGroup(graph, turn);
    const bool works =
        isTileInGraph(graph, tile) && (turn < 2 || worked[turn - 1] != 0 || worked[turn - 2] != 0);
    int terminals[THREAD_NODES];
    int capacities[THREAD_NODES][4];
    if (works) {
        stageTile(PLANE(DISTANCE), graph, tile, heights);
        UNROLL
        for (int n = 0; n < THREAD_NODES; ++n) {
            const Node own = ownNode(n);
            const int index = indexInPlane(graph, tile, own);
            terminals[n] = PLANE(TERMINAL)[index];
            UNROLL
            for (int direction = 0; direction < 4; ++direction) {
                capacities[n][direction] = edgeValue(PLANE(CAPACITY_RIGHT), graph, index, direction);
                if (direction % 2 == 1 || (direction < 2 ? own.x : own.y) == 0)
                    (direction < 2 ? flowsRight
                                   : flowsDown)[own.index + min(neighbourStep(direction, STAGED_PITCH), 0)] =
                        edgeValue(PLANE(FLOW_RIGHT), graph, index, direction);
            }
        }
    }
    if (threadIndex() < 3)
        goesOn[threadIndex()] = threadIndex() == 0 && works;
    syncGroup();
    int sweep = 0;
    for (; sweep < PUSH_SWEEPS && goesOn[sweep % 3]; ++sweep) {
        bool hasPushed = false;
        UNROLL
        for (int colour = 0; colour < 2; ++colour) {
            UNROLL
            for (int n = colour * THREAD_NODES / 2; n < (colour + 1) * THREAD_NODES / 2; ++n) {
                const int at = ownNode(n).index;
                hasPushed |=
                    discharge(heights + at, flowsRight + at, flowsDown + at, terminals[n], capacities[n]);
            }
            if (colour == 1 && hasPushed)
                atomic_or((LOCAL uint*)goesOn + (sweep + 1) % 3, 1U);
            if (colour == 1 && threadIndex() == 0)
                goesOn[(sweep + 2) % 3] = 0;
            syncGroup();
        }
    }
    if (sweep < 2)
        return;
    UNROLL
    for (int n = 0; n < THREAD_NODES; ++n) {
        const Node own = ownNode(n);
        const int index = indexInPlane(graph, tile, own);
        PLANE(DISTANCE)[index] = heights[own.index];
        PLANE(FLOW_RIGHT)[index] = flowsRight[own.index];
        PLANE(FLOW_DOWN)[index] = flowsDown[own.index];
        if (own.x == 0)
            PLANE(FLOW_RIGHT)[index - 1] = flowsRight[own.index - 1];
        if (own.y == 0)
            PLANE(FLOW_DOWN)[index - graph.pitch] = flowsDown[own.index - STAGED_PITCH];
    }
    if (threadIndex() == 0)
        atomic_or(worked + turn, 1U);
}
