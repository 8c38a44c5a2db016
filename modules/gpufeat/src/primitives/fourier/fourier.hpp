#pragma once

#include "primitives/fourier/field.hpp"
#include "runtime/fft_library.hpp"

namespace cv::gpufeat::impl {

/// Refuses what is too large to transform. `name` is the argument's.
void checkFourierSize(const char* name, Vec3i lengths);

/// Unscaled Fourier transforms of one shape on a job's queue, through cuFFT or clFFT. They take any lengths
/// and any layout, and their results do not depend on the layout.
///
/// A result is in working memory, in whatever order of axes was cheapest. If the caller names its `goal`, the
/// result is there already if that saves a pass, and copyField() then does nothing. The goal either is the
/// input or does not overlap it.
class Fourier {
public:
    /// Throws if the device lacks the library, or the doubles that `depth` asks for.
    /// @param axes How many of the axes are transformed. The others are a batch.
    /// @param isRepacked Whether the caller has a pass of its own over the spectrum, which can also
    /// transpose.
    Fourier(Job& job, int depth, Vec3i lengths, int axes, bool isRepacked = false);

    /// Working memory for the input of a transform, in the layout that it takes without a copy.
    Field inputFor(FftKind kind);
    /// The input of FftKind::halfToReal is overwritten. The goal of a half spectrum may be a whole one.
    Field transform(FftKind kind, Field from, const Field* goal = nullptr);
    /// Working memory in that layout. It is lent again once the last copy of the result has gone.
    Field allocate(Field layout);
    /// The field itself if it has that layout, and otherwise a copy that has.
    Field arranged(const Field& field, const Field& layout);

private:
    bool mustKeepRowsApart(FftKind kind) const;
    bool isAtOnce(FftKind kind) const { return isAtOnce_ && !mustKeepRowsApart(kind); }
    Vec3i extentsOf(FftKind kind, bool isInput) const;
    int typeOf(FftKind kind, bool isInput) const;
    Field inputLayout(FftKind kind) const;
    Field placeFor(const Field& layout, const Field* goal);

    Field transformAtOnce(FftKind kind, Field from, const Field* goal);
    Field transformAxis(FftKind kind, Field from, int axis, const Field* goal = nullptr);
    Field transformRealRows(FftKind kind, Field from, const Field* goal);
    Field transformInTwoSteps(FftKind kind, Field from, int axis, int firstLength);
    Field transformWithChirps(FftKind kind, Field from, int axis);
    void runLibrary(const FftShape& shape, const Field& from, const Field& to);

    struct Lent {
        DeviceBytes buffer;
        size_t bytes;
        std::weak_ptr<void> lease;
    };

    Job& job_;
    FftLibrary library_;
    int depth_;
    Vec3i lengths_;
    int axes_;
    bool isAtOnce_;
    std::vector<Lent> lent_;
};

} // namespace cv::gpufeat::impl
