#pragma once

// Divides a tile of the output among a group's threads, and finds each pixel's position in the source.
// `kinds` is a constant in each kernel, with a bit for each kind of mapping that it is compiled for.

#include "ops/warp/kernels/plane_positions.cl"

#define KIND_BIT(kind) (1 << MAPPING_##kind)
#define MAP_ARGUMENTS GLOBAL const uchar *firstMap, GLOBAL const uchar *secondMap

DEVICE bool isKind(Mapping mapping, int kinds, int kind) {
    return kinds >> kind & 1 && (kinds == 1 << kind || mapping.kind == kind);
}

/// What the pixels of a column or of a row have in common.
typedef struct {
    Position columns[WARP_TILE_COLUMNS];
    Position rows[WARP_MAX_TILE_ROWS];
    PerspectiveRow perspectiveRows[WARP_MAX_TILE_ROWS];
} TileTerms;

/// The whole group calls this. It leaves no trigonometry, and next to no doubles, for the pixels.
DEVICE void prepareTerms(Mapping mapping, int kinds, LOCAL TileTerms* terms) {
    const int column = threadIndex();
    const int row = column - WARP_TILE_COLUMNS;
    const int left = mapping.left + groupX() * WARP_TILE_COLUMNS;
    const int coordinate = row < 0 ? left + column : mapping.top + groupY() * mapping.tileRows + row;
    if (row < mapping.tileRows) {
        LOCAL Position* own = row < 0 ? &terms->columns[column] : &terms->rows[row];
        if (isKind(mapping, kinds, MAPPING_SURFACE) && !mapping.isBackward)
            *own = rayFactors(mapping, row < 0, coordinate);
        else if (isKind(mapping, kinds, MAPPING_AFFINE))
            *own = affineTerms(mapping, row < 0, coordinate);
        else if (isKind(mapping, kinds, MAPPING_PERSPECTIVE) && row >= 0)
            terms->perspectiveRows[row] = perspectiveRowAt(mapping, left, coordinate);
    }
    syncGroup();
}

/// The output's pixels that a thread makes: in its column, every WARP_ROWS_AT_ONCE-th row of the tile.
typedef struct {
    int x;
    int tileTop;
    int firstRow, endRow;
    Position columnTerms;
} Strip;

DEVICE Strip stripOfThread(Mapping mapping, int kinds, LOCAL TileTerms* terms) {
    prepareTerms(mapping, kinds, terms);
    const int thread = threadIndex();
    const int column = mapping.isSteep ? thread / 32 * 8 + thread % 8 : thread % WARP_TILE_COLUMNS;
    Strip strip;
    strip.x = groupX() * WARP_TILE_COLUMNS + column;
    strip.tileTop = groupY() * mapping.tileRows;
    strip.firstRow = mapping.isSteep ? thread % 32 / 8 : thread / WARP_TILE_COLUMNS;
    strip.endRow = strip.x < mapping.width ? min(mapping.tileRows, mapping.height - strip.tileTop) : 0;
    strip.columnTerms = terms->columns[column];
    return strip;
}

DEVICE Position positionAt(Mapping mapping, int kinds, MAP_ARGUMENTS, LOCAL const TileTerms* terms,
                           Strip strip, int row) {
    const int y = strip.tileTop + row;
    if (isKind(mapping, kinds, MAPPING_MAPS))
        return positionInMaps(mapping, firstMap, secondMap, strip.x, y);
    if (isKind(mapping, kinds, MAPPING_PERSPECTIVE))
        return perspectivePosition(mapping, terms->perspectiveRows[row], strip.x, y);
    if (isKind(mapping, kinds, MAPPING_FLOAT_MATRIX))
        return floatMatrixPosition(mapping, strip.x, y);
    const Position ofRow = terms->rows[row];
    if (isKind(mapping, kinds, MAPPING_AFFINE)) {
        const Position position = {affineCoordinate(mapping, strip.columnTerms.x, ofRow.x),
                                   affineCoordinate(mapping, strip.columnTerms.y, ofRow.y)};
        return position;
    }
    return mapping.isBackward ? positionInRegion(mapping, strip.x, y)
                              : positionInImage(mapping, strip.columnTerms, ofRow);
}

/// In bytes, where the strip's first pixel is in a matrix.
DEVICE Offset stripOffset(Strip strip, Rows rows, int pixelBytes) {
    return rows.offset + (strip.tileTop + strip.firstRow) * rows.step + (Offset)strip.x * pixelBytes;
}
