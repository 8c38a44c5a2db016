#include "primitives/correlation/kernels/float_precision.cl"

#include "primitives/correlation/kernels/fft512.cl"

/// In place, on STRIP_LINES rows.
KERNEL(tryFft, STRIP_THREADS)(GLOBAL Complex* rows, GLOBAL const Complex* roots) {
    SHARED Complex cells[FFT_LENGTH * STRIP_LINES];
    rows += transformOfThread() * FFT_LENGTH;
    Complex values[8];
    for (int i = 0; i < 8; ++i)
        values[i] = rows[elementOfThread(i)];
    transform512(values, roots + FFT_LENGTH, cells);
    for (int i = 0; i < 8; ++i)
        rows[elementOfThread(i)] = values[i];
}
