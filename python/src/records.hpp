// Lists of keypoints and matches, as objects and as matrices.
#pragma once

#include "values.hpp"

namespace cv::gpufeat::python {

/// From a sequence of objects with KeyPoint's fields, or from an array with a row for each.
std::vector<KeyPoint> keypointsFrom(nb::handle object);

/// See #KeypointColumn.
Mat rowsOf(const std::vector<KeyPoint>& keypoints);
/// See #TemplateMatchColumn and #ModelMatchColumn.
Mat rowsOf(const std::vector<TemplateMatch>& matches, int columns = TEMPLATE_MATCH_COLUMNS);

struct MatchTable {
    Mat indices;
    Mat distances;
    Mat images;
};

/// A row for each match. Its indices are those of the query, the train row and the image.
MatchTable tableOf(const std::vector<DMatch>& matches);
MatchTable tableOf(const std::vector<std::vector<DMatch>>& matches);
/// A row of `k` for each query, padded as BFMatcher::knnMatchAsync does.
MatchTable neighbourTableOf(const std::vector<std::vector<DMatch>>& neighbours, int k);

} // namespace cv::gpufeat::python
