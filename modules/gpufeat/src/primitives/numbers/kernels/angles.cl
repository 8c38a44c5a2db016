#pragma once

// Angles with the same bits as on the CPU. One unit of error in a sine can move a sample by a pixel.

// cv::fastAtan2's odd polynomial, in radians.
#define ATAN_1 0.9997878412794807f
#define ATAN_3 (-0.3258083974640975f)
#define ATAN_5 0.1555786518463281f
#define ATAN_7 (-0.04432655554792128f)
#define DEGREES_PER_RADIAN 57.29577951308232f
#define RADIANS_PER_DEGREE 0.017453292519943295f

/// cv::fastAtan2, in degrees, for whole numbers.
DEVICE float fastAtan2Degrees(float y, float x) {
    const float longer = fmax(fabs(x), fabs(y));
    const float ratio = longer > 0.0f ? divideRounded(fmin(fabs(x), fabs(y)), longer) : 0.0f;
    const float square = ratio * ratio;
    float angle = ATAN_7 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_5 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_3 * DEGREES_PER_RADIAN;
    angle = angle * square + ATAN_1 * DEGREES_PER_RADIAN;
    angle *= ratio;
    if (fabs(x) < fabs(y))
        angle = 90.0f - angle;
    if (x < 0.0f)
        angle = 180.0f - angle;
    return y < 0.0f ? 360.0f - angle : angle;
}

typedef struct {
    float cosine;
    float sine;
} Rotation;

/// Both factors and the product have 62 bits of fraction.
DEVICE Long fixedProduct(Long a, Long b) { return mul_hi(a, b) * 4; }

/// A polynomial in `square` with no constant term, from its highest coefficient down.
DEVICE Long evenSeries(const Long* coefficients, int count, Long square) {
    Long sum = 0;
    UNROLL
    for (int i = 0; i < count; ++i)
        sum = fixedProduct(sum + coefficients[i], square);
    return sum;
}

/// The C library's cosine and sine for 0 to 2 pi, in fixed point because a device may have no doubles.
/// `viaDouble` gives cos and sin rounded to float, from Taylor's series. Otherwise it is glibc's cosf and
/// sinf, whose shorter polynomials do not always round to nearest.
DEVICE Rotation rotationOf(float radians, bool viaDouble) {
    const Long taylorSine[] = {0x32A6L,        -0x35CFE8L,        0x2C248C27L,       -0x1AE64567F5L,
                               0xB8EF1D2AB64L, -0x3403403403403L, 0x88888888888889L, -0xAAAAAAAAAAAAAABL};
    const Long taylorCosine[] = {0x35CFEL,           -0x3272E95L,         0x23DDB1DFFL,
                                 -0x127E4FB778AL,    0x680680680680L,     -0x16C16C16C16C17L,
                                 0x2AAAAAAAAAAAAABL, -0x2000000000000000L};
    const Long glibcSine[] = {-0x3329D66EE99E4L, 0x8883B029185E20L, -0xAAAAA2CCAD30180L};
    const Long glibcCosine[] = {0x664D0C09EFE3L, -0x16C087E89A359DL, 0x2AAAA7C20D1E320L,
                                -0x1FFFFFFD0C621C00L};
    // With 60 bits of fraction. glibc's is a double.
    const Long quarterTurn = viaDouble ? 0x1921FB54442D1847L : 0x1921FB54442D1800L;
    const Long angle = (Long)(radians * 0x1p60f);
    int quadrant = 0;
    UNROLL
    for (int i = 0; i < 4; ++i)
        quadrant += angle >= quarterTurn / 2 + i * quarterTurn;
    const Long rest = (angle - quadrant * quarterTurn) * 4;
    const Long square = fixedProduct(rest, rest);

    const Long sine = rest + fixedProduct(rest, viaDouble ? evenSeries(taylorSine, 8, square)
                                                          : evenSeries(glibcSine, 3, square));
    const Long cosine = 0x4000000000000000L + (viaDouble ? evenSeries(taylorCosine, 8, square)
                                                         : evenSeries(glibcCosine, 4, square));

    const float s = convert_float_rte(sine) * 0x1p-62f;
    const float c = convert_float_rte(cosine) * 0x1p-62f;
    const float sign = quadrant & 2 ? -1.0f : 1.0f;
    const Rotation rotation = {sign * (quadrant & 1 ? -s : c), sign * (quadrant & 1 ? c : s)};
    return rotation;
}
