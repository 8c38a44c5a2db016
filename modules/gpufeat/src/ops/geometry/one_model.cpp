#include "ops/geometry/one_model.hpp"

#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/geometry.hpp>

#include <cstring>

namespace cv::gpufeat::impl {
namespace {

template <size_t most>
double medianOf(std::array<double, most>& values, int count) {
    std::nth_element(values.begin(), values.begin() + count / 2, values.begin() + count);
    return values[count / 2];
}

/// Points that lie far from 0 for their spread, as on a map, would lose their digits in floats.
Vec3d originFor(const Mat& points) {
    constexpr int sampled = 15;
    const int count = std::min(points.rows, sampled);
    Vec3d centre;
    double spread = 0;
    for (int axis = 0; axis < points.cols; ++axis) {
        std::array<double, sampled> values{};
        for (int i = 0; i < count; ++i) {
            const int row = static_cast<int>(int64{i} * points.rows / count);
            const double value =
                points.depth() == CV_32F ? points.at<float>(row, axis) : points.at<double>(row, axis);
            values[i] = std::isfinite(value) ? value : 0;
        }
        centre[axis] = medianOf(values, count);
        for (double& value : values)
            value = std::abs(value - centre[axis]);
        spread = std::max(spread, medianOf(values, count));
    }
    return norm(centre, NORM_INF) > 32 * spread ? centre : Vec3d();
}

void writeFloats(const Mat& points, const Vec3d& origin, uchar* to) {
    Mat floats(points.size(), CV_32F, to);
    if (origin == Vec3d())
        points.convertTo(floats, CV_32F);
    else
        Mat(Mat(Mat_<double>(points)).reshape(points.cols) - Scalar(origin))
            .reshape(1)
            .convertTo(floats, CV_32F);
}

} // namespace

Effort effortFor(int method, double threshold, double confidence, double maxIterations) {
    GPUFEAT_REQUIRE(method == LMEDS || method == RANSAC || method == RHO ||
                        (method >= USAC_DEFAULT && method <= USAC_MAGSAC),
                    "method is %d; it must be RANSAC, LMEDS, RHO or a USAC method", method);
    GPUFEAT_REQUIRE(threshold > 0, "the threshold is %g; it must be above 0", threshold);
    GPUFEAT_REQUIRE(confidence >= 0 && confidence <= 1, "the confidence is %g; it must be from 0 to 1",
                    confidence);
    Effort effort{std::min(threshold, 1e30), confidence, maxIterations};
    // OpenCV ignores the threshold for this method, so callers leave it at a default that may not suit their
    // units.
    effort.adaptsThreshold = method == LMEDS;
    if (method == LMEDS)
        effort.largestThreshold = 0.01F;
    return effort;
}

OneModel::OneModel(int kind, const Effort& effort, InputArray first, InputArray second,
                   const std::array<Camera, 2>& cameras, bool fetchesPoints) {
    const auto widened = [&](float factor) {
        Effort wider = effort;
        wider.threshold *= factor;
        wider.largestThreshold *= factor;
        OneModel found;
        found.fit(kind, wider, first, second, cameras, fetchesPoints);
        return found;
    };
    const auto fitsHalf = [](const OneModel& found) {
        return 2 * countNonZero(found.mask) > found.mask.rows;
    };
    *this = widened(1);
    if (!effort.adaptsThreshold || !exists || fitsHalf(*this))
        return;
    // The threshold that half of the points meet is their median error, and inliers reach a few times as far.
    for (const float factor : {2.F, 4.F, 8.F, 16.F})
        if (fitsHalf(widened(factor))) {
            *this = widened(2 * factor);
            return;
        }
}

void OneModel::fit(int kind, const Effort& effort, InputArray first, InputArray second,
                   const std::array<Camera, 2>& cameras, bool fetchesPoints) {
    const std::array<Mat, 2> points{pointsOf(first, "the first set of points", kind == KIND_POSE ? 3 : 2),
                                    pointsOf(second, "the second set of points")};
    checkMatched(points[0], points[1]);
    const int count = points[0].rows;
    mask = Mat_<uchar>(count, 1, uchar{0});
    if (count < sampleSizeFor(kind))
        return;
    const size_t start = sizeof(PairSource) + sizeof(cameras);
    const std::array<Offset, 2> steps = {points[0].cols * sizeof(float), sizeof(Point2f)};
    const PairSource source{{start, start + count * steps[0]}, 0, 0, {count, count}, {0, 1}, 0};
    for (int side = 0; side < 2; ++side)
        origins[side] = cameras[side].focalX == 0 ? originFor(points[side]) : Vec3d();

    const Residence residence =
        residenceOf({Array(first, "the first set of points"), Array(second, "the second set of points")}, {});
    runJob(chooseTarget({}, residence), [&](Job& job) {
        const DeviceBytes all = job.uploadToReadOnce(source.points[1] + count * steps[1], [&](uchar* bytes) {
            std::memcpy(bytes, &source, sizeof(source));
            std::memcpy(bytes + sizeof(source), cameras.data(), sizeof(cameras));
            for (int side = 0; side < 2; ++side)
                writeFloats(points[side], origins[side], bytes + source.points[side]);
        });
        const DeviceBytes results = job.scratchToFetch(sizeof(Conclusion) + count);
        Estimator estimator(job, kind, effort, 1, count);
        estimator.estimate({all, {0, sizeof(source), {steps[0], steps[1]}, 0}, {all, all}, nullptr},
                           {results, 0, sizeof(Conclusion)});
        const Fetched<uchar> fetched = job.fetch(results, 0, sizeof(Conclusion) + count);
        if (fetchesPoints)
            Mat(count, 4, CV_32F,
                const_cast<float*>(job.fetch<float>(estimator.points(), 0, size_t{4} * count).get()))
                .copyTo(normalised);
        const Conclusion& found = *fetched.at<Conclusion>(0).get();
        exists = found.inliers >= sampleSizeFor(kind);
        numbers = found.model;
        if (exists)
            std::copy_n(fetched.get() + sizeof(Conclusion), count, mask.data);
    });
}

} // namespace cv::gpufeat::impl
