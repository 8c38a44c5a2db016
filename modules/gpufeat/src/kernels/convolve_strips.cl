// Convolution by the stages of kernels/strips.h, in floats. Each channel is a plane.

#include "kernels/float_precision.cl"

#include "kernels/correlation_samples.cl"
#include "kernels/strip_stages.cl"

BEGIN_SHARED_TYPES

TUNED_KERNEL(transformChannelRows, STRIP_THREADS, 5)
(GLOBAL const uchar* pixels, GLOBAL const Complex* roots, GLOBAL Complex* spectra, SourceImage image,
 Strips s) {
    SHARED Complex cells[STRIP_CELLS];
    float samples[ROW_VALUES];
    loadImageRow(samples, pixels, image, s, groupZ());
    transformRow(samples, spectra, s.imageStrips, s.imageRows, roots, cells);
}

KERNEL(transformWeightRows, STRIP_THREADS)
(GLOBAL const uchar* weights, GLOBAL const Complex* roots, GLOBAL Complex* spectra, Correlation c,
 Pieces pieces) {
    SHARED Complex cells[STRIP_CELLS];
    float values[ROW_VALUES];
    loadWeights(values, ROW_VALUES, weights, c, placeInPieces(pieces).x, placeInPieces(pieces).y, FFT_SPAN,
                groupZ());
    transformPieceRow(values, spectra, pieces, roots, cells);
}

KERNEL(transformWeightColumns, STRIP_THREADS)
(GLOBAL const Complex* roots, GLOBAL Complex* spectra, Pieces pieces) {
    SHARED Complex cells[STRIP_CELLS];
    transformPieceColumn(spectra, pieces, roots, cells);
}

COLUMNS_KERNEL(weighColumns, 4, false)

TUNED_KERNEL(restoreChannelRows, STRIP_THREADS, 5)
(GLOBAL const Complex* spectra, GLOBAL const Complex* roots, GLOBAL uchar* result, Correlation c, Strips s) {
    SHARED Complex cells[STRIP_CELLS];
    float sums[ROW_VALUES];
    restoreRow(sums, spectra, groupZ(), s, roots, cells);
    GLOBAL float* row = resultAt(result, c, placeInStrips(s).x, placeInStrips(s).y, groupZ());
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        if (isResult(s, i, c.resultWidth, c.resultHeight))
            row[i * FFT_SPAN * c.image.channels] = sums[i];
}

END_SHARED_TYPES
