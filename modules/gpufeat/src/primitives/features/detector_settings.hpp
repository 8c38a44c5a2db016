#pragma once

#include "primitives/image/input_range.hpp"
#include "runtime/placement.hpp"

namespace cv::gpufeat::impl {

/// The settings that every detector has.
struct DetectorSettings : Placement {
    InputRange inputRange;

    void checkCommon() const { inputRange.check(); }

    template <class Visitor>
    void forEachCommonField(Visitor visit) {
        visit("inputLow", inputRange.low);
        visit("inputHigh", inputRange.high);
        visit("autoInputRange", inputRange.automatic);
    }
};

} // namespace cv::gpufeat::impl
