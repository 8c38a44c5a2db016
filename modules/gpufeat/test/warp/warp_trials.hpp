#pragma once

#include "support/trial.hpp"
#include "warp/warp_references.hpp"

#include <mutex>

namespace opencv_test {

enum class Direction { forward, backward };

/// Within 0.01 px of the plain projection wherever that is in the source; more only where floats are coarser.
inline std::string faultInMaps(const View& view, Direction direction, const cv::Mat1f& xMap,
                               const cv::Mat1f& yMap) {
    const cv::Rect region = view.region();
    const bool isForward = direction == Direction::forward;
    if (xMap.size() != (isForward ? region.size() : view.size) || yMap.size() != xMap.size())
        return "the maps have the wrong size";
    const PlainProjector plain(view);
    const double tolerance = std::max(0.01, 2e-6 * std::max(view.K(0, 0), view.scale));
    const auto isRight = [&](cv::Point at) {
        const cv::Point2d actual(xMap(at), yMap(at));
        if (!isForward)
            return cv::norm(plain.toSurface(at) - cv::Point2d(region.tl()) - actual) <= tolerance;
        const cv::Vec3d pixel = plain.toImage(at + region.tl());
        if (pixel[2] < 1e-3)
            return pixel[2] > -1e-5 || actual == cv::Point2d(-1, -1);
        const cv::Point2d expected = cv::Point2d(pixel[0], pixel[1]) / pixel[2];
        const bool isInside = cv::Rect2d({}, cv::Size2d(view.size)).contains(expected);
        return cv::norm(expected - actual) <= tolerance + (isInside ? 0 : 1e-3 * cv::norm(expected));
    };
    std::mutex mutex;
    std::string fault;
    xMap.forEach([&](float x, const int* at) {
        if (isRight({at[1], at[0]}))
            return;
        const std::lock_guard lock(mutex);
        fault = cv::format("(%d, %d) does not map to (%.9g, %.9g)", at[1], at[0], x, yMap(at[0], at[1]));
    });
    return fault;
}

inline Trial mapsTrial(const View& view, Direction direction) {
    const auto run = [=, warper = view.warper()](const Inputs& /*inputs*/, const Outputs& out,
                                                 const cv::gpufeat::Queue* queue) {
        if (direction == Direction::forward && queue)
            warper->buildMapsAsync(view.size, view.K, view.R, out[0], out[1], *queue);
        else if (direction == Direction::forward)
            warper->buildMaps(view.size, view.K, view.R, out[0], out[1]);
        else if (queue)
            warper->buildMapsBackwardAsync(view.size, view.K, view.R, out[0], out[1], *queue);
        else
            warper->buildMapsBackward(view.size, view.K, view.R, out[0], out[1]);
    };
    const auto judge = [=](const Mats& /*inputs*/, const Mats& maps) {
        return faultInMaps(view, direction, maps[0], maps[1]);
    };
    const auto runWith = [=](cv::Size size, float skew) {
        View changed = view;
        changed.size = size;
        changed.K(0, 1) = skew;
        Mats maps(2);
        mapsTrial(changed, direction).run({}, outputsOf(maps), nullptr);
    };
    return {view.description(), {}, 2, run, judge, runWith};
}

inline Mats mapsOf(const View& view, Direction direction = Direction::forward) {
    Mats maps(2);
    mapsTrial(view, direction).run({}, outputsOf(maps), nullptr);
    return maps;
}

struct WarpOptions {
    int interpolation = cv::INTER_LINEAR;
    int border = cv::BORDER_REFLECT;
    Direction direction = Direction::forward;
    bool hasMask = false;
};

/// For images whose values span 256.
inline double warpTolerance(const cv::Mat& image, int interpolation) {
    return interpolation == cv::INTER_NEAREST                   ? 0
           : image.depth() == CV_32F || image.depth() == CV_64F ? 256e-5
                                                                : 1;
}

inline Trial warpTrial(const View& view, const cv::Mat& image, WarpOptions options) {
    const auto run = [=, warper = view.warper()](const Inputs& in, const Outputs& out,
                                                 const cv::gpufeat::Queue* queue) {
        const auto [interpolation, border, direction, hasMask] = options;
        if (direction == Direction::backward && queue)
            warper->warpBackwardAsync(in[0], view.K, view.R, interpolation, border, view.size, out[0],
                                      *queue);
        else if (direction == Direction::backward)
            warper->warpBackward(in[0], view.K, view.R, interpolation, border, view.size, out[0]);
        else if (hasMask && queue)
            warper->warpWithMaskAsync(in[0], view.K, view.R, interpolation, border, out[0], out[1], *queue);
        else if (hasMask)
            warper->warpWithMask(in[0], view.K, view.R, interpolation, border, out[0], out[1]);
        else if (queue)
            warper->warpAsync(in[0], view.K, view.R, interpolation, border, out[0], *queue);
        else
            warper->warp(in[0], view.K, view.R, interpolation, border, out[0]);
    };
    const auto judge = [=](const Mats& in, const Mats& out) {
        const Mats maps = mapsOf(view, options.direction);
        std::string fault =
            mismatch(out[0], plainRemap(in[0], maps[0], maps[1], options.interpolation, options.border),
                     warpTolerance(in[0], options.interpolation));
        if (options.hasMask)
            fault += mismatch(out[1], plainRemap(cv::Mat1b(view.size, 255), maps[0], maps[1],
                                                 cv::INTER_NEAREST, cv::BORDER_CONSTANT));
        return fault;
    };
    return {cv::format("%s, %s, interpolation %d, border %d", view.description().c_str(),
                       cv::typeToString(image.type()).c_str(), options.interpolation, options.border),
            {image},
            options.hasMask ? 2 : 1,
            run,
            judge};
}

} // namespace opencv_test
