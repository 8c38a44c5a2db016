// Scores a tile of the coarse image at several angles, and lists the peaks over place and angle.

#include "ops/template_search/kernels/byte_map.cl"
#include "ops/template_search/kernels/candidate_keys.cl"
#include "primitives/pyramid/kernels/float_planes.cl"

// A mark holds a score, then a step through the tile's angles, then a place in the tile.
enum { MARK_STEP_SHIFT = 10, MARK_SCORE_SHIFT = 15, MARK_SCORE_UNIT = 1 << 16 };
// No two peaks are neighbours.
enum { MAX_TILE_PEAKS = COARSE_INNER / 2 * (COARSE_INNER / 2) * (COARSE_TILE_ANGLES / 2) };

DEVICE void loadAsBytes(GLOBAL const float* cells, Plane plane, int left, int top, int side, LOCAL uint* tile,
                        LOCAL Extremes* merged) {
    Extremes own = {~0U, 0};
    UNROLL_BY(4)
    for (int i = threadIndex(); i < side * side; i += POSE_THREADS)
        own = withValue(own, planeAt(cells, plane, left + i % side, top + i / side));
    const ByteMap map = byteMapFor(groupExtremes(own, merged));
    const int wordsAcross = side / 4 + 1;
    for (int i = threadIndex(); i < side * wordsAcross; i += POSE_THREADS) {
        const int column = i % wordsAcross;
        const int row = i / wordsAcross;
        uint word = 0;
        UNROLL
        for (int k = 0; k < 4; ++k)
            word |= byteOf(planeAt(cells, plane, left + 4 * column + k, top + row), map) << (8 * k);
        tile[row * COARSE_PITCH + column] = word;
    }
    syncGroup();
}

/// Of four windows in a row.
typedef struct {
    uint products[4];
    uint sums[4];
    uint squares[4];
} WindowSums;

/// Adds to the products, or for a list of covers to the other two. The first window's corner is at `corner`.
DEVICE void addList(WindowSums* to, LOCAL const uint* corner, GLOBAL const CoarseTurn* turn,
                    GLOBAL const CoarseWord* lists, int wordsPerList, int list) {
    GLOBAL const uint2* words = (GLOBAL const uint2*)(lists + list * wordsPerList);
    const int count = turn->words[list];
    UNROLL_BY(4)
    for (int i = 0; i < count; ++i) {
        const uint2 fields = words[i];
        const CoarseWord word = {fields.x, fields.y};
        LOCAL const uint* under = (LOCAL const uint*)((LOCAL const uchar*)corner + word.place);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            const uint pixels = bytesAcross(under[0], under[1], k);
            if (list == TURN_VALUES) {
                to->products[k] = addDotOfBytes(pixels, word.bytes, to->products[k]);
            } else {
                to->sums[k] = addDotOfBytes(pixels, word.bytes & 0x01010101U, to->sums[k]);
                to->squares[k] = addDotOfBytes(pixels, pixels & word.bytes, to->squares[k]);
            }
        }
    }
}

/// Few cells enter or leave from one turn to the next, so `kept` carries the sums over unless it is the
/// first.
DEVICE void scoreWindows(LOCAL const uint* corner, GLOBAL const CoarseTurn* turn,
                         GLOBAL const CoarseWord* lists, int wordsPerList, bool isFirst, WindowSums* kept,
                         float* scores) {
    WindowSums fresh = {{0}, {0}, {0}};
    addList(&fresh, corner, turn, lists, wordsPerList, TURN_VALUES);
    if (isFirst) {
        addList(kept, corner, turn, lists, wordsPerList, TURN_COVER);
    } else {
        addList(kept, corner, turn, lists, wordsPerList, TURN_ENTERING);
        addList(&fresh, corner, turn, lists, wordsPerList, TURN_LEAVING);
    }
    const uint cells = turn->cells;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        const uint sum = kept->sums[k] -= fresh.sums[k];
        const uint squares = kept->squares[k] -= fresh.squares[k];
        const Long shared = (Long)cells * fresh.products[k] - (Long)(uint)turn->sum * sum;
        const Long spread = (Long)cells * squares - (Long)sum * sum;
        scores[k] = spread > 0 ? (float)shared * turn->inverseNorm * rsqrt((float)spread) : 0.0f;
    }
}

/// The greatest mark in the 3x3 cells around each of four in a row.
DEVICE void greatestAround(LOCAL const uint* marks, int x, int y, uint* greatest) {
    uint columns[6];
    UNROLL
    for (int k = 0; k < 6; ++k) {
        LOCAL const uint* column = marks + clamp(x + k - 1, 0, COARSE_TILE - 1);
        columns[k] = max(max(column[max(y - 1, 0) * COARSE_PITCH], column[y * COARSE_PITCH]),
                         column[min(y + 1, COARSE_TILE - 1) * COARSE_PITCH]);
    }
    UNROLL
    for (int k = 0; k < 4; ++k)
        greatest[k] = max(max(columns[k], columns[k + 1]), columns[k + 2]);
}

DEVICE bool isInnerCell(int x, int y) { return min(x, y) > 0 && max(x, y) < COARSE_TILE - 1; }

