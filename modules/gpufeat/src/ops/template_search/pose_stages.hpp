#pragma once

#include "ops/template_search/stages.hpp"

namespace cv::gpufeat::impl {

/// Searches from coarse to fine, and lists the refined poses that reach the lowest score.
CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays);

} // namespace cv::gpufeat::impl
