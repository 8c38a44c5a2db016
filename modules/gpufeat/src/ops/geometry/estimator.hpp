#pragma once

// The launches that take pairs of point sets to models and inliers.

#include "ops/geometry/kernels/geometry.h"
#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

struct Effort {
    double threshold = 0;
    double confidence = 0;
    double maxIterations = 0;
    /// A cap on the threshold, over the radius that holds three quarters of the points.
    float largestThreshold = 1e3F;
    bool isLeastSquares = false;
    /// Whether OneModel may raise the threshold until half of the points fit.
    bool adaptsThreshold = false;
    int fewestPoints = 0;
};

/// Where the kernels find some pairs; see PairSource.
struct PairBuffers {
    DeviceBytes tables;
    SourceLayout layout{};
    std::array<DeviceBytes, 2> points;
    DeviceBytes matches;
    int pairs = 1;
};

/// Where a Conclusion for each pair goes, and a byte for each point.
struct EstimatePlace {
    DeviceBytes buffer;
    Offset conclusions = 0;
    Offset masks = 0;
};

int sampleSizeFor(int kind);

class Estimator {
public:
    /// It has room for that many pairs at a time, with that many points in all.
    Estimator(Job& job, int kind, const Effort& effort, int pairs, size_t points);

    /// For any kind but KIND_AUTO.
    void estimate(const PairBuffers& pairs, const EstimatePlace& place);
    /// Writes each pair's Verdict and inliers. The pairs must have matches.
    void judge(const PairBuffers& pairs, DeviceBytes results);
    /// Those of the last model, normalised.
    DeviceBytes points() const { return points_.as<uchar>(); }

private:
    void gather(int kind, const PairBuffers& pairs);
    EstimateParams paramsFor(int kind) const;
    void sample(EstimateParams& p, int pairs, bool goesOn);
    void refine(const EstimateParams& p, int pairs);
    void fit(int kind, int pairs, const EstimatePlace& place);

    Job& job_;
    int kind_;
    Effort effort_;
    size_t conclusionStride_;
    size_t maskStride_;
    DevicePointer<Vec4f> points_;
    DevicePointer<Problem> problems_;
    DevicePointer<Estimate> candidates_;
    DevicePointer<Estimate> refined_;
    int refinedPlanes_ = 0; // of each pair, while `refined_` holds homographies
    DeviceBytes rivals_;
};

} // namespace cv::gpufeat::impl
