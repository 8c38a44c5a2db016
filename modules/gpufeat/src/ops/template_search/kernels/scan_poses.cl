// Scores every cell of the coarse image at every angle, and lists the poses that reach the threshold. Where
// the template allows it, one is dropped if the next cell is clearly better. Angles never compete: a part's
// true angle may only stand out on a finer level.

#include "ops/template_search/kernels/byte_map.cl"
#include "ops/template_search/kernels/pose_lists.cl"
#include "primitives/pyramid/kernels/float_planes.cl"

DEVICE int leftOfTile(PoseScanParams p) {
    return groupX() % p.tilesAcross * p.tile.inner.width - p.tile.radius;
}
DEVICE int topOfTile(PoseScanParams p) {
    return groupX() / p.tilesAcross * p.tile.inner.height - p.tile.radius;
}
DEVICE Offset firstWordOfTile(PoseScanParams p, int tile) {
    return (Offset)tile * p.tile.pitch * p.tile.rows;
}

/// A group stretches one tile's cells over the range of a byte.
KERNEL(packBrightness, POSE_THREADS)(GLOBAL const float* cells, PoseScanParams p, GLOBAL uint* tiles) {
    SHARED Extremes merged;
    const int left = leftOfTile(p);
    const int top = topOfTile(p);
    const int words = p.tile.pitch * p.tile.rows;
    Extremes own = {~0U, 0};
    for (int i = threadIndex(); i < words; i += POSE_THREADS) {
        UNROLL
        for (int k = 0; k < 4; ++k)
            own = withValue(own,
                            planeAt(cells, p.plane, left + i % p.tile.pitch * 4 + k, top + i / p.tile.pitch));
    }
    const ByteMap map = byteMapFor(groupExtremes(own, &merged));
    for (int i = threadIndex(); i < words; i += POSE_THREADS) {
        uint word = 0;
        UNROLL
        for (int k = 0; k < 4; ++k)
            word |=
                byteOf(planeAt(cells, p.plane, left + i % p.tile.pitch * 4 + k, top + i / p.tile.pitch), map)
                << (8 * k);
        tiles[firstWordOfTile(p, groupX()) + i] = word;
    }
}

/// A cell's unit gradient g becomes the bytes 128 + x, 128 - x, 128 + y and 128 - y of 127 g. Their product
/// with the positive and negative parts of a direction is the cosine, plus a constant.
KERNEL(packDirections, POSE_THREADS)(GLOBAL const float* cells, PoseScanParams p, GLOBAL uint* tiles) {
    const int i = groupY() * POSE_THREADS + threadIndex();
    if (i >= p.tile.pitch * p.tile.rows)
        return;
    const int x = leftOfTile(p) + i % p.tile.pitch;
    const int y = topOfTile(p) + i / p.tile.pitch;
    const float across = planeAt(cells, p.plane, x + 1, y) - planeAt(cells, p.plane, x - 1, y);
    const float down = planeAt(cells, p.plane, x, y + 1) - planeAt(cells, p.plane, x, y - 1);
    const float length = sqrt(across * across + down * down);
    const bool counts = length > p.minContrast && isfinite(length) && (uint)x < (uint)p.plane.width &&
                        (uint)y < (uint)p.plane.height;
    const int dx = counts ? convert_int_rte(127.0f * across / length) : 0;
    const int dy = counts ? convert_int_rte(127.0f * down / length) : 0;
    tiles[firstWordOfTile(p, groupX()) + i] =
        (128 + dx) | (128 - dx) << 8 | (128 + dy) << 16 | (uint)(128 - dy) << 24;
}

