// The coarse template at each angle, as lists of words of bytes. A group makes one turn.

#include "ops/template_search/kernels/byte_map.cl"
#include "ops/template_search/kernels/template_cells.cl"
#include "primitives/group/kernels/float_sums.cl"

typedef struct {
    float value;
    float cover;
} CoarseCell;

typedef struct {
    FloatPyramid templ;
    CoarseTurns turns;
    float cosine;
    float sine;
    float neededCover;
} Turning;

DEVICE CoarseCell cellAt(GLOBAL const float* floats, Turning t, int column, int row) {
    const float spacing = t.turns.spacing;
    const float x = (column - t.turns.radius) * spacing;
    const float y = (row - t.turns.radius) * spacing;
    const float u = t.cosine * x + t.sine * y;
    const float v = t.cosine * y - t.sine * x;
    CoarseCell cell = {0.0f, 0.0f};
    if (isClearOfSides(t.templ.size, u, v, spacing)) {
        const float across = u + 0.5f * t.templ.size.width;
        const float down = v + 0.5f * t.templ.size.height;
        cell.cover = sampleSmoothly(floats + t.templ.floats, t.templ, across, down, spacing);
        cell.value = sampleSmoothly(floats, t.templ, across, down, spacing) / cell.cover;
    }
    return cell;
}

DEVICE Turning turningOf(GLOBAL const float* floats, FloatPyramid templ, CoarseTurns turns, int turn,
                         LOCAL SumTable* table) {
    const float angle = turns.firstAngle + turn * turns.angleStep;
    Turning t = {templ, turns, cos(angle), sin(angle), 0.0f};
    const int side = 2 * turns.radius + 1;
    float covers[SUMS_AT_ONCE] = {0.0f};
    for (int i = threadIndex(); i < side * side; i += POSE_THREADS) {
        const float cover = cellAt(floats, t, i % side, i / side).cover;
        covers[0] += cover;
        covers[1] += cover * cover;
    }
    sumOverGroup(covers, POSE_THREADS, table);
    t.neededCover = neededCover(covers[0], covers[1]);
    return t;
}

/// The sums that a group makes, after the lengths of its lists.
enum { TURN_CELLS = TURN_LISTS, TURN_SUM, TURN_SQUARES, TURN_TOTALS };

DEVICE void listWord(GLOBAL CoarseWord* lists, CoarseTurns turns, int list, uint bytes, uint place,
                     LOCAL uint* totals) {
    const CoarseWord word = {bytes, place};
    if (bytes != 0)
        lists[(groupX() * TURN_LISTS + list) * turns.wordsPerList + atomic_inc(totals + list)] = word;
}

KERNEL(turnTemplate, POSE_THREADS)(GLOBAL const float* floats, FloatPyramid templ, CoarseTurns turns,
                                   GLOBAL CoarseTurn* summaries, GLOBAL CoarseWord* lists) {
    SHARED SumTable table;
    SHARED Extremes merged;
    SHARED uint totals[TURN_TOTALS];
    if (threadIndex() < TURN_TOTALS)
        totals[threadIndex()] = 0;
    const Turning t = turningOf(floats, templ, turns, groupX(), &table);
    const Turning before =
        turningOf(floats, templ, turns, (groupX() + turns.turns - 1) % turns.turns, &table);
    const int side = 2 * turns.radius + 1;

    Extremes own = {~0U, 0};
    for (int i = threadIndex(); i < side * side; i += POSE_THREADS) {
        const CoarseCell cell = cellAt(floats, t, i % side, i / side);
        if (cell.cover >= t.neededCover)
            own = withValue(own, cell.value);
    }
    const ByteMap map = byteMapFor(groupExtremes(own, &merged));

    const int wordsAcross = (side + 3) / 4;
    for (int i = threadIndex(); i < side * wordsAcross; i += POSE_THREADS) {
        const int row = i / wordsAcross;
        const int column = i % wordsAcross * 4;
        uint values = 0;
        uint cover = 0;
        uint coverBefore = 0;
        for (int k = 0; k < 4; ++k) {
            const CoarseCell cell = cellAt(floats, t, column + k, row);
            if (cell.cover >= t.neededCover) {
                values |= byteOf(cell.value, map) << 8 * k;
                cover |= 255U << 8 * k;
            }
            if (cellAt(floats, before, column + k, row).cover >= before.neededCover)
                coverBefore |= 255U << 8 * k;
        }
        const uint place = row * 4 * COARSE_PITCH + column;
        listWord(lists, turns, TURN_VALUES, values, place, totals);
        listWord(lists, turns, TURN_COVER, cover, place, totals);
        listWord(lists, turns, TURN_ENTERING, cover & ~coverBefore, place, totals);
        listWord(lists, turns, TURN_LEAVING, coverBefore & ~cover, place, totals);
        atomic_add(totals + TURN_CELLS, (uint)popcount(cover) / 8);
        atomic_add(totals + TURN_SUM, dotOfBytes(values, 0x01010101U));
        atomic_add(totals + TURN_SQUARES, dotOfBytes(values, values));
    }
    syncGroup();
    GLOBAL CoarseTurn* summary = summaries + groupX();
    if (threadIndex() < TURN_LISTS)
        summary->words[threadIndex()] = totals[threadIndex()];
    if (threadIndex() == 0) {
        const Long spread =
            (Long)totals[TURN_CELLS] * totals[TURN_SQUARES] - (Long)totals[TURN_SUM] * totals[TURN_SUM];
        summary->cells = totals[TURN_CELLS];
        summary->sum = totals[TURN_SUM];
        summary->inverseNorm = spread > 0 ? rsqrt((float)spread) : 0.0f;
    }
}
