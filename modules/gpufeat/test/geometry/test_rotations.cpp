#include "test_precomp.hpp"

#include "ops/geometry/rotations.hpp"

#include <opencv2/core/affine.hpp>

namespace opencv_test {
namespace {

using namespace gpufeat::impl;

Matx33d rotationBy(double angle, RNG& rng) {
    Vec3d axis;
    rng.fill(axis, RNG::NORMAL, 0, 1);
    return Affine3d(normalize(axis) * angle).rotation();
}

TEST(Rotations, AVectorLeadsBackToItsRotation) {
    RNG rng(1);
    for (const double angle : {0.0, 1e-9, 1e-5, 0.3, 2.0, 3.1, CV_PI - 1e-7, CV_PI})
        for (int i = 0; i < 20; ++i) {
            const Matx33d rotation = rotationBy(angle, rng);
            const Vec3d vector = rotationVectorOf(rotation);
            EXPECT_NEAR(cv::norm(vector), angle, 1e-14);
            EXPECT_LT(cv::norm(Affine3d(vector).rotation() - rotation), 1e-14) << angle;
        }
}

TEST(Rotations, SingularOnesMakeAMatrixDiagonal) {
    RNG rng(2);
    for (const Vec3d& values : {Vec3d(1, 1, 0), Vec3d(3e9, 2e9, 0), Vec3d(1e-9, 1e-12, 0),
                                Vec3d(1, 0.9, 0.01), Vec3d(1, 0, 0), Vec3d()})
        for (int i = 0; i < 50; ++i) {
            const Matx33d before = rotationBy(0.1 * i, rng);
            const Matx33d matrix = rotationBy(0.3 * i, rng) * Matx33d::diag(values) * before;
            const auto [left, right] = singularRotationsOf(matrix);
            for (const Matx33d& rotation : {left, right}) {
                EXPECT_LT(cv::norm(rotation * rotation.t() - Matx33d::eye()), 1e-14);
                EXPECT_GT(determinant(rotation), 0);
            }
            EXPECT_LE(cv::norm(left.t() * matrix * right.t() - Matx33d::diag(values)), 1e-14 * values[0]);
        }
}

} // namespace
} // namespace opencv_test
