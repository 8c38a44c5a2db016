#pragma once

// What the matcher refuses.

#include "primitives/features/feature_block.hpp"

#include <opencv2/gpufeat/matcher.hpp>

namespace cv::gpufeat::impl {

inline int rowsOf(const Array& descriptors) { return descriptors.empty() ? 0 : descriptors.size().height; }

/// An element's name in a message, such as "masks[2]"; that of a list of one has no index.
std::string nameInList(const char* list, size_t index, size_t count);

void checkNorm(int norm);
void checkMaxDistance(float maxDistance);
void checkFilter(const MatchFilter& filter);
/// Refuses more rows on one side than kernels can number.
void checkRowCount(size_t rows);

/// The format that all the descriptors of a call must share, and that must suit its norm.
class CommonFormat {
public:
    explicit CommonFormat(int norm) : norm_(norm) {}

    /// Empty matrices have any format.
    CommonFormat& add(const std::vector<Array>& images, const char* name);
    CommonFormat& add(const FeatureLayout& features, const char* name);
    DescriptorFormat get() const { return format_; }

private:
    void add(int length, int type, const char* name, size_t index, size_t count);

    int norm_;
    DescriptorFormat format_{1, CV_8U};
    std::string source_; // who set the format; empty until someone has
};

/// Masks are none, or one for each image, any of which may be empty.
void checkMatchMasks(const std::vector<Array>& masks, const std::vector<Array>& images, int queryCount);

/// Points are given for a search radius and only then, and list i has `counts[i]` of them.
void checkPoints(const std::vector<Array>& lists, const std::vector<int>& counts, const MatchFilter& filter,
                 const char* name);

void checkPairs(const std::vector<Vec2i>& pairs, int queryImages, int trainImages);

} // namespace cv::gpufeat::impl
