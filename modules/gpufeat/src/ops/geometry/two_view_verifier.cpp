#include <opencv2/gpufeat/geometry.hpp>
#include <opencv2/gpufeat/scope.hpp>

#include "ops/geometry/batches.hpp"
#include "ops/geometry/kernels.hpp"
#include "ops/geometry/one_model.hpp"
#include "ops/matching/checks.hpp"
#include "ops/matching/device_matches.hpp"
#include "ops/matching/pair_calls.hpp"
#include "primitives/features/device_features.hpp"
#include "runtime/configurable.hpp"
#include "runtime/device_choice.hpp"

#include <optional>

namespace cv::gpufeat {
namespace impl {
namespace {

struct VerifierSettings : Placement {
    int model = MODEL_AUTO;
    double maxError = 0;
    int minInliers = 0;
    double confidence = 0;
    int maxIterations = 0;

    Effort effort() const {
        Effort chosen = effortFor(RANSAC, maxError, confidence, maxIterations);
        chosen.fewestPoints = std::max(minInliers, sampleSizeFor(model));
        return chosen;
    }

    void checkEach() const {
        requireInRange("model", model, MODEL_AUTO, MODEL_ESSENTIAL);
        GPUFEAT_REQUIRE(maxError > 0 && maxError <= 1e9,
                        "maxError is %g; it must be above 0, and at most 1e9", maxError);
        requireInRange("minInliers", minInliers, 0, INT_MAX);
        requireInRange("maxIterations", maxIterations, 1, INT_MAX);
        effort();
    }

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("model", model);
        visit("maxError", maxError);
        visit("minInliers", minInliers);
        visit("confidence", confidence);
        visit("maxIterations", maxIterations);
    }
};

/// Appends the first two columns of a list as that type.
template <class Row>
void appendPairsOfNumbers(const Array& list, const char* name, size_t position, std::vector<Row>& all) {
    const Mat rows = listRowsOf(list);
    if (rows.empty())
        return;
    const bool isTransposed = rows.rows <= 3 && rows.cols > 7;
    GPUFEAT_REQUIRE(
        rows.cols >= 2 && !isTransposed,
        "%s[%zu] has %d rows of %d; each point or match must have a row that starts with two numbers", name,
        position, rows.rows, rows.cols);
    const Mat_<typename DataType<Row>::channel_type> numbers = rows;
    for (int i = 0; i < numbers.rows; ++i)
        all.emplace_back(numbers(i, 0), numbers(i, 1));
}

/// At least the rows of all lists, whichever way they lie.
size_t mostRowsOf(const std::vector<Array>& lists) {
    size_t rows = 0;
    for (const Array& list : lists)
        rows += std::max(list.size().width, list.size().height);
    return rows;
}

void verifyOnHost(const VerifierSettings& settings, const std::vector<Array>& points,
                  const std::vector<Vec2i>& pairs, const std::vector<Array>& matches, InputArray cameras,
                  std::vector<TwoViewGeometry>& geometries) {
    const int images = static_cast<int>(points.size());
    GPUFEAT_REQUIRE(matches.size() == pairs.size(),
                    "there are %zu pairs and %zu lists of matches; each pair must have one", pairs.size(),
                    matches.size());
    checkPairs(pairs, images, images);
    Batch batch{{}, {}, camerasOf(cameras, images, settings.model == MODEL_ESSENTIAL), {}};
    std::vector<Point2f> places;
    places.reserve(mostRowsOf(points) + 1);
    std::vector<size_t> starts = {0};
    for (const Array& list : points) {
        appendPairsOfNumbers(list, "points", starts.size() - 1, places);
        starts.push_back(places.size());
    }
    static_assert(sizeof(ListSummary) == sizeof(Vec4i) && sizeof(MatchRow) == sizeof(Vec4i));
    std::vector<Vec4i> lists;
    lists.reserve(mostRowsOf(matches) + pairs.size());
    size_t resultBytes = 0;
    for (size_t i = 0; i < pairs.size(); ++i) {
        const size_t first = lists.size();
        lists.emplace_back();
        appendPairsOfNumbers(matches[i], "matches", i, lists);
        const int count = static_cast<int>(lists.size() - first - 1);
        lists[first] = {count, STATUS_COMPLETE, count, count};
        PairSource source{{}, first * sizeof(Vec4i), resultBytes, {}, {pairs[i][0], pairs[i][1]}, 0};
        for (int side = 0; side < 2; ++side) {
            const int image = pairs[i][side];
            source.points[side] = starts[image] * sizeof(Point2f);
            source.rows[side] = static_cast<int>(starts[image + 1] - starts[image]);
            for (size_t row = first + 1; row < lists.size(); ++row)
                GPUFEAT_REQUIRE(lists[row][side] >= 0 && lists[row][side] < source.rows[side],
                                "matches[%zu] names point %d of image %d, which has %d", i, lists[row][side],
                                image, source.rows[side]);
        }
        batch.sources.push_back(source);
        batch.capacities.push_back(count);
        resultBytes += resultBytesFor(count);
    }
    geometries.resize(pairs.size());
    if (pairs.empty())
        return;
    places.emplace_back(); // so that there is a buffer
    runJob(chooseTarget(settings, residenceOf(points, matches)), [&](Job& job) {
        const DeviceBytes uploaded = job.upload(places).as<uchar>();
        batch.buffers = {nullptr,
                         {0, 0, {sizeof(Point2f), sizeof(Point2f)}, 0},
                         {uploaded, uploaded},
                         job.upload(lists).as<uchar>()};
        const DeviceBytes results = job.scratch(resultBytes);
        enqueueBatch(job, settings.model, settings.effort(), batch, results);
        const uchar* fetched = job.fetch(results, 0, resultBytes).get();
        for (size_t i = 0; i < pairs.size(); ++i)
            geometries[i] = geometryAt(fetched + batch.sources[i].result, settings.model);
    });
}

/// One side's points on the device, for each of its images.
struct PointLists {
    DeviceBytes buffer;
    Offset first;
    Offset stride;
    Offset step;
    int capacity;
};

PointLists keypointsOf(const FeatureBlock& block) {
    return {block.buffer, block.layout.firstImage + block.layout.keypoints, block.layout.imageStride,
            sizeof(KeypointRow), block.layout.capacity};
}

const std::vector<Vec2i>& pairsOf(const DeviceMatches& matches) {
    GPUFEAT_REQUIRE(matches.pairCount() > 0, "matches holds no pairs; it must come from matchFeaturesAsync");
    return matches.state().pairs;
}

/// @param pairs The images of the two sides, for the first lists of `matches`.
void enqueueOnDevice(Job& job, int kind, const Effort& effort, const std::array<PointLists, 2>& sides,
                     const std::array<std::vector<Camera>, 2>& cameras, const std::vector<Vec2i>& pairs,
                     const DeviceMatches& matches, std::initializer_list<NamedLists> inputs,
                     DeviceGeometry& geometry) {
    const ListLayout& given = matches.state().layout();
    const size_t stride = resultBytesFor(given.capacity);
    Batch batch{
        {},
        std::vector<int>(pairs.size(), given.capacity),
        cameras[0],
        {nullptr,
         {0, 0, {sides[0].step, sides[1].step}, kind == KIND_POSE && !matches.state().queriesAreWindows},
         {sides[0].buffer, sides[1].buffer},
         matches.state().buffer()}};
    batch.cameras.insert(batch.cameras.end(), cameras[1].begin(), cameras[1].end());
    for (size_t i = 0; i < pairs.size(); ++i)
        batch.sources.push_back(
            {{sides[0].first + pairs[i][0] * sides[0].stride, sides[1].first + pairs[i][1] * sides[1].stride},
             i * given.listStride,
             i * stride,
             {sides[0].capacity, sides[1].capacity},
             {pairs[i][0], static_cast<int>(cameras[0].size()) + pairs[i][1]},
             0});
    for (const NamedLists& input : inputs)
        input.lists.readyFor(job.target().queue);
    geometry.state().kind = kind;
    geometry.state().pairs = pairs;
    geometry.state().fill(
        job.target(), {static_cast<int>(pairs.size()), given.capacity, stride, 1, {}},
        [&](DeviceBytes results) { enqueueBatch(job, kind, effort, std::move(batch), results); });
    for (const NamedLists& input : inputs)
        input.lists.addReader(job.mark());
}

class TwoViewVerifierImpl final : public Configurable<TwoViewVerifier, VerifierSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.TwoViewVerifier"; }

