// Finds each selected corner's place in the output and its angle, and writes its keypoint and the patch to
// describe. A subgroup sums the moments of a corner; a thread then finishes it, so that many share that work.

#include "ops/orb/kernels/patches.h"
#include "primitives/features/kernels/lists.cl"
#include "primitives/numbers/kernels/angles.cl"
#include "primitives/pyramid/kernels/level_pixels.cl"

typedef struct {
    int x;
    int y;
} Moments;

DEVICE Moments withDiscWord(Moments moments, DiscWord word, uint pixels) {
    const int sum = dotOfBytes(pixels & word.inside, 0x01010101U);
    moments.x += word.x * sum + (int)dotOfBytes(pixels & word.inside, 0x03020100U);
    moments.y += word.y * sum;
    return moments;
}

/// One lane's share of the first moments of a disc.
DEVICE Moments discMoments(GLOBAL const uchar* pyramid, Level level, int x, int y,
                           GLOBAL const DiscWord* disc, OrientParams p) {
    Moments moments = {0, 0};
    // The aligned words around the disc's own reach up to 7 pixels further.
    if (storesSquare(level, x, y, p.discRadius + 7)) {
        UNROLL_BY(7)
        for (int i = threadIndex() % 32; i < p.discWords; i += 32) {
            const int offset = level.origin + (y + disc[i].y) * level.pitch + x + disc[i].x;
            GLOBAL const uint* words = (GLOBAL const uint*)(pyramid + (offset & ~3));
            moments = withDiscWord(moments, disc[i], bytesAcross(words[0], words[1], offset & 3));
        }
        return moments;
    }
    for (int i = threadIndex() % 32; i < p.discWords; i += 32)
        moments = withDiscWord(moments, disc[i],
                               bytesAt(pyramid + rowOf(level, y + disc[i].y), level, x + disc[i].x));
    return moments;
}

/// A level's selected corners, which are sorted by band but in no order within a band.
typedef struct {
    CornerLevel level;
    GLOBAL const uchar* pyramid;
    GLOBAL const CornerTally* tally;
    GLOBAL const RankedCorner* shortlist;
    GLOBAL const uint* indices;
    int count;
} LevelSelection;

/// Past the end it repeats the last.
DEVICE RankedCorner selectedAt(LevelSelection selection, int entry) {
    return selection.shortlist[selection.indices[min(entry, selection.count - 1)]];
}

DEVICE int columnOfCorner(CornerLevel level, uint position) {
    return position & ((1U << level.columnBits) - 1);
}
DEVICE int rowOfCorner(CornerLevel level, uint position) { return position >> level.columnBits; }

/// Consecutive entries of a selection, at most one for each thread.
typedef struct {
    RankedCorner corners[ORIENT_THREADS];
    Moments moments[ORIENT_THREADS];
    uint places[ORIENT_THREADS];
    int scratch[ORIENT_THREADS];
} OrientBatch;

DEVICE void sumMoments(LevelSelection selection, int size, GLOBAL const DiscWord* disc, OrientParams p,
                       LOCAL OrientBatch* batch) {
    int first = 0;
    do {
        const int own = first + threadIndex() / 32;
        const uint position = batch->corners[own].position;
        const Moments share =
            discMoments(selection.pyramid, selection.level.pixels, columnOfCorner(selection.level, position),
                        rowOfCorner(selection.level, position), disc, p);
        const int x = subgroupSum(share.x, batch->scratch);
        const Moments moments = {x, subgroupSum(share.y, batch->scratch)};
        if (threadIndex() % 32 == 0)
            batch->moments[own] = moments;
        first += ORIENT_SUBGROUPS;
    } while (first < size);
}

/// Counts the corners that come before each, among those of the batch's bands. Returns where those start.
DEVICE int countEarlier(LevelSelection selection, int size, LOCAL OrientBatch* batch) {
    const int firstBand = batch->corners[0].position >> selection.level.bandShift;
    const int begin = firstBand > 0 ? selection.tally->bandEnds[firstBand - 1] : 0;
    const int end = selection.tally->bandEnds[batch->corners[size - 1].position >> selection.level.bandShift];
    // The size is a power of 2, so each corner has as many threads.
    const int own = threadIndex() & (size - 1);
    const uint position = batch->corners[own].position;
    uint earlier = 0;
    int first = begin;
    do {
        const int entry = first + threadIndex();
        batch->scratch[threadIndex()] = entry < end ? selectedAt(selection, entry).position : ~0U;
        syncGroup();
        UNROLL_BY(4)
        for (int i = 0; i < size; ++i)
            earlier += (uint)batch->scratch[threadIndex() - own + i] < position;
        syncGroup();
        first += ORIENT_THREADS;
    } while (first < end);
    if (earlier > 0)
        atomic_add(&batch->places[own], earlier);
    return begin;
}

