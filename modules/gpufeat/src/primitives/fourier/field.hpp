#pragma once

// Arrays of up to three axes in any order, and the single passes that move numbers between them.

#include "runtime/job.hpp"

namespace cv::gpufeat::impl {

/// Real or complex floats or doubles on a device. Axis 0 runs along a row.
struct Field {
    DeviceBytes buffer;
    size_t offset = 0;
    /// In bytes, as the offset is.
    std::array<size_t, 3> steps{};
    Vec3i extents;
    int type = CV_32FC1;
    /// Keeps working memory from being lent again.
    std::shared_ptr<void> lease = nullptr;

    /// A matrix's rows, as that many slices.
    static Field of(DeviceRows rows, Size size, int type, int slices = 1);
    /// A layout without memory. `innermost` is the axis of its rows, and the others follow in their order.
    /// @param rowStep 0 for rows without gaps.
    static Field laidOut(Vec3i extents, int type, int innermost = 0, size_t rowStep = 0);

    size_t elementBytes() const { return CV_ELEM_SIZE(type); }
    size_t count() const { return size_t{1} * extents[0] * extents[1] * extents[2]; }
    /// From the first element to the end of the last row, with its gap.
    size_t bytes() const;
    /// Whether its elements have the same places in their buffer as the other's have.
    bool hasLayoutOf(const Field& other) const;
    bool isAt(const Field& other) const {
        return buffer.handle() == other.buffer.handle() && hasLayoutOf(other);
    }
    /// The first `extent` elements along an axis.
    Field cropped(int axis, int extent) const;
};

/// Copies what both have, and writes zeros to the rest of `to`. A real element becomes a complex one's real
/// part, and the reverse. The two may be the same.
void copyField(Job& job, const Field& to, const Field& from, double scale = 1);
/// The same, times an array whose elements are of `to`'s type.
void multiplyFields(Job& job, const Field& to, const Field& from, const Field& factors);
/// For real numbers.
void subtractFields(Job& job, const Field& to, const Field& from, const Field& subtracted);

// In these, `isByRows` says that each row is a spectrum of its own.

/// From a half spectrum to OpenCV's CCS layout.
void packHalf(Job& job, const Field& packed, const Field& half, bool isByRows, double scale);
/// From a half spectrum to a whole one. If `scale` is 1, the half may be the whole's left part.
void mirrorHalf(Job& job, const Field& whole, const Field& half, bool isByRows, double scale);
/// To a half spectrum, from a whole one or from the CCS layout.
void extractHalf(Job& job, const Field& half, const Field& spectrum, bool isByRows, double scale);

} // namespace cv::gpufeat::impl
