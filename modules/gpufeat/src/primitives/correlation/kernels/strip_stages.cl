#pragma once

// The stages of strips.h, in any precision. `roots` holds the twist of each column, and then what
// transform512() needs.

#include "primitives/correlation/kernels/fft512.cl"
#include "primitives/image/kernels/padded_samples.cl"

enum { ROW_VALUES = STRIP_WIDTH / FFT_SPAN, STRIP_CELLS = FFT_LENGTH * STRIP_LINES };

// The grid of a stage on rows is rows by strips or pieces by planes. A thread's values are FFT_SPAN apart.

DEVICE int rowOfThread(void) { return groupX() * STRIP_LINES + transformOfThread(); }

/// Of the thread's first value, in the result.
DEVICE int2 placeInStrips(Strips s) {
    int2 place;
    place.x = s.left + groupY() * s.stepX + elementOfThread(0);
    place.y = s.top + rowOfThread();
    return place;
}

/// The same in the template.
DEVICE int2 placeInPieces(Pieces pieces) {
    int2 place;
    place.x = groupY() % pieces.across * pieces.width + elementOfThread(0);
    place.y = groupY() / pieces.across * pieces.height + rowOfThread();
    return place;
}

/// Whether a value lies in a result of that size, and is clear of the transform's wrapping round.
DEVICE bool isResult(Strips s, int index, int width, int height) {
    const int2 place = placeInStrips(s);
    return elementOfThread(index) < min(s.stepX, width - (s.left + groupY() * s.stepX)) && place.y < height;
}

DEVICE Offset firstInRows(int plane, int strips, int rows) {
    const int column = elementOfThread(0);
    return ((Offset)(plane * strips + groupY()) * FFT_LENGTH + column / STRIP_LINES * STRIP_LINES) * rows +
           (rowOfThread() * STRIP_LINES + column % STRIP_LINES);
}

DEVICE void loadImageRow(float* samples, GLOBAL const uchar* pixels, SourceImage image, Strips s,
                         int channel) {
    const int2 place = placeInStrips(s);
    loadSamples(samples, ROW_VALUES, pixels, image, place.x - s.marginX, place.y - s.marginY, FFT_SPAN, 0,
                channel);
}

