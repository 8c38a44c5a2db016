#pragma once

// The queries or the train rows, on the device.

#include "ops/matching/kernels/matching.h"
#include "primitives/features/feature_block.hpp"

namespace cv::gpufeat::impl {

/// Which side's sets a column of the table of pairs names.
enum PairColumn { queryColumn = 0, trainColumn = 1 };

/// Sets of descriptors, with room for the same number of rows each.
struct Side {
    DevicePointer<DescriptorRows> rows;
    DevicePointer<Summaries> summaries; // null if every set is full
    DevicePointer<PointRows> points;    // null without a search radius
    SideLayout layout{};
    int setCount = 1;

    /// One set, of all the images' rows.
    static Side joining(Job& job, const std::vector<Array>& images, DescriptorFormat format);
    /// The same for the queries and the train rows, in a single upload if that is quicker.
    static std::pair<Side, Side> joiningBoth(Job& job, const std::vector<Array>& queries,
                                             const std::vector<Array>& trains, DescriptorFormat format);
    /// A set for each image.
    static Side listing(Job& job, const std::vector<Array>& images, DescriptorFormat format);
    static Side ofFeatures(const FeatureBlock& block, int imageCount, bool withPoints);

    /// Takes a matrix of points for each set, or for each pair.
    void setPoints(Job& job, const std::vector<Array>& lists, bool byPair);
    /// Gives each row of the only set a window of that many floats; see RowPlace.
    void setWindows(DeviceRows windows, int columns);
    /// Makes that set the first and only one.
    void narrowTo(int set);
};

RowLayout layoutOf(DeviceRows rows, size_t rowsInSet = 0);

/// The points in a vector of Point2f or a matrix whose rows start with x and y; -1 for anything else.
int pointCountOf(const Array& points);

/// The masks of a collection side by side, or null if there are none.
DeviceRows joinMasks(Job& job, const std::vector<Array>& masks, const std::vector<Array>& images,
                     int queryCount);

} // namespace cv::gpufeat::impl