    void verify(InputArrayOfArrays points, const std::vector<Vec2i>& pairs, InputArrayOfArrays matches,
                std::vector<TwoViewGeometry>& geometries, InputArray cameras) const override {
        const VerifierSettings now = settings();
        // Arrays on a GPU are read with this object's device.
        std::optional<DeviceScope> scope;
        if (now.device != ANY_DEVICE)
            scope.emplace(static_cast<Backend>(now.backend), now.device);
        verifyOnHost(now, Array::listOf(points, "points"), pairs, Array::listOf(matches, "matches"), cameras,
                     geometries);
    }

    void verifyAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                     const DeviceMatches& matches, DeviceGeometry& geometry, InputArray cameras,
                     InputArray trainCameras, const Queue& queue) const override {
        const VerifierSettings now = settings();
        const std::array<PointLists, 2> sides = {keypointsOf(firstBlockOf(queryFeatures, "queryFeatures")),
                                                 keypointsOf(firstBlockOf(trainFeatures, "trainFeatures"))};
        GPUFEAT_REQUIRE(!matches.state().queriesAreWindows,
                        "matches came from matchInWindowsAsync; they must come from matchFeaturesAsync");
        checkPairs(pairsOf(matches), queryFeatures.imageCount(), trainFeatures.imageCount());
        const bool needsIntrinsics = now.model == MODEL_ESSENTIAL;
        const std::array<std::vector<Camera>, 2> both = {
            camerasOf(cameras, queryFeatures.imageCount(), needsIntrinsics),
            camerasOf(trainCameras.empty() ? cameras : trainCameras, trainFeatures.imageCount(),
                      needsIntrinsics)};
        const std::initializer_list<NamedLists> inputs = {{queryFeatures.state(), "queryFeatures"},
                                                          {trainFeatures.state(), "trainFeatures"},
                                                          {matches.state(), "matches"}};
        Job job(targetOfResults(inputs, now, queue));
        enqueueOnDevice(job, now.model, now.effort(), sides, both, pairsOf(matches), matches, inputs,
                        geometry);
    }

