#pragma once

// From the image and the template to the spectra of the results' rows. Include a precision first.

#include "ops/templates/kernels/score_rules.cl"
#include "ops/templates/kernels/tile_energies.cl"
#include "primitives/correlation/kernels/strip_stages.cl"
#include "primitives/numbers/kernels/doubles.cl"

DEVICE void transformImageRow(GLOBAL const uchar* pixels, GLOBAL const Complex* roots,
                              GLOBAL Complex* spectra, GLOBAL float* rowEnergies, GLOBAL uint* needsRepair,
                              SourceImage image, Strips s, ScorePlanes planes, LOCAL Complex* cells) {
    if ((s.left | s.top | groupX() | groupY() | groupZ() | threadIndex()) == 0)
        *needsRepair = 0;
    const int squarePlane = groupZ() - planes.channels;
    const bool isOfSquares = squarePlane >= 0;
    const int first = isOfSquares ? squarePlane : groupZ();
    const int end = isOfSquares && planes.weights == 1 ? planes.channels : first + 1;
    Real values[ROW_VALUES];
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        values[i] = realOf(0.0f);
    float energy = 0.0f;
    for (int channel = first; channel < end; ++channel) {
        float samples[ROW_VALUES];
        loadImageRow(samples, pixels, image, s, channel);
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i) {
            const Real sample = realOf(samples[i]);
            values[i] = isOfSquares ? realFma(sample, sample, values[i]) : sample;
            energy = fma(samples[i], samples[i], energy);
        }
    }
    transformRow(values, spectra, s.imageStrips, s.imageRows, roots, cells);
    for (int turn = 0; turn < (int)isOfSquares; ++turn) { // not a branch, in which PoCL mishandles barriers
        energy = groupFloatSum(energy, STRIP_THREADS, (LOCAL int*)cells);
        if (threadIndex() == 0)
            rowEnergies[firstRowEnergy(s, planes, groupY(), rowOfThread()) + squarePlane] = energy;
    }
}

/// What is taken off the samples of a template's channel.
typedef struct {
    float pivot;
    Real meanFromPivot;
    Real excess; // makes the factors sum to zero, so that they take the window's mean off too
} Centring;

DEVICE Centring centringOf(GLOBAL const ChannelTerms* terms, int measure) {
    Centring centring = {0.0f, realOf(0.0f), realOf(0.0f)};
    if (measure == MEASURE_CCOEFF) {
        centring.pivot = terms->pivot;
        centring.meanFromPivot = realOfDouble(terms->meanFromPivot);
        centring.excess = realOfDouble(doubleProduct(terms->centredSum, terms->inverseMaskSum));
    }
    return centring;
}

/// What the image is correlated with, for a sample of the template and its mask.
DEVICE Real factorOf(float sample, float mask, Centring centring) {
    const Real centred =
        realDifference(realDifference(realOf(sample), realOf(centring.pivot)), centring.meanFromPivot);
    return mask == 0.0f
               ? realOf(0.0f)
               : realProduct(realOf(mask), realFma(realOf(mask), centred, realNegated(centring.excess)));
}

/// The template's corner is at (left, top) of the first piece.
DEVICE void transformTemplateRow(GLOBAL const uchar* pixels, GLOBAL const uchar* mask,
                                 GLOBAL const TemplateTerms* terms, GLOBAL const Complex* roots,
                                 GLOBAL Complex* spectra, SourceTemplate templ, Pieces pieces,
                                 ScorePlanes planes, int measure, int left, int top, LOCAL Complex* cells) {
    const int maskPlane = groupZ() - planes.channels;
    const int channel = maskPlane < 0 ? groupZ() : maskPlane % planes.weights;
    const int2 place = placeInPieces(pieces);
    float samples[ROW_VALUES];
    float masks[ROW_VALUES];
    loadSamples(samples, ROW_VALUES, pixels, templ.pixels, place.x - left, place.y - top, FFT_SPAN, 0,
                channel);
    loadMasks(masks, ROW_VALUES, mask, templ, place.x - left, place.y - top, FFT_SPAN, channel);
    const Centring centring = centringOf(guarded(terms)->channels + channel, measure);
    Real values[ROW_VALUES];
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        values[i] = maskPlane < 0
                        ? factorOf(samples[i], masks[i], centring)
                        : realProduct(realOf(masks[i]), realOf(maskPlane < planes.weights ? masks[i] : 1.0f));
    transformPieceRow(values, spectra, pieces, roots, cells);
}

/// `resident` groups of the lighter kernels fit on a multiprocessor.
#define STRIP_TRANSFORM_KERNELS(precision, resident)                                                         \
    TUNED_KERNEL(transformImageRows##precision, STRIP_THREADS, resident)                                     \
    (GLOBAL const uchar* pixels, GLOBAL const Complex* roots, GLOBAL Complex* spectra,                       \
     GLOBAL float* rowEnergies, GLOBAL uint* needsRepair, SourceImage image, Strips s, ScorePlanes planes) { \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        transformImageRow(pixels, roots, spectra, rowEnergies, needsRepair, image, s, planes, cells);        \
    }                                                                                                        \
    KERNEL(transformTemplateRows##precision, STRIP_THREADS)                                                  \
    (GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL const TemplateTerms* terms,                \
     GLOBAL const Complex* roots, GLOBAL Complex* spectra, SourceTemplate templ, Pieces pieces,              \
     ScorePlanes planes, int measure, int left, int top) {                                                   \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        transformTemplateRow(pixels, mask, terms, roots, spectra, templ, pieces, planes, measure, left, top, \
                             cells);                                                                         \
    }                                                                                                        \
    KERNEL(transformTemplateColumns##precision, STRIP_THREADS)                                               \
    (GLOBAL const Complex* roots, GLOBAL Complex* spectra, Pieces pieces) {                                  \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        transformPieceColumn(spectra, pieces, roots, cells);                                                 \
    }                                                                                                        \
    COLUMNS_KERNEL(correlateSingleColumns##precision, resident, SINGLE_PRODUCT)                              \
    COLUMNS_KERNEL(correlateSummedColumns##precision, 2, PLAIN_SUM)
