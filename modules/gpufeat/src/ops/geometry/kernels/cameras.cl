#pragma once

// OpenCV's camera model.

#include "ops/geometry/kernels/correspondences.cl"

DEVICE Vector distorted(Vector ideal, const float* k) {
    const float x = ideal.x;
    const float y = ideal.y;
    const float r2 = x * x + y * y;
    const float radial =
        (1.0f + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1.0f + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    return vectorOf(x * radial + 2.0f * k[2] * x * y + k[3] * (r2 + 2.0f * x * x) + r2 * (k[8] + r2 * k[9]),
                    y * radial + 2.0f * k[3] * x * y + k[2] * (r2 + 2.0f * y * y) + r2 * (k[10] + r2 * k[11]),
                    0.0f);
}

/// A pixel's place on the ideal image plane, or NaN if it has none. `slopes` receives the change of the
/// distorted place with x and with y.
DEVICE Vector idealPlaceOf(Vector pixel, const Camera* camera, Vector* slopes) {
    Matrix fromPixels;
    UNROLL
    for (int i = 0; i < 9; ++i)
        fromPixels.at[i] = camera->fromPixels[i];
    const Vector ray = times(fromPixels, vectorOf(pixel.x, pixel.y, 1.0f));
    const Vector seen = vectorOf(ray.x / ray.z, ray.y / ray.z, 0.0f);
    slopes[0] = vectorOf(1.0f, 0.0f, 0.0f);
    slopes[1] = vectorOf(0.0f, 1.0f, 0.0f);
    Vector ideal = seen;
    bool isClose = !camera->isDistorted;
    UNROLL_BY(1)
    for (int step = 0; step < 12 && !isClose; ++step) {
        const float nudge = 1.0f / 1024;
        const Vector reached = distorted(ideal, camera->distortion);
        UNROLL
        for (int i = 0; i < 2; ++i)
            slopes[i] =
                scaled(plus(distorted(plus(ideal, nudge, vectorOf(1 - i, i, 0.0f)), camera->distortion),
                            -1.0f, reached),
                       1.0f / nudge);
        const Vector miss = plus(seen, -1.0f, reached);
        const Vector change = vectorOf(crossed(miss, slopes[1]).z, crossed(slopes[0], miss).z, 0.0f);
        ideal = plus(ideal, 1.0f / crossed(slopes[0], slopes[1]).z, change);
        isClose = inner(miss, miss) < 1e-10f;
    }
    return isClose ? ideal : vectorOf(NAN, NAN, NAN);
}
