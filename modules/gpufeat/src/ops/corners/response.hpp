#pragma once

#include "primitives/image/input_range.hpp"

#include <opencv2/gpufeat/corners.hpp>

namespace cv::gpufeat::impl {

struct ResponseSettings {
    static constexpr int maxBlockSize = 4095;

    int measure = CORNER_HARRIS;
    int blockSize = 3;
    int aperture = 3;
    double k = 0.04;
    int borderType = BORDER_DEFAULT;

    /// @param apertureName What the caller knows it as.
    void check(const char* apertureName) const;
};

/// Refuses an image whose type says nothing of its range, for calls that have no setting for that.
void checkResponseImage(const Array& image, const char* name);
void checkResponseSize(Size size, const char* name);

/// One output is the response; three are the gradient products, of which any may be null. A float image of
/// one channel without a range is used as it is, and any other becomes 8-bit grey.
void enqueueResponse(Job& job, const Array& image, const InputRange& range, const ResponseSettings& settings,
                     std::initializer_list<DeviceRows> outputs);

} // namespace cv::gpufeat::impl
