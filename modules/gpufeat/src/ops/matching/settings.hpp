#pragma once

#include "runtime/placement.hpp"

namespace cv::gpufeat::impl {

struct MatcherSettings : Placement {
    int norm;
    bool crossCheck;

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("normType", norm);
        visit("crossCheck", crossCheck);
    }
};

} // namespace cv::gpufeat::impl
