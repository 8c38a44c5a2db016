// Histograms of the residuals between spectra. A value's bin is the one that doubles give; floats find it
// unless it lies close to an edge.

#include "ops/residuals/kernels/residuals.h"
#include "primitives/numbers/kernels/rounding.cl"
#include "primitives/numbers/kernels/sums.cl"

DEVICE uint squaredFrequency(uint index, uint length) {
    const uint frequency = min(index, length - index);
    return frequency * frequency;
}

DEVICE int shellOf(uint squaredRadius) {
    const uint atMostOneShort = roundSmall(native_sqrt((float)squaredRadius) - 0.25f);
    return atMostOneShort + (squaredRadius > atMostOneShort * atMostOneShort + atMostOneShort);
}

/// A part of an element: a float's bits or a double's.
DEVICE Offset partAt(GLOBAL const uchar* element, int index, bool isDouble) {
    return isDouble ? bitsAt(element + 8 * index, 8) : bitsAt(element + 4 * index, 4);
}

DEVICE Double asDouble(Offset part, bool isDouble) {
    return sumOfSample(part, isDouble ? 8 : 4, NUMBER_FLOAT, false);
}

DEVICE bool isFinitePart(Offset part, bool isDouble) {
    return isDouble ? (part & INFINITE_DOUBLE) != INFINITE_DOUBLE : isfinite(as_float((uint)part));
}

DEVICE int exactBin(Double residual, Double deviation) {
    const Double shifted = doubleSum(doubleQuotient(residual, deviation), doubleOfFloat(10.0f));
    const Double place = doubleProduct(doubleOfFloat(5.0f), shifted);
    const int nearest = (int)(fmin(fmax(floatOfDouble(place), 0.0f), 100.0f) + 0.5f);
    // Rounding to a float may have carried it up to the edge.
    return nearest -
           (nearest > 0 && doubleDifference(place, doubleOfFloat((float)nearest - 0.5f)) >= SIGN_BIT);
}

/// `own` is the thread's word of the first count.
DEVICE void tallyPart(LOCAL uint* own, Offset observed, Offset reference, GLOBAL const ShellNoise* noise,
                      float binsPerUnit, bool isDouble) {
    const float residual = isDouble ? floatOfDouble(doubleDifference(reference, observed))
                                    : as_float((uint)reference) - as_float((uint)observed);
    // Within the bins, it is less than 2e-5 off.
    const float place = fma(residual, binsPerUnit, 50.0f);
    int bin = roundSmall(place);
    if (!(fabs(place - (place + ROUNDING_BIAS - ROUNDING_BIAS)) < 0.49996f && (uint)bin < RESIDUAL_BINS)) {
        if (!isFinitePart(observed, isDouble) || !isFinitePart(reference, isDouble)) {
            atomic_inc(own + 32 * RESIDUAL_BINS);
            return;
        }
        bin = exactBin(doubleDifference(asDouble(reference, isDouble), asDouble(observed, isDouble)),
                       noise->deviation);
    }
    atomic_add(own + 32 * bin, binsPerUnit != 0.0f ? 1U : 0U);
}

/// A spectrum's threads cover some whole rows, and all move on by that many, so that each keeps its column.
/// `tallies` has 32 words for each count, so that the threads of a subgroup never meet in a bank.
DEVICE void tallyResiduals(GLOBAL const uchar* observed, GLOBAL const uchar* reference,
                           GLOBAL const ShellNoise* noises, GLOBAL uint* totals, ResidualParams params,
                           LOCAL uint* tallies, bool isDouble) {
    for (int i = threadIndex(); i < RESIDUAL_COUNTS * 32; i += RESIDUAL_THREADS)
        tallies[i] = 0;
    syncGroup();
    const int spectrum = groupX() / params.groupsEach;
    const int thread = groupX() % params.groupsEach * RESIDUAL_THREADS + threadIndex();
    const int rows = params.height * params.depth;
    const int sweep = params.groupsEach * RESIDUAL_THREADS / params.width;
    const uint x = thread % params.width;
    const int firstRow = thread / params.width;
    int y = firstRow % params.height;
    int z = firstRow / params.height;
    const int elementBytes = isDouble ? 16 : 8;
    observed +=
        params.observed.offset + (spectrum * rows + firstRow) * params.observed.step + x * elementBytes;
    reference +=
        params.reference.offset + (spectrum * rows + firstRow) * params.reference.step + x * elementBytes;

    for (int row = firstRow < sweep ? firstRow : rows; row < rows; row += RESIDUAL_TURNS * sweep) {
        Offset observedParts[RESIDUAL_TURNS][2];
        Offset referenceParts[RESIDUAL_TURNS][2];
        UNROLL
        for (int turn = 0; turn < RESIDUAL_TURNS; ++turn) {
            UNROLL
            for (int part = 0; part < 2; ++part) {
                observedParts[turn][part] = row + turn * sweep < rows ? partAt(observed, part, isDouble) : 0;
                referenceParts[turn][part] =
                    row + turn * sweep < rows ? partAt(reference, part, isDouble) : 0;
            }
            observed += sweep * params.observed.step;
            reference += sweep * params.reference.step;
        }
        UNROLL
        for (int turn = 0; turn < RESIDUAL_TURNS; ++turn) {
            const int shell =
                shellOf(x * x + squaredFrequency(y, params.height) + squaredFrequency(z, params.depth));
            GLOBAL const ShellNoise* noise =
                noises + (z < params.depth ? min(shell, params.shellsEnd) : params.shellsEnd);
            const float binsPerUnit = noise->binsPerUnit;
            UNROLL
            for (int part = 0; part < 2; ++part)
                tallyPart(tallies + threadIndex() % 32, observedParts[turn][part], referenceParts[turn][part],
                          noise, binsPerUnit, isDouble);
            y += sweep % params.height;
            z += sweep / params.height + (y >= params.height);
            y -= y >= params.height ? params.height : 0;
        }
    }
    syncGroup();

    if (threadIndex() >= RESIDUAL_COUNTS)
        return;
    uint count = 0;
    for (int i = 0; i < 32; ++i)
        count += tallies[32 * threadIndex() + (threadIndex() + i) % 32];
    if (count > 0)
        atomic_add(totals + (Offset)(params.firstSpectrum + spectrum) * RESIDUAL_COUNTS + threadIndex(),
                   count);
}

KERNEL(countFloatResiduals, RESIDUAL_THREADS)(GLOBAL const uchar* observed, GLOBAL const uchar* reference,
                                              GLOBAL const ShellNoise* noises, GLOBAL uint* totals,
                                              ResidualParams params) {
    SHARED uint tallies[RESIDUAL_COUNTS * 32];
    tallyResiduals(observed, reference, noises, totals, params, tallies, false);
}

KERNEL(countDoubleResiduals, RESIDUAL_THREADS)(GLOBAL const uchar* observed, GLOBAL const uchar* reference,
                                               GLOBAL const ShellNoise* noises, GLOBAL uint* totals,
                                               ResidualParams params) {
    SHARED uint tallies[RESIDUAL_COUNTS * 32];
    tallyResiduals(observed, reference, noises, totals, params, tallies, true);
}

/// Leaves the totals at 0 for the next call. Clearing them first would hold back the long kernel.
KERNEL(moveResidualCounts, RESIDUAL_COUNTS)(GLOBAL uint* totals, GLOBAL uchar* counts, Rows rows) {
    GLOBAL uint* total = totals + (Offset)groupX() * RESIDUAL_COUNTS + threadIndex();
    ((GLOBAL uint*)(counts + rows.offset + groupX() * rows.step))[threadIndex()] = *total;
    *total = 0;
}
