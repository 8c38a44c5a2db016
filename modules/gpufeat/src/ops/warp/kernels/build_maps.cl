// Writes the position in the source of each pixel of a warp.

#include "ops/warp/kernels/tile_positions.cl"

DEVICE void buildTileOfMaps(GLOBAL uchar* xMap, Rows xRows, GLOBAL uchar* yMap, Rows yRows, Mapping mapping,
                            int kinds, LOCAL TileTerms* terms) {
    const Strip strip = stripOfThread(mapping, kinds, terms);
    Offset xAt = stripOffset(strip, xRows, sizeof(float));
    Offset yAt = stripOffset(strip, yRows, sizeof(float));
    for (int row = strip.firstRow; row < strip.endRow; row += WARP_ROWS_AT_ONCE) {
        const Position position = positionAt(mapping, kinds, 0, 0, terms, strip, row);
        *(GLOBAL float*)(xMap + xAt) = position.x;
        *(GLOBAL float*)(yMap + yAt) = position.y;
        xAt += WARP_ROWS_AT_ONCE * xRows.step;
        yAt += WARP_ROWS_AT_ONCE * yRows.step;
    }
}

#define MAPS_KERNEL(name, kinds)                                                                             \
    KERNEL(name, WARP_GROUP_SIZE)(GLOBAL uchar * xMap, Rows xRows, GLOBAL uchar * yMap, Rows yRows,          \
                                  Mapping mapping) {                                                         \
        SHARED TileTerms terms;                                                                              \
        buildTileOfMaps(xMap, xRows, yMap, yRows, mapping, kinds, &terms);                                   \
    }

MAPS_KERNEL(buildMaps, KIND_BIT(SURFACE))
MAPS_KERNEL(buildPlaneMaps, KIND_BIT(AFFINE) | KIND_BIT(PERSPECTIVE) | KIND_BIT(FLOAT_MATRIX))
