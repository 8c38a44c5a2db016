// Monocular odometry on a clip of the KITTI benchmark. It draws the camera's path over the true one, and
// prints the drift. One camera cannot tell how long a step is, so that is taken from the true poses.

#include "support.hpp"

#include <opencv2/core/affine.hpp>
#include <opencv2/gpufeat.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>
#if CV_VERSION_MAJOR < 5
#include <opencv2/calib3d.hpp>
#else
#include <opencv2/geometry.hpp>
#endif

#include <fstream>
#include <iostream>
#include <optional>

namespace {

constexpr double qualityLevel = 0.01;
constexpr int minDistance = 10;
constexpr double maxModelError = 1;

/// Takes a frame, and returns the motion from the frame before if it finds one.
using Odometer = std::function<std::optional<cv::Affine3d>(const cv::Mat& frame)>;

Odometer withGpufeat(const cv::Matx33d& camera, cv::Size size, int maxPoints) {
    const auto tracker = cv::gpufeat::PointTracker::create(maxPoints, qualityLevel, minDistance);
    tracker->setModel(cv::gpufeat::MODEL_ESSENTIAL);
    tracker->setMaxModelError(maxModelError);
    tracker->setCameras(
        cv::Matx16d(size.width, size.height, camera(0, 0), camera(1, 1), camera(0, 2), camera(1, 2)));
    return [tracker](const cv::Mat& frame) -> std::optional<cv::Affine3d> {
        const cv::gpufeat::TwoViewGeometry motion = tracker->track(frame).motion;
        if (motion.R.empty())
            return {};
        return cv::Affine3d(motion.R, cv::Vec3d(motion.t));
    };
}

/// The tracker's steps, with OpenCV's CPU code.
struct WithOpenCv {
    using Points = std::vector<cv::Point2f>;

    cv::Matx33d camera;
    int maxPoints;
    cv::Mat before{};
    Points previous{}, points{};

    std::optional<cv::Affine3d> operator()(const cv::Mat& frame) {
        if (!points.empty())
            follow(frame);
        std::optional<cv::Affine3d> motion = points.size() >= 15 ? fit() : std::nullopt;
        if (static_cast<int>(points.size()) < maxPoints)
            topUp(frame);
        before = frame;
        return motion;
    }

    void keep(const std::function<bool(size_t)>& isKept) {
        size_t count = 0;
        for (size_t i = 0; i < points.size(); ++i)
            if (isKept(i)) {
                previous[count] = previous[i];
                points[count++] = points[i];
            }
        previous.resize(count);
        points.resize(count);
    }

    void follow(const cv::Mat& frame) {
        previous = points;
        Points back;
        std::vector<uchar> found;
        std::vector<uchar> foundBack;
        cv::calcOpticalFlowPyrLK(before, frame, previous, points, found, cv::noArray());
        cv::calcOpticalFlowPyrLK(frame, before, points, back, foundBack, cv::noArray());
        const cv::Rect2f inside({}, cv::Size2f(frame.size() - cv::Size(1, 1)));
        keep([&](size_t i) {
            return found[i] && foundBack[i] && cv::norm(back[i] - previous[i]) <= 0.5 &&
                   inside.contains(points[i]);
        });
    }

    std::optional<cv::Affine3d> fit() {
        std::vector<uchar> fits;
        const cv::Mat essential =
            cv::findEssentialMat(previous, points, camera, cv::RANSAC, 0.99, maxModelError, 1000, fits);
        if (essential.rows != 3)
            return {};
        keep([&](size_t i) { return fits[i] != 0; });
        cv::Matx33d rotation;
        cv::Vec3d direction;
        cv::recoverPose(essential, previous, points, camera, rotation, direction);
        return cv::Affine3d(rotation, direction);
    }

