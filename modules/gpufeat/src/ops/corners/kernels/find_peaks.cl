// From an image's responses to an unordered list of its peaks.

#include "ops/corners/kernels/peak_access.cl"
#include "primitives/group/kernels/scan.cl"

/// For responses that are not negative, whose bits sort as they do.
DEVICE float groupStrongest(float own, LOCAL uint* shared) {
    return as_float(groupMax(as_uint(own), shared));
}

DEVICE float strongerOf(float strongest, float value) {
    return value > strongest && value < INFINITY ? value : strongest;
}

/// As the first stage that needs no counters, it also zeroes those of the later ones.
KERNEL(findStrongestResponse, PEAK_THREADS)(GLOBAL uchar* batch, Offset image, GLOBAL const uchar* mask,
                                            PeakMask maskRows, PeakParams p) {
    SHARED uint shared;
    GLOBAL uchar* work = batch + image;
    GLOBAL float* responses = (GLOBAL float*)peakPart(work, p, p.responses);
    const uint quadsAcross = p.width / 4;
    const uint quadCount = quadsAcross * p.height;
    enum { IN_FLIGHT = 8 };
    float strongest = 0.0f;
    for (uint first = firstPeakOfThread(); first < quadCount; first += IN_FLIGHT * peakThreadsInGrid()) {
        float4 loaded[IN_FLIGHT];
        UNROLL
        for (int i = 0; i < IN_FLIGHT; ++i) {
            const uint quad = min(first + i * peakThreadsInGrid(), quadCount - 1);
            loaded[i] = ((GLOBAL const float4*)responses)[quad + quad / quadsAcross * (p.width < p.pitch)];
        }
        UNROLL
        for (int i = 0; i < IN_FLIGHT; ++i) {
            const uint quad = min(first + i * peakThreadsInGrid(), quadCount - 1);
            const int x = quad % quadsAcross * 4;
            const float values[4] = {loaded[i].x, loaded[i].y, loaded[i].z, loaded[i].w};
            UNROLL
            for (int k = 0; k < 4; ++k)
                if (isInPeakMask(mask, maskRows, x + k, quad / quadsAcross))
                    strongest = strongerOf(strongest, values[k]);
        }
    }
    // A row's last quad may end in padding, which is filled in here for listPeaks.
    for (uint i = firstPeakOfThread(); p.width < p.pitch && i < 4U * p.height; i += peakThreadsInGrid()) {
        const int x = p.pitch - 4 + i % 4;
        GLOBAL float* response = responses + (i / 4 * p.pitch + x);
        if (x >= p.width)
            *response = 0.0f;
        else if (isInPeakMask(mask, maskRows, x, i / 4))
            strongest = strongerOf(strongest, *response);
    }
    for (uint i = firstPeakOfThread(); i < 2U * p.cellCount; i += peakThreadsInGrid())
        peakCells(work, p, 0)[i] = 0;
    for (int i = firstPeakOfThread(); i < p.coveredWords; i += peakThreadsInGrid())
        coveredPositions(work, p)[i] = 0;
    strongest = groupStrongest(strongest, &shared);
    if (threadIndex() == 0)
        peakTally(work, p)->strongest[groupX()] = strongest;
    if (firstPeakOfThread() == 0)
        peakTally(work, p)->peaks = 0;
}

KERNEL(listPeaks, PEAK_THREADS)(GLOBAL uchar* batch, Offset image, GLOBAL const uchar* mask,
                                PeakMask maskRows, PeakParams p) {
    SHARED uint found[PEAK_TILE_WIDTH * PEAK_TILE_HEIGHT];
    SHARED uint foundCount;
    SHARED uint firstSlot;
    SHARED uint shared;
    GLOBAL uchar* work = batch + image;
    GLOBAL PeakTally* tally = peakTally(work, p);
    const float strongestOfOne = tally->strongest[threadIndex()];

    // A thread has 4x4 pixels, and reads the ring around them.
    const int tilesAcross = (p.width + PEAK_TILE_WIDTH - 1) / PEAK_TILE_WIDTH;
    const int left = groupX() % tilesAcross * PEAK_TILE_WIDTH + threadIndex() % 32 * 4;
    const int top = groupX() / tilesAcross * PEAK_TILE_HEIGHT + threadIndex() / 32 * 4;
    float values[6][4];
    float highestAcross[6][4];
    UNROLL
    for (int y = 0; y < 6; ++y) {
        GLOBAL const float* row = (GLOBAL const float*)peakPart(work, p, p.responses) +
                                  (uint)clamp(top + y - 1, 0, p.height - 1) * p.pitch;
        const int x = min(left, p.pitch - 4);
        const float4 quad = *(GLOBAL const float4*)(row + x);
        const float wide[6] = {row[max(x - 1, 0)],          quad.x, quad.y, quad.z, quad.w,
                               row[min(x + 4, p.width - 1)]};
        UNROLL
        for (int i = 0; i < 4; ++i) {
            values[y][i] = wide[i + 1];
            highestAcross[y][i] = fmax(fmax(wide[i], wide[i + 1]), wide[i + 2]);
        }
    }

    if (threadIndex() == 0)
        foundCount = 0;
    const float strongest = groupStrongest(strongestOfOne, &shared);
    const float threshold = fma(strongest, p.quality[0], strongest * p.quality[1]);
    uint peaks = 0;
    UNROLL
    for (int i = 0; i < 16; ++i) {
        const float value = values[i / 4 + 1][i % 4];
        const float highest = fmax(fmax(highestAcross[i / 4][i % 4], highestAcross[i / 4 + 1][i % 4]),
                                   highestAcross[i / 4 + 2][i % 4]);
        peaks |= value > threshold && value >= highest && value < INFINITY ? 1U << i : 0;
    }
    while (peaks) {
        const int i = 31 - clz(peaks);
        peaks ^= 1U << i;
        const int x = left + i % 4;
        const int y = top + i / 4;
        if (x > 0 && y > 0 && x < p.width - 1 && y < p.height - 1 && isInPeakMask(mask, maskRows, x, y))
            found[atomic_inc(&foundCount)] = y << p.rowShift | x;
    }
    syncGroup();
    if (threadIndex() == 0 && foundCount > 0)
        firstSlot = atomic_add(&tally->peaks, foundCount);
    syncGroup();
    for (uint i = threadIndex(); i < foundCount; i += PEAK_THREADS)
        peakList(work, p, 0)[firstSlot + i] = found[i];
}
