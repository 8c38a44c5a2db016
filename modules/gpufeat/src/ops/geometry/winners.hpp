#pragma once

// Takes the models that were found in floats to doubles that meet their constraints exactly.

#include <opencv2/core.hpp>

namespace cv::gpufeat::impl {

inline Matx33d matrixOf(const float* numbers) { return Matx33f(numbers); }
inline Vec3d vectorOf(const float* numbers) { return Vec3f(numbers); }

inline Matx33d crossMatrixOf(const Vec3d& v) { return {0, -v[2], v[1], v[2], 0, -v[0], -v[1], v[0], 0}; }

/// With a last entry of 1, as OpenCV gives it, unless that entry is next to 0.
inline Matx33d scaledByLast(const Matx33d& m) {
    const double size = norm(m);
    return m.div(Matx33d::all(std::abs(m(2, 2)) > 1e-12 * size ? m(2, 2) : size));
}

inline Matx33d cofactorsOf(const Matx33d& m) {
    Matx33d cofactors;
    for (int i = 0; i < 3; ++i)
        std::copy_n(Vec3d(&m((i + 1) % 3, 0)).cross(Vec3d(&m((i + 2) % 3, 0))).val, 3, &cofactors(i, 0));
    return cofactors;
}

/// Each entry changes in proportion to its size, as its rounding did.
inline Matx33d ofRankTwo(const Matx33d& m) {
    const Matx33d slopes = cofactorsOf(m);
    const Matx33d change = slopes.mul(m).mul(m);
    const double effect = change.dot(slopes);
    const Matx33d fixed = m - change * (determinant(m) / effect);
    return norm(fixed - m) < 1e-5 * norm(m) ? fixed : m;
}

/// One step of Newton's method.
inline Matx33d orthonormal(const Matx33d& m) { return 1.5 * m - 0.5 * m * m.t() * m; }

/// With a norm of 1, as OpenCV gives it.
inline Matx33d essentialOf(const Matx33d& rotation, const Vec3d& translation) {
    return crossMatrixOf(normalize(translation) / std::sqrt(2)) * rotation;
}

} // namespace cv::gpufeat::impl
