// A copy of short rows of whole words. It can follow other kernels sooner than a driver's copy.

#include "primitives/features/kernels/lists.h"

KERNEL(copyWords, COPY_ROWS_THREADS)(GLOBAL const uchar* from, Rows fromRows, GLOBAL uchar* to, Rows toRows,
                                     int rowWords, int rows) {
    for (Offset i = (Offset)groupX() * COPY_ROWS_THREADS + threadIndex(); i < (Offset)rows * rowWords;
         i += groupsInX() * COPY_ROWS_THREADS) {
        const Offset row = i / rowWords;
        ((GLOBAL uint*)(to + toRows.offset + row * toRows.step))[i % rowWords] =
            ((GLOBAL const uint*)(from + fromRows.offset + row * fromRows.step))[i % rowWords];
    }
}
