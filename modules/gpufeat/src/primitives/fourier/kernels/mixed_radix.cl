// Transforms dense rows of floats whose length has only the factors 2, 3 and 5, by Stockham's method in local
// memory. An inverse transform is the conjugate of the forward one of the conjugate.

#include "primitives/fourier/kernels/float_numbers.cl"

#include "primitives/fourier/kernels/complex.cl"
#include "primitives/fourier/kernels/mixed_radix.h"

// The most numbers that a thread holds, which are those of four butterflies of radix 5.
enum { MOST_HELD = 20, MOST_BUTTERFLIES = RADIX_ELEMENTS / 2 / RADIX_THREADS };

DEVICE Complex sumOf(Complex a, Complex b) { return complexOf(a.x + b.x, a.y + b.y); }
DEVICE Complex differenceOf(Complex a, Complex b) { return complexOf(a.x - b.x, a.y - b.y); }
DEVICE Complex timesMinusI(Complex a) { return complexOf(a.y, -a.x); }
DEVICE Complex scaled(Complex a, float scale) { return complexOf(a.x * scale, a.y * scale); }
DEVICE Complex plusScaled(Complex a, Complex b, float scale) {
    return complexOf(fma(b.x, scale, a.x), fma(b.y, scale, a.y));
}

DEVICE Complex fusedProduct(Complex a, Complex b) {
    return complexOf(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

/// Writes a + b to `first`, and a - b to `second`.
DEVICE void addAndSubtract(Complex a, Complex b, Complex* first, Complex* second) {
    *first = sumOf(a, b);
    *second = differenceOf(a, b);
}

DEVICE void transform3(Complex* v) {
    const Complex sum = sumOf(v[1], v[2]);
    addAndSubtract(plusScaled(v[0], sum, -0.5f),
                   scaled(timesMinusI(differenceOf(v[1], v[2])), 0.86602540378f), v + 1, v + 2);
    v[0] = sumOf(v[0], sum);
}

DEVICE void transform4(Complex* v) {
    const Complex even = differenceOf(v[0], v[2]);
    const Complex odd = timesMinusI(differenceOf(v[1], v[3]));
    addAndSubtract(sumOf(v[0], v[2]), sumOf(v[1], v[3]), v, v + 2);
    addAndSubtract(even, odd, v + 1, v + 3);
}

DEVICE void transform5(Complex* v) {
    // Of a fifth and two fifths of a turn.
    const float cosines[2] = {0.30901699437f, -0.80901699437f};
    const float sines[2] = {0.95105651630f, 0.58778525229f};
    const Complex sums[2] = {sumOf(v[1], v[4]), sumOf(v[2], v[3])};
    const Complex turned[2] = {timesMinusI(differenceOf(v[1], v[4])), timesMinusI(differenceOf(v[2], v[3]))};
    UNROLL
    for (int k = 0; k < 2; ++k)
        addAndSubtract(plusScaled(plusScaled(v[0], sums[0], cosines[k]), sums[1], cosines[1 - k]),
                       plusScaled(scaled(turned[0], sines[k]), turned[1], k ? -sines[0] : sines[1]),
                       v + 1 + k, v + 4 - k);
    v[0] = sumOf(v[0], sumOf(sums[0], sums[1]));
}

DEVICE void transform8(Complex* v) {
    Complex even[4] = {v[0], v[2], v[4], v[6]};
    Complex odd[4] = {v[1], v[3], v[5], v[7]};
    transform4(even);
    transform4(odd);
    odd[1] = scaled(sumOf(timesMinusI(odd[1]), odd[1]), 0.70710678119f);
    odd[2] = timesMinusI(odd[2]);
    odd[3] = scaled(differenceOf(timesMinusI(odd[3]), odd[3]), 0.70710678119f);
    UNROLL
    for (int k = 0; k < 4; ++k)
        addAndSubtract(even[k], odd[k], v + k, v + 4 + k);
}

/// Exact for a number up to RADIX_ELEMENTS, and far cheaper than dividing integers.
DEVICE int quotientOf(int number, float inverse) { return (int)(((float)number + 0.5f) * inverse); }

typedef struct {
    int capacity; // a constant
    int length;
    int elements; // of the group's rows
    int done;     // the length of the transforms that earlier passes have made
} RadixPass;

DEVICE int butterfliesOfThread(int radix, RadixPass pass) {
    return (pass.capacity / radix + RADIX_THREADS - 1) / RADIX_THREADS;
}

// `radix` is a constant in these two.

DEVICE void takeButterflies(int radix, RadixPass pass, LOCAL const Complex* rows,
                            GLOBAL const Complex* twiddles, Complex* held) {
    const int ofRow = pass.length / radix;
    const float perRow = 1.0f / (float)ofRow;
    const float perDone = 1.0f / (float)pass.done;
    // All loads start before the arithmetic, so they do not branch.
    Complex twiddleOf[MOST_BUTTERFLIES];
    UNROLL
    for (int turn = 0; turn < butterfliesOfThread(radix, pass); ++turn) {
        const int butterfly = min(turn * RADIX_THREADS + threadIndex(), pass.elements / radix - 1);
        const int first = butterfly + quotientOf(butterfly, perRow) * (pass.length - ofRow);
        twiddleOf[turn] = twiddles[pass.done + butterfly - quotientOf(butterfly, perDone) * pass.done];
        UNROLL
        for (int i = 0; i < radix; ++i)
            held[turn * radix + i] = rows[first + i * ofRow];
    }
    UNROLL
    for (int turn = 0; turn < butterfliesOfThread(radix, pass); ++turn) {
        if ((turn * RADIX_THREADS + threadIndex()) * radix >= pass.elements)
            continue;
        Complex* v = held + turn * radix;
        Complex powers[8];
        UNROLL
        for (int i = 1; i < radix; ++i) {
            powers[i] = i == 1 ? twiddleOf[turn] : fusedProduct(powers[i / 2], powers[i - i / 2]);
            v[i] = fusedProduct(v[i], powers[i]);
        }
        if (radix == 2)
            addAndSubtract(v[0], v[1], v, v + 1);
        else if (radix == 3)
            transform3(v);
        else if (radix == 4)
            transform4(v);
        else if (radix == 5)
            transform5(v);
        else
            transform8(v);
    }
}

DEVICE void putButterflies(int radix, RadixPass pass, LOCAL Complex* rows, const Complex* held) {
    const float perDone = 1.0f / (float)pass.done;
    UNROLL
    for (int turn = 0; turn < butterfliesOfThread(radix, pass); ++turn) {
        const int butterfly = turn * RADIX_THREADS + threadIndex();
        if (butterfly * radix >= pass.elements)
            continue;
        const int first = butterfly + quotientOf(butterfly, perDone) * pass.done * (radix - 1);
        UNROLL
        for (int i = 0; i < radix; ++i)
            rows[first + i * pass.done] = held[turn * radix + i];
    }
}

#define EACH_RADIX(CASE) CASE(2) CASE(3) CASE(4) CASE(5) CASE(8)
#define TAKE_CASE(radix)                                                                                     \
    case radix:                                                                                              \
        takeButterflies(radix, pass, rows, twiddles, held);                                                  \
        break;
#define PUT_CASE(radix)                                                                                      \
    case radix:                                                                                              \
        putButterflies(radix, pass, rows, held);                                                             \
        break;

DEVICE Complex inputAt(GLOBAL const float* from, RadixParams p, Offset firstRow, int index) {
    if (!p.hasRealSide) {
        const Complex value = ((GLOBAL const Complex*)from + firstRow * p.length)[index];
        return p.isInverse ? conjugate(value) : value;
    }
    if (!p.isInverse)
        return complexOf((from + firstRow * p.length)[index], 0.0f);
    const int row = quotientOf(index, 1.0f / (float)p.length);
    const int x = index - row * p.length;
    const Complex value =
        ((GLOBAL const Complex*)from + (firstRow + row) * (p.length / 2 + 1))[min(x, p.length - x)];
    return 2 * x > p.length ? value : conjugate(value);
}

DEVICE void storeOutput(GLOBAL float* to, RadixParams p, Offset firstRow, int index, Complex value) {
    if (!p.hasRealSide) {
        ((GLOBAL Complex*)to + firstRow * p.length)[index] = p.isInverse ? conjugate(value) : value;
    } else if (p.isInverse) {
        (to + firstRow * p.length)[index] = value.x;
    } else {
        const int row = quotientOf(index, 1.0f / (float)p.length);
        const int x = index - row * p.length;
        if (2 * x <= p.length)
            ((GLOBAL Complex*)to + (firstRow + row) * (p.length / 2 + 1))[x] = value;
    }
}

/// A pass that starts from transforms of length n has the twiddle factor of frequency k at n + k.
DEVICE void transformRows(GLOBAL const float* from, GLOBAL float* to, GLOBAL const float2* twiddles,
                          RadixParams p, int capacity, LOCAL Complex* rows) {
    const int firstRow = groupX() * p.rowsOfGroup;
    const int rowCount = min(p.rowsOfGroup, p.rows - firstRow);
    const int elements = rowCount * p.length;
    Complex loaded[RADIX_ELEMENTS / RADIX_THREADS];
    // All loads start before the first is needed.
    UNROLL
    for (int turn = 0; turn < capacity / RADIX_THREADS; ++turn)
        loaded[turn] = inputAt(from, p, firstRow, min(turn * RADIX_THREADS + threadIndex(), elements - 1));
    UNROLL
    for (int turn = 0; turn < capacity / RADIX_THREADS; ++turn)
        rows[turn * RADIX_THREADS + threadIndex()] = loaded[turn];
    syncGroup();

    uint radices = p.radices;
    int done = 1;
    int left = p.length;
    do {
        const int radix = radices & 15;
        // From p.length, the compiler would work out every radix's indices ahead, and run out of registers.
        const RadixPass pass = {capacity, done * left, done * left * rowCount, done};
        Complex held[MOST_HELD];
        switch (radix) { EACH_RADIX(TAKE_CASE) }
        syncGroup();
        switch (radix) { EACH_RADIX(PUT_CASE) }
        syncGroup();
        done *= radix;
        left = quotientOf(left, 1.0f / (float)radix);
        radices >>= 4;
    } while (radices);

    for (int index = threadIndex(); index < elements; index += RADIX_THREADS)
        storeOutput(to, p, firstRow, index, rows[index]);
}

#define RADIX_KERNEL(name, capacity, resident)                                                               \
    TUNED_KERNEL(name, RADIX_THREADS, resident)(GLOBAL const float* from, GLOBAL float* to,                  \
                                                GLOBAL const float2* twiddles, RadixParams p) {              \
        SHARED Complex rows[capacity];                                                                       \
        transformRows(from, to, twiddles, p, capacity, rows);                                                \
    }

RADIX_KERNEL(transformMixedRows, RADIX_ELEMENTS, 3)
RADIX_KERNEL(transformFewerMixedRows, FEWER_RADIX_ELEMENTS, 4)
