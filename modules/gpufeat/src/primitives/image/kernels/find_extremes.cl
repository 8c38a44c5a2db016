// The lowest and highest finite colour sample of an image, as one result for each group.

#include "primitives/image/kernels/source_samples.cl"

KERNEL(findExtremes, EXTREMES_THREADS)(GLOBAL const uchar* image, GLOBAL Extremes* extremes,
                                       SourceImage source) {
    SHARED Extremes merged;
    Extremes own = {0xFFFFFFFFU, 0};
    const int rowSamples = source.width * source.channels;
    for (int y = groupX(); y < source.height; y += EXTREMES_GROUPS) {
        GLOBAL const uchar* row = image + source.offset + y * source.step;
        UNROLL_BY(4)
        for (int i = threadIndex(); i < rowSamples; i += EXTREMES_THREADS) {
            const float value = wideSample(row, source.sampleType, i);
            const bool isAlpha = source.channels == 4 && i % 4 == 3;
            if (isfinite(value) && !isAlpha) {
                own.lowest = min(own.lowest, orderedKey(value));
                own.highest = max(own.highest, orderedKey(value));
            }
        }
    }
    own = groupExtremes(own, &merged);
    if (threadIndex() == 0)
        extremes[groupX()] = own;
}
