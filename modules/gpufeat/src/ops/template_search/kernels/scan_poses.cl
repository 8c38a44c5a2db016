// Scores every cell of the coarse image at every angle, and lists the poses that reach the threshold. Where
// the template allows it, one is dropped if the next cell is clearly better. Angles never compete: a part's
// true angle may only stand out on a finer level.

#include "ops/template_search/kernels/byte_map.cl"
#include "ops/template_search/kernels/pose_lists.cl"
#include "primitives/pyramid/kernels/float_planes.cl"
#include "primitives/tensor_cores/kernels/tensor_cores.cl"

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

/// From the sums over a window's cells, over their squares, and over their products with the turn's.
DEVICE float correlationOf(uint sum, uint squares, uint product, uint cells, GLOBAL const ScanTurn* turn) {
    const Long spread = (Long)cells * squares - (Long)sum * sum;
    const float perSpread = spread > 0 ? rsqrt((float)spread) : 0.0f;
    const Long shared = (Long)cells * product - (Long)(uint)turn->sum * sum;
    return (float)shared * turn->inverseNorm * perSpread;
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
        UNROLL
        for (int turn = 0; turn < count; ++turn)
            scores[turn][k] = correlationOf(sums[k], squares[k], products[turn][k], cells, turns + turn);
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

/// What a group scans.
typedef struct {
    int left;
    int top;
    Offset corner; // the word where its first window starts
    /// The group's turns start at a multiple of their count, as those that share a list do.
    int firstTurn;
    int start; // those of them that are wanted
    int end;
} BlockPlace;

DEVICE BlockPlace placeOfBlock(PoseScanParams p, bool usesEdges, bool isNeeded) {
    const int left = groupX() % p.blocksAcross * SCAN_BLOCK_WIDTH;
    const int top = groupX() / p.blocksAcross * SCAN_BLOCK_HEIGHT;
    const int tile = top / p.tile.inner.height * p.tilesAcross + left / p.tile.inner.width;
    const int first = (p.firstTurn & -SCAN_TURNS_AT_ONCE) + groupY() * SCAN_TURNS_AT_ONCE;
    const BlockPlace place = {left,
                              top,
                              firstWordOfTile(p, tile) + top % p.tile.inner.height * p.tile.pitch +
                                  left % p.tile.inner.width / (usesEdges ? 1 : 4),
                              first,
                              max(p.firstTurn - first, 0),
                              isNeeded ? min((int)SCAN_TURNS_AT_ONCE, p.firstTurn + p.turns - first) : 0};
    return place;
}

DEVICE int turnInCircle(PoseScanParams p, int turn) {
    return (turn % p.turnsInCircle + p.turnsInCircle) % p.turnsInCircle;
}

DEVICE short storedScore(float score, bool isInPlane) {
    return (short)(isInPlane ? (int)(score * SCORE_UNITS) : NO_SCORE);
}

DEVICE void scoreBlock(GLOBAL const uint* tiles, GLOBAL const ScanTurn* turns, GLOBAL const uint* words,
                       PoseScanParams p, BlockPlace place, bool usesEdges, int sharing,
                       LOCAL BlockScores* block) {
    const int column = threadIndex() % SCAN_THREADS_ACROSS;
    const int row = threadIndex() / SCAN_THREADS_ACROSS;
    const int firstX = usesEdges ? column : 4 * column;
    const int stepX = usesEdges ? SCAN_THREADS_ACROSS : 1;
    GLOBAL const uint* corner = opaqueGlobal(tiles + place.corner + row * p.tile.pitch + column);
    const int width = place.top + row < p.plane.height ? p.plane.width - place.left : 0;
    for (int number = sharing > 1 ? 0 : place.start; number < place.end; number += sharing) {
        GLOBAL const ScanTurn* turn = turns + turnInCircle(p, place.firstTurn + number);
        float scores[SCAN_TURNS_AT_ONCE][4] = {{0.0f}};
        if (firstX < width && usesEdges)
            compareDirections(corner, *turn, (GLOBAL const uint2*)(words + turn->firstWord), p.signs,
                              scores[0]);
        else if (firstX < width)
            correlate(corner, turn, words, sharing, scores);
        UNROLL
        for (int i = 0; i < 4 * sharing; ++i) {
            const int x = firstX + i % 4 * stepX;
            block->at[number + i / 4][row][x] = storedScore(scores[i / 4][i % 4], x < width);
        }
    }
}

#ifdef HAS_TENSOR_CORES
DEVICE uint sumOverFourLanes(uint value) {
    UNROLL
    for (int distance = 1; distance < 4; distance *= 2) {
        uint other;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(value), "r"(distance));
        value += other;
    }
    return value;
}

