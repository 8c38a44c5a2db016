#pragma once

#include "runtime/placement.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat::impl {

struct MeanShiftSettings : Placement {
    // Together they keep two neighbours' modes less than 2^16 - radius apart.
    static constexpr int maxRadius = 300;
    static constexpr int stepLimit = 100;

    int radius;
    int colourRadius;
    int minSize;
    int maxSteps = 0;
    double epsilon = 0;
    bool tightJoins = true;

    MeanShiftSettings(int sp, int sr, int minsize, TermCriteria criteria)
        : radius(sp), colourRadius(sr), minSize(minsize) {
        setCriteria(criteria);
    }

    /// With cv::cuda's defaults and clamps.
    void setCriteria(TermCriteria criteria) {
        maxSteps = criteria.type & TermCriteria::MAX_ITER ? std::clamp(criteria.maxCount, 1, stepLimit) : 5;
        epsilon = criteria.type & TermCriteria::EPS ? std::max(criteria.epsilon, 0.0) : 1;
    }

    /// No two colours are 442 apart.
    int squaredColourRadius() const { return std::min(colourRadius, 442) * std::min(colourRadius, 442); }

    void checkEach() const {
        requireInRange("sp", radius, 0, maxRadius);
        requireInRange("sr", colourRadius, 0, INT_MAX);
        requireInRange("minsize", minSize, 0, INT_MAX);
        requireInRange("maxCount", maxSteps, 1, stepLimit);
        GPUFEAT_REQUIRE(epsilon >= 0, "epsilon is %g; it must be 0 or more", epsilon);
    }

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("sp", radius);
        visit("sr", colourRadius);
        visit("minsize", minSize);
        visit("maxCount", maxSteps);
        visit("epsilon", epsilon);
        visit("tightJoins", tightJoins);
    }
};

} // namespace cv::gpufeat::impl