DEVICE void writeCorner(CornerLevel level, RankedCorner corner, Moments moments, bool doubleSines,
                        GLOBAL KeypointRow* row, GLOBAL Patch* patch) {
    const KeypointRow keypoint = {
        (float)columnOfCorner(level, corner.position) * level.scale,
        (float)rowOfCorner(level, corner.position) * level.scale,
        level.keypointSize,
        fastAtan2Degrees(convert_float_rte(moments.y), convert_float_rte(moments.x)),
        corner.response,
        (float)groupY()};
    *row = keypoint;
    const Rotation rotation = rotationOf(keypoint.angle * RADIANS_PER_DEGREE, doubleSines);
    const Patch turned = {groupY(), convert_int_rte(keypoint.x * level.inverseScale),
                          convert_int_rte(keypoint.y * level.inverseScale), rotation.cosine, rotation.sine};
    *patch = turned;
}

KERNEL(orientCorners, ORIENT_THREADS)(GLOBAL const uchar* pyramids, GLOBAL const CornerLevel* levels,
                                      GLOBAL const DiscWord* disc, GLOBAL const CornerTally* allTallies,
                                      GLOBAL const RankedCorner* shortlists, GLOBAL const uint* selections,
                                      GLOBAL uchar* features, GLOBAL Patch* patches, GLOBAL int* patchCounts,
                                      OrientParams p) {
    SHARED OrientBatch batch;
    const int capacity = p.features.capacity;
    GLOBAL const CornerTally* tallies = allTallies + groupZ() * p.corners.levelCount;
    GLOBAL uchar* results = features + p.features.firstImage + groupZ() * p.features.imageStride;
    const Offset firstSlot = groupZ() * p.corners.slotStride + levels[groupY()].firstSlot;
    const LevelSelection selection = {
        levels[groupY()],       pyramids + groupZ() * p.corners.pyramidStride,
        tallies + groupY(),     shortlists + firstSlot,
        selections + firstSlot, (int)(tallies[groupY()].selected - tallies[groupY()].dropped)};

    int onEarlierLevels = 0;
    for (int earlier = threadIndex() % 32; earlier < groupY(); earlier += 32)
        onEarlierLevels += tallies[earlier].selected - tallies[earlier].dropped;
    onEarlierLevels = subgroupSum(onEarlierLevels, batch.scratch);
    // The last group has the least work, if any.
    if (groupY() == p.corners.levelCount - 1 && groupX() == groupsInX() - 1 && threadIndex() == 0) {
        int total = 0;
        for (int level = 0; level < p.corners.levelCount; ++level)
            total += tallies[level].selected;
        *(GLOBAL ListSummary*)results = summaryOfList(total, capacity);
        patchCounts[groupZ()] = min(total, capacity);
    }

    int size = ORIENT_SUBGROUPS;
    while (size < ORIENT_THREADS && size * groupsInX() < selection.count)
        size *= 2;
    for (int first = groupX() * size; first < selection.count; first += groupsInX() * size) {
        if (threadIndex() < size) {
            batch.corners[threadIndex()] = selectedAt(selection, first + threadIndex());
            batch.places[threadIndex()] = 0;
        }
        syncGroup();
        const int firstPlace = onEarlierLevels + countEarlier(selection, size, &batch);
        sumMoments(selection, size, disc, p, &batch);
        syncGroup();
        const int place = threadIndex() < min(size, selection.count - first)
                              ? firstPlace + (int)batch.places[threadIndex()]
                              : capacity;
        if (place < capacity)
            writeCorner(selection.level, batch.corners[threadIndex()], batch.moments[threadIndex()],
                        p.doubleSines, (GLOBAL KeypointRow*)(results + p.features.keypoints) + place,
                        patches + (Offset)groupZ() * capacity + place);
        syncGroup();
    }
}