/// Of four windows side by side, the first of which starts at `corner`, at `count` turns that share their
/// cells.
DEVICE void correlate(GLOBAL const uint* corner, GLOBAL const ScanTurn* turns, GLOBAL const uint* words,
                      int count, float scores[SCAN_TURNS_AT_ONCE][4]) {
    GLOBAL const uint4* records = (GLOBAL const uint4*)(words + turns->firstWord);
    uint products[SCAN_TURNS_AT_ONCE][4] = {{0}};
    uint sums[4] = {0};
    uint squares[4] = {0};
    const int length = turns->records;
    UNROLL_BY(4)
    for (int i = 0; i < length; ++i) {
        const uint4 record = records[count > 1 ? 2 * i : i];
        const uint4 rest = records[count > 1 ? 2 * i + 1 : i];
        const uint bytes[SCAN_TURNS_AT_ONCE] = {record.z, record.w, rest.x, rest.y};
        const uint low = corner[record.x];
        const uint high = corner[record.x + 1];
        UNROLL
        for (int k = 0; k < 4; ++k) {
            const uint cells = bytesAcross(low, high, k) & record.y;
            sums[k] = addDotOfBytes(cells, 0x01010101U, sums[k]);
            squares[k] = addDotOfBytes(cells, cells, squares[k]);
            UNROLL
            for (int turn = 0; turn < count; ++turn)
                products[turn][k] = addDotOfBytes(cells, bytes[turn], products[turn][k]);
        }
    }
    const uint cells = turns->cells;
    UNROLL
    for (int k = 0; k < 4; ++k) {
        const Long spread = (Long)cells * squares[k] - (Long)sums[k] * sums[k];
        const float perSpread = spread > 0 ? rsqrt((float)spread) : 0.0f;
        UNROLL
        for (int turn = 0; turn < count; ++turn) {
            const Long shared = (Long)cells * products[turn][k] - (Long)(uint)turns[turn].sum * sums[k];
            scores[turn][k] = (float)shared * turns[turn].inverseNorm * perSpread;
        }
    }
}

enum { SCAN_THREADS_ACROSS = SCAN_BLOCK_WIDTH / 4 };

/// Of four windows that are SCAN_THREADS_ACROSS apart.
DEVICE void compareDirections(GLOBAL const uint* corner, ScanTurn turn, GLOBAL const uint2* words, int signs,
                              float* scores) {
    uint sums[4] = {0};
    if (signs == SIGNS_IGNORED_LOCALLY) {
        UNROLL_BY(4)
        for (int i = 0; i < turn.records; ++i) {
            const uint2 word = words[i];
            const uint bias = dotOfBytes(word.y, 0x80808080U);
            UNROLL
            for (int k = 0; k < 4; ++k)
                sums[k] +=
                    abs((int)addDotOfBytes(corner[word.x + k * SCAN_THREADS_ACROSS], word.y, 0U - bias));
        }
    } else {
        UNROLL_BY(4)
        for (int i = 0; i < turn.records; ++i) {
            const uint2 word = words[i];
            UNROLL
            for (int k = 0; k < 4; ++k)
                sums[k] = addDotOfBytes(corner[word.x + k * SCAN_THREADS_ACROSS], word.y, sums[k]);
        }
    }
    UNROLL
    for (int k = 0; k < 4; ++k) {
        const float score =
            ((int)sums[k] - (signs == SIGNS_IGNORED_LOCALLY ? 0 : turn.sum)) * turn.inverseNorm;
        scores[k] = signs == SIGNS_KEPT ? score : fabs(score);
    }
}

enum { SCORE_UNITS = 1 << 14, NO_SCORE = -2 * SCORE_UNITS };

/// A group's scores, in SCORE_UNITS.
typedef struct {
    short at[SCAN_TURNS_AT_ONCE][SCAN_BLOCK_HEIGHT][SCAN_BLOCK_WIDTH];
} BlockScores;

DEVICE int bestBeside(LOCAL const BlockScores* block, int turn, int x, int y) {
    int best = NO_SCORE;
    UNROLL
    for (int i = 0; i < 9; ++i)
        best = max(best, (int)block->at[turn][clamp(y + i / 3 - 1, 0, SCAN_BLOCK_HEIGHT - 1)]
                                       [clamp(x + i % 3 - 1, 0, SCAN_BLOCK_WIDTH - 1)]);
    return best;
}

