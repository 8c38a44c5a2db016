#pragma once

#include "ops/panorama/kernels/atlas.h"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

/// Refuses an image that is empty, or has another number of channels than 1, 3 or 4.
void checkPanoramaImage(const Array& image, const char* name, std::initializer_list<int> depths);
void checkPanoramaMask(const Array& mask, Size size);
/// Refuses a place that is too far out for sums of coordinates.
void checkPanoramaRegion(Point corner, Size size, const char* name);

/// Warped images with their masks and places, which one kernel can read all of.
class Atlas {
public:
    Atlas(InputArrayOfArrays images, InputArray corners, InputArrayOfArrays masks,
          std::initializer_list<int> depths);

    int count() const { return static_cast<int>(layouts_.size()); }
    const AtlasImage& layout(int image) const { return layouts_[image]; }
    Rect region(int image) const;
    bool isGrey() const;
    /// The images, and then the masks.
    const std::vector<Array>& inputs() const { return inputs_; }

    DevicePointer<float> upload(Job& job) const;

private:
    std::vector<Array> inputs_;
    std::vector<AtlasImage> layouts_;
    int pixels_ = 0;
};

} // namespace cv::gpufeat::impl
