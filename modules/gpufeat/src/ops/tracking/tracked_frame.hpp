#pragma once

#include "ops/tracking/kernels/tracks.h"
#include "ops/tracking/tracker_settings.hpp"
#include "primitives/features/device_lists.hpp"
#include "primitives/features/frames.hpp"

namespace cv::gpufeat::impl {

/// The checked inputs of one frame.
struct TrackerImages {
    Frames frames;
    std::vector<Array> rightImages; // none, or one for each camera
    std::vector<Camera> cameras;    // only if a model is fitted
};

/// All cameras' tracks and pyramids in one frame, on the device.
class TrackedFrame {
public:
    int cameraCount() const { return lists.layout().listCount; }
    Size size() const { return shape_.size(); }

    /// Enqueues the making of this frame.
    /// @param earlier The frame before, or null.
    void follow(Job& job, TrackedFrame* earlier, const TrackerSettings& settings,
                const TrackerImages& images);
    /// It waits. The job's queue must follow the one that made the frame.
    std::vector<TrackedPoints> fetch(Job& job) const;

    DeviceLists lists;

private:
    class Stages;

    // The buffer has each camera's header and rows, and then each camera's pyramid.
    size_t trackStride() const { return alignSize(sizeof(TrackHeader) + capacity_ * sizeof(TrackRow), 128); }

    FlowShape shape_;
    int capacity_ = 0;
    int model_ = MODEL_AUTO;
};

} // namespace cv::gpufeat::impl
