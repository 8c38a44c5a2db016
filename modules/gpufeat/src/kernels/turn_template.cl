// The coarse template at each angle, as a list of words of bytes. A group makes one turn.

#include "kernels/byte_map.cl"
#include "kernels/group_sums.cl"

#include "kernels/template_cells.cl"

BEGIN_SHARED_TYPES

typedef struct {
    float value;
    float cover;
} CoarseCell;

typedef struct {
    FloatPyramid templ;
    CoarseTurns turns;
    float cosine;
    float sine;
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

KERNEL(turnTemplate, POSE_THREADS)(GLOBAL const float* floats, FloatPyramid templ, CoarseTurns turns,
                                   GLOBAL CoarseTurn* summaries, GLOBAL CoarseWord* words) {
    SHARED SumTable table;
    SHARED Extremes merged;
    SHARED uint totals[4];
    enum { WORDS, CELLS, SUM, SQUARES };
    const float angle = turns.firstAngle + groupX() * turns.angleStep;
    const Turning t = {templ, turns, cos(angle), sin(angle)};
    const int side = 2 * turns.radius + 1;
    if (threadIndex() < 4)
        totals[threadIndex()] = 0;

    float covers[SUMS_AT_ONCE] = {0.0f};
    for (int i = threadIndex(); i < side * side; i += POSE_THREADS) {
        const float cover = cellAt(floats, t, i % side, i / side).cover;
        covers[0] += cover;
        covers[1] += cover * cover;
    }
    sumOverGroup(covers, POSE_THREADS, &table);
    const float needed = neededCover(covers[0], covers[1]);

    Extremes own = {~0U, 0};
    for (int i = threadIndex(); i < side * side; i += POSE_THREADS) {
        const CoarseCell cell = cellAt(floats, t, i % side, i / side);
        if (cell.cover >= needed)
            own = withValue(own, cell.value);
    }
    const ByteMap map = byteMapFor(groupExtremes(own, &merged));

    const int wordsAcross = (side + 3) / 4;
    for (int i = threadIndex(); i < side * wordsAcross; i += POSE_THREADS) {
        CoarseWord word = {0, 0, 0, (uint)(i / wordsAcross * COARSE_PITCH + i % wordsAcross)};
        for (int k = 0; k < 4; ++k) {
            const CoarseCell cell = cellAt(floats, t, i % wordsAcross * 4 + k, i / wordsAcross);
            if (cell.cover >= needed) {
                word.values |= byteOf(cell.value, map) << (8 * k);
                word.ones |= 1U << (8 * k);
            }
        }
        word.mask = word.ones * 255;
        if (word.ones) {
            words[groupX() * turns.wordsPerTurn + atomic_inc(&totals[WORDS])] = word;
            atomic_add(&totals[CELLS], (uint)popcount(word.ones));
            atomic_add(&totals[SUM], dotOfBytes(word.values, word.ones));
            atomic_add(&totals[SQUARES], dotOfBytes(word.values, word.values));
        }
    }
    syncGroup();
    if (threadIndex() == 0) {
        const Long spread = (Long)totals[CELLS] * totals[SQUARES] - (Long)totals[SUM] * totals[SUM];
        const CoarseTurn summary = {(int)totals[WORDS], (int)totals[CELLS], (int)totals[SUM],
                                    spread > 0 ? rsqrt((float)spread) : 0.0f};
        summaries[groupX()] = summary;
    }
}

END_SHARED_TYPES
