#include "ops/geometry/rotations.hpp"

#include <algorithm>
#include <array>
#include <cfloat>

namespace cv::gpufeat::impl {
namespace {

/// A direction, and where a matrix takes it.
struct MappedAxis {
    Vec3d axis;
    Vec3d image;
};

/// Jacobi's step: turns two axes in their plane until their images are perpendicular.
void makeImagesPerpendicular(MappedAxis& a, MappedAxis& b) {
    const double overlap = a.image.dot(b.image);
    if (!(std::abs(overlap) > DBL_EPSILON * norm(a.image) * norm(b.image)))
        return;
    const double cotangent = (b.image.dot(b.image) - a.image.dot(a.image)) / (2 * overlap);
    const double tangent = 1 / (cotangent + std::copysign(std::sqrt(1 + cotangent * cotangent), cotangent));
    const double cosine = 1 / std::sqrt(1 + tangent * tangent);
    const MappedAxis turned{cosine * (a.axis - tangent * b.axis), cosine * (a.image - tangent * b.image)};
    b.axis = cosine * (b.axis + tangent * a.axis);
    b.image = cosine * (b.image + tangent * a.image);
    a = turned;
}

/// A rotation whose first two rows follow these vectors, as far as they have directions of their own.
Matx33d rotationWithRows(const Vec3d& first, const Vec3d& second) {
    const Vec3d x = norm(first) > 0 ? normalize(first) : Vec3d(1, 0, 0);
    const Vec3d other = std::abs(x[0]) < 0.5 ? Vec3d(1, 0, 0) : Vec3d(0, 1, 0);
    const Vec3d z = normalize(x.cross(norm(second) > DBL_EPSILON * norm(first) ? second : other));
    const Vec3d y = z.cross(x);
    return {x[0], x[1], x[2], y[0], y[1], y[2], z[0], z[1], z[2]};
}

} // namespace

Vec3d rotationVectorOf(const Matx33d& rotation) {
    // Each row is a multiple of the quaternion, and the one with the largest diagonal entry is the most
    // exact.
    Matx44d products;
    products(3, 3) = 1 + trace(rotation);
    int best = 3;
    for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        products(i, i) = 1 + 2 * rotation(i, i) - trace(rotation);
        products(j, k) = products(k, j) = rotation(k, j) + rotation(j, k);
        products(i, 3) = products(3, i) = rotation(k, j) - rotation(j, k);
        best = products(i, i) > products(best, best) ? i : best;
    }
    const Vec3d axis(&products(best, 0));
    const double real = products(best, 3);
    return normalize(axis) * std::copysign(2 * std::atan2(norm(axis), std::abs(real)), real);
}

std::pair<Matx33d, Matx33d> singularRotationsOf(const Matx33d& matrix) {
    std::array<MappedAxis, 3> axes;
    for (int i = 0; i < 3; ++i) {
        axes[i].axis[i] = 1;
        axes[i].image = matrix * axes[i].axis;
    }
    // Five sweeps are nearly always enough.
    for (int step = 0; step < 3 * 12; ++step)
        makeImagesPerpendicular(axes[step % 3], axes[(step + 1) % 3]);
    std::stable_sort(axes.begin(), axes.end(),
                     [](const MappedAxis& a, const MappedAxis& b) { return norm(a.image) > norm(b.image); });
    return {rotationWithRows(axes[0].image, axes[1].image).t(), rotationWithRows(axes[0].axis, axes[1].axis)};
}

} // namespace cv::gpufeat::impl
