#pragma once

// The pyramids and the launch of Lucas-Kanade, for calcOpticalFlowPyrLK and the tracker.

#include "ops/tracking/kernels/flow.h"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

struct FlowSettings {
    Size window;
    int maxLevel = 0;
    TermCriteria criteria{TermCriteria::COUNT + TermCriteria::EPS, 30, 0.01};
    double minEigenvalue = 1e-4;

    void check(int channels) const;
};

/// Refuses an image that optical flow cannot take.
void checkFlowImage(const Array& image, const char* name);

/// The levels of an image's pyramid, and their places in a buffer.
class FlowShape {
public:
    FlowShape() = default;
    /// @param stopsAtWindow Whether it ends, as OpenCV's does, before a level that is no larger than the
    /// window.
    FlowShape(Size size, int channels, Size window, int maxLevel, bool stopsAtWindow = true);

    Size size(int level = 0) const { return {layout_.levels[level].width, layout_.levels[level].height}; }
    int channels() const { return channels_; }
    Size window() const { return window_; }
    int topLevel() const { return topLevel_; }
    size_t bytes() const { return layout_.stride; }
    const FlowPyramids& layout() const { return layout_; }
    /// The samples of the left margin.
    int lead() const;

private:
    FlowPyramids layout_{};
    Size window_;
    int channels_ = 1;
    int topLevel_ = -1;
};

/// Pyramids of one shape, one after another.
struct Pyramids {
    DeviceBytes buffer;
    FlowShape shape;
    size_t offset = 0;

    Pyramids from(size_t index) const { return {buffer, shape, offset + index * shape.bytes()}; }
    FlowPyramids layout() const;
    /// Of the first pyramid.
    Result level(int level) const;
    Result derivatives(int level) const;

    /// Fills a level of the first pyramid or two. A view's parent gives the margins, as far as it reaches.
    /// The first `derived` get derivatives.
    void import(Job& job, const std::vector<Array>& images, int level, int derived) const;
    /// Makes the other levels of `count` pyramids from their first. The first `derived` get derivatives.
    void reduce(Job& job, int count, int derived) const;
};

/// Points on the device, for one camera or several.
struct DevicePoints {
    DeviceRows rows;
    size_t stride = 0;
};

struct FlowTask {
    DevicePoints points;
    DevicePoints found;
    int count = 0;
    int cameras = 1;
    /// See FlowParams for these. Any buffer may be null.
    DeviceRows guesses{};
    DeviceRows status{};
    DeviceRows errors{};
    bool errorIsEigenvalue = false;
    float maxBackwardError = 0;
};

void enqueueFlow(Job& job, const FlowSettings& settings, const Pyramids& from, const Pyramids& to,
                 const FlowTask& task);

} // namespace cv::gpufeat::impl
