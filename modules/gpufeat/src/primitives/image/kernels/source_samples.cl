#pragma once

#include "primitives/image/kernels/source_image.h"
#include "primitives/numbers/kernels/ordered_keys.cl"

/// A sample of a row that is wider than 8 bits.
DEVICE float wideSample(GLOBAL const uchar* row, int sampleType, int index) {
    if (sampleType == SAMPLE_16U)
        return ((GLOBAL const ushort*)row)[index];
    if (sampleType == SAMPLE_16S)
        return ((GLOBAL const short*)row)[index];
    return ((GLOBAL const float*)row)[index];
}

DEVICE float floatSample(GLOBAL const uchar* row, int sampleType, int index) {
    return sampleType == SAMPLE_8U ? (float)row[index] : wideSample(row, sampleType, index);
}

/// Merges what each thread of the group has seen.
DEVICE Extremes groupExtremes(Extremes own, LOCAL Extremes* shared) {
    if (threadIndex() == 0)
        *shared = own;
    syncGroup();
    atomic_min(&shared->lowest, own.lowest);
    atomic_max(&shared->highest, own.highest);
    syncGroup();
    return *shared;
}