DEVICE void transformRow(const Real* values, GLOBAL Complex* spectra, int strips, int rows,
                         GLOBAL const Complex* roots, LOCAL Complex* cells) {
    Complex v[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = complexProduct(complexOf(values[i], realNegated(values[i + 8])), roots[elementOfThread(i)]);
    transform512(v, roots + FFT_LENGTH, cells);
    spectra += firstInRows(groupZ(), strips, rows);
    UNROLL
    for (int i = 0; i < 8; ++i)
        spectra[(uint)(i * FFT_SPAN * rows)] = v[i];
}

/// It drops the values outside the piece.
DEVICE void transformPieceRow(Real* values, GLOBAL Complex* spectra, Pieces pieces,
                              GLOBAL const Complex* roots, LOCAL Complex* cells) {
    UNROLL
    for (int i = 0; i < ROW_VALUES; ++i)
        values[i] = elementOfThread(i) < pieces.width && rowOfThread() < pieces.height
                        ? realScaled(values[i], TEMPLATE_SCALE)
                        : realOf(0.0f);
    transformRow(values, spectra, pieces.across * pieces.down, FFT_LENGTH, roots, cells);
}

DEVICE void restoreRow(Real* values, GLOBAL const Complex* results, int plane, Strips s,
                       GLOBAL const Complex* roots, LOCAL Complex* cells) {
    Complex v[8];
    results += firstInRows(plane, s.resultStrips, s.resultRows);
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = results[(uint)(i * FFT_SPAN * s.resultRows)];
    transform512(v, roots + FFT_LENGTH, cells);
    const float scale = 1.0f / FFT_LENGTH / FFT_LENGTH / TEMPLATE_SCALE;
    UNROLL
    for (int i = 0; i < 8; ++i) {
        const Complex pair = complexProduct(v[i], roots[elementOfThread(i)]);
        values[i] = realScaled(realPart(pair), scale);
        values[i + 8] = realScaled(imaginaryPart(pair), scale);
    }
}

// The last axis of a stage on columns is the block, so that groups that read the same spectra run together.

DEVICE Offset firstInColumns(int strip, int block, int rows, int top) {
    return ((Offset)strip * FFT_LENGTH + block * STRIP_LINES) * rows + (top * STRIP_LINES + threadIndex());
}

/// Zeros follow the rows.
DEVICE void transformColumn(Complex* v, GLOBAL const Complex* first, int rows, GLOBAL const Complex* roots,
                            LOCAL Complex* cells) {
    UNROLL
    for (int i = 0; i < 8; ++i)
        v[i] = elementOfThread(i) < rows ? first[i * STRIP_THREADS] : complexZero();
    transform512(v, roots + FFT_LENGTH, cells);
}

/// In place. The grid's first axis is the pieces of all planes.
DEVICE void transformPieceColumn(GLOBAL Complex* spectra, Pieces pieces, GLOBAL const Complex* roots,
                                 LOCAL Complex* cells) {
    Complex v[8];
    spectra += firstInColumns(groupX(), groupZ(), FFT_LENGTH, 0);
    transformColumn(v, spectra, pieces.height, roots, cells);
    UNROLL
    for (int i = 0; i < 8; ++i)
        spectra[i * STRIP_THREADS] = v[i];
}

DEVICE Complex addTimesConjugate(Complex sum, Complex a, Complex b) {
    const Real real = realFma(imaginaryPart(a), imaginaryPart(b), realPart(sum));
    const Real imaginary = realFma(realNegated(realPart(a)), imaginaryPart(b), imaginaryPart(sum));
    return complexOf(realFma(realPart(a), realPart(b), real),
                     realFma(imaginaryPart(a), realPart(b), imaginary));
}

/// The same by Kahan's rule. `lost` is what the sum lacks so far.
DEVICE Complex addTimesConjugateCarefully(Complex sum, Complex a, Complex b, Complex* lost) {
    const Complex term = addTimesConjugate(*lost, a, b);
    const Complex next = complexSum(sum, term);
    *lost = complexDifference(term, complexDifference(next, sum));
    return next;
}

/// How the products of a result are summed. A single one is of one piece and one term.
enum { SINGLE_PRODUCT, PLAIN_SUM, CAREFUL_SUM };

DEVICE int entryOf(Offset list, int result) { return (int)(list >> 4 * result) & 15; }

/// Forward, times the template, and back. It leaves conjugates, so that the way back is a forward transform
/// too. The grid's first axis is each tile's results, and its second the strips.
DEVICE void correlateColumn(GLOBAL const Complex* image, GLOBAL const Complex* templ, GLOBAL Complex* results,
                            Strips s, Pieces pieces, ResultPlanes planes, int firstBlock, int summing,
                            GLOBAL const Complex* roots, LOCAL Complex* cells) {
    const int result = groupX() % planes.count;
    const int top = groupX() / planes.count * s.stepY;
    const int block = firstBlock + groupZ();
    const bool isSingle = summing == SINGLE_PRODUCT;
    const int pieceCount = isSingle ? 1 : pieces.across * pieces.down;
    const int products = isSingle ? 1 : pieceCount * entryOf(planes.termCounts, result);
    int strip = entryOf(planes.firstImagePlanes, result) * s.imageStrips + groupY();
    templ += firstInColumns(entryOf(planes.firstTemplatePlanes, result) * pieceCount, block, FFT_LENGTH, 0);
    Complex sums[8];
    Complex lost[8];
    UNROLL
    for (int i = 0; i < 8; ++i)
        sums[i] = lost[i] = complexZero();
    for (int product = 0, across = 0, down = 0; product < products; ++product) {
        const int row = top + down * pieces.height;
        Complex v[8];
        transformColumn(v, image + firstInColumns(strip + across, block, s.imageRows, row), s.imageRows - row,
                        roots, cells);
        UNROLL
        for (int i = 0; i < 8; ++i)
            sums[i] = summing == CAREFUL_SUM
                          ? addTimesConjugateCarefully(sums[i], templ[i * STRIP_THREADS], v[i], lost + i)
                          : addTimesConjugate(sums[i], templ[i * STRIP_THREADS], v[i]);
        templ += FFT_LENGTH * FFT_LENGTH;
        if (++across == pieces.across) {
            across = 0;
            ++down;
        }
        if (down == pieces.down) {
            down = 0;
            strip += s.imageStrips;
        }
    }
    transform512(sums, roots + FFT_LENGTH, cells);
    results += firstInColumns(result * s.resultStrips + groupY(), block, s.resultRows, top);
    UNROLL
    for (int i = 0; i < 8; ++i)
        if (elementOfThread(i) < min(s.stepY, s.resultRows - top))
            results[i * STRIP_THREADS] = sums[i];
}

#define COLUMNS_KERNEL(name, resident, summing)                                                              \
    TUNED_KERNEL(name, STRIP_THREADS, resident)                                                              \
    (GLOBAL const Complex* image, GLOBAL const Complex* templ, GLOBAL const Complex* roots,                  \
     GLOBAL Complex* results, Strips s, Pieces pieces, ResultPlanes planes, int firstBlock) {                \
        SHARED Complex cells[STRIP_CELLS];                                                                   \
        correlateColumn(image, templ, results, s, pieces, planes, firstBlock, summing, roots, cells);        \
    }
