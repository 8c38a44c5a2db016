#include "ops/corners/existing_points.hpp"

#include "runtime/require.hpp"

#include <opencv2/gpufeat/device_features.hpp>

namespace cv::gpufeat::impl {

namespace {

Array checkedFloats(const Array& points) {
    if (points.empty())
        return points;
    const auto [columns, rows] = points.size();
    const int channels = CV_MAT_CN(points.type());
    GPUFEAT_REQUIRE((channels == 2 && (rows == 1 || columns == 1)) ||
                        (channels == 1 && (columns == 2 || columns == KEYPOINT_COLUMNS)),
                    "points has %d rows and %d columns of %s; it must be one row or column of 2 channels, or "
                    "have 2 or %d columns of 1 channel",
                    rows, columns, typeToString(points.type()).c_str(), KEYPOINT_COLUMNS);
    return points.asFloats();
}

} // namespace

ExistingPoints::ExistingPoints(InputArray points) : points_(checkedFloats({points, "points"})) {}

int ExistingPoints::count() const {
    if (points_.empty())
        return 0;
    return isOneRow() ? points_.size().width : points_.size().height;
}

DeviceRows ExistingPoints::bind(Job& job) const {
    DeviceRows rows = points_.bind(job);
    if (isOneRow())
        rows.step = sizeof(Point2f);
    return rows;
}

} // namespace cv::gpufeat::impl
