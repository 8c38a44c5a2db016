#pragma once

#include "ops/template_search/stages.hpp"

namespace cv::gpufeat::impl {

/// Searches from coarse to fine for each part, and lists the refined poses that reach the lowest score.
CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const DeviceImage& image,
                        const std::vector<SoughtPart>& parts);

} // namespace cv::gpufeat::impl
