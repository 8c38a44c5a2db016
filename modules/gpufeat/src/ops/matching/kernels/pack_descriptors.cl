// Copies descriptors into aligned rows that are padded with zeros. A thread writes a word.

#include "ops/matching/kernels/descriptor_sets.cl"

DEVICE uint byteOrZero(GLOBAL const uchar* row, int index, int length) {
    return index < length ? row[index] : 0;
}

/// Each cell of two bits becomes four with one of them set, so unequal cells differ in exactly two bits.
DEVICE uint spreadCells(uint twoBytes) {
    uint word = 0;
    UNROLL
    for (int cell = 0; cell < 8; ++cell)
        word |= 1U << (4 * cell + (twoBytes >> 2 * cell) % 4);
    return word;
}

KERNEL(packDescriptors, MATCH_THREADS)(GLOBAL const DescriptorRows* rows, GLOBAL const Summaries* summaries,
                                       GLOBAL DescriptorRows* packed, PackParams p) {
    const int set = groupY();
    const Offset index = (Offset)groupX() * MATCH_THREADS + threadIndex();
    const Offset rowWords = p.packed.step / 4;
    if (index >= summaryOfSet(summaries, p.side, set).count * rowWords)
        return;
    const int row = (int)(index / rowWords);
    const int column = (int)(index % rowWords);
    GLOBAL const uchar* source = rows + rowOffset(p.side.rows, set, row);
    const int bytes = p.spreadsCells ? 2 : 4;
    uint word = 0;
    for (int i = 0; i < bytes; ++i)
        word |= byteOrZero(source, column * bytes + i, p.sourceBytes) << 8 * i;
    ((GLOBAL uint*)(packed + rowOffset(p.packed, set, row)))[column] =
        p.spreadsCells ? spreadCells(word) : word;
}
