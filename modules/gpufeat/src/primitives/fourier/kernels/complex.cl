#pragma once

DEVICE Complex complexOf(Real real, Real imaginary) {
    Complex value;
    value.x = real;
    value.y = imaginary;
    return value;
}

DEVICE Complex conjugate(Complex value) { return complexOf(value.x, -value.y); }

DEVICE Complex complexProduct(Complex a, Complex b) {
    return complexOf(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
