#include "ops/tracking/tracked_frame.hpp"

#include "ops/corners/good_features_stages.hpp"
#include "ops/geometry/batches.hpp"
#include "ops/geometry/one_model.hpp"
#include "ops/tracking/kernels.hpp"
#include "ops/tracking/subpixel.hpp"
#include "primitives/image/import.hpp"

#include <opencv2/gpufeat/geometry.hpp>

namespace cv::gpufeat::impl {
namespace {

static_assert(offsetof(TrackHeader, count) == offsetof(TrackHeader, firstNew) + sizeof(int) &&
              sizeof(TrackHeader) % 16 == 0);

constexpr int leastInliers = 15;
constexpr double confidence = 0.99;
constexpr int mostSamples = 1000;

/// Only the view's own pixels count, whatever its type.
void buildPyramids(Job& job, const Pyramids& pyramids, const std::vector<Array>& images,
                   const InputRange& range) {
    for (size_t i = 0; i < images.size(); ++i) {
        const GrayBatch grey = importBatch(job, {images[i]}, range);
        const DeviceRows rows{grey.buffer, grey.layout.first + grey.layout.level.origin,
                              static_cast<size_t>(grey.layout.level.pitch)};
        pyramids.from(i).import(job, {Array(rows, images[i].size(), CV_8UC1)}, 0, 1);
    }
    pyramids.reduce(job, static_cast<int>(images.size()), static_cast<int>(images.size()));
}

Array greyImageOf(const Pyramids& pyramids) {
    const Result level = pyramids.level(0);
    return {level.onDevice, level.size, level.type};
}

} // namespace

/// The launches of one frame.
class TrackedFrame::Stages {
public:
    Stages(Job& job, const TrackedFrame& frame, DeviceBytes buffer, const TrackerSettings& settings,
           const TrackerImages& images)
        : job_(job), settings_(settings), images_(images), cameras_(static_cast<int>(images.frames.size())),
          later_(buffer), pyramids_{buffer, frame.shape_, cameras_ * frame.trackStride()} {
        p_.laterStride = frame.trackStride();
        p_.laterCapacity = frame.capacity_;
        buildPyramids(job, pyramids_, images.frames.images, settings.inputRange);
        for (const Array& mask : images.frames.masks)
            masks_.emplace_back(mask.bind(job), mask.size(), CV_8UC1);
    }

    void followTracks(const TrackedFrame& frame) {
        earlier_ = frame.lists.buffer();
        p_.earlierStride = frame.trackStride();
        p_.earlierCapacity = frame.capacity_;
        p_.survivorStride = sizeof(ListSummary) + p_.earlierCapacity * sizeof(MatchRow);
        found_ = job_.scratch<Vec2f>(size_t{1} * cameras_ * p_.earlierCapacity);
        survivors_ = job_.scratch(cameras_ * p_.survivorStride);
        flow(pyramidsOf(frame), pyramids_, pointsIn(earlier_, p_.earlierStride),
             {{found_.as<uchar>(), 0, sizeof(Vec2f)}, p_.earlierCapacity * sizeof(Vec2f)},
             p_.earlierCapacity);
        forMaskedCameras([&](int first, int count, DeviceRows mask) {
            job_.launch(kernel::listSurvivors, {count}, found_, mask.buffer, mask.layout(), first, survivors_,
                        p_);
        });
    }

    void rejectOutliers() {
        const int rows = p_.earlierCapacity;
        p_.inlierStride = resultBytesFor(rows);
        inliers_ = job_.scratch(cameras_ * p_.inlierStride);
        Batch batch{{},
                    std::vector<int>(cameras_, rows),
                    images_.cameras,
                    {nullptr,
                     {0, 0, {sizeof(TrackRow), sizeof(Vec2f)}, 0},
                     {earlier_, found_.as<uchar>()},
                     survivors_}};
        for (int i = 0; i < cameras_; ++i)
            batch.sources.push_back({{i * p_.earlierStride + sizeof(TrackHeader), sizeof(Vec2f) * i * rows},
                                     i * p_.survivorStride,
                                     i * p_.inlierStride,
                                     {rows, rows},
                                     {i, i},
                                     0});
        // With sizes, slow motion near the border could be taken for a watermark.
        for (Camera& camera : batch.cameras)
            camera.width = camera.height = 0;
        Effort effort = effortFor(RANSAC, settings_.maxModelError, confidence, mostSamples);
        effort.fewestPoints = leastInliers;
        enqueueBatch(job_, settings_.model, effort, std::move(batch), inliers_);
    }

    void keepTracks() {
        job_.launch(kernel::keepTracks, {divUp(p_.laterCapacity, TRACK_THREADS), cameras_}, earlier_, found_,
                    survivors_, inliers_, later_, p_);
    }

    void startTracks() {
        Frames frames{{}, masks_};
        std::vector<PointList> live;
        live.reserve(cameras_);
        for (int i = 0; i < cameras_; ++i) {
            frames.images.push_back(greyImageOf(pyramids_.from(i)));
            const DeviceRows rows{later_, i * p_.laterStride + sizeof(TrackHeader), sizeof(TrackRow)};
            live.emplace_back(Array(rows, {2, p_.laterCapacity}, CV_32F), "the tracks");
        }
        const FeatureLayout layout = FeatureBlock::layoutFor(p_.laterCapacity, {});
        const FeatureBlock corners{job_.scratch(layout.imageStride * cameras_), layout};
        enqueueGoodFeatures(job_.target(), settings_.corners(), frames, live, corners);
        job_.launch(kernel::startTracks, {cameras_}, corners.buffer, layout, later_, p_);
    }

