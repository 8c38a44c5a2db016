#pragma once

// How exact scores of bytes begin and end.

#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/kernels/score_rules.cl"

/// One channel of four pixels, with zeros outside the image.
DEVICE uint wordAt(GLOBAL const uchar* buffer, SourceImage image, int x, int y, int channel) {
    const Offset first = image.offset + (Long)y * image.step + (x * image.channels + channel);
    uint word = 0;
    UNROLL
    for (int i = 0; i < 4; ++i)
        if (isInside(image, x + i, y))
            word |= (uint)buffer[first + i * image.channels] << 8 * i;
    return word;
}

/// Under TM_CCOEFF the sums are about the means, and multiplied by `count`.
DEVICE float scoreOfSums(ScoreRules rules, Long product, Long energy, Long templateEnergy, uint count) {
    const float score =
        convert_float_rte(rules.measure == MEASURE_SQDIFF ? energy + templateEnergy - 2 * product : product);
    if (rules.isNormed)
        return normalisedScore(rules, score,
                               sqrtRounded(convert_float_rte(energy) * convert_float_rte(templateEnergy)),
                               templateEnergy == 0);
    return rules.measure == MEASURE_CCOEFF
               ? copysign(divideRounded(fabs(score), (float)max(count, 1U)), score)
               : score;
}

DEVICE void storeFour(GLOBAL uchar* scores, FloatMap map, int x, int y, float4 four) {
    GLOBAL float* target = resultAt(scores, map, x, y);
    if (x + 4 <= map.width && (map.rows.offset | map.rows.step) % 16 == 0) {
        *(GLOBAL float4*)target = four;
        return;
    }
    const float each[] = {four.x, four.y, four.z, four.w};
    UNROLL
    for (int i = 0; i < 4; ++i)
        if (x + i < map.width)
            target[i] = each[i];
}
