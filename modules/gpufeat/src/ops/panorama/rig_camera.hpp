#pragma once

#include "ops/warp/projector.hpp"
#include "runtime/array.hpp"

namespace cv::gpufeat::impl {

/// A checked camera of a rig.
struct RigCamera {
    /// The gains and the mask may be empty.
    RigCamera(Size imageSize, InputArray intrinsics, InputArray rotation, const Array& gainMap,
              const Array& mask);

    static RigCamera read(const FileNode& node);
    void write(FileStorage& storage) const;

    Size size;
    Matx33f K;
    Matx33f R;
    Mat gains;
    Mat1b seamMask; // 0 or 255
};

} // namespace cv::gpufeat::impl
