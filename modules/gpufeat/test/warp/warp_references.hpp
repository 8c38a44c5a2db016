#pragma once

// Plain versions of the warps, in double, and stock OpenCV's warpers where it has them.

#include <opencv2/gpufeat/warper.hpp>
#include <opencv2/imgproc.hpp>

#include <numeric>
#include <opencv2/opencv_modules.hpp>
#ifdef HAVE_OPENCV_STITCHING
#include <opencv2/stitching/detail/warpers.hpp>
#endif

namespace opencv_test {

using cv::gpufeat::Warper;

constexpr Warper::Projection allProjections[] = {Warper::PLANE, Warper::CYLINDRICAL, Warper::SPHERICAL};
constexpr const char* projectionNames[] = {"plane", "cylindrical", "spherical"};

inline cv::Matx33f rotationOf(double yaw, double pitch, double roll) {
    using std::cos, std::sin;
    return cv::Matx33d(cos(yaw), 0, sin(yaw), 0, 1, 0, -sin(yaw), 0, cos(yaw)) *
           cv::Matx33d(1, 0, 0, 0, cos(pitch), -sin(pitch), 0, sin(pitch), cos(pitch)) *
           cv::Matx33d(cos(roll), -sin(roll), 0, sin(roll), cos(roll), 0, 0, 0, 1);
}

/// A camera and its surface.
struct View {
    Warper::Projection projection;
    cv::Size size;
    cv::Matx33f K;
    cv::Matx33f R;
    float scale;
    cv::Vec3f T;

    View(Warper::Projection surface, cv::Size imageSize, double focal, const cv::Matx33f& rotation)
        : projection(surface), size(imageSize),
          K(cv::Matx33d(focal, 0, size.width / 2.0, 0, focal, size.height / 2.0, 0, 0, 1)), R(rotation),
          scale(static_cast<float>(focal)) {}

    cv::Ptr<Warper> warper() const {
        cv::Ptr<Warper> made = Warper::create(projection, scale);
        made->setTranslation(T);
        return made;
    }

    cv::Rect region() const { return warper()->warpRoi(size, K, R); }

    /// Changes the scale so that the region has about that many pixels.
    void fitRegionTo(double pixels) {
        scale *= static_cast<float>(std::sqrt(pixels / cv::Size2d(region().size()).area()));
    }

    std::string description() const {
        return cv::format("%s %dx%d, focal length %g, scale %g", projectionNames[projection], size.width,
                          size.height, K(0, 0), scale);
    }
};

class PlainProjector {
public:
    explicit PlainProjector(const View& view)
        : view_(view), toRay_(cv::Matx33d(view.R) * cv::Matx33d(view.K).inv()),
          toImage_(cv::Matx33d(view.K) * cv::Matx33d(view.R).t()), distance_(1.0 - view.T[2]) {}

    cv::Point2d toSurface(cv::Point2d pixel) const {
        const cv::Point3d ray = toRay_ * cv::Vec3d(pixel.x, pixel.y, 1);
        if (view_.projection == Warper::PLANE)
            return (cv::Point2d(view_.T[0], view_.T[1]) + cv::Point2d(ray.x, ray.y) / ray.z * distance_) *
                   view_.scale;
        const double radius = std::hypot(ray.x, ray.z);
        return cv::Point2d(std::atan2(ray.x, ray.z), view_.projection == Warper::SPHERICAL
                                                         ? std::atan2(radius, -ray.y)
                                                         : ray.y / radius) *
               view_.scale;
    }

    /// Homogeneous: the last element is negative behind the camera.
    cv::Vec3d toImage(cv::Point2d point) const {
        const double u = point.x / view_.scale;
        const double v = point.y / view_.scale;
        if (view_.projection == Warper::PLANE)
            return toImage_ * cv::Vec3d((u - view_.T[0]) / distance_, (v - view_.T[1]) / distance_, 1);
        if (view_.projection == Warper::CYLINDRICAL)
            return toImage_ * cv::Vec3d(std::sin(u), v, std::cos(u));
        return toImage_ * cv::Vec3d(std::sin(v) * std::sin(u), -std::cos(v), std::sin(v) * std::cos(u));
    }

private:
    View view_;
    cv::Matx33d toRay_;
    cv::Matx33d toImage_;
    double distance_;
};

/// The taps of OpenCV 4's remap along one axis. Those on the constant border have the index -1.
struct PlainTaps {
    int count;
    int index[8] = {};
    double weight[8] = {};