DEVICE uint markOf(float score, int step, int x, int y) {
    // Each tile scales its pixels to bytes by itself, so two neighbours could each find the peak in the
    // other. With a handicap on the outer ring, both report it instead.
    const float handicap = isInnerCell(x, y) ? 0.0f : 0.02f;
    const uint points = (uint)(fmax(score - handicap, 0.0f) * MARK_SCORE_UNIT);
    return points << MARK_SCORE_SHIFT | step << MARK_STEP_SHIFT | (y * COARSE_TILE + x);
}

KERNEL(scoreCoarsely, POSE_THREADS)(GLOBAL const float* cells, GLOBAL const CoarseTurn* summaries,
                                    GLOBAL const CoarseWord* lists, CoarseParams p, GLOBAL Pose* poses,
                                    GLOBAL Candidate* list, GLOBAL uint* length) {
    SHARED uint tile[(COARSE_TILE + 2 * COARSE_MAX_RADIUS) * COARSE_PITCH];
    SHARED uint marks[COARSE_TILE * COARSE_PITCH];
    SHARED uint peaks[MAX_TILE_PEAKS];
    SHARED Extremes merged;
    SHARED uint peakCount;
    SHARED uint firstInList;
    const CoarseTurns turns = p.turns;
    const int left = groupX() % p.tilesAcross * COARSE_INNER - 1;
    const int top = groupX() / p.tilesAcross * COARSE_INNER - 1;
    if (threadIndex() == 0)
        peakCount = 0;
    loadAsBytes(cells, p.plane, left - turns.radius, top - turns.radius, COARSE_TILE + 2 * turns.radius, tile,
                &merged);

    const int x = threadIndex() / COARSE_TILE * 4;
    const int y = threadIndex() % COARSE_TILE;
    // The first and the last step only serve as neighbours.
    const int firstTurn = groupY() * COARSE_TILE_ANGLES - 1;
    const int steps = min(turns.turns - firstTurn - 1, (int)COARSE_TILE_ANGLES) + 2;
    const uint lowestMark = (uint)(p.threshold * MARK_SCORE_UNIT) << MARK_SCORE_SHIFT;
    uint contenders[4] = {0}; // the step before's marks that nothing around or before them beats
    uint greatestBefore[4] = {0};
    WindowSums kept = {{0}, {0}, {0}};
    for (int step = 0; step < steps; ++step) {
        const int turn =
            turns.isFullCircle ? (firstTurn + step + turns.turns) % turns.turns : firstTurn + step;
        float scores[4] = {0.0f};
        if (turn >= 0 && turn < turns.turns)
            scoreWindows(tile + y * COARSE_PITCH + x / 4, summaries + turn,
                         lists + turn * TURN_LISTS * turns.wordsPerList, turns.wordsPerList,
                         step == 0 || (turn == 0 && !turns.isFullCircle), &kept, scores);
        uint own[4];
        UNROLL
        for (int k = 0; k < 4; ++k) {
            const bool isInImage =
                (uint)(left + x + k) < (uint)p.plane.width && (uint)(top + y) < (uint)p.plane.height;
            // PoCL 6.0's compiler aborts if this is computed inside the condition.
            const uint mark = markOf(scores[k], step, x + k, y);
            own[k] = isInImage ? mark : 0;
            marks[y * COARSE_PITCH + x + k] = own[k];
        }
        syncGroup();
        uint greatest[4];
        greatestAround(marks, x, y, greatest);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            if (contenders[k] > greatest[k])
                peaks[atomic_inc(&peakCount)] = contenders[k];
            const bool contends = step > 0 && isInnerCell(x + k, y) && own[k] >= lowestMark &&
                                  own[k] == greatest[k] && own[k] > greatestBefore[k];
            contenders[k] = contends ? own[k] : 0;
            greatestBefore[k] = greatest[k];
        }
        syncGroup();
    }

    const int count = peakCount;
    if (threadIndex() == 0)
        firstInList = atomic_add(length, (uint)min(count, (int)COARSE_TILE_PEAKS));
    syncGroup();
    for (int i = threadIndex(); i < count; i += POSE_THREADS) {
        const uint mark = peaks[i];
        int rank = 0;
        for (int other = 0; other < count; ++other)
            rank += peaks[other] > mark;
        if (rank < COARSE_TILE_PEAKS) {
            const uint slot = p.firstSlot + (groupY() * groupsInX() + groupX()) * COARSE_TILE_PEAKS + rank;
            const int place = mark % (1 << MARK_STEP_SHIFT);
            const int step = mark % (1 << MARK_SCORE_SHIFT) >> MARK_STEP_SHIFT;
            const float spacing = turns.spacing * p.scale;
            const Pose pose = {(left + place % COARSE_TILE + 0.5f) * spacing,
                               (top + place / COARSE_TILE + 0.5f) * spacing,
                               turns.firstAngle + (firstTurn + step) * turns.angleStep, p.scale};
            poses[slot] = pose;
            list[firstInList + rank] = candidateOf((float)(mark >> MARK_SCORE_SHIFT) / MARK_SCORE_UNIT, slot);
        }
    }
}