    void refineNewTracks() {
        const Result grey = pyramids_.level(0);
        SubpixelParams p = subpixelParamsFor({grey.onDevice, grey.size, grey.type},
                                             {settings_.refinementRadius, settings_.refinementRadius},
                                             {-1, -1}, settings_.flow().criteria);
        p.imageStride = pyramids_.shape.bytes();
        p.points = p.refined = {{sizeof(TrackHeader), sizeof(TrackRow)}, p_.laterStride};
        p.range = offsetof(TrackHeader, firstNew);
        p.hasRange = true;
        // Otherwise neighbours could slide onto one corner.
        if (settings_.minDistance >= 1)
            p.farthest = static_cast<float>(settings_.minDistance / 4);
        forMaskedCameras([&](int first, int count, DeviceRows mask) {
            p.firstCamera = first;
            p.mask = mask.layout();
            job_.launch(kernel::refineCornersInBytes, {p_.laterCapacity, count}, later_, mask.buffer, later_,
                        later_, p);
        });
    }

    void followIntoRightImages() {
        const Pyramids right{job_.scratch(cameras_ * pyramids_.shape.bytes()), pyramids_.shape};
        buildPyramids(job_, right, images_.rightImages, settings_.inputRange);
        flow(pyramids_, right, pointsIn(later_, p_.laterStride),
             pointsIn(later_, p_.laterStride, offsetof(TrackRow, right)), p_.laterCapacity);
    }

private:
    /// Each mask is a buffer of its own, so cameras share a launch only if there are none.
    template <class Launch>
    void forMaskedCameras(const Launch& launch) {
        if (std::all_of(masks_.begin(), masks_.end(), [](const Array& mask) { return mask.empty(); }))
            return launch(0, cameras_, DeviceRows());
        for (int camera = 0; camera < cameras_; ++camera)
            launch(camera, 1, masks_[camera].bind(job_));
    }

    static DevicePoints pointsIn(DeviceBytes tracks, size_t stride,
                                 size_t field = offsetof(TrackRow, point)) {
        return {{tracks, sizeof(TrackHeader) + field, sizeof(TrackRow)}, stride};
    }

    /// They are made again if the settings have changed their shape.
    Pyramids pyramidsOf(const TrackedFrame& frame) {
        const Pyramids stored{earlier_, frame.shape_, cameras_ * frame.trackStride()};
        if (stored.shape.window() == pyramids_.shape.window() &&
            stored.shape.topLevel() == pyramids_.shape.topLevel())
            return stored;
        const Pyramids rebuilt{job_.scratch(cameras_ * pyramids_.shape.bytes()), pyramids_.shape};
        std::vector<Array> images(cameras_);
        for (int i = 0; i < cameras_; ++i)
            images[i] = greyImageOf(stored.from(i));
        buildPyramids(job_, rebuilt, images, {});
        return rebuilt;
    }

    void flow(const Pyramids& from, const Pyramids& to, DevicePoints points, DevicePoints found, int count) {
        FlowTask task{points, found, count, cameras_};
        task.maxBackwardError = static_cast<float>(settings_.maxBackwardError);
        enqueueFlow(job_, settings_.flow(), from, to, task);
    }

    Job& job_;
    const TrackerSettings& settings_;
    const TrackerImages& images_;
    int cameras_;
    DeviceBytes later_;
    Pyramids pyramids_;
    std::vector<Array> masks_;
    TrackParams p_{};
    DeviceBytes earlier_;
    DevicePointer<Vec2f> found_;
    DeviceBytes survivors_;
    DeviceBytes inliers_;
};

void TrackedFrame::follow(Job& job, TrackedFrame* earlier, const TrackerSettings& settings,
                          const TrackerImages& images) {
    shape_ = FlowShape(images.frames.images[0].size(), 1, settings.window, settings.maxLevel);
    capacity_ = settings.maxPoints;
    model_ = settings.model;
    if (earlier)
        earlier->lists.readyFor(job.target().queue);
    const ListLayout layout{static_cast<int>(images.frames.size()), 0, trackStride() + shape_.bytes(), 0, {}};
    lists.fill(job.target(), layout, [&](DeviceBytes buffer) {
        Stages stages(job, *this, buffer, settings, images);
        if (earlier)
            stages.followTracks(*earlier);
        if (earlier && settings.maxModelError > 0)
            stages.rejectOutliers();
        stages.keepTracks();
        stages.startTracks();
        if (settings.refinementRadius > 0)
            stages.refineNewTracks();
        if (!images.rightImages.empty())
            stages.followIntoRightImages();
    });
    if (earlier)
        earlier->lists.addReader(job.mark());
}

std::vector<TrackedPoints> TrackedFrame::fetch(Job& job) const {
    const uchar* fetched = job.fetch(lists.buffer(), 0, cameraCount() * trackStride()).get();
    std::vector<TrackedPoints> all(cameraCount());
    for (TrackedPoints& tracks : all) {
        const int count = reinterpret_cast<const TrackHeader*>(fetched)->count;
        const auto columnsAt = [&](size_t field, int columns, int depth) {
            uchar* first = const_cast<uchar*>(fetched) + sizeof(TrackHeader) + field;
            return count == 0 ? Mat(0, columns, depth)
                              : Mat(count, columns, depth, first, sizeof(TrackRow)).clone();
        };
        tracks.ids = columnsAt(offsetof(TrackRow, id), 1, CV_32S);
        tracks.ages = columnsAt(offsetof(TrackRow, age), 1, CV_32S);
        tracks.points = columnsAt(offsetof(TrackRow, point), 2, CV_32F);
        tracks.previous = columnsAt(offsetof(TrackRow, previous), 2, CV_32F);
        tracks.right = columnsAt(offsetof(TrackRow, right), 2, CV_32F);
        tracks.motion = geometryAt(fetched, model_);
        fetched += trackStride();
    }
    return all;
}

} // namespace cv::gpufeat::impl
