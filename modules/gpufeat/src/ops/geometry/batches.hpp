#pragma once

// Many pairs at once, and their results.

#include "ops/geometry/estimator.hpp"
#include "primitives/features/device_lists.hpp"

#include <opencv2/gpufeat/two_view_verifier.hpp>

namespace cv::gpufeat {

class DeviceGeometry::State : public impl::DeviceLists {
public:
    int kind = impl::KIND_AUTO;
    std::vector<Vec2i> pairs;
};

} // namespace cv::gpufeat

namespace cv::gpufeat::impl {

/// The bytes of a pair's result, with room for that many inliers.
size_t resultBytesFor(size_t matches);

struct Batch {
    std::vector<PairSource> sources;
    /// The most matches that each can have.
    std::vector<int> capacities;
    std::vector<Camera> cameras;
    /// All but the tables.
    PairBuffers buffers;
};

void enqueueBatch(Job& job, int kind, const Effort& effort, Batch batch, DeviceBytes results);

/// From a result on the host.
TwoViewGeometry geometryAt(const uchar* result, int kind);

} // namespace cv::gpufeat::impl
