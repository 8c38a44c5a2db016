// The search for any norm, length, mask and window.

#include "kernels/search_tiles.cl"

BEGIN_SHARED_TYPES

KERNEL(searchNeighbours, MATCH_THREADS)(GLOBAL const uchar* queryRows, GLOBAL const uchar* querySummaries,
                                        GLOBAL const uchar* queryPoints, GLOBAL const uchar* trainRows,
                                        GLOBAL const uchar* trainSummaries, GLOBAL const uchar* trainPoints,
                                        GLOBAL const int* pairs, GLOBAL const uchar* mask,
                                        GLOBAL uchar* indices, GLOBAL uchar* distances, SearchParams p) {
    SHARED uint4 memory[SEARCH_LOCAL_QUADS];
    const Search whole = {wholeSet(queryRows, querySummaries, queryPoints, pairs, p.query),
                          wholeSet(trainRows, trainSummaries, trainPoints, pairs, p.train), mask, indices,
                          distances};
    searchTiles(shareOfGroup(whole, SEARCH_TILE, p), p.found.k == 0, p, memory);
}

END_SHARED_TYPES