/// As scoreBlock for turns that share their cells, and with the same bits. A step takes eight records. The
/// rows of A are windows, and those of B are each turn's bytes and the mask in turn. Lane 4g + t reads
/// records t and t + 4 for 16 windows side by side, and gets their sums for turn t.
/// @param copy Of the tile's rows that the block reaches.
DEVICE void scoreBlockOnTensorCores(LOCAL const uint* copy, GLOBAL const ScanTurn* turns,
                                    GLOBAL const uint* words, PoseScanParams p, BlockPlace place,
                                    LOCAL BlockScores* block) {
    enum { WINDOWS = 16, RECORD_WORDS = 8 };
    const int t = threadIndex() % 4;
    const int g = threadIndex() / 4 % 8;
    const int row = threadIndex() / 16;
    const int firstX = g % 4 * WINDOWS;
    LOCAL const uint* corner = copy + row * p.tile.pitch + firstX / 4;
    GLOBAL const ScanTurn* turn = turns + turnInCircle(p, place.firstTurn) + t;
    const int length = turn->records;
    uint products[WINDOWS][2] = {{0}};
    uint squares[WINDOWS] = {0};
    for (int first = 0; first < length; first += 8) {
        uint cells[2][WINDOWS];
        uint ofB[2];
        UNROLL
        for (int side = 0; side < 2; ++side) {
            const int index = first + t + 4 * side;
            GLOBAL const uint* record = words + turn->firstWord + min(index, length - 1) * RECORD_WORDS;
            const uint2 head = *(GLOBAL const uint2*)record;
            const uint mask = index < length ? head.y : 0;
            ofB[side] = record[g % 2 ? 1 : 2 + g / 2];
            UNROLL
            for (int k = 0; k < WINDOWS; ++k) {
                cells[side][k] =
                    bytesAcross(corner[head.x + k / 4], corner[head.x + k / 4 + 1], k % 4) & mask;
                squares[k] = addDotOfBytes(cells[side][k], cells[side][k], squares[k]);
            }
        }
        UNROLL
        for (int k = 0; k < WINDOWS; k += 2) {
            const uint4 ofA = {cells[0][k], cells[0][k + 1], cells[1][k], cells[1][k + 1]};
            multiplyFragments(PRODUCT_OF_BYTES, products[k], products[k + 1], ofA, ofB[0], ofB[1]);
        }
    }
    const int width = place.top + row < p.plane.height ? p.plane.width - place.left : 0;
    UNROLL
    for (int k = 0; k < WINDOWS; ++k)
        block->at[t][row][firstX + k] =
            storedScore(correlationOf(products[k][1] / 255, sumOverFourLanes(squares[k]), products[k][0],
                                      turn->cells, turn),
                        firstX + k < width);
}
#endif

DEVICE void draftBlock(LOCAL const BlockScores* block, PoseScanParams p, BlockPlace place, int attempt,
                       GLOBAL uint* listWords, GLOBAL ScoredPose* draft) {
    const int lowestBin = attempt > 0 && place.end > 0 ? lowestBinOf(listWords, p.found) : 0;
    const int row = threadIndex() / SCAN_THREADS_ACROSS;
    const int least = (int)(p.threshold * SCORE_UNITS);
    for (int number = place.start; number < place.end; ++number) {
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const int x = threadIndex() % SCAN_THREADS_ACROSS + i * SCAN_THREADS_ACROSS;
            const int score = block->at[number][row][x];
            if (score >= least && bestBeside(block, number, x, row) - score <= p.clearGain * SCORE_UNITS) {
                const ScoredPose entry = {
                    {(place.left + x + p.firstX) * p.cellSide, (place.top + row + p.firstY) * p.cellSide,
                     (place.firstTurn + number) * 6.28318531f / p.turnsInCircle, p.scale},
                    (float)score / SCORE_UNITS};
                addToDraft(listWords, draft, p.found, attempt, lowestBin, entry);
            }
        }
    }
}

#define SCANNING_ARGUMENTS                                                                                   \
    GLOBAL const uint *tiles, GLOBAL const ScanTurn *turns, GLOBAL const uint *words, PoseScanParams p,      \
        int attempt, GLOBAL uint *listWords, GLOBAL ScoredPose *draft

#define SCANNING_KERNEL(name, usesEdges, sharing)                                                            \
    KERNEL(name, POSE_THREADS)(SCANNING_ARGUMENTS) {                                                         \
        SHARED BlockScores block;                                                                            \
        const BlockPlace place = placeOfBlock(p, usesEdges, hasWork(listWords, p.found, attempt));           \
        scoreBlock(tiles, turns, words, p, place, usesEdges, sharing, &block);                               \
        syncGroup();                                                                                         \
        draftBlock(&block, p, place, attempt, listWords, draft);                                             \
    }

SCANNING_KERNEL(scanByCorrelation, false, 1)
SCANNING_KERNEL(scanByCorrelationOfFour, false, SCAN_TURNS_AT_ONCE)
SCANNING_KERNEL(scanByEdges, true, 1)

/// As scanByCorrelationOfFour, if a block reaches at most SCAN_COPY_WORDS.
TUNED_KERNEL(scanOnTensorCores, POSE_THREADS, 3)(SCANNING_ARGUMENTS) {
    SHARED BlockScores block;
    const BlockPlace place = placeOfBlock(p, false, hasWork(listWords, p.found, attempt));
#ifdef HAS_TENSOR_CORES
    SHARED uint copy[SCAN_COPY_WORDS];
    if (place.end <= 0)
        return;
    UNROLL_BY(4)
    for (int i = threadIndex(); i < p.tile.wordsOfBlock; i += POSE_THREADS)
        copy[i] = tiles[place.corner + i];
    syncGroup();
    scoreBlockOnTensorCores(copy, turns, words, p, place, &block);
#else
    scoreBlock(tiles, turns, words, p, place, false, SCAN_TURNS_AT_ONCE, &block);
#endif
    syncGroup();
    draftBlock(&block, p, place, attempt, listWords, draft);
}
