// From exact sums to scores. A subgroup has 128 windows of a row, four for each thread.

#include "ops/templates/kernels/byte_rules.cl"

typedef struct {
    Long of[4];
} FourSums;

/// The sum of `count` successive maps, each worth `shift` bits more than the one before.
DEVICE FourSums sumOfMaps(GLOBAL const uint* maps, Planes planes, int first, int count, int shift) {
    FourSums sums = {{0}};
    UNROLL_BY(1)
    for (int map = first + count - 1; map >= first; --map) {
        const uint4 four = *(GLOBAL const uint4*)(maps + map * planes.area);
        sums.of[0] = (sums.of[0] << shift) + four.x;
        sums.of[1] = (sums.of[1] << shift) + four.y;
        sums.of[2] = (sums.of[2] << shift) + four.z;
        sums.of[3] = (sums.of[3] << shift) + four.w;
    }
    return sums;
}

/// Sums of `width` columns, of which `columns` is the subgroup's first, counting only some bits of each.
DEVICE FourSums sumAlongRow(GLOBAL const uint* columns, int width, int shift, uint bits, LOCAL int* scratch) {
    const int lane = threadIndex() % 32;
    const uint4 four = ((GLOBAL const uint4*)columns)[lane];
    const uint leaving[] = {four.x, four.y, four.z, four.w};
    uint changes[5] = {0};
    UNROLL
    for (int i = 0; i < 4; ++i)
        changes[i + 1] =
            changes[i] + (columns[4 * lane + width + i] >> shift & bits) - (leaving[i] >> shift & bits);
    uint share = 0;
    UNROLL_BY(4)
    for (int x = lane; x < width; x += 32)
        share += columns[x] >> shift & bits;
    const uint subgroupFirst = subgroupSum(share, scratch);
    const uint first = subgroupFirst + subgroupInclusiveSum(changes[4], scratch) - changes[4];
    const FourSums sums = {{first, first + changes[1], first + changes[2], first + changes[3]}};
    return sums;
}

/// With no `columns`, the windows' sums are in the maps that follow the products.
DEVICE void finishScores(GLOBAL const uint* templ, GLOBAL const uint* maps, GLOBAL const uint* columns,
                         bool hasColumns, GLOBAL uchar* scores, FinishParams p, LOCAL int* scratch,
                         LOCAL uint* totals) {
    const int left = groupX() % p.tilesAcross * FINISH_TILE_WIDTH;
    const int x = left + threadIndex() % 32 * 4;
    const int y = groupX() / p.tilesAcross * FINISH_TILE_HEIGHT + threadIndex() / 32;
    const Offset row = min(y, p.map.height - 1);
    maps += row * p.sums.pitch + min(x, p.sums.pitch - 4);
    const Offset firstColumn = row * p.columns.pitch + left;

    const uint totalsPart = templ[threadIndex()];
    FourSums products = sumOfMaps(maps, p.sums, 0, p.productMaps, p.productShift);
    FourSums energies = {{0}};
    for (int plane = 0; plane < (hasColumns ? p.channels : 1) * p.squareParts; ++plane) {
        const int shift = !hasColumns ? 8 * plane : plane < p.channels ? 0 : 16;
        const int channel = plane < p.channels ? plane : plane - p.channels;
        const FourSums part =
            hasColumns ? sumAlongRow(columns + (firstColumn + (p.sumPlanes + channel) * p.columns.area),
                                     p.templateWidth, shift, p.squareParts == 1 ? ~0U : 0xFFFFU, scratch)
                       : sumOfMaps(maps, p.sums, (p.channels + p.sumPlanes + plane) * p.bands, p.bands, 0);
        UNROLL
        for (int i = 0; i < 4; ++i)
            energies.of[i] += part.of[i] << shift;
    }
    const uint total = subgroupSum(totalsPart, scratch);
    if (threadIndex() % 32 == 0)
        totals[threadIndex() / 32] = total;
    syncGroup();

    // With the means taken off, sums are whole numbers once they are multiplied by the count.
    const uint count = p.sumPlanes > 0 ? totals[TOTAL_COUNT] : 1;
    Long templateEnergy = (((Long)totals[TOTAL_HIGH_SQUARES] << 16) + totals[TOTAL_LOW_SQUARES]) * count;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        products.of[i] *= count;
        energies.of[i] *= count;
    }
    for (int channel = 0; channel < p.sumPlanes; ++channel) {
        const FourSums sums = hasColumns
                                  ? sumAlongRow(columns + (firstColumn + channel * p.columns.area),
                                                p.templateWidth, 0, ~0U, scratch)
                                  : sumOfMaps(maps, p.sums, (p.channels + channel) * p.bands, p.bands, 0);
        templateEnergy -= (Long)totals[channel] * totals[channel];
        UNROLL
        for (int i = 0; i < 4; ++i) {
            products.of[i] -= (Long)(uint)sums.of[i] * totals[channel];
            energies.of[i] -= (Long)(uint)sums.of[i] * (uint)sums.of[i];
        }
    }
    if (x >= p.map.width || y >= p.map.height)
        return;
    float4 four;
    four.x = scoreOfSums(p.rules, products.of[0], energies.of[0], templateEnergy, count);
    four.y = scoreOfSums(p.rules, products.of[1], energies.of[1], templateEnergy, count);
    four.z = scoreOfSums(p.rules, products.of[2], energies.of[2], templateEnergy, count);
    four.w = scoreOfSums(p.rules, products.of[3], energies.of[3], templateEnergy, count);
    storeFour(scores, p.map, x, y, four);
}

/// The commonest case, as constants.
DEVICE FinishParams asGrayCoefficients(FinishParams p) {
    p.rules.measure = MEASURE_CCOEFF;
    p.rules.isNormed = p.channels = p.sumPlanes = p.squareParts = p.productMaps = 1;
    return p;
}

#define FINISH_KERNEL(name, hasColumns, params)                                                              \
    KERNEL(name, FINISH_THREADS)                                                                             \
    (GLOBAL const uint* templ, GLOBAL const uint* maps, GLOBAL const uint* columns, GLOBAL uchar* scores,    \
     FinishParams p) {                                                                                       \
        SHARED int scratch[FINISH_THREADS];                                                                  \
        SHARED uint totals[TOTAL_KINDS];                                                                     \
        finishScores(templ, maps, columns, hasColumns, scores, params, scratch, totals);                     \
    }

FINISH_KERNEL(finishGrayCoefficients, true, asGrayCoefficients(p))
FINISH_KERNEL(finishFromColumns, true, p)
FINISH_KERNEL(finishFromMaps, false, p)
