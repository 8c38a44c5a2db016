// Copies images into an atlas, and their masks out of it again.

#include "ops/panorama/kernels/atlas.h"
#include "primitives/image/kernels/source_samples.cl"

KERNEL(importToAtlas, ATLAS_THREADS)(GLOBAL const uchar* source, SourceImage layout, GLOBAL const uchar* mask,
                                     Rows maskRows, GLOBAL float* atlas, AtlasImage image) {
    const int index = groupX() * ATLAS_THREADS + threadIndex();
    const int x = index % image.width;
    const int y = index / image.width;
    if (y >= image.height)
        return;
    GLOBAL const uchar* row = source + layout.offset + y * layout.step;
    const int first = x * layout.channels;
    const int next = layout.channels > 1;
    const float4 pixel = {floatSample(row, layout.sampleType, first),
                          floatSample(row, layout.sampleType, first + next),
                          floatSample(row, layout.sampleType, first + 2 * next),
                          (float)mask[maskRows.offset + y * maskRows.step + x]};
    ((GLOBAL float4*)atlas)[image.first + index] = pixel;
}

KERNEL(exportAtlasMask, ATLAS_THREADS)(GLOBAL const float* atlas, AtlasImage image, GLOBAL uchar* mask,
                                       Rows maskRows) {
    const int index = groupX() * ATLAS_THREADS + threadIndex();
    if (index < image.width * image.height)
        mask[maskRows.offset + index / image.width * maskRows.step + index % image.width] =
            (uchar)((GLOBAL const float4*)atlas)[image.first + index].w;
}
