#include "ops/matching/window_calls.hpp"

#include "ops/matching/checks.hpp"
#include "ops/matching/device_matches.hpp"
#include "primitives/features/device_features.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

MatchInput inputInWindows(int norm, DescriptorFormat format, Side queries, DeviceRows windows, int columns,
                          const FeatureBlock& features) {
    queries.setWindows(windows, columns);
    MatchInput input{norm, format, queries, Side::ofFeatures(features, 1, true)};
    input.searchRadius = 1; // Any but 0 has the kernels look at the points.
    return input;
}

WindowCall::WindowCall(MatcherSettings settings, InputArray queryDescriptors, InputArray windows,
                       const MatchFilter& filter)
    : settings_(settings), filter_(filter), queries_(queryDescriptors, "queryDescriptors"),
      windows_(Array(windows, "windows").asFloats()) {
    checkFilter(filter);
    filter_.mutual |= settings.crossCheck;
    GPUFEAT_REQUIRE(filter.searchRadius == 0,
                    "the filter has a searchRadius; it must be 0, since the windows take its place");
    const auto [columns, rows] = windows_.size();
    GPUFEAT_REQUIRE(rowsOf(windows_) == rowsOf(queries_) &&
                        (windows_.empty() ||
                         (windows_.type() == CV_32FC1 && (columns == 3 || columns == 4 || columns == 6))),
                    "windows has %d rows of %d %s; it must have 3, 4 or 6 columns of one channel for each of "
                    "the %d queries",
                    rows, columns, typeToString(windows_.type()).c_str(), rowsOf(queries_));
}

MatchInput WindowCall::bind(Job& job, DescriptorFormat format, const FeatureBlock& features) const {
    return inputInWindows(settings_.norm, format, Side::joining(job, {queries_}, format), windows_.bind(job),
                          std::max(windows_.size().width, 3), features);
}

std::vector<DMatch> WindowCall::run(const std::vector<KeyPoint>& keypoints,
                                    InputArray trainDescriptors) const {
    const Array train(trainDescriptors, "trainDescriptors");
    const DescriptorFormat format = CommonFormat(settings_.norm)
                                        .add({queries_}, "queryDescriptors")
                                        .add({train}, "trainDescriptors")
                                        .get();
    Job job(chooseTarget(settings_, residenceOf({queries_, train}, {windows_})));
    return filterBlocking(job, bind(job, format, uploadFeatures(job, keypoints, train, "trainDescriptors")),
                          filter_)[0];
}

void WindowCall::enqueue(const DeviceFeatures& features, int image, DeviceMatches& matches,
                         const Queue& queue) const {
    const FeatureBlock block = features.state().blockOf(image);
    const DescriptorFormat format = CommonFormat(settings_.norm)
                                        .add({queries_}, "queryDescriptors")
                                        .add(block.layout, "trainFeatures")
                                        .get();
    Job job(targetOfResults({{features.state(), "trainFeatures"}}, settings_, queue));
    const MatchInput input = bind(job, format, block);
    features.state().readyFor(job.target().queue);
    enqueueFilter(job, input, filter_, matches);
    matches.state().pairs = {{0, image}};
    features.state().addReader(job.mark());
}

} // namespace cv::gpufeat::impl
