#pragma once

// correlateBytes on tensor cores. A row of the template, at 16 successive shifts, is a Toeplitz matrix; times
// 32 bytes from each of 8 rows of the image it adds to 16 by 8 windows. Those rows are 8 apart, so as a warp
// walks down the template, each fragment that it loads serves 8 products.

#include "ops/templates/kernels/correlation_task.cl"
#include "primitives/tensor_cores/kernels/tensor_cores.cl"

namespace toeplitz {

constexpr int threads = 128;

#ifdef HAS_TENSOR_CORES
constexpr int warpWidth = CORRELATE_TILE_WIDTH / (threads / 32);
constexpr int ring = CORRELATE_ROW_STEP;
constexpr int chunkBytes = CORRELATE_COLUMN_STEP;
constexpr int pieceChunks = 3;
constexpr int pieceRows = 32;
constexpr int patchPitch = CORRELATE_TILE_WIDTH - 16 + pieceChunks * chunkBytes;
constexpr int tapsPitch = TEMPLATE_LEAD + pieceChunks * chunkBytes;

/// Skewed, so that rows 8 apart are in different banks.
__host__ __device__ constexpr int patchRow(int row) { return row * patchPitch + row / ring * 16; }

struct Piece {
    uchar patch[patchRow(CORRELATE_TILE_HEIGHT + pieceRows)];
    uchar taps[pieceRows * tapsPitch];
};

/// For each of 8 rows, two tiles side by side.
using Sums = uint[ring][2][4];

/// Copies `quads` times 16 bytes of each row.
template <int lanesForRow, class RowStart>
DEVICE void copyRows(const uchar* from, int pitch, int quads, int rows, RowStart rowStart) {
    const int byte = threadIndex() % lanesForRow * 16;
    if (byte < 16 * quads)
        for (int row = threadIndex() / lanesForRow; row < rows; row += threads / lanesForRow)
            __pipeline_memcpy_async(rowStart(row) + byte, from + (row * pitch + byte), 16);
}

/// Lane 4g + t holds the shifts by 2g and 2g + 1, which lie in the same two words.
DEVICE void addChunk(const Piece& piece, int chunk, int rows, Sums& sums) {
    const int lane = threadIndex() % 32;
    const int oddShift = TEMPLATE_LEAD + 4 * (lane % 4) - 2 * (lane / 4) - 1;
    const uint oddBytes = 0x3210 + 0x1111 * (oddShift % 4);
    const uint* taps = reinterpret_cast<const uint*>(piece.taps + chunk * chunkBytes) + oddShift / 4;
    uint address = ptxAddress(piece.patch) + lane % 8 * patchRow(ring) + threadIndex() / 32 * warpWidth +
                   chunk * chunkBytes + (lane / 8 + 1) / 2 * 16;
    uint4 fragments[ring];
    UNROLL
    for (int i = 0; i < ring - 1; ++i)
        fragments[i] = loadFragments(address + patchRow(i));
    UNROLL_BY(1)
    for (int top = 0; top < rows; top += ring, address += patchRow(ring), taps += ring * tapsPitch / 4) {
        UNROLL
        for (int row = 0; row < ring; ++row) {
            fragments[(row + ring - 1) % ring] = loadFragments(address + patchRow(row + ring - 1));
            const uint* words = taps + row * tapsPitch / 4;
            const uint4 shifts = {__byte_perm(words[0], words[1], oddBytes + 0x1111),
                                  __byte_perm(words[0], words[1], oddBytes),
                                  __byte_perm(words[4], words[5], oddBytes + 0x1111),
                                  __byte_perm(words[4], words[5], oddBytes)};
            UNROLL
            for (int i = 0; i < ring; ++i) {
                const uint4 image = fragments[(row + i) % ring];
                multiplyFragments(PRODUCT_OF_BYTES, sums[i][0], sums[i][0] + 2, shifts, image.x, image.y);
                multiplyFragments(PRODUCT_OF_BYTES, sums[i][1], sums[i][1] + 2, shifts, image.z, image.w);
            }
        }
    }
}

DEVICE void store(const Sums& sums, const CorrelationTask& task, int pitch) {
    const int lane = threadIndex() % 32;
    UNROLL
    for (int row = 0; row < 2 * ring; ++row) {
        UNROLL
        for (int tile = 0; tile < 2; ++tile) {
            const int x = threadIndex() / 32 * warpWidth + 16 * tile + 2 * (lane / 4);
            const int y = 2 * ring * (lane % 4) + row;
            const uint(&own)[4] = sums[row % ring][tile];
            if (x < task.columnsLeft && y < task.rowsLeft)
                *reinterpret_cast<uint2*>(task.sums + (y * pitch + x)) = {own[row / ring],
                                                                          own[row / ring + 2]};
        }
    }
}

DEVICE void correlate(const CorrelationTask& task, const CorrelateParams& p) {
    SHARED Piece piece;
    const bool isInMap = threadIndex() / 32 * warpWidth < task.columnsLeft;
    const int allChunks = (p.templ.pitch - TEMPLATE_LEAD) / chunkBytes;
    Sums sums = {};
    for (int top = 0; top < task.rows; top += pieceRows) {
        for (int first = 0; first < allChunks; first += pieceChunks) {
            const int chunks = min(pieceChunks, allChunks - first);
            const int rows = min(pieceRows, task.rows - top);
            copyRows<16>(task.image + (Offset{1} * top * p.image.pitch + first * chunkBytes), p.image.pitch,
                         CORRELATE_TILE_WIDTH / 16 - 1 + 2 * chunks, CORRELATE_TILE_HEIGHT + rows,
                         [&](int row) { return piece.patch + patchRow(row); });
            copyRows<8>(task.templ + (top * p.templ.pitch + first * chunkBytes), p.templ.pitch,
                        1 + 2 * chunks, rows, [&](int row) { return piece.taps + row * tapsPitch; });
            finishCopies();
            syncGroup();
            for (int chunk = 0; chunk < (isInMap ? chunks : 0); ++chunk)
                addChunk(piece, chunk, rows, sums);
            syncGroup();
        }
    }
    store(sums, task, p.sums.pitch);
}

#endif

} // namespace toeplitz

TUNED_KERNEL(correlateOnTensorCores, toeplitz::threads, 4)
(const uchar* image, const uchar* templ, uint* maps, CorrelateParams p) {
#ifdef HAS_TENSOR_CORES
    toeplitz::correlate(correlationTask(image, templ, maps, p), p);
#endif
}
