// Walks from each pixel to its mode. After each step, a group hands the walks that go on to its first
// threads, so that no subgroup is left half idle.

#include "ops/mean_shift/kernels/keep_from_window.cl"

/// origin + sum / count, truncated toward zero.
DEVICE int meanPosition(int origin, uint sum, uint count) {
    const int below = origin + (int)(sum / count);
    return below + (below < 0 && sum % count != 0);
}

/// Returns whether the walk goes on.
DEVICE bool takeStep(Walk* walk, GLOBAL const uint4* quads, ShiftParams params, bool isSmall) {
    const int radius = params.strips.radius;
    const int side = 2 * radius + 1;
    const int skipped = (uint)(walk->x + radius) % STRIP_PIXELS;
    const Window window = {quads +
                               (Offset)((uint)(walk->x + radius) / STRIP_PIXELS) * params.strips.stripRows +
                               walk->y + radius,
                           skipped, params.strips.stripRows, walk->colour, -params.squaredColourRadius - 1};
    const Kept kept = !isSmall    ? keepFromStrips(window, side)
                      : side == 3 ? keepFromColumns(window, 3)
                      : side == 5 ? keepFromColumns(window, 5)
                                  : keepFromColumns(window, SMALL_SIDE);
    if (kept.count == 0)
        return false;

    const Walk before = *walk;
    walk->x = meanPosition(before.x - radius - skipped, kept.x, kept.count);
    walk->y = meanPosition(before.y - radius, kept.y, kept.count);
    walk->colour = kept.channels[0] / kept.count | kept.channels[1] / kept.count << 8 |
                   kept.channels[2] / kept.count << 16;
    const int moved = (int)(abs(walk->x - before.x) + abs(walk->y - before.y));
    return moved > 0 && moved + squaredColourDistance(walk->colour, before.colour) > params.smallMove;
}

/// A subgroup starts on a patch of 8x4 pixels, whose windows share most of their lines of the cache.
DEVICE int columnOfStart(int start) { return start / 128 * 8 + start / 16 % 2 * 4 + start % 4; }
DEVICE int rowOfStart(int start) { return start / 32 % 4 * 4 + start / 4 % 4; }

typedef struct {
    Walk walks[SHIFT_THREADS];
    // Steps take turns with these, so that one barrier a step is enough.
    int going[2][SHIFT_THREADS];
    uint goingCounts[3];
} TileWalks;

/// @param paused Null, or a walk for each thread, which a later launch resumes.
DEVICE void seekTile(GLOBAL const uint4* quads, GLOBAL const uchar* image, GLOBAL uchar* colours,
                     GLOBAL uchar* positions, GLOBAL Walk* paused, ShiftParams params, LOCAL TileWalks* tile,
                     bool isSmall) {
    const int channels = params.strips.channels;
    const int tilesAcross = (params.strips.width + SHIFT_TILE - 1) / SHIFT_TILE;
    const int x = (params.firstTile + groupX()) % tilesAcross * SHIFT_TILE + columnOfStart(threadIndex());
    const int y = (params.firstTile + groupX()) / tilesAcross * SHIFT_TILE + rowOfStart(threadIndex());
    const bool isInside = x < params.strips.width && y < params.strips.height;
    GLOBAL const uchar* original = image + placeOfPixel(params.source, x, y, channels);

    Walk walk = {x, y, isInside ? colourAt(original, channels) : 0, threadIndex()};
    if (isInside && params.resumes) {
        walk = paused[groupX() * SHIFT_THREADS + threadIndex()];
        tile->walks[threadIndex()] = walk;
    }
    bool goesOn = isInside && walk.start != WALK_ENDED;
    if (threadIndex() == 0)
        tile->goingCounts[0] = 0;
    syncGroup();
    int steps = 0;
    int goingCount = 0;
    do {
        if (goesOn) {
            goesOn = takeStep(&walk, quads, params, isSmall);
            const Walk moved = {walk.x, walk.y, walk.colour, goesOn ? walk.start : WALK_ENDED};
            tile->walks[walk.start] = moved;
        }
        if (goesOn)
            tile->going[steps & 1][atomic_inc(&tile->goingCounts[steps % 3])] = walk.start;
        if (threadIndex() == 0)
            tile->goingCounts[(steps + 1) % 3] = 0;
        syncGroup();
        goingCount = tile->goingCounts[steps % 3];
        goesOn = threadIndex() < goingCount;
        if (goesOn)
            walk = tile->walks[tile->going[steps & 1][threadIndex()]];
    } while (++steps < params.steps && goingCount > 0);

    if (!isInside)
        return;
    const Walk mode = tile->walks[threadIndex()];
    if (paused)
        paused[groupX() * SHIFT_THREADS + threadIndex()] = mode;
    storeColour(colours + placeOfPixel(params.colours, x, y, channels), mode.colour, original, channels);
    if (params.positions.step > 0) {
        GLOBAL ushort* position = (GLOBAL ushort*)(positions + placeOfPixel(params.positions, x, y, 4));
        position[0] = (ushort)mode.x;
        position[1] = (ushort)mode.y;
    }
}

#define SEEKING_KERNEL(name, isSmall)                                                                        \
    KERNEL(name, SHIFT_THREADS)(GLOBAL const uint4* quads, GLOBAL const uchar* image, GLOBAL uchar* colours, \
                                GLOBAL uchar* positions, GLOBAL Walk* paused, ShiftParams params) {          \
        SHARED TileWalks tile;                                                                               \
        seekTile(quads, image, colours, positions, paused, params, &tile, isSmall);                          \
    }

SEEKING_KERNEL(seekModes, false)
/// For a side from 3 to SMALL_SIDE.
SEEKING_KERNEL(seekModesNearby, true)
