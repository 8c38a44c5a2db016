#pragma once

// The values of cv::BorderTypes.
enum { EDGE_CONSTANT, EDGE_REPLICATE, EDGE_REFLECT, EDGE_WRAP, EDGE_REFLECT_101, EDGE_TRANSPARENT };

/// cv::borderInterpolate at any distance: the index that stands in for `index`, or -1 for the constant.
DEVICE int borderIndex(int index, int length, int border) {
    if ((uint)index < (uint)length)
        return index;
    if (border == EDGE_CONSTANT)
        return -1;
    if (border == EDGE_REPLICATE || length == 1)
        return index < 0 ? 0 : length - 1;
    const int repeatsEdge = border == EDGE_REFLECT;
    const int period = border == EDGE_WRAP ? length : 2 * (length - 1 + repeatsEdge);
    const int remainder = index % period;
    const int phase = remainder < 0 ? remainder + period : remainder;
    return phase < length ? phase : period - phase - repeatsEdge;
}

/// Spares borderIndex() its division for all but far indices.
DEVICE int reflectedOnce(int index, int length, int border) {
    const int repeatsEdge = border == EDGE_REFLECT;
    const int ahead = max(index, -index - repeatsEdge);
    return repeatsEdge || border == EDGE_REFLECT_101 ? min(ahead, 2 * (length - 1) + repeatsEdge - ahead)
                                                     : index;
}
