#include "ops/geometry/inputs.hpp"

#include "runtime/require.hpp"

namespace cv::gpufeat::impl {
namespace {

/// A float still counts that many exactly.
constexpr int mostPoints = 1 << 24;

Vec4d pinholeOf(InputArray cameraMatrix) {
    const Mat_<double> k = numbersOf(cameraMatrix, "cameraMatrix");
    GPUFEAT_REQUIRE(k.size() == Size(3, 3), "cameraMatrix is %dx%d; it must be 3x3", k.cols, k.rows);
    return {k(0, 0), k(1, 1), k(0, 2), k(1, 2)};
}

/// What a sensor that is tilted about x and then y does to the image plane.
Matx33d tiltBy(double aboutX, double aboutY) {
    const Matx33d turn =
        Matx33d(std::cos(aboutY), 0, -std::sin(aboutY), 0, 1, 0, std::sin(aboutY), 0, std::cos(aboutY)) *
        Matx33d(1, 0, 0, 0, std::cos(aboutX), std::sin(aboutX), 0, -std::sin(aboutX), std::cos(aboutX));
    return Matx33d(turn(2, 2), 0, -turn(0, 2), 0, turn(2, 2), -turn(1, 2), 0, 0, 1) * turn;
}

} // namespace

Mat listRowsOf(const Array& list) {
    if (list.empty())
        return {};
    const Mat matrix = list.toHost();
    const bool isOneRow = matrix.rows == 1 && matrix.channels() > 1;
    return isOneRow ? matrix.reshape(1, matrix.cols) : matrix.reshape(1);
}

Mat pointsOf(InputArray points, const char* name, int dimensions) {
    const Array list(points, name);
    GPUFEAT_REQUIRE(Size2d(list.size()).area() <= 3.0 * mostPoints,
                    "%s is %dx%d; it can have at most %d points", name, list.size().width, list.size().height,
                    mostPoints);
    Mat rows = listRowsOf(list);
    if (rows.empty())
        return Mat(0, dimensions, CV_32F); // NOLINT(modernize-return-braced-init-list): that would be a list
    GPUFEAT_REQUIRE((rows.cols == dimensions || rows.cols == 3) && rows.rows <= mostPoints,
                    "%s has %d rows of %d numbers; it must have a row of %d for each point, and at most %d",
                    name, rows.rows, rows.cols, dimensions, mostPoints);
    if (rows.cols > dimensions) {
        const Mat_<double> homogeneous = rows;
        return homogeneous.colRange(0, 2) / repeat(homogeneous.col(2), 1, 2);
    }
    return rows.depth() == CV_32F ? rows : Mat(Mat_<double>(rows));
}

void checkMatched(const Mat& first, const Mat& second) {
    GPUFEAT_REQUIRE(first.rows == second.rows, "there are %d and %d points; each must have one partner",
                    first.rows, second.rows);
}

Mat_<double> numbersOf(InputArray matrix, const char* name) {
    const Array given(matrix, name);
    if (given.empty())
        return {};
    Mat_<double> numbers = given.toHost().reshape(1);
    GPUFEAT_REQUIRE(checkRange(numbers), "%s has a number that is not finite", name);
    return numbers;
}

Intrinsics::Intrinsics(InputArray cameraMatrix, InputArray distCoeffs)
    : Intrinsics(pinholeOf(cameraMatrix), numbersOf(distCoeffs, "distCoeffs")) {}

Intrinsics::Intrinsics(const Vec4d& pinhole, const Mat_<double>& distortion)
    : focals_(pinhole[0], pinhole[1]) {
    GPUFEAT_REQUIRE(std::isnormal(static_cast<float>(pinhole[0])) &&
                        std::isnormal(static_cast<float>(pinhole[1])),
                    "the focal lengths are %g and %g; they must be finite and not 0", pinhole[0], pinhole[1]);
    const size_t count = distortion.total();
    GPUFEAT_REQUIRE(count == 0 || count == 4 || count == 5 || count == 8 || count == 12 || count == 14,
                    "there are %zu distortion coefficients; there must be 0, 4, 5, 8, 12 or 14", count);
    for (int i = 0; i < static_cast<int>(count); ++i)
        distortion_[i] = distortion(i / distortion.cols, i % distortion.cols);
    fromPixels_ = (Matx33d(pinhole[0], 0, pinhole[2], 0, pinhole[1], pinhole[3], 0, 0, 1) *
                   tiltBy(distortion_[12], distortion_[13]))
                      .inv();
}

Camera Intrinsics::onDevice() const {
    Camera camera{};
    std::copy_n(Matx33f(fromPixels_).val, 9, camera.fromPixels);
    std::copy_n(Vec<float, 14>(distortion_).val, 12, camera.distortion);
    camera.focalX = static_cast<float>(std::abs(focals_[0]));
    camera.focalY = static_cast<float>(std::abs(focals_[1]));
    camera.isDistorted = std::any_of(std::begin(camera.distortion), std::end(camera.distortion),
                                     [](float k) { return k != 0; });
    return camera;
}

Mat_<double> Intrinsics::idealPlacesOf(const Mat& pixels) const {
    Mat_<double> places;
    pixels.convertTo(places, CV_64F);
    if (!places.empty())
        perspectiveTransform(places.reshape(2), places.reshape(2), fromPixels_);
    return places;
}

std::vector<Camera> camerasOf(InputArray table, int images, bool needsIntrinsics) {
    Mat_<double> rows = numbersOf(table, "cameras");
    if (rows.cols == 1)
        rows = rows.t();
    GPUFEAT_REQUIRE(
        rows.empty() || ((rows.rows == 1 || rows.rows == images) && (rows.cols == 2 || rows.cols >= 6)),
        "cameras has %d rows of %d; it must have 1 or %d, each with the width and the height, and perhaps "
        "fx, fy, cx, cy and the distortion",
        rows.rows, rows.cols, images);
    std::vector<Camera> cameras(std::max(rows.rows, 1));
    for (int i = 0; i < rows.rows; ++i) {
        if (rows.cols > 2 && rows(i, 2) != 0)
            cameras[i] = Intrinsics(Vec4d(&rows(i, 2)),
                                    rows.cols > 6 ? rows(Rect(6, i, rows.cols - 6, 1)) : Mat_<double>())
                             .onDevice();
        cameras[i].width = saturate_cast<int>(rows(i, 0));
        cameras[i].height = saturate_cast<int>(rows(i, 1));
    }
    GPUFEAT_REQUIRE(!needsIntrinsics || std::all_of(cameras.begin(), cameras.end(),
                                                    [](const Camera& one) { return one.focalX > 0; }),
                    "the model is MODEL_ESSENTIAL, so cameras must have fx, fy, cx and cy for every image");
    cameras.resize(images, Camera(cameras[0]));
    return cameras;
}

} // namespace cv::gpufeat::impl
