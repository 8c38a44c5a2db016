// The product of two spectra. As in stock, it is formed in double precision whatever the input's.

#include "kernels/sums.cl"

BEGIN_SHARED_TYPES

/// Rows of a thread's elements: the real part's, and the imaginary part's or -1 if there is none.
typedef struct {
    int real;
    int imaginary;
} PartRows;

/// The first column of a packed spectrum, and the last if the width is even, are packed downwards.
DEVICE PartRows rowsInPackedColumn(SpectrumParams p, int y) {
    const bool isReal = p.rowsAreSeparate || y == 0 || (y == p.height - 1 && y % 2 == 1);
    const PartRows rows = {isReal || y % 2 == 1 ? y : -1, isReal ? -1 : y + 1};
    return rows;
}

DEVICE Offset placeOf(Rows rows, int y, int x, int bytes) {
    return rows.offset + y * rows.step + (Offset)x * bytes;
}

DEVICE Double partAt(GLOBAL const uchar* spectrum, Rows rows, int y, int x, int bytes) {
    return y < 0 ? 0
                 : sumOfSample(bitsAt(spectrum + placeOf(rows, y, x, bytes), bytes), bytes, NUMBER_FLOAT,
                               false);
}

DEVICE void storePart(GLOBAL uchar* product, SpectrumParams p, int y, int x, int bytes, Double value) {
    GLOBAL uchar* address = product + placeOf(p.product, y, x, bytes);
    if (bytes == 4)
        *(GLOBAL float*)address = floatOfDouble(value) * p.scale;
    else
        *(GLOBAL Double*)address = doubleProduct(value, doubleOfFloat(p.scale));
}

DEVICE void multiplySpectra(GLOBAL const uchar* a, GLOBAL const uchar* b, GLOBAL uchar* product,
                            SpectrumParams p, int groupsAcross, int bytes) {
    const int pair = groupX() % groupsAcross * SPECTRUM_THREADS + threadIndex();
    const int top = groupX() / groupsAcross * SPECTRUM_ROWS;
    const int x = max(2 * pair - p.isPacked, 0);
    if (x >= p.samples)
        return;
    const bool isPackedColumn = p.isPacked && (pair == 0 || x == p.samples - 1);
    const int imaginaryX = isPackedColumn ? x : x + 1;
    PartRows rows[SPECTRUM_ROWS];
    Double parts[SPECTRUM_ROWS][4];
    UNROLL
    for (int i = 0; i < SPECTRUM_ROWS; ++i) {
        const PartRows plain = {top + i, top + i};
        rows[i] = isPackedColumn ? rowsInPackedColumn(p, top + i) : plain;
        if (top + i >= p.height || rows[i].real < 0)
            rows[i].real = rows[i].imaginary = -1;
        parts[i][0] = partAt(a, p.a, rows[i].real, x, bytes);
        parts[i][1] = partAt(a, p.a, rows[i].imaginary, imaginaryX, bytes);
        parts[i][2] = partAt(b, p.b, rows[i].real, x, bytes);
        parts[i][3] = partAt(b, p.b, rows[i].imaginary, imaginaryX, bytes);
    }
    UNROLL
    for (int i = 0; i < SPECTRUM_ROWS; ++i) {
        const Double bImaginary = parts[i][3] ^ (p.conjugatesB && rows[i].imaginary >= 0 ? SIGN_BIT : 0);
        if (rows[i].real >= 0)
            storePart(product, p, rows[i].real, x, bytes,
                      doubleDifference(doubleProduct(parts[i][0], parts[i][2]),
                                       doubleProduct(parts[i][1], bImaginary)));
        if (rows[i].imaginary >= 0)
            storePart(
                product, p, rows[i].imaginary, imaginaryX, bytes,
                doubleSum(doubleProduct(parts[i][0], bImaginary), doubleProduct(parts[i][1], parts[i][2])));
    }
}

KERNEL(multiplyFloatSpectra, SPECTRUM_THREADS)(GLOBAL const uchar* a, GLOBAL const uchar* b,
                                               GLOBAL uchar* product, SpectrumParams p, int groupsAcross) {
    multiplySpectra(a, b, product, p, groupsAcross, 4);
}

KERNEL(multiplyDoubleSpectra, SPECTRUM_THREADS)(GLOBAL const uchar* a, GLOBAL const uchar* b,
                                                GLOBAL uchar* product, SpectrumParams p, int groupsAcross) {
    multiplySpectra(a, b, product, p, groupsAcross, 8);
}

END_SHARED_TYPES
