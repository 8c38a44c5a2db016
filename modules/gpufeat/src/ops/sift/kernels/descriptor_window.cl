#pragma once

// A SIFT keypoint's turned square of 5 x 5 cells, whose outer half cells fade to nothing, and the step from a
// histogram to a descriptor.

#include "ops/sift/kernels/gradient.cl"
#include "ops/sift/kernels/sift_access.cl"

/// The pixel at (u, v) from (x, y) is `u * cosine - v * sine` cells across and `u * sine + v * cosine` down.
typedef struct {
    int x;
    int y;
    float cell; // in pixels
    float turns;
    float cosine;
    float sine;
    float inverseCosine;
    float inverseSine;
    float reach; // the largest u or v
    float fade;  // a pixel at a distance d weighs 2^-(fade d)^2
} DescriptorWindow;

DEVICE float safeInverse(float value) { return native_recip(copysign(fmax(fabs(value), 1e-20f), value)); }

DEVICE DescriptorWindow descriptorWindowOf(LevelPoint point, float degrees) {
    DescriptorWindow window;
    window.x = convert_int_rte(point.x);
    window.y = convert_int_rte(point.y);
    window.cell = 3.0f * point.sigma;
    const float cellsPerPixel = native_recip(window.cell);
    window.turns = degrees * (-1.0f / 360);
    const float radians = 6.283185307f * (window.turns - rint(window.turns));
    window.cosine = native_cos(radians) * cellsPerPixel;
    window.sine = native_sin(radians) * cellsPerPixel;
    window.inverseCosine = safeInverse(window.cosine);
    window.inverseSine = safeInverse(window.sine);
    const float width = (float)point.width;
    const float height = (float)point.height;
    // Stock SIFT looks no further than the image's diagonal.
    window.reach = floor(fmin(2.5f * window.cell * window.cell * (fabs(window.cosine) + fabs(window.sine)),
                              native_sqrt(width * width + height * height)));
    window.fade = GAUSSIAN_FADE / 2 * cellsPerPixel;
    return window;
}

/// Narrows a span to the columns at which |column * slope + offset| is below 2.5 cells, by enough that
/// rounding takes none outside. What is left out has no weight to speak of.
DEVICE void narrowSpan(float inverseSlope, float offset, float* begin, float* end) {
    const float reach = 2.4999f * fabs(inverseSlope);
    *begin = fmax(*begin, fma(-offset, inverseSlope, -reach));
    *end = fmin(*end, fma(-offset, inverseSlope, reach));
}

DEVICE void narrowToWindow(const DescriptorWindow* window, float v, float* begin, float* end) {
    narrowSpan(window->inverseCosine, -v * window->sine, begin, end);
    narrowSpan(window->inverseSine, v * window->cosine, begin, end);
}

/// Over a subgroup that holds four elements in each lane.
DEVICE float lengthOf(const float* elements, LOCAL int* scratch) {
    float squares = 0.0f;
    UNROLL
    for (int i = 0; i < 4; ++i)
        squares = fma(elements[i], elements[i], squares);
    return native_sqrt(subgroupFloatSum(squares, scratch));
}

/// Scales a histogram to whole numbers up to 255. Each lane has four elements.
DEVICE void normalizeDescriptor(float* elements, int takesRoots, LOCAL int* scratch) {
    const float ceiling = 0.2f * lengthOf(elements, scratch);
    UNROLL
    for (int i = 0; i < 4; ++i) {
        elements[i] = fmin(elements[i], ceiling);
        // Square roots have unit length once the elements sum to 1.
        elements[i] = takesRoots ? native_sqrt(elements[i]) : elements[i];
    }
    const float gain = 512.0f * native_recip(fmax(lengthOf(elements, scratch), 1e-6f));
    UNROLL
    for (int i = 0; i < 4; ++i)
        elements[i] = rint(fmin(elements[i] * gain, 255.0f));
}

DEVICE void storeDescriptor(const float* elements, GLOBAL uchar* results, FeatureLayout layout, int index) {
    GLOBAL uchar* descriptor = results + layout.descriptors + (Offset)index * layout.descriptorBytes;
    if (layout.descriptorBytes == SIFT_DESCRIPTOR_LENGTH) {
        uint bytes = 0;
        UNROLL
        for (int i = 0; i < 4; ++i)
            bytes |= (uint)elements[i] << (8 * i);
        ((GLOBAL uint*)descriptor)[threadIndex() % 32] = bytes;
    } else {
        const float4 floats = {elements[0], elements[1], elements[2], elements[3]};
        ((GLOBAL float4*)descriptor)[threadIndex() % 32] = floats;
    }
}