    void topUp(const cv::Mat& frame) {
        cv::Mat1b mask(frame.size(), 255);
        for (const cv::Point2f& point : points)
            cv::circle(mask, point, minDistance, 0, cv::FILLED);
        Points fresh;
        const int missing = maxPoints - static_cast<int>(points.size());
        cv::goodFeaturesToTrack(frame, fresh, missing, qualityLevel, minDistance, mask);
        if (!fresh.empty())
            cv::cornerSubPix(frame, fresh, {5, 5}, {-1, -1},
                             {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 30, 0.01});
        points.insert(points.end(), fresh.begin(), fresh.end());
    }
};

/// KITTI's cameras and poses are both lines of 12 numbers.
std::vector<cv::Affine3d> readMatrices(const std::string& path) {
    std::vector<cv::Affine3d> matrices;
    std::ifstream file(path);
    cv::Affine3d matrix;
    for (int i = 0; file >> matrix.matrix.val[i]; i = (i + 1) % 12)
        if (i == 11)
            matrices.push_back(matrix);
    if (matrices.empty())
        throw std::runtime_error("cannot read " + path + " as lines of 12 numbers");
    return matrices;
}

/// From above, with the true path in black.
cv::Mat drawPaths(const std::vector<cv::Affine3d>& truth, const std::vector<cv::Affine3d>& found) {
    const auto ground = [](const cv::Affine3d& pose) {
        return cv::Point2d(pose.matrix(0, 3), -pose.matrix(2, 3));
    };
    std::vector<cv::Point2f> all;
    for (size_t i = 0; i < truth.size(); ++i)
        all.insert(all.end(), {ground(truth[i]), ground(found[i])});
    cv::Point2f centre;
    float radius = 0;
    cv::minEnclosingCircle(all, centre, radius);
    const auto pixel = [&](size_t i) { return (all[i] - centre) * (180 / radius) + cv::Point2f(200, 200); };
    cv::Mat picture(400, 400, CV_8UC3, cv::Scalar::all(255));
    for (size_t i = 2; i < all.size(); i += 2)
        cv::line(picture, pixel(i - 2), pixel(i), cv::Scalar::all(0), 6, cv::LINE_AA);
    for (size_t i = 3; i < all.size(); i += 2)
        cv::line(picture, pixel(i - 2), pixel(i), {0, 140, 255}, 2, cv::LINE_AA);
    return picture;
}

} // namespace

int main(int argc, char** argv) try {
    const cv::CommandLineParser options =
        parseOptions(argc, argv,
                     "{@clip   |     | a folder with image_l/, calib.txt and poses.txt}"
                     "{@picture|     | where to draw the paths}"
                     "{points  | 1000| how many tracks to keep}"
                     "{opencv  |     | use OpenCV's CPU code instead of gpufeat}"
                     "{help h  |     | print this}");
    const auto clip = options.get<std::string>("@clip");
    const auto picture = options.get<std::string>("@picture");
    const int maxPoints = options.get<int>("points");
    if (options.has("help") || picture.empty() || maxPoints < 1) {
        options.printMessage();
        return 2;
    }
    requireImageEnding(picture);
    const std::vector<cv::Affine3d> truth = readMatrices(clip + "/poses.txt");
    const cv::Matx33d camera = readMatrices(clip + "/calib.txt")[0].linear();
    const auto frame = [&](size_t i) {
        return readImage(clip + cv::format("/image_l/%06zu.png", i), cv::IMREAD_GRAYSCALE);
    };

    const cv::Mat first = frame(0);
    const Odometer odometer =
        options.has("opencv") ? WithOpenCv{camera, maxPoints} : withGpufeat(camera, first.size(), maxPoints);
    odometer(first);
    std::vector<cv::Affine3d> path{truth[0]};
    cv::Affine3d motion(cv::Matx33d::eye(), {0, 0, -1}); // straight ahead
    double length = 0;
    double error = 0;
    double sumOfErrors = 0;
    for (size_t i = 1; i < truth.size(); ++i) {
        motion = odometer(frame(i)).value_or(motion);
        const double step = cv::norm(truth[i].translation() - truth[i - 1].translation());
        path.push_back(path.back() * cv::Affine3d(motion.rotation(), motion.translation() * step).inv());
        length += step;
        error = cv::norm(path[i].translation() - truth[i].translation());
        sumOfErrors += error;
    }
    if (length == 0)
        throw std::runtime_error("the camera never moves, so there is no path");
    writeImage(picture, drawPaths(truth, path));
    std::cout << cv::format("%zu frames, %.1f m; drift %.2f%% at the end, %.2f%% on average\n", truth.size(),
                            length, 100 * error / length,
                            100 * sumOfErrors / static_cast<double>(truth.size() - 1) / length);
    return 0;
} catch (const std::exception& problem) {
    std::cerr << problem.what() << "\n";
    return 1;
}