    PlainTaps(float position, int length, int interpolation, int border)
        : count(interpolation == cv::INTER_LANCZOS4 ? 8 : 1 << interpolation) {
        const double steps = count == 1 ? 1 : 32;
        const double at = std::nearbyint(std::clamp(position * steps, -0x1p29, 0x1p29)) / steps;
        // cv::borderInterpolate takes a step for each reflection.
        const int period = border == cv::BORDER_REFLECT       ? 2 * length
                           : border == cv::BORDER_REFLECT_101 ? std::max(2 * length - 2, 1)
                                                              : INT_MAX;
        for (int i = 0; i < count; ++i) {
            const int tap = cvFloor(at) + i - (count - 1) / 2;
            const double d = std::abs(tap - at);
            index[i] = cv::borderInterpolate(tap % period, length, border);
            weight[i] = count < 4 ? 1 - d
                        : d <= 1  ? (1.25 * d - 2.25) * d * d + 1
                                  : ((-0.75 * d + 3.75) * d - 6) * d + 3;
            if (count == 8)
                weight[i] =
                    d == 0 ? 1 : 4 * std::sin(CV_PI * d) * std::sin(CV_PI * d / 4) / (CV_PI * CV_PI * d * d);
        }
        const double sum = std::accumulate(weight, weight + count, 0.0);
        for (int i = 0; count == 8 && i < count; ++i)
            weight[i] /= sum;
    }
};

inline cv::Mat plainRemap(const cv::Mat& image, const cv::Mat1f& xMap, const cv::Mat1f& yMap,
                          int interpolation, int border) {
    const int channels = image.channels();
    cv::Mat source;
    image.convertTo(source, CV_64F);
    cv::Mat result(xMap.size(), image.type());
    cv::parallel_for_({0, result.rows}, [&](const cv::Range& rows) {
        for (int y = rows.start; y < rows.end; ++y) {
            cv::Mat1d sums(result.cols, channels, 0.0);
            for (int x = 0; x < result.cols; ++x) {
                const PlainTaps across(xMap(y, x), image.cols, interpolation, border);
                const PlainTaps down(yMap(y, x), image.rows, interpolation, border);
                for (int j = 0; j < down.count; ++j)
                    for (int i = 0; i < across.count; ++i)
                        for (int c = 0; c < channels && down.index[j] >= 0 && across.index[i] >= 0; ++c)
                            sums(x, c) += down.weight[j] * across.weight[i] *
                                          source.ptr<double>(down.index[j], across.index[i])[c];
            }
            sums.reshape(channels, 1).convertTo(result.row(y), result.type());
        }
    });
    return result;
}

#ifdef HAVE_OPENCV_STITCHING
inline cv::Ptr<cv::detail::RotationWarper> stockWarper(const View& view) {
    if (view.projection == Warper::PLANE)
        return cv::makePtr<cv::detail::PlaneWarper>(view.scale);
    if (view.projection == Warper::CYLINDRICAL)
        return cv::makePtr<cv::detail::CylindricalWarper>(view.scale);
    return cv::makePtr<cv::detail::SphericalWarper>(view.scale);
}

/// While one exists, stock OpenCV keeps to the CPU on this thread.
class StockOnCpu {
public:
    StockOnCpu() { cv::ocl::setUseOpenCL(false); }
    StockOnCpu(const StockOnCpu&) = delete;
    StockOnCpu& operator=(const StockOnCpu&) = delete;
    ~StockOnCpu() { cv::ocl::setUseOpenCL(before_); }

private:
    bool before_ = cv::ocl::useOpenCL();
};
#endif

} // namespace opencv_test
