// Convolution by the stages of strips.h, in floats. Each channel is a plane.

#include "primitives/correlation/kernels/float_precision.cl"

#include "primitives/correlation/kernels/strip_stages.cl"
#include "primitives/correlation/kernels/template_samples.cl"

TUNED_KERNEL(transformChannelRows, STRIP_THREADS, 5)
(GLOBAL const uchar* pixels, GLOBAL const Complex* roots, GLOBAL Complex* spectra, SourceImage image,
 Strips s) {
    SHARED Complex cells[STRIP_CELLS];
    float samples[ROW_VALUES];
    loadImageRow(samples, pixels, image, s, groupZ());
    transformRow(samples, spectra, s.imageStrips, s.imageRows, roots, cells);
}

KERNEL(transformWeightRows, STRIP_THREADS)
(GLOBAL const uchar* weights, GLOBAL const Complex* roots, GLOBAL Complex* spectra, SourceTemplate templ,
 Pieces pieces) {
    SHARED Complex cells[STRIP_CELLS];
    float values[ROW_VALUES];
    loadTemplate(values, ROW_VALUES, weights, templ, placeInPieces(pieces).x, placeInPieces(pieces).y,
                 FFT_SPAN, groupZ());
    transformPieceRow(values, spectra, pieces, roots, cells);
}

KERNEL(transformWeightColumns, STRIP_THREADS)
(GLOBAL const Complex* roots, GLOBAL Complex* spectra, GLOBAL uint* needsRepair, Pieces pieces) {
    SHARED Complex cells[STRIP_CELLS];
    if ((groupX() | groupZ() | threadIndex()) == 0)
        *needsRepair = 0;
    transformPieceColumn(spectra, pieces, roots, cells);
}

COLUMNS_KERNEL(weighColumns, 4, PLAIN_SUM)
COLUMNS_KERNEL(weighColumnsCarefully, 2, CAREFUL_SUM)

/// A sample that is not finite spoils its whole tile, which is then left for repairConvolution.
TUNED_KERNEL(restoreChannelRows, STRIP_THREADS, 5)
(GLOBAL const Complex* spectra, GLOBAL const Complex* roots, GLOBAL uchar* result, GLOBAL uint* needsRepair,
 FloatMap map, int channels, Strips s) {
    SHARED Complex cells[STRIP_CELLS];
    float sums[ROW_VALUES];
    restoreRow(sums, spectra, groupZ(), s, roots, cells);
    GLOBAL float* row = resultAt(result, map, placeInStrips(s).x * channels + groupZ(), placeInStrips(s).y);
    bool areFinite = true;
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i) {
        areFinite = areFinite && isfinite(sums[i]);
        if (isResult(s, i, map.width, map.height))
            row[i * FFT_SPAN * channels] = sums[i];
    }
    if (!areFinite)
        atomic_or(needsRepair, 1U);
}
