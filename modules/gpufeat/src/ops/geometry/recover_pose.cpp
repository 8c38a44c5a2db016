// Choosing among an essential matrix's four poses. It works on the host, in doubles.

#include <opencv2/gpufeat/geometry.hpp>

#include "ops/geometry/one_model.hpp"
#include "ops/geometry/rotations.hpp"
#include "ops/geometry/winners.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
using namespace impl;
namespace {

constexpr double usualFarthest = 50;
/// They take about as long as waking a thread does.
constexpr int pointsOfThread = 128;

/// The linear triangulation's smallest singular vector, by inverse iteration.
Vec4d triangulated(const Matx33d& rotation, const Vec3d& translation, const double* first,
                   const double* second) {
    Matx44d rows(-1, 0, first[0], 0, 0, -1, first[1], 0, 0, 0, 0, 0, 0, 0, 0, 0);
    for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 3; ++j)
            rows(2 + i, j) = second[i] * rotation(2, j) - rotation(i, j);
        rows(2 + i, 3) = second[i] * translation[2] - translation[i];
    }
    // The adjugate is the inverse but for a factor, and exists for an exact match too.
    Matx44d adjugate;
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) {
            const auto rowOf = [&](int k) {
                return Vec3d(rows((i + k) % 4, (j + 1) % 4), rows((i + k) % 4, (j + 2) % 4),
                             rows((i + k) % 4, (j + 3) % 4));
            };
            adjugate(j, i) = ((i + j) % 2 ? -1 : 1) * rowOf(1).dot(rowOf(2).cross(rowOf(3)));
        }
    Matx44d power = adjugate * adjugate.t();
    // Once it has rank 1, its norm equals its trace.
    for (int step = 0; step < 12; ++step) {
        power *= 1 / trace(power);
        const bool hasSettled = !(power.dot(power) < 1 - 1e-5);
        power = power * power;
        if (hasSettled)
            break;
    }
    int largest = 0;
    for (int i = 1; i < 4; ++i)
        largest = power(i, i) > power(largest, largest) ? i : largest;
    return normalize(Vec4d(&power(largest, 0)));
}

struct Choice {
    Matx33d rotation;
    Vec3d translation;
    Mat_<uchar> mask;
    Mat_<double> points;
    int count = 0;
};

/// @param allowed What a point that counts gets in the mask.
Choice choosePose(const Matx33d& essential, const Mat_<double>& first, const Mat_<double>& second,
                  const Mat_<uchar>& allowed, double farthest, bool keepsPoints) {
    const auto [left, right] = singularRotationsOf(essential);
    const Matx33d quarter(0, 1, 0, -1, 0, 0, 0, 0, 1);
    std::array<Choice, 4> choices;
    for (int i = 0; i < 4; ++i)
        choices[i] = {left * (i % 2 ? quarter.t() : quarter) * right,
                      Vec3d(left.col(2).val) * (i < 2 ? 1 : -1), Mat_<uchar>(first.rows, 1, uchar{0}),
                      Mat_<double>(4, keepsPoints ? first.rows : 0)};
    const auto judge = [&](int i) {
        for (int turn = 0; turn < 2 && (keepsPoints || allowed(i)); ++turn) {
            Vec4d point =
                triangulated(choices[turn].rotation, choices[turn].translation, first[i], second[i]);
            // The opposite translation mirrors the point.
            for (Choice* choice : {&choices[turn], &choices[turn + 2]}) {
                const Vec3d inSpace = Vec3d(point.val) / point[3];
                const double depth = (choice->rotation * inSpace + choice->translation)[2];
                choice->mask(i) =
                    inSpace[2] > 0 && inSpace[2] < farthest && depth > 0 && depth < farthest ? allowed(i) : 0;
                for (int k = 0; k < 4 && keepsPoints; ++k)
                    choice->points(k, i) = point[k];
                point[3] = -point[3];
            }
        }
    };
    parallel_for_(
        Range(0, first.rows),
        [&](const Range& part) {
            for (int i = part.start; i < part.end; ++i)
                judge(i);
        },
        divUp(first.rows + 1, pointsOfThread));
    for (Choice& choice : choices)
        choice.count = first.rows > 0 ? countNonZero(choice.mask) : 0;
    return *std::max_element(choices.begin(), choices.end(),
                             [](const Choice& a, const Choice& b) { return a.count < b.count; });
}

} // namespace

