#include "ops/tracking/subpixel.hpp"

#include "ops/tracking/kernels.hpp"
#include "primitives/features/point_list.hpp"
#include "runtime/require.hpp"

#include <opencv2/gpufeat/optical_flow.hpp>

namespace cv::gpufeat {
using namespace impl;

SubpixelParams impl::subpixelParamsFor(const DeviceImage& image, Size halfWindow, Size zeroZone,
                                       TermCriteria criteria) {
    constexpr int mostIterations = 100;
    const bool hasZone = zeroZone.width >= 0 && zeroZone.height >= 0 && zeroZone.width < halfWindow.width &&
                         zeroZone.height < halfWindow.height;
    const double epsilon = criteria.type & TermCriteria::EPS ? std::clamp(criteria.epsilon, 0.0, 1e9) : 0;
    SubpixelParams p{};
    p.image = image.layout();
    p.farthest = INFINITY;
    p.halfWidth = halfWindow.width;
    p.halfHeight = halfWindow.height;
    p.zeroWidth = hasZone ? zeroZone.width : -1;
    p.zeroHeight = hasZone ? zeroZone.height : -1;
    p.maxIterations = criteria.type & TermCriteria::COUNT ? std::clamp(criteria.maxCount, 1, mostIterations)
                                                          : mostIterations;
    p.squaredEpsilon = static_cast<float>(epsilon * epsilon);
    return p;
}

namespace {

void checkInside(const PointList& corners, Size size) {
    const Mat given = corners.array().toHost();
    const Mat_<float> rows =
        given.rows == corners.count() ? given.reshape(1) : given.reshape(1, corners.count());
    for (int i = 0; i < rows.rows; ++i)
        GPUFEAT_REQUIRE(Rect2f({}, Size2f(size)).contains(Point2f(rows(i, 0), rows(i, 1))),
                        "corner %d is at (%g, %g); it must be inside the image", i, rows(i, 0), rows(i, 1));
}

/// Each point is read once, so those on the host need no copy on the device.
DeviceRows boundCorners(Job& job, const PointList& corners) {
    if (corners.array().residence() != Residence::host)
        return corners.bind(job);
    const Mat given = corners.array().toHost();
    const auto fill = [&](uchar* bytes) { given.copyTo(Mat(given.size(), given.type(), bytes)); };
    return {job.uploadToReadOnce(corners.count() * sizeof(Point2f), fill), 0, sizeof(Point2f)};
}

} // namespace

void cornerSubPix(InputArray image, InputOutputArray corners, Size winSize, Size zeroZone,
                  TermCriteria criteria) {
    constexpr int largestHalf = 255;
    const Array source(image, "image");
    const PointList points(corners, "corners");
    if (points.count() == 0)
        return;
    const Size size = source.size();
    GPUFEAT_REQUIRE(source.type() == CV_8UC1 || source.type() == CV_32FC1,
                    "image is %s; it must be grey, of CV_8UC1 or CV_32FC1",
                    typeToString(source.type()).c_str());
    GPUFEAT_REQUIRE(corners.depth() == CV_32F &&
                        size_t{2} * points.count() == corners.total() * corners.channels(),
                    "corners must hold x and y as CV_32F, and nothing else, since they are changed in place");
    requireInRange("the width of winSize", winSize.width, 1, largestHalf);
    requireInRange("the height of winSize", winSize.height, 1, largestHalf);
    GPUFEAT_REQUIRE(size.width >= 2 * winSize.width + 5 && size.height >= 2 * winSize.height + 5 &&
                        std::max(size.width, size.height) <= 1 << 22,
                    "image is %dx%d; for this winSize it must be at least %dx%d, and at most 2^22 a side",
                    size.width, size.height, 2 * winSize.width + 5, 2 * winSize.height + 5);
    if (!corners.isUMat() && !corners.isGpuMat())
        checkInside(points, size);
    runCall({}, {source, points.array()}, {corners}, [&](Call& call) {
        Job& job = call.job();
        const DeviceImage pixels = bound(job, source);
        const DeviceRows given = boundCorners(job, points);
        // Each group reads and writes only its own point, so one on the device is refined where it is.
        const std::optional<DeviceRows> inPlace = job.device().locate(corners, ACCESS_RW);
        const DeviceRows refined = inPlace ? given : points.outputLikeThis(call, corners);
        SubpixelParams p = subpixelParamsFor(pixels, winSize, zeroZone, criteria);
        p.points.rows = given.layout();
        p.refined.rows = refined.layout();
        job.launch(source.type() == CV_8UC1 ? kernel::refineCornersInBytes : kernel::refineCornersInFloats,
                   {points.count()}, pixels.rows.buffer, nullptr, given.buffer, refined.buffer, p);
    });
}

} // namespace cv::gpufeat
