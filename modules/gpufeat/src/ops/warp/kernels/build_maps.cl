// Writes the position in the source of each pixel of a warp.

#include "ops/warp/kernels/surface_positions.cl"

KERNEL(buildMaps, WARP_GROUP_SIZE)
(GLOBAL uchar* xMap, Rows xRows, GLOBAL uchar* yMap, Rows yRows, Mapping mapping) {
    SHARED TileRays rays;
    const Strip strip = stripOfThread(mapping, &rays);
    Offset xAt = stripOffset(strip, xRows, sizeof(float));
    Offset yAt = stripOffset(strip, yRows, sizeof(float));
    for (int row = strip.firstRow; row < strip.endRow; row += WARP_ROWS_AT_ONCE) {
        const Position position = positionAt(mapping, &rays, strip, row);
        *(GLOBAL float*)(xMap + xAt) = position.x;
        *(GLOBAL float*)(yMap + yAt) = position.y;
        xAt += WARP_ROWS_AT_ONCE * xRows.step;
        yAt += WARP_ROWS_AT_ONCE * yRows.step;
    }
}
