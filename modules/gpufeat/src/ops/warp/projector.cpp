#include "ops/warp/projector.hpp"

#include "ops/warp/tuning.hpp"
#include "runtime/array.hpp"

#include <opencv2/core/check.hpp>

namespace cv::gpufeat::impl {
namespace {

constexpr auto halfTurn = static_cast<float>(CV_PI);

bool isFinite(const Matx33f& matrix) {
    return std::all_of(std::begin(matrix.val), std::end(matrix.val),
                       [](float value) { return std::isfinite(value); });
}

/// Whether the determinant stands out from the rounding of its terms, whatever the scale of each row.
bool isInvertible(const Matx33d& m) {
    double terms = 0;
    for (int i = 0; i < 3; ++i)
        terms += std::abs(m(0, i) * m(1, (i + 1) % 3) * m(2, (i + 2) % 3)) +
                 std::abs(m(0, i) * m(1, (i + 2) % 3) * m(2, (i + 1) % 3));
    return std::abs(determinant(m)) > 4 * FLT_EPSILON * terms;
}

/// The bits of cv::gemm on x86-64, which depend on the build. Debian's and PyPI's fuse nothing there.
Matx33f productAsStock(const Matx33f& a, const Matx33f& b) {
#if defined(__x86_64__) || defined(_M_X64)
    Matx33f product;
    gemm(a, b, 1, noArray(), 0, product);
    return product;
#else
    return a * b;
#endif
}

} // namespace

Matx33f checkedCameraMatrix(InputArray argument, const char* name) {
    const Array given(argument, name);
    GPUFEAT_REQUIRE(given.size() == Size(3, 3) && (given.type() == CV_32FC1 || given.type() == CV_64FC1),
                    "%s is %dx%d %s; it must be 3x3 CV_32FC1 or CV_64FC1", name, given.size().width,
                    given.size().height, typeToString(given.type()).c_str());
    const Matx33f matrix = given.toHost();
    GPUFEAT_REQUIRE(isFinite(matrix), "%s has NaN or infinity in it; a camera must be finite", name);
    GPUFEAT_REQUIRE(isInvertible(matrix), "%s is singular; a camera must be invertible", name);
    return matrix;
}

Projector::Projector(const WarperSettings& settings, InputArray intrinsics, InputArray rotation)
    : projection_(settings.projection), scale_(static_cast<float>(settings.scale)),
      plane_(settings.translation) {
    GPUFEAT_REQUIRE(projection_ == Warper::PLANE || plane_ == Vec3f(),
                    "translation is (%g, %g, %g); it must be 0 unless the projection is PLANE", plane_[0],
                    plane_[1], plane_[2]);
    const Matx33f k = checkedCameraMatrix(intrinsics, "K");
    Matx33f r = checkedCameraMatrix(rotation, "R");
    if (projection_ == Warper::AFFINE) {
        const Matx33f shift(r(0, 2), 0, 0, r(1, 2), 0, 0, 0, 0, 0);
        r(0, 2) = r(1, 2) = 0;
        r = r.t();
        plane_ = -Vec3f(productAsStock(r, shift).col(0).val);
        projection_ = Warper::PLANE;
    }
    plane_[2] = 1 - plane_[2];
    Matx33f inverse;
    const bool hasInverse = invert(k, inverse) != 0;
    toRay_ = productAsStock(r, inverse);
    toImage_ = productAsStock(k, r.t());
    GPUFEAT_REQUIRE(hasInverse && isFinite(toRay_) && isFinite(toImage_),
                    "K and R are too large, or too near to singular, for float");
    isSteep_ = std::abs(r(1, 1)) < tuning::steepCosine * norm(r.row(1));
    // A camera that has been moved through the plane sees it mirrored, and not behind itself.
    if (plane_[2] < 0)
        toImage_ = -toImage_;
}

Point2f Projector::surfacePointOf(const Vec3f& ray) const {
    const auto [x, y, z] = ray.val;
    if (projection_ == Warper::PLANE)
        return {scale_ * (plane_[0] + x / z * plane_[2]), scale_ * (plane_[1] + y / z * plane_[2])};
    const float u = scale_ * std::atan2(x, z);
    if (projection_ == Warper::CYLINDRICAL)
        return {u, scale_ * y / std::sqrt(x * x + z * z)};
    return {u, scale_ * (halfTurn - std::acos(y / std::sqrt(x * x + y * y + z * z)))};
}

Vec3f Projector::rayTo(Point2f surfacePoint) const {
    const float u = surfacePoint.x / scale_;
    const float v = surfacePoint.y / scale_;
    if (projection_ == Warper::PLANE)
        return {u - plane_[0], v - plane_[1], plane_[2]};
    if (projection_ == Warper::CYLINDRICAL)
        return {std::sin(u), v, std::cos(u)};
    const float radius = std::sin(halfTurn - v);
    return {radius * std::sin(u), std::cos(halfTurn - v), radius * std::cos(u)};
}

Point2f Projector::pixelOf(const Vec3f& ray) const {
    const Vec3f pixel = toImage_ * ray;
    return pixel[2] > 0 ? Point2f(pixel[0] / pixel[2], pixel[1] / pixel[2]) : Point2f(-1, -1);
}

Mapping Projector::mapping(const Matx33f& matrix, Point corner, Size size) const {
    Mapping mapping{};
    mapping.surface = projection_;
    std::copy(std::begin(matrix.val), std::end(matrix.val), mapping.matrix);
    mapping.scale = scale_;
    mapping.planeX = plane_[0];
    mapping.planeY = plane_[1];
    mapping.planeDistance = plane_[2];
    mapping.left = corner.x;
    mapping.top = corner.y;
    mapping.width = size.width;
    mapping.height = size.height;
    mapping.isSteep = isSteep_;
    return mapping;
}

Mapping Projector::forwardMapping(const Rect& region) const {
    return mapping(toImage_, region.tl(), region.size());
}

Mapping Projector::backwardMapping(const Rect& region, Size imageSize) const {
    Mapping backward = mapping(toRay_, region.tl(), imageSize);
    backward.isBackward = 1;
    return backward;
}

} // namespace cv::gpufeat::impl
