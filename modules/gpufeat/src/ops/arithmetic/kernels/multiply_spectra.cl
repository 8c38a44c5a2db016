// The product of two spectra. As in stock, it is formed in double precision whatever the input's.

#include "ops/arithmetic/kernels/arithmetic.h"
#include "primitives/numbers/kernels/sums.cl"

typedef struct {
    Double real;
    Double imaginary;
} WideComplex;

/// Where an element's imaginary part is.
enum { NOWHERE, BESIDE, BELOW };

DEVICE Offset placeOf(Rows rows, int y, int x, int bytes) {
    return rows.offset + y * rows.step + (Offset)x * bytes;
}

DEVICE Double partAt(GLOBAL const uchar* address, int bytes) {
    return sumOfSample(bitsAt(address, bytes), bytes, NUMBER_FLOAT, false);
}

DEVICE WideComplex elementAt(GLOBAL const uchar* spectrum, Rows rows, int y, int x, int imaginary,
                             int bytes) {
    GLOBAL const uchar* real = spectrum + placeOf(rows, y, x, bytes);
    const WideComplex element = {
        partAt(real, bytes),
        imaginary == NOWHERE ? 0 : partAt(real + (imaginary == BELOW ? rows.step : bytes), bytes)};
    return element;
}

DEVICE void storePart(GLOBAL uchar* address, Double value, float scale, int bytes) {
    if (bytes == 4)
        *(GLOBAL float*)address = floatOfDouble(value) * scale;
    else
        *(GLOBAL Double*)address = doubleProduct(value, doubleOfFloat(scale));
}

DEVICE void storeProduct(GLOBAL uchar* product, SpectrumParams p, int y, int x, int imaginary, WideComplex a,
                         WideComplex b, int bytes) {
    GLOBAL uchar* real = product + placeOf(p.product, y, x, bytes);
    b.imaginary ^= p.conjugatesB && imaginary != NOWHERE ? SIGN_BIT : 0;
    storePart(real, doubleDifference(doubleProduct(a.real, b.real), doubleProduct(a.imaginary, b.imaginary)),
              p.scale, bytes);
    if (imaginary != NOWHERE)
        storePart(real + (imaginary == BELOW ? p.product.step : bytes),
                  doubleSum(doubleProduct(a.real, b.imaginary), doubleProduct(a.imaginary, b.real)), p.scale,
                  bytes);
}

/// The first column of a packed spectrum, and the last if the width is even, are packed downwards.
DEVICE void multiplyInPackedColumn(GLOBAL const uchar* a, GLOBAL const uchar* b, GLOBAL uchar* product,
                                   SpectrumParams p, int y, int x, int bytes) {
    const int imaginary = p.rowsAreSeparate || y == 0 || (y == p.height - 1 && y % 2 == 1) ? NOWHERE : BELOW;
    if (imaginary == NOWHERE || y % 2 == 1)
        storeProduct(product, p, y, x, imaginary, elementAt(a, p.a, y, x, imaginary, bytes),
                     elementAt(b, p.b, y, x, imaginary, bytes), bytes);
}

DEVICE void multiplySpectra(GLOBAL const uchar* a, GLOBAL const uchar* b, GLOBAL uchar* product,
                            SpectrumParams p, int groupsAcross, int bytes) {
    const int x = 2 * (groupX() % groupsAcross * SPECTRUM_THREADS + threadIndex()) + p.isPacked;
    const int top = groupX() / groupsAcross * SPECTRUM_ROWS;
    const int rows = min(p.height - top, (int)SPECTRUM_ROWS);
    if (x + 1 < p.samples) {
        WideComplex first[SPECTRUM_ROWS];
        WideComplex second[SPECTRUM_ROWS];
        UNROLL
        for (int i = 0; i < SPECTRUM_ROWS; ++i) {
            first[i] = elementAt(a, p.a, top + min(i, rows - 1), x, BESIDE, bytes);
            second[i] = elementAt(b, p.b, top + min(i, rows - 1), x, BESIDE, bytes);
        }
        UNROLL
        for (int i = 0; i < SPECTRUM_ROWS; ++i)
            if (i < rows)
                storeProduct(product, p, top + i, x, BESIDE, first[i], second[i], bytes);
    }
    const int packedColumns = p.isPacked && groupX() % groupsAcross == 0 ? 2 - p.samples % 2 : 0;
    if (threadIndex() < packedColumns * rows)
        multiplyInPackedColumn(a, b, product, p, top + threadIndex() % rows,
                               threadIndex() < rows ? 0 : p.samples - 1, bytes);
}

KERNEL(multiplyFloatSpectra, SPECTRUM_THREADS)(GLOBAL const uchar* a, GLOBAL const uchar* b,
                                               GLOBAL uchar* product, SpectrumParams p, int groupsAcross) {
    multiplySpectra(a, b, product, p, groupsAcross, 4);
}

KERNEL(multiplyDoubleSpectra, SPECTRUM_THREADS)(GLOBAL const uchar* a, GLOBAL const uchar* b,
                                                GLOBAL uchar* product, SpectrumParams p, int groupsAcross) {
    multiplySpectra(a, b, product, p, groupsAcross, 8);
}
