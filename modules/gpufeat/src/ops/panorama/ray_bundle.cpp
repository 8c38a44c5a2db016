// Levenberg-Marquardt on the distances between matched rays. The unknowns and the damping are OpenCV's, so it
// reaches the same minimum. A pair of images adds only to its own eight rows of the normal equations.

#include <opencv2/gpufeat/stitching_adjuster.hpp>

#include <opencv2/core/affine.hpp>

#include <array>

namespace cv::gpufeat {
namespace {

/// Each camera has a row of its focal length and its rotation vector.
using Unknowns = Mat1d;
constexpr int perCamera = 4;

/// Turning all cameras together changes nothing, so without damping the equations are singular.
constexpr double leastDamping = 1e-9;
constexpr double mostDamping = 1e16;
/// A smaller share of the cost is lost in its rounding.
constexpr double leastGain = 1e-13;

/// A camera's unit ray, and its derivative by each of the camera's unknowns.
struct Ray {
    Vec3d direction;
    std::array<Vec3d, perCamera> slopes;
};

class Lens {
public:
    explicit Lens(const double* unknowns) : focal(unknowns[0]), rotation(rotationOf(Vec3d(unknowns + 1))) {
        constexpr double step = 1e-5;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3d change;
            change[axis] = step;
            const Vec3d vector(unknowns + 1);
            turns_.at(axis) = (rotationOf(vector + change) - rotationOf(vector - change)) * (0.5 / step);
        }
    }

    Ray rayThrough(double x, double y) const {
        const Vec3d own = normalize(Vec3d(x / focal, y / focal, 1));
        const Vec3d byFocal = (Vec3d(0, 0, 1) - own * own[2]) * (own[2] / focal);
        return {rotation * own, {rotation * byFocal, turns_[0] * own, turns_[1] * own, turns_[2] * own}};
    }

    double focal;
    Matx33d rotation;

private:
    static Matx33d rotationOf(const Vec3d& vector) { return Affine3d(vector).rotation(); }

    std::array<Matx33d, 3> turns_;
};

/// One pair's share. Only the upper triangle is filled.
struct PairEquations {
    Matx<double, 2 * perCamera, 2 * perCamera> curvature;
    Vec<double, 2 * perCamera> gradient;
    double cost = 0;
};

PairEquations equationsOf(const RayBundle::Pair& pair, const Unknowns& unknowns) {
    const Lens first(unknowns[pair.images[0]]);
    const Lens second(unknowns[pair.images[1]]);
    const double scale = std::sqrt(first.focal * second.focal);
    PairEquations sums;
    for (const Vec4d& match : pair.matches) {
        const Ray from = first.rayThrough(match[0], match[1]);
        const Ray to = second.rayThrough(match[2], match[3]);
        const Vec3d error = (from.direction - to.direction) * scale;
        Vec3d slopes[2 * perCamera];
        for (int i = 0; i < perCamera; ++i) {
            slopes[i] = from.slopes[i] * scale;
            slopes[perCamera + i] = to.slopes[i] * -scale;
        }
        slopes[0] += error * (0.5 / first.focal);
        slopes[perCamera] += error * (0.5 / second.focal);
        for (int i = 0; i < 2 * perCamera; ++i) {
            sums.gradient[i] += slopes[i].dot(error);
            for (int j = i; j < 2 * perCamera; ++j)
                sums.curvature(i, j) += slopes[i].dot(slopes[j]);
        }
        sums.cost += error.dot(error);
    }
    return sums;
}

struct NormalEquations {
    NormalEquations(const std::vector<RayBundle::Pair>& pairs, const Unknowns& unknowns)
        : curvature(unknowns.rows * perCamera, unknowns.rows * perCamera, 0.0),
          gradient(curvature.rows, 1, 0.0) {
        std::vector<PairEquations> shares(pairs.size());
        parallel_for_(Range(0, static_cast<int>(pairs.size())), [&](const Range& part) {
            for (int i = part.start; i < part.end; ++i)
                shares[i] = equationsOf(pairs[i], unknowns);
        });
        for (size_t pair = 0; pair < pairs.size(); ++pair) {
            const auto placeOf = [&](int i) {
                return pairs[pair].images[i / perCamera] * perCamera + i % perCamera;
            };
            for (int i = 0; i < 2 * perCamera; ++i) {
                gradient(placeOf(i)) += shares[pair].gradient[i];
                for (int j = 0; j < 2 * perCamera; ++j)
                    curvature(placeOf(i), placeOf(j)) +=
                        shares[pair].curvature(std::min(i, j), std::max(i, j));
            }
            cost += shares[pair].cost;
        }
    }

    /// It is 0 for a camera without matches, and for all if the damping is too weak to solve for it.
    Mat1d stepWith(double damping) const {
        Mat1d damped = curvature.clone();
        for (int i = 0; i < damped.rows; ++i)
            damped(i, i) = damped(i, i) > 0 ? damped(i, i) * (1 + damping) : 1;
        Mat1d step;
        solve(damped, gradient, step, DECOMP_CHOLESKY);
        return step.reshape(1, step.rows / perCamera);
    }

    Mat1d curvature;
    Mat1d gradient;
    double cost = 0;
};

} // namespace

bool RayBundle::adjust(TermCriteria criteria) {
    Unknowns unknowns(static_cast<int>(cameras.size()), perCamera);
    for (int i = 0; i < unknowns.rows; ++i) {
        const Matx33d& given = cameras[i].rotation;
        const Vec3d vector = Affine3d(determinant(given) < 0 ? -given : given).rvec();
        unknowns(i, 0) = cameras[i].focal;
        std::copy_n(vector.val, 3, unknowns[i] + 1);
    }
    // The limits of OpenCV's solver.
    const int mostSteps = criteria.type & TermCriteria::COUNT ? std::clamp(criteria.maxCount, 1, 1000) : 30;
    const double epsilon = criteria.type & TermCriteria::EPS ? criteria.epsilon : DBL_EPSILON;
    NormalEquations equations(pairs, unknowns);
    double damping = 1e-3;
    for (int steps = 0; steps < mostSteps && damping <= mostDamping;) {
        const Mat1d step = equations.stepWith(damping);
        const Unknowns moved = unknowns - step;
        const NormalEquations next(pairs, moved);
        if (countNonZero(step) == 0 || !(next.cost <= equations.cost * (1 + leastGain))) {
            damping *= 10;
            continue;
        }
        const bool hasSettled =
            next.cost >= equations.cost * (1 - leastGain) || norm(step) < epsilon * norm(unknowns);
        moved.copyTo(unknowns);
        equations = next;
        damping = std::max(damping / 10, leastDamping);
        steps = hasSettled ? mostSteps : steps + 1;
    }
    for (int i = 0; i < unknowns.rows; ++i) {
        const Lens found(unknowns[i]);
        cameras[i] = {found.focal, found.rotation};
    }
    return std::isfinite(equations.cost) && checkRange(unknowns);
}

} // namespace cv::gpufeat
