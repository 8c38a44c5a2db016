// cuFFT usually transforms all axes at once. With clFFT the axes take turns as dense rows, with a
// transposition between them, and a length that it does not take is built from lengths that it does.

#include "primitives/fourier/fourier.hpp"

#include "primitives/fourier/factor_tables.hpp"
#include "primitives/fourier/mixed_radix.hpp"
#include "primitives/fourier/tuning.hpp"
#include "runtime/require.hpp"
#include "runtime/test_overrides.hpp"

namespace cv::gpufeat::impl {
namespace {

FftLibrary libraryOf([[maybe_unused]] const Device& device) {
#if defined(GPUFEAT_HAVE_CUDA) && defined(GPUFEAT_HAVE_OPENCL)
    return device.backend() == BACKEND_CUDA ? loadCufft() : loadClfft();
#elif defined(GPUFEAT_HAVE_CUDA)
    return loadCufft();
#else
    return loadClfft();
#endif
}

struct LibraryPlan {
    using Key = FftShape;

    LibraryPlan(Device& device, Key shape)
        : key(std::move(shape)), plan(libraryOf(device).plan(device, key)) {}

    Key key;
    std::unique_ptr<FftPlan> plan;
};

/// cuFFT may round differently for another step, so each size has just one. It is that of a new GpuMat,
/// except where that would be mostly gaps.
size_t usualRowStep(Vec3i extents, int type) {
    constexpr int alignment = 512;
    const size_t rowBytes = size_t{1} * extents[0] * CV_ELEM_SIZE(type);
    return rowBytes < alignment || extents[1] * extents[2] == 1 ? rowBytes : alignSize(rowBytes, alignment);
}

/// On an H100, cuFFT takes longer over columns of 1080, 2160 and 3000 than a transposition and its rows do,
/// but not over those of 960, 1024, 1440 and 2048. Rows with gaps would cost another pass.
bool isFasterByAxis(Vec3i lengths, int depth) {
    const int height = lengths[1];
    const bool hasSlowColumns = height > 2048 || (height > 1024 && height % 16 != 0);
    return hasSlowColumns && lengths[0] * height >= tuning::fewestElementsByAxis &&
           usualRowStep(lengths, depth) == size_t{1} * lengths[0] * CV_ELEM_SIZE(depth);
}

bool hasOnlySmallFactors(int length) {
    for (const int prime : {2, 3, 5, 7, 11, 13})
        while (length % prime == 0)
            length /= prime;
    return length == 1;
}

/// Long enough that a convolution does not wrap around. Each new length costs clFFT a compilation, so there
/// are only three in an octave.
int paddedLengthFor(int length) {
    for (int unit = 1;; unit *= 2)
        for (const int multiple : {4, 5, 6})
            if (unit * multiple >= 2 * length - 1)
                return unit * multiple;
}

} // namespace

void checkFourierSize(const char* name, Vec3i lengths) {
    constexpr int longestSide = 1 << 24;
    constexpr int mostElements = 1 << 30;
    GPUFEAT_REQUIRE(std::max({lengths[0], lengths[1], lengths[2]}) <= longestSide &&
                        1.0 * lengths[0] * lengths[1] * lengths[2] <= mostElements,
                    "%s is %dx%d%s; a side can have %d elements, and all of it %d", name, lengths[0],
                    lengths[1], lengths[2] > 1 ? format("x%d", lengths[2]).c_str() : "", longestSide,
                    mostElements);
}

Fourier::Fourier(Job& job, int depth, Vec3i lengths, int axes, bool isRepacked)
    : job_(job), library_(libraryOf(job.device())), depth_(depth), lengths_(lengths), axes_(axes) {
    GPUFEAT_REQUIRE(depth == CV_32F || job.device().slownessOfDoubles() > 0,
                    "the input is CV_64F, but %s has no doubles; convert it to CV_32F",
                    job.device().description().c_str());
    while (axes_ > 1 && lengths[axes_ - 1] == 1)
        --axes_;
    isAtOnce_ = library_.takesAnyLayout && std::count(lengths.val, lengths.val + axes_, 1) == 0 &&
                !(isRepacked && axes_ == 2 && isFasterByAxis(lengths, depth));
}

/// The libraries may take two real rows as one complex row. A NaN in one would then spoil the other, and
/// large values in one would cost the other its digits.
bool Fourier::mustKeepRowsApart(FftKind kind) const {
    return (kind == FftKind::realToHalf || kind == FftKind::halfToReal) && axes_ == 1 &&
           lengths_[1] * lengths_[2] > 1;
}

Vec3i Fourier::extentsOf(FftKind kind, bool isInput) const {
    const bool isHalf = kind == (isInput ? FftKind::halfToReal : FftKind::realToHalf);
    return {isHalf ? lengths_[0] / 2 + 1 : lengths_[0], lengths_[1], lengths_[2]};
}

int Fourier::typeOf(FftKind kind, bool isInput) const {
    const bool isReal = kind == (isInput ? FftKind::realToHalf : FftKind::halfToReal);
    return CV_MAKETYPE(depth_, isReal ? 1 : 2);
}

Field Fourier::inputLayout(FftKind kind) const {
    const Vec3i extents = extentsOf(kind, true);
    const int type = typeOf(kind, true);
    if (kind == FftKind::halfToReal)
        return Field::laidOut(extents, type, isAtOnce(kind) ? 0 : axes_ - 1);
    return Field::laidOut(extents, type, 0, isAtOnce(kind) ? usualRowStep(extents, type) : 0);
}

Field Fourier::inputFor(FftKind kind) {
    // These rows go through a complex transform, whose result can then take the input's memory.
    if (kind == FftKind::halfToReal && mustKeepRowsApart(kind) && !fitsMixedRadix(lengths_[0], depth_))
        allocate(Field::laidOut(lengths_, CV_MAKETYPE(depth_, 2)));
    return allocate(inputLayout(kind));
}

Field Fourier::allocate(Field layout) {
    const size_t bytes = layout.bytes();
    Lent* best = nullptr;
    for (Lent& lent : lent_)
        if (lent.lease.expired() && lent.bytes >= bytes && (!best || lent.bytes < best->bytes))
            best = &lent;
    if (!best)
        best = &lent_.emplace_back(Lent{job_.scratch(bytes), bytes, {}});
    layout.buffer = best->buffer;
    layout.lease = std::make_shared<char>();
    best->lease = layout.lease;
    return layout;
}

Field Fourier::arranged(const Field& field, const Field& layout) {
    if (field.hasLayoutOf(layout))
        return field;
    Field copy = allocate(layout);
    copyField(job_, copy, field);
    return copy;
}

Field Fourier::placeFor(const Field& layout, const Field* goal) {
    if (goal)
        if (Field part = goal->cropped(0, layout.extents[0]); part.hasLayoutOf(layout))
            return part;
    return allocate(layout);
}

Field Fourier::transform(FftKind kind, Field from, const Field* goal) {
    if (isAtOnce(kind))
        return transformAtOnce(kind, std::move(from), goal);
    if (kind == FftKind::halfToReal) {
        for (int axis = axes_ - 1; axis > 0; --axis)
            from = transformAxis(FftKind::inverse, std::move(from), axis);
        return transformRealRows(kind, std::move(from), goal);
    }
    const bool isReal = kind == FftKind::realToHalf;
    if (isReal)
        from = transformRealRows(kind, std::move(from), nullptr);
    for (int axis = isReal ? 1 : 0; axis < axes_; ++axis)
        from = transformAxis(isReal ? FftKind::forward : kind, std::move(from), axis,
                             axis == axes_ - 1 && !isReal ? goal : nullptr);
    return from;
}

Field Fourier::transformAtOnce(FftKind kind, Field from, const Field* goal) {
    from = arranged(from, inputLayout(kind));
    Field to = placeFor(Field::laidOut(extentsOf(kind, false), typeOf(kind, false), 0,
                                       goal ? usualRowStep(goal->extents, goal->type) : 0),
                        goal);
    const int batch = (axes_ < 2 ? lengths_[1] : 1) * (axes_ < 3 ? lengths_[2] : 1);
    // A single row fits with any step, so these come from the layouts.
    const bool isOneRow = lengths_[1] * lengths_[2] == 1;
    const size_t fromStep = isOneRow ? from.extents[0] : inputLayout(kind).steps[1] / from.elementBytes();
    const size_t toStep =
        isOneRow || !goal ? to.extents[0] : usualRowStep(goal->extents, goal->type) / to.elementBytes();
    runLibrary({kind, depth_, {lengths_.val, lengths_.val + axes_}, batch, fromStep, toStep}, from, to);
    return to;
}

// NOLINTBEGIN(misc-no-recursion): each level has shorter or simpler lengths

/// The kind is complex. A real input counts as complex.
Field Fourier::transformAxis(FftKind kind, Field from, int axis, const Field* goal) {
    const int length = from.extents[axis];
    const Field layout = Field::laidOut(from.extents, CV_MAKETYPE(depth_, 2), axis);
    if (length == 1)
        return from.type == layout.type ? from : arranged(from, layout);
    if (library_.takesLength(length, depth_)) {
        from = arranged(from, layout);
        Field to = placeFor(layout, goal && !goal->isAt(from) ? goal : nullptr);
        const auto step = static_cast<size_t>(length);
        runLibrary({kind, depth_, {length}, static_cast<int>(from.count() / step), step, step}, from, to);
        return to;
    }
    if (!hasOnlySmallFactors(length))
        return transformWithChirps(kind, std::move(from), axis);
    int firstLength = static_cast<int>(std::sqrt(length));
    while (length % firstLength != 0 || !library_.takesLength(firstLength, depth_))
        --firstLength;
    from = arranged(from, layout);
    return transformInTwoSteps(kind, std::move(from), axis, firstLength);
}

/// Takes each dense row as a matrix with `firstLength` rows, and transforms its columns and then its rows.
Field Fourier::transformInTwoSteps(FftKind kind, Field from, int axis, int firstLength) {
    const int length = from.extents[axis];
    const Vec3i extents(length / firstLength, firstLength, static_cast<int>(from.count() / length));
    const auto plan = job_.plan<TwiddlePlan>({length, firstLength, depth_, kind == FftKind::inverse});
    const auto viewedAs = [](Field layout, Field memory) {
        layout.buffer = memory.buffer;
        layout.lease = std::move(memory.lease);
        return layout;
    };
    const Field whole = Field::laidOut(from.extents, from.type, axis);
    const Field matrices = Field::laidOut(extents, from.type);

    from = viewedAs(matrices, std::move(from));
    from = transformAxis(kind, std::move(from), 1);
    Field twiddled = allocate(matrices);
    multiplyFields(job_, twiddled, from, plan->twiddles.along(0));
    from = {};
    from = transformAxis(kind, std::move(twiddled), 0);
    return viewedAs(whole, arranged(from, Field::laidOut(extents, from.type, 1)));
}

/// Bluestein's method, which writes the transform as a convolution of any greater length.
Field Fourier::transformWithChirps(FftKind kind, Field from, int axis) {
    const int length = from.extents[axis];
    const int type = CV_MAKETYPE(depth_, 2);
    const Field layout = Field::laidOut(from.extents, type, axis);
    Vec3i extents = from.extents;
    extents[axis] = paddedLengthFor(length);
    const auto plan = job_.plan<ChirpPlan>({length, extents[axis], depth_, kind == FftKind::inverse});

    Field padded = allocate(Field::laidOut(extents, type, axis));
    multiplyFields(job_, padded, from, plan->chirp.along(axis));
    from = {};
    padded = transformAxis(FftKind::forward, std::move(padded), axis);
    multiplyFields(job_, padded, padded, plan->filter.along(axis));
    padded = transformAxis(FftKind::inverse, std::move(padded), axis);
    Field result = allocate(layout);
    multiplyFields(job_, result, padded, plan->chirp.along(axis));
    return result;
}

// NOLINTEND(misc-no-recursion)

Field Fourier::transformRealRows(FftKind kind, Field from, const Field* goal) {
    const int length = lengths_[0];
    const Field layout = Field::laidOut(extentsOf(kind, false), typeOf(kind, false));
    const bool isApart = mustKeepRowsApart(kind);
    if (isApart ? fitsMixedRadix(length, depth_) : length > 1 && library_.takesLength(length, depth_)) {
        from = arranged(from, Field::laidOut(from.extents, from.type));
        Field to = placeFor(layout, goal);
        const FftShape shape{kind,
                             depth_,
                             {length},
                             lengths_[1] * lengths_[2],
                             static_cast<size_t>(from.extents[0]),
                             static_cast<size_t>(to.extents[0])};
        if (isApart)
            transformMixedRows(job_, shape, from, to);
        else
            runLibrary(shape, from, to);
        return to;
    }
    if (kind == FftKind::realToHalf)
        return transformAxis(FftKind::forward, std::move(from), 0).cropped(0, layout.extents[0]);
    Field whole = allocate(Field::laidOut(lengths_, from.type));
    mirrorHalf(job_, whole, from, true, 1);
    from = {};
    Field realParts = transformAxis(FftKind::inverse, std::move(whole), 0);
    realParts.type = layout.type;
    return realParts;
}

void Fourier::runLibrary(const FftShape& shape, const Field& from, const Field& to) {
    if (!library_.takesAnyLayout && suitsMixedRadix(shape.lengths[0], depth_))
        return transformMixedRows(job_, shape, from, to);
    // The job counts this as a step, so its next fence or wait covers the transform.
    const auto held = job_.plan<LibraryPlan>(shape);
    const size_t workBytes = held->plan->workBytes();
    Field workArea{nullptr, 0, {workBytes, 0, 0}, {1, 1, 1}};
    if (workBytes > 0)
        workArea = allocate(workArea);
    failIfTestAsks();
    held->plan->enqueue(job_.target().queue, from.buffer.handle(), to.buffer.handle(),
                        workArea.buffer.handle());
}

} // namespace cv::gpufeat::impl