int recoverPose(InputArray E, InputArray points1, InputArray points2, InputArray cameraMatrix, OutputArray R,
                OutputArray t, double distanceThresh, InputOutputArray mask, OutputArray triangulatedPoints) {
    const Mat_<double> essential = numbersOf(E, "E");
    GPUFEAT_REQUIRE(essential.size() == Size(3, 3), "E is %dx%d; it must be 3x3", essential.cols,
                    essential.rows);
    const Intrinsics camera(cameraMatrix, noArray());
    const Mat_<double> first = camera.idealPlacesOf(pointsOf(points1, "points1"));
    const Mat_<double> second = camera.idealPlacesOf(pointsOf(points2, "points2"));
    checkMatched(first, second);
    const Array given(mask, "mask");
    GPUFEAT_REQUIRE(given.empty() || (given.type() == CV_8UC1 && given.size().area() == first.rows),
                    "mask is %dx%d %s; it must be empty, or have a byte for each of the %d points",
                    given.size().width, given.size().height, typeToString(given.type()).c_str(), first.rows);
    const Mat allowed =
        given.empty() ? Mat(first.rows, 1, CV_8U, 255) : given.toHost().clone().reshape(1, first.rows);
    const Choice best =
        choosePose(essential, first, second, allowed, distanceThresh, triangulatedPoints.needed());
    copyToOutput(Mat(best.rotation), R);
    copyToOutput(Mat(best.translation), t);
    copyToOutput(best.mask, mask);
    copyToOutput(best.points, triangulatedPoints);
    return best.count;
}

int recoverPose(InputArray E, InputArray points1, InputArray points2, InputArray cameraMatrix, OutputArray R,
                OutputArray t, InputOutputArray mask) {
    return gpufeat::recoverPose(E, points1, points2, cameraMatrix, R, t, usualFarthest, mask);
}

int recoverPose(InputArray E, InputArray points1, InputArray points2, OutputArray R, OutputArray t,
                double focal, Point2d pp, InputOutputArray mask) {
    return gpufeat::recoverPose(E, points1, points2, Matx33d(focal, 0, pp.x, 0, focal, pp.y, 0, 0, 1), R, t,
                                usualFarthest, mask);
}

int recoverPose(InputArray points1, InputArray points2, InputArray cameraMatrix1, InputArray distCoeffs1,
                InputArray cameraMatrix2, InputArray distCoeffs2, OutputArray E, OutputArray R, OutputArray t,
                int method, double prob, double threshold, InputOutputArray mask) {
    const OneModel found(KIND_ESSENTIAL, effortFor(method, threshold, prob, 1000), points1, points2,
                         {Intrinsics(cameraMatrix1, distCoeffs1).onDevice(),
                          Intrinsics(cameraMatrix2, distCoeffs2).onDevice()},
                         true);
    if (!found.exists) {
        for (const _OutputArray& output : {E, R, t})
            copyToOutput(Mat(), output);
        copyToOutput(found.mask, mask);
        return 0;
    }
    const Matx33d essential =
        essentialOf(orthonormal(matrixOf(found.numbers.rotation)), vectorOf(found.numbers.translation));
    const Choice best = choosePose(essential, found.normalised.colRange(0, 2),
                                   found.normalised.colRange(2, 4), found.mask, usualFarthest, false);
    copyToOutput(Mat(essential), E);
    copyToOutput(Mat(best.rotation), R);
    copyToOutput(Mat(best.translation), t);
    copyToOutput(best.mask, mask);
    return best.count;
}

} // namespace cv::gpufeat
