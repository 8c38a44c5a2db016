#include "primitives/features/point_list.hpp"

#include "runtime/require.hpp"

#include <opencv2/gpufeat/device_features.hpp>

namespace cv::gpufeat::impl {

PointList::PointList(const Array& points, const char* name) {
    if (points.empty())
        return;
    const auto [columns, rows] = points.size();
    const int channels = CV_MAT_CN(points.type());
    GPUFEAT_REQUIRE((channels == 2 && (rows == 1 || columns == 1)) ||
                        (channels == 1 && (columns == 2 || columns == KEYPOINT_COLUMNS)),
                    "%s has %d rows and %d columns of %s; it must be one row or column of 2 channels, or "
                    "have 2 or %d columns of 1 channel",
                    name, rows, columns, typeToString(points.type()).c_str(), KEYPOINT_COLUMNS);
    points_ = points.asFloats();
}

DeviceRows PointList::bind(Job& job) const {
    DeviceRows rows = points_.bind(job);
    if (isOneRow())
        rows.step = sizeof(Point2f);
    return rows;
}

DeviceRows PointList::outputLikeThis(Call& call, OutputArray output) const {
    const bool hasColumns = CV_MAT_CN(output.fixedType() ? output.type() : points_.type()) == 1;
    const Size size = hasColumns ? Size(2, count()) : isOneRow() ? Size(count(), 1) : Size(1, count());
    DeviceRows rows = call.summary(output, size, hasColumns ? CV_32FC1 : CV_32FC2);
    if (size.height == 1)
        rows.step = sizeof(Point2f);
    return rows;
}

} // namespace cv::gpufeat::impl
