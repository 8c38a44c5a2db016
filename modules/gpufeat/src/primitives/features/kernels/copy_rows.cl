// The rows of a list beyond its count hold what was there before. These kernels show zeros instead.

#include "primitives/features/kernels/lists.h"

DEVICE Offset validWords(GLOBAL const uchar* list, CopyRowsParams p) {
    return (Offset)((GLOBAL const ListSummary*)(list + p.firstSummary))->count * p.rowWords;
}

DEVICE Offset firstWordOfThread(void) { return (Offset)groupX() * COPY_ROWS_THREADS + threadIndex(); }

/// In place. The grid's second axis is the list.
KERNEL(zeroUnusedRows, COPY_ROWS_THREADS)(GLOBAL uchar* lists, CopyRowsParams p) {
    GLOBAL uchar* list = lists + groupY() * p.listStride;
    for (Offset i = validWords(list, p) + firstWordOfThread(); i < (Offset)p.capacity * p.rowWords;
         i += groupsInX() * COPY_ROWS_THREADS)
        ((GLOBAL uint*)(list + p.firstTable))[i] = 0;
}

/// Of the first list.
KERNEL(copyValidRows, COPY_ROWS_THREADS)(GLOBAL const uchar* list, GLOBAL uchar* target, CopyRowsParams p) {
    const Offset valid = validWords(list, p);
    for (Offset i = firstWordOfThread(); i < (Offset)p.capacity * p.rowWords;
         i += groupsInX() * COPY_ROWS_THREADS) {
        const uint word = i < valid ? ((GLOBAL const uint*)(list + p.firstTable))[i] : 0;
        GLOBAL uchar* place = target + p.target.offset + i / p.rowWords * p.target.step + i % p.rowWords * 4;
        if ((p.target.offset | p.target.step) % 4 == 0) {
            *(GLOBAL uint*)place = word;
        } else {
            for (int byte = 0; byte < 4; ++byte)
                place[byte] = (uchar)(word >> 8 * byte);
        }
    }
}
