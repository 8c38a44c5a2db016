#pragma once

#include "ops/template_search/kernels/template_search.h"

/// NaN outside the map.
DEVICE float mapScoreAt(GLOBAL const uchar* map, ChoiceParams p, int x, int y) {
    if ((uint)x >= (uint)p.map.width || (uint)y >= (uint)p.map.height)
        return as_float(0x7FC00000U);
    const float value = ((GLOBAL const float*)(map + p.mapRows.offset + y * p.mapRows.step))[x];
    return p.isDistance ? 1.0f - value : value;
}

/// Whether no neighbour is higher, no earlier one is equal, and not all are equal.
DEVICE bool isMapPeak(GLOBAL const uchar* map, ChoiceParams p, int x, int y, float score) {
    bool isBeaten = false;
    bool standsOut = p.map.width == 1 && p.map.height == 1;
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const float other = mapScoreAt(map, p, x + i % 3 - 1, y + i / 3 - 1);
        isBeaten |= i < 4 ? other >= score : other > score;
        standsOut |= other < score;
    }
    return standsOut && !isBeaten;
}

/// Moves a peak to the top of the quadric through its neighbours, or else of a parabola along each axis that
/// has both.
DEVICE Pose withSubpixelOffset(Pose pose, GLOBAL const uchar* map, ChoiceParams p, int x, int y) {
    float s[9];
    UNROLL
    for (int i = 0; i < 9; ++i)
        s[i] = mapScoreAt(map, p, x + i % 3 - 1, y + i / 3 - 1);
    const float slopeX = 0.5f * (s[5] - s[3]);
    const float slopeY = 0.5f * (s[7] - s[1]);
    const float bendX = (s[4] - s[3]) + (s[4] - s[5]);
    const float bendY = (s[4] - s[1]) + (s[4] - s[7]);
    const float twist = 0.25f * ((s[2] - s[0]) + (s[6] - s[8]));
    const float determinant = bendX * bendY - twist * twist;
    const float dx = (bendY * slopeX - twist * slopeY) / determinant;
    const float dy = (bendX * slopeY - twist * slopeX) / determinant;
    const bool hasTop = determinant > 0.0f && fabs(dx) < 1.0f && fabs(dy) < 1.0f;
    pose.x += hasTop ? dx : bendX > 0.0f ? slopeX / bendX : 0.0f;
    pose.y += hasTop ? dy : bendY > 0.0f ? slopeY / bendY : 0.0f;
    return pose;
}
