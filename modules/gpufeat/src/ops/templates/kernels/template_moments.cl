// The sums that depend on a template alone, in double precision.

#include "ops/templates/kernels/score_rules.cl"
#include "primitives/numbers/kernels/doubles.cl"

DEVICE Double plusProduct(Double sum, Double a, Double b) { return doubleSum(sum, doubleProduct(a, b)); }

/// The same sums about a pivot that is lower by `shift`.
DEVICE Moments shifted(Moments part, Double shift) {
    const Double weightedSum = plusProduct(part.weightedSum, shift, part.weightSum);
    part.squares = plusProduct(part.squares, shift, doubleSum(part.weightedSum, weightedSum));
    part.weightedSum = weightedSum;
    part.maskedSum = plusProduct(part.maskedSum, shift, part.maskSum);
    return part;
}

DEVICE Moments mergeMoments(Moments first, Moments second) {
    const bool swaps = second.pivotWeight > first.pivotWeight;
    Moments all = swaps ? second : first;
    Moments part = swaps ? first : second;
    part = shifted(part, doubleDifference(doubleOfFloat(part.pivot), doubleOfFloat(all.pivot)));
    all.maskSum = doubleSum(all.maskSum, part.maskSum);
    all.weightSum = doubleSum(all.weightSum, part.weightSum);
    all.maskedSum = doubleSum(all.maskedSum, part.maskedSum);
    all.weightedSum = doubleSum(all.weightedSum, part.weightedSum);
    all.squares = doubleSum(all.squares, part.squares);
    all.leastWeight = fmin(all.leastWeight, part.leastWeight);
    return all;
}

DEVICE Moments momentsOfSample(float sample, float mask, int index) {
    const Double factor = doubleOfFloat(mask);
    const Moments one = {
        factor, doubleProduct(factor, factor),        0, 0, 0, mask == 0.0f ? 0.0f : sample, mask * mask,
        index,  mask == 0.0f ? INFINITY : mask * mask};
    return one;
}

/// Leaves in cells[i] the merger of the threads whose index is i modulo `kept`, a power of two.
DEVICE void mergeAcrossGroup(Moments own, int kept, LOCAL Moments* cells) {
    cells[threadIndex()] = own;
    syncGroup();
    for (int distance = MOMENTS_THREADS / 2; distance >= kept; distance /= 2) {
        if (threadIndex() < distance)
            cells[threadIndex()] = mergeMoments(cells[threadIndex()], cells[threadIndex() + distance]);
        syncGroup();
    }
}

DEVICE Moments momentsOfShare(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, SourceTemplate templ,
                              int channel, uint first, uint step) {
    const uint width = templ.pixels.width;
    Moments own = momentsOfSample(0.0f, 0.0f, 0);
    for (uint i = first; i < width * templ.pixels.height; i += step) {
        const float sample = sampleAt(pixels, templ.pixels, i % width, i / width, channel);
        own =
            mergeMoments(own, momentsOfSample(sample, maskAt(mask, templ, i % width, i / width, channel), i));
    }
    return own;
}

/// The grid is parts by channels.
KERNEL(tallyTemplate, MOMENTS_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL Moments* parts, SourceTemplate templ) {
    SHARED Moments cells[MOMENTS_THREADS];
    mergeAcrossGroup(momentsOfShare(pixels, mask, templ, groupY(), groupX() * MOMENTS_THREADS + threadIndex(),
                                    groupsInX() * MOMENTS_THREADS),
                     1, cells);
    if (threadIndex() == 0)
        parts[4 * groupX() + groupY()] = cells[0];
}

/// With no parts, it reads the template itself.
KERNEL(summariseTemplate, MOMENTS_THREADS)
(GLOBAL const uchar* samples, GLOBAL const uchar* mask, GLOBAL const Moments* parts,
 GLOBAL TemplateTerms* terms, SourceTemplate templ, int partCount) {
    SHARED Moments cells[MOMENTS_THREADS];
    const SourceImage pixels = templ.pixels;
    Moments own = momentsOfSample(0.0f, 0.0f, 0);
    if (threadIndex() % 4 < pixels.channels) {
        if (partCount == 0)
            own = momentsOfShare(samples, mask, templ, threadIndex() % 4, threadIndex() / 4,
                                 MOMENTS_THREADS / 4);
        for (int i = threadIndex(); i < 4 * partCount; i += MOMENTS_THREADS)
            own = mergeMoments(own, parts[i]);
    }
    mergeAcrossGroup(own, 4, cells);
    if (threadIndex() != 0)
        return;
    Double energy = 0;
    Double spread = 0;
    for (int channel = 0; channel < pixels.channels; ++channel) {
        const Moments all = cells[channel];
        const Double pivot = doubleOfFloat(all.pivot);
        const Double inverse = all.maskSum << 1 == 0 ? 0 : doubleQuotient(doubleOfLong(1), all.maskSum);
        const Double meanFromPivot = doubleProduct(all.maskedSum, inverse);
        const Moments plain = shifted(all, pivot);
        const Moments centred = shifted(all, meanFromPivot ^ SIGN_BIT);
        const ChannelTerms found = {inverse,
                                    all.weightSum,
                                    meanFromPivot,
                                    centred.weightedSum,
                                    all.pivotWeight,
                                    all.pivotIndex % pixels.width,
                                    all.pivotIndex / pixels.width,
                                    all.leastWeight,
                                    all.pivot,
                                    0};
        terms->channels[channel] = found;
        energy = doubleSum(energy, plain.squares);
        spread = doubleSum(spread, centred.squares);
    }
    terms->energy = energy;
    terms->spread = spread;
}
