#include "ops/template_search/stages.hpp"

#include "ops/template_search/kernels.hpp"
#include "ops/template_search/pose_stages.hpp"

namespace cv::gpufeat::impl {
namespace {

/// Also tells `choice` of the map.
CandidateList listPeaksOfMap(Job& job, int method, const SearchedArrays& arrays, ChoiceParams& choice) {
    const ScoreSettings scoring{method};
    const Size size = mapSizeOf(arrays.image.size, arrays.templ.size, scoring.sameSize);
    const DeviceRows map = job.scratchRows(alignSize(size.width * sizeof(float), 16), size.height);
    enqueueScoreMaps(job, scoring, arrays.image, {{arrays.templ, arrays.mask, map}});

    choice.map = {size.width, size.height};
    choice.mapRows = map.layout();
    choice.isDistance = method == TM_SQDIFF_NORMED;
    // No two peaks are neighbours.
    const CandidateList list{job.scratch<Candidate>(size_t{1} * divUp(size.width, 2) * divUp(size.height, 2)),
                             job.zeroedScratch<uint>(1), map.buffer};
    job.launch(kernel::listMapPeaks, planeGrid(size.width, size.height), map.buffer, choice, list.entries,
               list.length);
    return list;
}

} // namespace

void enqueueSearch(Job& job, const TemplateSearchSettings& settings, const SearchedArrays& arrays, int fields,
                   DeviceRows rows, DeviceRows count) {
    // Several candidates may settle on one pose.
    constexpr double mostOverlapOfPoses = 0.95;
    ChoiceParams choice{};
    choice.templ = {arrays.templ.size.width, arrays.templ.size.height};
    choice.minScore = static_cast<float>(settings.minScore);
    choice.maxOverlap = static_cast<float>(
        !arrays.parts.empty() ? std::min(settings.maxOverlap, mostOverlapOfPoses) : settings.maxOverlap);
    choice.maxMatches = settings.maxMatches;
    choice.isFullCircle = settings.isFullCircle();
    choice.minDegrees = static_cast<float>(settings.minAngle);
    choice.maxDegrees = static_cast<float>(settings.maxAngle);
    choice.regionLeft = arrays.corner.x;
    choice.regionTop = arrays.corner.y;
    choice.fields = fields;
    choice.matchRows = rows.layout();
    choice.countOffset = count.offset;
    const auto keptPoses = job.scratch<Placed>(settings.maxMatches);
    const CandidateList list = !arrays.parts.empty() ? listPoses(job, settings, arrays.image, arrays.parts)
                                                     : listPeaksOfMap(job, settings.method, arrays, choice);
    job.launch(kernel::chooseMatches, {1}, list.entries, list.length, list.source, choice, keptPoses,
               rows.buffer, count.buffer);
}

} // namespace cv::gpufeat::impl
