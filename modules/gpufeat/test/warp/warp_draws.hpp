#pragma once

#include "support/operation_checks.hpp"
#include "warp/warp_trials.hpp"

namespace opencv_test {

/// A view that keeps away from the plane's horizon and the poles, and may cross the seam at the back.
inline View drawView(Size size, RNG& rng) {
    const Warper::Projection projection = allProjections[rng.uniform(0, 3)];
    const bool isPlane = projection == Warper::PLANE;
    const int side = std::max({size.width, size.height, 20});
    // A tilt would leave little of a long strip's region in the image.
    const double tilt = side > 5000 ? 0.001 : 1;
    const double yaw = rng.uniform(-1.0, 1.0) * (isPlane || tilt < 1 ? 0.3 * tilt : CV_PI);
    const double pitch = rng.uniform(-0.3, 0.3) * tilt;
    const double roll = rng.uniform(-1.0, 1.0) * oneOf(rng, {0.0, 0.1, 0.1, CV_PI}) * tilt;
    View view(projection, size, side * rng.uniform(0.9, 2.0), rotationOf(yaw, pitch, roll));
    view.K(1, 1) *= rng.uniform(0.95F, 1.05F);
    view.K(0, 2) *= rng.uniform(0.9F, 1.1F);
    if (isPlane && rng.uniform(0, 2) == 0)
        rng.fill(view.T, RNG::UNIFORM, -0.3, 0.3);
    view.fitRegionTo(Size2d(size).area() * rng.uniform(0.7, tilt < 1 ? 1.0 : 2.0));
    return view;
}

/// Integers fill their range, so that a cubic overshoots it.
inline Mat drawImage(Size size, int type, RNG& rng) {
    const int depth = CV_MAT_DEPTH(type);
    const double low = depth == CV_16S ? -32768 : 0;
    Mat image(size, type);
    rng.fill(image, RNG::UNIFORM, low, low + (CV_ELEM_SIZE1(type) == 2 ? 65536 : 256));
    return image;
}

} // namespace opencv_test
