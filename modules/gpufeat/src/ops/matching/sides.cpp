#include "ops/matching/sides.hpp"

#include "ops/matching/checks.hpp"
#include "ops/matching/gather.hpp"
#include "ops/matching/tuning.hpp"

namespace cv::gpufeat::impl {
namespace {

int bytesOf(DescriptorFormat format) { return format.length * CV_ELEM_SIZE(format.depth); }

} // namespace

RowLayout layoutOf(DeviceRows rows, size_t rowsInSet) {
    return {rows.offset, rowsInSet * rows.step, rows.step};
}

Side Side::joining(Job& job, const std::vector<Array>& images, DescriptorFormat format) {
    std::vector<Piece> pieces;
    size_t total = 0;
    for (const Array& image : images) {
        pieces.push_back({image, {bytesOf(format), rowsOf(image)}, total});
        total += rowsOf(image);
    }
    checkRowCount(total);
    const DeviceRows rows = gather(job, pieces, total, bytesOf(format));
    Side side;
    side.rows = rows.buffer.as<DescriptorRows>();
    side.layout.rows = layoutOf(rows);
    side.layout.capacity = static_cast<int>(total);
    return side;
}

std::pair<Side, Side> Side::joiningBoth(Job& job, const std::vector<Array>& queries,
                                        const std::vector<Array>& trains, DescriptorFormat format) {
    const auto isSmallOnHost = [&](const std::vector<Array>& images) {
        return images.size() == 1 && images[0].residence() == Residence::host &&
               size_t{2} * rowsOf(images[0]) * bytesOf(format) <= tuning::mostJoinedBytes;
    };
    if (!isSmallOnHost(queries) || !isSmallOnHost(trains))
        return {joining(job, queries, format), joining(job, trains, format)};
    Side query = joining(job, {queries[0], trains[0]}, format);
    Side train = query;
    query.layout.capacity = rowsOf(queries[0]);
    train.layout.capacity = rowsOf(trains[0]);
    train.layout.rows.first += query.layout.capacity * query.layout.rows.step;
    return {query, train};
}

Side Side::listing(Job& job, const std::vector<Array>& images, DescriptorFormat format) {
    if (images.size() == 1)
        return joining(job, images, format);
    std::vector<ListSummary> summaries;
    Side side;
    for (const Array& image : images) {
        summaries.push_back({rowsOf(image), STATUS_COMPLETE, rowsOf(image), rowsOf(image)});
        side.layout.capacity = std::max(side.layout.capacity, rowsOf(image));
    }
    const size_t capacity = side.layout.capacity;
    checkRowCount(images.size() * capacity);
    std::vector<Piece> pieces;
    pieces.reserve(images.size());
    for (const Array& image : images)
        pieces.push_back({image, {bytesOf(format), rowsOf(image)}, pieces.size() * capacity});
    const DeviceRows rows = gather(job, pieces, images.size() * capacity, bytesOf(format));
    side.rows = rows.buffer.as<DescriptorRows>();
    side.layout.rows = layoutOf(rows, capacity);
    side.setCount = static_cast<int>(images.size());
    side.summaries = job.upload(summaries).as<Summaries>();
    side.layout.summaries.setStride = sizeof(ListSummary);
    return side;
}

Side Side::ofFeatures(const FeatureBlock& block, int imageCount, bool withPoints) {
    const FeatureLayout& features = block.layout;
    Side side{block.buffer.as<DescriptorRows>(),
              block.buffer.as<Summaries>(),
              withPoints ? block.buffer.as<PointRows>() : nullptr,
              {},
              imageCount};
    side.layout.rows = {features.firstImage + features.descriptors, features.imageStride,
                        static_cast<Offset>(features.descriptorBytes)};
    side.layout.points = {features.firstImage + features.keypoints, features.imageStride,
                          sizeof(KeypointRow)};
    side.layout.summaries = {features.firstImage, features.imageStride, 0};
    side.layout.capacity = features.capacity;
    return side;
}

void Side::setPoints(Job& job, const std::vector<Array>& lists, bool byPair) {
    const size_t capacity = layout.capacity;
    checkRowCount(lists.size() * capacity);
    std::vector<Piece> pieces;
    pieces.reserve(lists.size());
    for (const Array& list : lists)
        pieces.push_back({list, {sizeof(Point2f), pointCountOf(list)}, pieces.size() * capacity});
    const DeviceRows gathered = gather(job, pieces, lists.size() * capacity, sizeof(Point2f));
    points = gathered.buffer.as<PointRows>();
    layout.points = layoutOf(gathered, capacity);
    layout.pointsByPair = byPair;
}

void Side::setWindows(DeviceRows windows, int columns) {
    points = windows.buffer.as<PointRows>();
    layout.points = layoutOf(windows);
    layout.pointsByPair = true;
    layout.windowColumns = columns;
}

void Side::narrowTo(int set) {
    layout.rows.first += set * layout.rows.setStride;
    layout.summaries.first += set * layout.summaries.setStride;
    if (!layout.pointsByPair)
        layout.points.first += set * layout.points.setStride;
    setCount = 1;
}

int pointCountOf(const Array& points) {
    const Size size = points.size();
    if (points.empty())
        return 0;
    if (points.type() == CV_32FC2 && (size.width == 1 || size.height == 1))
        return size.area();
    return points.type() == CV_32FC1 && size.width >= 2 ? size.height : -1;
}

DeviceRows joinMasks(Job& job, const std::vector<Array>& masks, const std::vector<Array>& images,
                     int queryCount) {
    if (std::all_of(masks.begin(), masks.end(), [](const Array& mask) { return mask.empty(); }))
        return {};
    std::vector<Piece> pieces;
    size_t columns = 0;
    for (size_t i = 0; i < images.size(); ++i) {
        const Size size(rowsOf(images[i]), queryCount);
        pieces.push_back(
            {masks[i].empty() ? Array(Mat(size, CV_8U, Scalar(1)), "mask") : masks[i], size, 0, columns});
        columns += size.width;
    }
    return gather(job, pieces, queryCount, columns);
}

} // namespace cv::gpufeat::impl
