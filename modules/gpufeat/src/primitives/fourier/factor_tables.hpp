#pragma once

// Plans with the factors that turn transforms of other lengths into one that a library does not take. They
// are computed in doubles.

#include "primitives/fourier/field.hpp"

namespace cv::gpufeat::impl {

/// The point that many parts around the unit circle, in the direction of the transform.
Vec2d rootOfUnity(int64 parts, int64 whole, bool isInverse);

struct FactorKey {
    int length;
    /// That of the transforms which do the work: the first of two, or the padded one.
    int otherLength;
    int depth;
    bool isInverse;

    bool operator==(const FactorKey& other) const {
        return length == other.length && otherLength == other.otherLength && depth == other.depth &&
               isInverse == other.isInverse;
    }
};

/// A matrix of complex factors on a device.
class FactorTable {
public:
    FactorTable() = default;
    FactorTable(Device& device, const Mat_<Vec2d>& factors, int depth);

    /// Its rows lie along that axis of an array, and it repeats along the axes that it does not have.
    Field along(int axis) const;

private:
    DeviceTable<uchar> table_;
    Size size_;
    int type_ = 0;
};

/// The twiddle factors between the two steps of Cooley and Tukey's method, in `otherLength` rows.
struct TwiddlePlan {
    using Key = FactorKey;
    TwiddlePlan(Device& device, Key givenKey);

    Key key;
    FactorTable twiddles;
};

/// Bluestein's method multiplies by a chirp, convolves with its conjugate, and multiplies again.
struct ChirpPlan {
    using Key = FactorKey;
    ChirpPlan(Device& device, Key givenKey);

    Key key;
    FactorTable chirp;
    /// The spectrum of the conjugate, divided by the padded length.
    FactorTable filter;
};

} // namespace cv::gpufeat::impl