    void matchGuidedAsync(const DeviceFeatures& queryFeatures, const DeviceFeatures& trainFeatures,
                          const DeviceGeometry& geometry, int normType, DeviceMatches& matches,
                          const MatchFilter& filter, const Queue& queue) const override {
        const VerifierSettings now = settings();
        DeviceGeometry::State& found = geometry.state();
        GPUFEAT_REQUIRE(
            geometry.pairCount() > 0 && found.kind < KIND_ESSENTIAL,
            "geometry has no H or F; it must come from verifyAsync, with any model but MODEL_ESSENTIAL");
        const FeatureBlock block = firstBlockOf(queryFeatures, "queryFeatures");
        targetOfResults({{queryFeatures.state(), "queryFeatures"}, {found, "geometry"}}, now, queue);
        MatchFilter within = filter;
        within.searchRadius = static_cast<float>(now.maxError);
        const auto writeGuides = [&](Job& job, DevicePointer<Vec4f> guides) {
            const FeatureLayout& layout = block.layout;
            const GuideParams p{layout.firstImage,   layout.imageStride,        layout.keypoints,
                                sizeof(KeypointRow), found.layout().listStride, layout.capacity};
            found.readyFor(job.target().queue);
            job.launch(kernel::guideFeatures,
                       {divUp(layout.capacity, GEOMETRY_THREADS), geometry.pairCount()}, block.buffer,
                       job.upload(found.pairs).as<int>(), found.buffer(), p, guides);
            found.addReader(job.mark());
        };
        enqueueFeatureMatching({now, normType, false}, queryFeatures, trainFeatures, within, found.pairs,
                               noArray(), matches, queue, writeGuides);
    }

    void setModel(TwoViewModel model) override { set(&VerifierSettings::model, model); }
    TwoViewModel getModel() const override { return static_cast<TwoViewModel>(settings().model); }
    void setMaxError(double maxError) override { set(&VerifierSettings::maxError, maxError); }
    double getMaxError() const override { return settings().maxError; }
    void setMinInliers(int minInliers) override { set(&VerifierSettings::minInliers, minInliers); }
    int getMinInliers() const override { return settings().minInliers; }
    void setConfidence(double confidence) override { set(&VerifierSettings::confidence, confidence); }
    double getConfidence() const override { return settings().confidence; }
    void setMaxIterations(int maxIterations) override {
        set(&VerifierSettings::maxIterations, maxIterations);
    }
    int getMaxIterations() const override { return settings().maxIterations; }
};

} // namespace
} // namespace impl

using namespace impl;

Ptr<gpufeat::TwoViewVerifier> TwoViewVerifier::create(TwoViewModel model, double maxError, int minInliers,
                                                      double confidence, int maxIterations) {
    return makePtr<TwoViewVerifierImpl>(
        VerifierSettings{{}, model, maxError, minInliers, confidence, maxIterations});
}

void solvePnPRansacAsync(InputArray objectPoints, const DeviceFeatures& features,
                         const DeviceMatches& matches, InputArray cameraMatrix, InputArray distCoeffs,
                         DeviceGeometry& geometry, int iterationsCount, float reprojectionError,
                         double confidence, const Queue& queue) {
    const Array places(objectPoints, "objectPoints");
    const Size size = places.size();
    const bool isOneRow = places.type() == CV_32FC3 && size.height == 1;
    GPUFEAT_REQUIRE(!places.empty() && (isOneRow || (CV_MAT_DEPTH(places.type()) == CV_32F &&
                                                     size.width * CV_MAT_CN(places.type()) == 3)),
                    "objectPoints is %dx%d %s; it must have a row of three CV_32F for each descriptor",
                    size.width, size.height, typeToString(places.type()).c_str());
    const PointLists seen = keypointsOf(firstBlockOf(features, "features"));
    const int image = features.state().checked(pairsOf(matches)[0][matches.state().queriesAreWindows]);
    Effort effort = effortFor(RANSAC, reprojectionError, confidence, iterationsCount);
    effort.fewestPoints = sampleSizeFor(KIND_POSE);
    const std::vector<Camera> cameras(image + 1, Intrinsics(cameraMatrix, distCoeffs).onDevice());
    const std::initializer_list<NamedLists> inputs = {{features.state(), "features"},
                                                      {matches.state(), "matches"}};
    Job job(targetOfResults(inputs, {}, queue));
    const DeviceRows rows = places.bind(job);
    const PointLists known{rows.buffer, rows.offset, 0, isOneRow ? sizeof(Point3f) : rows.step,
                           isOneRow ? size.width : size.height};
    enqueueOnDevice(job, KIND_POSE, effort, {known, seen}, {cameras, cameras}, {{0, image}}, matches, inputs,
                    geometry);
}

} // namespace cv::gpufeat
