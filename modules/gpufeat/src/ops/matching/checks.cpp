#include "ops/matching/checks.hpp"

#include "ops/matching/sides.hpp"
#include "runtime/require.hpp"

#include <opencv2/core/check.hpp>

namespace cv::gpufeat::impl {
namespace {

// The squared distance of bytes then fits in 32 bits.
constexpr int maxLength = 65536;
constexpr size_t maxRows = size_t{1} << 30;
// A grid's third dimension.
constexpr int maxPairs = 65535;

} // namespace

std::string nameInList(const char* list, size_t index, size_t count) {
    return count == 1 ? list : format("%s[%zu]", list, index);
}

void checkNorm(int norm) {
    GPUFEAT_REQUIRE(norm == NORM_L1 || norm == NORM_L2 || norm == NORM_L2SQR || norm == NORM_HAMMING ||
                        norm == NORM_HAMMING2,
                    "normType is %d; it must be NORM_L1, NORM_L2, NORM_L2SQR, NORM_HAMMING or NORM_HAMMING2",
                    norm);
}

void checkMaxDistance(float maxDistance) {
    GPUFEAT_REQUIRE(maxDistance >= 0, "maxDistance is %g; it must be 0 or more", maxDistance);
}

void checkFilter(const MatchFilter& filter) {
    GPUFEAT_REQUIRE(filter.ratio >= 0 && filter.ratio <= 1, "ratio is %g; it must be from 0 (no test) to 1",
                    filter.ratio);
    checkMaxDistance(filter.maxDistance);
    GPUFEAT_REQUIRE(filter.searchRadius >= 0, "searchRadius is %g; it must be 0 (no limit) or more",
                    filter.searchRadius);
}

void checkRowCount(size_t rows) {
    GPUFEAT_REQUIRE(rows <= maxRows, "the descriptors of one side need %zu rows; at most %zu are allowed",
                    rows, maxRows);
}

void CommonFormat::add(int length, int type, const char* name, size_t index, size_t count) {
    if (!source_.empty() && length == format_.length && type == format_.depth)
        return;
    const std::string own = nameInList(name, index, count);
    GPUFEAT_REQUIRE(type == CV_8UC1 || type == CV_32FC1, "%s is %s; it must be CV_8UC1 or CV_32FC1",
                    own.c_str(), typeToString(type).c_str());
    GPUFEAT_REQUIRE(source_.empty(), "%s has rows of %d %s, but %s has rows of %d %s; they must be the same",
                    own.c_str(), length, typeToString(type).c_str(), source_.c_str(), format_.length,
                    typeToString(format_.depth).c_str());
    GPUFEAT_REQUIRE(type == CV_8UC1 || (norm_ != NORM_HAMMING && norm_ != NORM_HAMMING2),
                    "%s is CV_32FC1; for a Hamming norm it must be CV_8UC1", own.c_str());
    GPUFEAT_REQUIRE(length <= maxLength, "%s has rows of %d elements; at most %d are allowed", own.c_str(),
                    length, maxLength);
    format_ = {length, type};
    source_ = own;
}

CommonFormat& CommonFormat::add(const std::vector<Array>& images, const char* name) {
    for (size_t i = 0; i < images.size(); ++i)
        if (!images[i].empty())
            add(images[i].size().width, images[i].type(), name, i, images.size());
    return *this;
}

CommonFormat& CommonFormat::add(const FeatureLayout& features, const char* name) {
    const DescriptorFormat own = FeatureBlock::formatOf(features);
    GPUFEAT_REQUIRE(own.length > 0, "%s has no descriptors; it must come from detectAndComputeAsync", name);
    add(own.length, own.depth, name, 0, 1);
    return *this;
}

void checkMatchMasks(const std::vector<Array>& masks, const std::vector<Array>& images, int queryCount) {
    if (masks.empty() || (masks.size() == 1 && masks[0].empty()))
        return;
    GPUFEAT_REQUIRE(masks.size() == images.size(),
                    "masks has %zu elements; it must have none, or one for each of the %zu train images",
                    masks.size(), images.size());
    for (size_t i = 0; i < masks.size(); ++i) {
        const Size expected(rowsOf(images[i]), queryCount);
        const Size size = masks[i].size();
        const bool hasBytes = CV_ELEM_SIZE(masks[i].type()) == 1;
        GPUFEAT_REQUIRE(masks[i].empty() || expected.empty() || (size == expected && hasBytes),
                        "%s is %d rows of %d %s; it must be %d rows (the queries) of %d CV_8UC1",
                        nameInList("mask", i, masks.size()).c_str(), size.height, size.width,
                        typeToString(masks[i].type()).c_str(), expected.height, expected.width);
    }
}

void checkPoints(const std::vector<Array>& lists, const std::vector<int>& counts, const MatchFilter& filter,
                 const char* name) {
    if (filter.searchRadius == 0) {
        GPUFEAT_REQUIRE(
            std::all_of(lists.begin(), lists.end(), [](const Array& list) { return list.empty(); }),
            "%s is given, but searchRadius is 0; it must then be above 0", name);
        return;
    }
    GPUFEAT_REQUIRE(lists.size() == counts.size(),
                    "%s has %zu matrices; with a searchRadius it must have %zu", name, lists.size(),
                    counts.size());
    for (size_t i = 0; i < lists.size(); ++i)
        GPUFEAT_REQUIRE(pointCountOf(lists[i]) == counts[i],
                        "%s is %d rows of %d %s; it must be %d points, or as many rows that start with "
                        "x and y",
                        nameInList(name, i, lists.size()).c_str(), lists[i].size().height,
                        lists[i].size().width, typeToString(lists[i].type()).c_str(), counts[i]);
}

void checkPairs(const std::vector<Vec2i>& pairs, int queryImages, int trainImages) {
    GPUFEAT_REQUIRE(
        pairs.size() <= maxPairs && std::max(queryImages, trainImages) <= maxPairs,
        "there are %zu pairs, %d query images and %d train images; at most %d of each are allowed",
        pairs.size(), queryImages, trainImages, maxPairs);
    for (size_t i = 0; i < pairs.size(); ++i)
        GPUFEAT_REQUIRE(pairs[i][0] >= 0 && pairs[i][0] < queryImages && pairs[i][1] >= 0 &&
                            pairs[i][1] < trainImages,
                        "pairs[%zu] is (%d, %d), but there are %d query images and %d train images", i,
                        pairs[i][0], pairs[i][1], queryImages, trainImages);
}

} // namespace cv::gpufeat::impl
