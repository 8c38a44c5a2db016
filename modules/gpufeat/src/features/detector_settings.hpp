#pragma once

#include "image/input_range.hpp"
#include "runtime/device_choice.hpp"

namespace cv::gpufeat::impl {

/// The settings that every detector has.
struct DetectorSettings {
    InputRange inputRange;
    int backend = BACKEND_AUTO;

    void checkCommon() const {
        inputRange.check();
        checkBackend(backend);
    }

    template <class Visitor>
    void forEachCommonField(Visitor visit) {
        visit("inputLow", inputRange.low);
        visit("inputHigh", inputRange.high);
        visit("autoInputRange", inputRange.automatic);
        visit("backend", backend);
    }
};

} // namespace cv::gpufeat::impl
