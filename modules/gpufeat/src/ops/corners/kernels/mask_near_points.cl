// Makes the mask that a tracker would draw: the caller's own, less the pixels too near its points.

#include "ops/corners/kernels/peak_access.cl"

/// False for NaN.
DEVICE bool isNearRectangle(float x, float y, int left, int top, int width, int height, PeakParams p) {
    return inConflict(x - fmin(fmax(x, (float)left), (float)(left + width - 1)),
                      y - fmin(fmax(y, (float)top), (float)(top + height - 1)), p);
}

/// `pointRows.step` is from one point to the next. The new mask has the responses' pitch, and lies in list 1,
/// which is free until the peaks are sorted.
KERNEL(maskNearPoints, PEAK_THREADS)(GLOBAL uchar* work, PeakParams p, GLOBAL const uchar* mask,
                                     PeakMask maskRows, GLOBAL const uchar* points, Rows pointRows,
                                     int pointCount) {
    enum { EACH = 4, BATCH = EACH * PEAK_THREADS };
    SHARED float nearX[BATCH];
    SHARED float nearY[BATCH];
    SHARED uint nearCount;
    const int tilesAcross = (p.width + PEAK_TILE_WIDTH - 1) / PEAK_TILE_WIDTH;
    const int tileLeft = groupX() % tilesAcross * PEAK_TILE_WIDTH;
    const int tileTop = groupX() / tilesAcross * PEAK_TILE_HEIGHT;
    const int left = tileLeft + threadIndex() % 32 * 4;
    const int top = tileTop + threadIndex() / 32 * 4;

    uint allowed = 0; // of the thread's 4x4 pixels
    UNROLL
    for (int i = 0; i < 16; ++i)
        if (left + i % 4 < p.width && top + i / 4 < p.height &&
            isInPeakMask(mask, maskRows, left + i % 4, top + i / 4))
            allowed |= 1U << i;
    for (int first = 0; first < pointCount; first += BATCH) {
        if (threadIndex() == 0)
            nearCount = 0;
        syncGroup();
        UNROLL
        for (int i = 0; i < EACH; ++i) {
            const int index = first + i * PEAK_THREADS + threadIndex();
            GLOBAL const float* point = (GLOBAL const float*)(points + pointRows.offset +
                                                              min(index, pointCount - 1) * pointRows.step);
            const float x = point[0];
            const float y = point[1];
            if (index < pointCount &&
                isNearRectangle(x, y, tileLeft, tileTop, PEAK_TILE_WIDTH, PEAK_TILE_HEIGHT, p)) {
                const uint slot = atomic_inc(&nearCount);
                nearX[slot] = x;
                nearY[slot] = y;
            }
        }
        syncGroup();
        for (uint near = 0; near < nearCount && allowed; ++near)
            if (isNearRectangle(nearX[near], nearY[near], left, top, 4, 4, p)) {
                UNROLL
                for (int i = 0; i < 16; ++i)
                    if (inConflict(nearX[near] - (left + i % 4), nearY[near] - (top + i / 4), p))
                        allowed &= ~(1U << i);
            }
        syncGroup();
    }
    UNROLL
    for (int y = 0; y < 4; ++y)
        if (left < p.width && top + y < p.height) // The product spreads 4 bits over 4 bytes.
            peakList(work, p, 1)[((uint)(top + y) * p.pitch + left) / 4] =
                (allowed >> 4 * y & 15) * 0x204081U & 0x01010101U;
}