DEVICE void scan(GLOBAL const uint* tiles, GLOBAL const ScanTurn* turns, GLOBAL const uint* words,
                 PoseScanParams p, int attempt, GLOBAL uint* listWords, GLOBAL ScoredPose* found,
                 bool usesEdges, int sharing, LOCAL BlockScores* block) {
    const bool isNeeded = hasWork(listWords, p.found, attempt);
    const int lowestBin = attempt > 0 && isNeeded ? lowestBinOf(listWords, p.found) : 0;
    const int column = threadIndex() % SCAN_THREADS_ACROSS;
    const int row = threadIndex() / SCAN_THREADS_ACROSS;
    const int left = groupX() % p.blocksAcross * SCAN_BLOCK_WIDTH;
    const int y = groupX() / p.blocksAcross * SCAN_BLOCK_HEIGHT + row;
    const int firstX = usesEdges ? column : 4 * column;
    const int stepX = usesEdges ? SCAN_THREADS_ACROSS : 1;
    const int tile = y / p.tile.inner.height * p.tilesAcross + left / p.tile.inner.width;
    GLOBAL const uint* corner =
        opaqueGlobal(tiles + firstWordOfTile(p, tile) + y % p.tile.inner.height * p.tile.pitch +
                     left % p.tile.inner.width / (usesEdges ? 1 : 4) + column);
    // The group's turns start at a multiple of their count, as those that share a list do.
    const int first = (p.firstTurn & -SCAN_TURNS_AT_ONCE) + groupY() * SCAN_TURNS_AT_ONCE;
    const int start = max(p.firstTurn - first, 0);
    const int end = isNeeded ? min((int)SCAN_TURNS_AT_ONCE, p.firstTurn + p.turns - first) : 0;
    const int width = y < p.plane.height ? p.plane.width - left : 0;
    for (int number = sharing > 1 ? 0 : start; number < end; number += sharing) {
        GLOBAL const ScanTurn* turn =
            turns + ((first + number) % p.turnsInCircle + p.turnsInCircle) % p.turnsInCircle;
        float scores[SCAN_TURNS_AT_ONCE][4] = {{0.0f}};
        if (firstX < width && usesEdges)
            compareDirections(corner, *turn, (GLOBAL const uint2*)(words + turn->firstWord), p.signs,
                              scores[0]);
        else if (firstX < width)
            correlate(corner, turn, words, sharing, scores);
        UNROLL
        for (int i = 0; i < 4 * sharing; ++i) {
            const int x = firstX + i % 4 * stepX;
            block->at[number + i / 4][row][x] =
                (short)(x < width ? (int)(scores[i / 4][i % 4] * SCORE_UNITS) : NO_SCORE);
        }
    }
    syncGroup();

    const int least = (int)(p.threshold * SCORE_UNITS);
    for (int number = start; number < end; ++number) {
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const int x = column + i * SCAN_THREADS_ACROSS;
            const int score = block->at[number][row][x];
            if (score >= least && bestBeside(block, number, x, row) - score <= p.clearGain * SCORE_UNITS) {
                const ScoredPose entry = {{(left + x + p.firstX) * p.cellSide, (y + p.firstY) * p.cellSide,
                                           (first + number) * 6.28318531f / p.turnsInCircle, p.scale},
                                          (float)score / SCORE_UNITS};
                addToDraft(listWords, found, p.found, attempt, lowestBin, entry);
            }
        }
    }
}

#define SCANNING_KERNEL(name, usesEdges, sharing)                                                            \
    KERNEL(name, POSE_THREADS)(GLOBAL const uint* tiles, GLOBAL const ScanTurn* turns,                       \
                               GLOBAL const uint* words, PoseScanParams p, int attempt,                      \
                               GLOBAL uint* listWords, GLOBAL ScoredPose* found) {                           \
        SHARED BlockScores block;                                                                            \
        scan(tiles, turns, words, p, attempt, listWords, found, usesEdges, sharing, &block);                 \
    }

SCANNING_KERNEL(scanByCorrelation, false, 1)
SCANNING_KERNEL(scanByCorrelationOfFour, false, SCAN_TURNS_AT_ONCE)
SCANNING_KERNEL(scanByEdges, true, 1)
