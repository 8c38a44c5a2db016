// From the image and the template to the spectra of the results' rows.

#include "primitives/correlation/kernels/double_precision.cl"

#include "ops/templates/kernels/score_rules.cl"
#include "ops/templates/kernels/tile_energies.cl"
#include "primitives/correlation/kernels/strip_stages.cl"

TUNED_KERNEL(transformImageRows, STRIP_THREADS, 3)
(GLOBAL const uchar* pixels, GLOBAL const Complex* roots, GLOBAL Complex* spectra, GLOBAL float* rowEnergies,
 GLOBAL uint* needsRepair, SourceImage image, Strips s, ScorePlanes planes) {
    SHARED Complex cells[STRIP_CELLS];
    if ((s.left | s.top | groupX() | groupY() | groupZ() | threadIndex()) == 0)
        *needsRepair = 0;
    const int squarePlane = groupZ() - planes.channels;
    const bool isOfSquares = squarePlane >= 0;
    const int first = isOfSquares ? squarePlane : groupZ();
    const int end = isOfSquares && planes.weights == 1 ? planes.channels : first + 1;
    double values[ROW_VALUES] = {0.0};
    float energy = 0.0f;
    for (int channel = first; channel < end; ++channel) {
        float samples[ROW_VALUES];
        loadImageRow(samples, pixels, image, s, channel);
        UNROLL
        for (int i = 0; i < ROW_VALUES; ++i) {
            const double sample = samples[i];
            values[i] = isOfSquares ? fma(sample, sample, values[i]) : sample;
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

/// What the image is correlated with, for a sample of the template and its mask.
DEVICE double factorOf(float sample, double mask, GLOBAL const ChannelTerms* terms, int measure) {
    if (mask == 0.0)
        return 0.0;
    if (measure != MEASURE_CCOEFF)
        return mask * mask * sample;
    // Factors that sum to zero take the window's mean off too.
    const double excess = as_double(terms->centredSum) * as_double(terms->inverseMaskSum);
    return mask * (mask * (sample - as_double(terms->mean)) - excess);
}

/// The template's corner is at (left, top) of the first piece.
KERNEL(transformTemplateRows, STRIP_THREADS)
(GLOBAL const uchar* pixels, GLOBAL const uchar* mask, GLOBAL const TemplateTerms* terms,
 GLOBAL const Complex* roots, GLOBAL Complex* spectra, SourceTemplate templ, Pieces pieces,
 ScorePlanes planes, int measure, int left, int top) {
    SHARED Complex cells[STRIP_CELLS];
    const int maskPlane = groupZ() - planes.channels;
    const int channel = maskPlane < 0 ? groupZ() : maskPlane % planes.weights;
    const int2 place = placeInPieces(pieces);
    float samples[ROW_VALUES];
    float masks[ROW_VALUES];
    loadSamples(samples, ROW_VALUES, pixels, templ.pixels, place.x - left, place.y - top, FFT_SPAN, 0,
                channel);
    loadMasks(masks, ROW_VALUES, mask, templ, place.x - left, place.y - top, FFT_SPAN, channel);
    double values[ROW_VALUES];
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        values[i] = maskPlane < 0 ? factorOf(samples[i], masks[i], terms->channels + channel, measure)
                                  : (double)masks[i] * (maskPlane < planes.weights ? masks[i] : 1.0f);
    transformPieceRow(values, spectra, pieces, roots, cells);
}

KERNEL(transformTemplateColumns, STRIP_THREADS)
(GLOBAL const Complex* roots, GLOBAL Complex* spectra, Pieces pieces) {
    SHARED Complex cells[STRIP_CELLS];
    transformPieceColumn(spectra, pieces, roots, cells);
}

COLUMNS_KERNEL(correlateSingleColumns, 3, SINGLE_PRODUCT)
COLUMNS_KERNEL(correlateSummedColumns, 2, PLAIN_SUM)
