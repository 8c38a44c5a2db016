#include "primitives/fourier/field.hpp"

#include "primitives/fourier/kernels.hpp"
#include "primitives/fourier/tuning.hpp"

#include <cstring>

namespace cv::gpufeat::impl {
namespace {

using GatherKernel = decltype(kernel::copyRealFloats);

Strides stridesOf(const Field& field) {
    const size_t numberBytes = CV_ELEM_SIZE1(field.type);
    Strides strides{field.offset / numberBytes, {}, field.offset % field.elementBytes() == 0};
    for (int axis = 0; axis < 3; ++axis) {
        const size_t step = field.extents[axis] > 1 ? field.steps.at(axis) : 0;
        CV_Assert(step / numberBytes <= UINT_MAX);
        strides.steps[axis] = static_cast<unsigned>(step / numberBytes);
        strides.isAligned &= step % field.elementBytes() == 0;
    }
    return strides;
}

/// The axes by their steps, the shortest first. Those with one element come last.
std::array<int, 3> axesByStep(const Field& field) {
    const auto rank = [&](int axis) {
        return std::pair(field.extents[axis] > 1 ? field.steps.at(axis) : SIZE_MAX, axis);
    };
    std::array<int, 3> axes{0, 1, 2};
    std::sort(axes.begin(), axes.end(), [&](int a, int b) { return rank(a) < rank(b); });
    return axes;
}

/// One launch of a gathering kernel.
struct Pass {
    Pass(const Field& target, const Field& source, double scale) : to(target), from(source) {
        params.from = stridesOf(from);
        params.to = stridesOf(to);
        params.scale.asFloat = static_cast<float>(scale);
        std::memcpy(&params.scale.doubleBits, &scale, sizeof(scale));
        params.isFromReal = CV_MAT_CN(from.type) == 1;
        for (int axis = 0; axis < 3; ++axis)
            params.extents[axis] = params.filled[axis] = to.extents[axis];
    }

    void describeSpectrum(const Field& whole, bool isByRows) {
        params.width = whole.extents[0];
        params.height = isByRows ? 1 : whole.extents[1];
    }

    void setOperand(const Field& field) {
        operand = field.buffer;
        params.operand = stridesOf(field);
    }

    Grid shareOut() {
        Vec3i extents = to.extents;
        extents[0] -= params.firstX;
        const std::array<int, 3> written = axesByStep(to);
        const int read = axesByStep(from)[0];
        const bool transposes = read != written[0] && extents[read] > 1;
        params.fastAxis = written[0];
        params.nextAxis = transposes ? read : written[1];
        const int fast = extents[params.fastAxis];
        const int next = extents[params.nextAxis];
        const int usual = transposes ? tuning::transposedRunBytes / static_cast<int>(to.elementBytes())
                                     : tuning::straightRunThreads;
        const int across = std::min(
            {std::max(usual, GATHER_THREADS / next), divUp(fast, GATHER_TURNS), int{GATHER_THREADS}});
        while (1 << params.shift < across)
            ++params.shift;
        params.fastTiles = divUp(fast, GATHER_TURNS << params.shift);
        params.nextTiles = divUp(next, GATHER_THREADS >> params.shift);
        return {params.fastTiles * params.nextTiles * extents[3 - params.fastAxis - params.nextAxis]};
    }

    void launch(Job& job, const GatherKernel& forFloats, const GatherKernel& forDoubles) {
        const Grid grid = shareOut();
        job.launch(CV_MAT_DEPTH(to.type) == CV_64F ? forDoubles : forFloats, grid, from.buffer, operand,
                   to.buffer, params);
    }

    void copy(Job& job) {
        for (int axis = 0; axis < 3; ++axis)
            params.filled[axis] = std::min(to.extents[axis], from.extents[axis]);
        if (CV_MAT_CN(to.type) == 1)
            launch(job, kernel::copyRealFloats, kernel::copyRealDoubles);
        else
            launch(job, kernel::copyComplexFloats, kernel::copyComplexDoubles);
    }

    const Field& to;
    const Field& from;
    DeviceBytes operand = from.buffer; // never null, for drivers that load in branches which are not taken
    FieldParams params{};
};

} // namespace

Field Field::of(DeviceRows rows, Size size, int type, int slices) {
    const int height = size.height / slices;
    const auto elementBytes = static_cast<size_t>(CV_ELEM_SIZE(type));
    return {rows.buffer,
            rows.offset,
            {elementBytes, rows.step, rows.step * height},
            {size.width, height, slices},
            type};
}

Field Field::laidOut(Vec3i extents, int type, int innermost, size_t rowStep) {
    Field field{nullptr, 0, {}, extents, type};
    field.steps.at(innermost) = field.elementBytes();
    size_t step = rowStep > 0 ? rowStep : field.elementBytes() * extents[innermost];
    for (int axis = 0; axis < 3; ++axis) {
        if (axis != innermost) {
            field.steps.at(axis) = step;
            step *= extents[axis];
        }
    }
    return field;
}

size_t Field::bytes() const {
    return std::max({steps[0] * extents[0], steps[1] * extents[1], steps[2] * extents[2]});
}

bool Field::hasLayoutOf(const Field& other) const {
    for (int axis = 0; axis < 3; ++axis)
        if (extents[axis] > 1 && steps.at(axis) != other.steps.at(axis))
            return false;
    return offset == other.offset && type == other.type && extents == other.extents;
}

Field Field::cropped(int axis, int extent) const {
    Field part = *this;
    part.extents[axis] = extent;
    return part;
}

void copyField(Job& job, const Field& to, const Field& from, double scale) {
    if (scale != 1 || !to.isAt(from))
        Pass(to, from, scale).copy(job);
}

void multiplyFields(Job& job, const Field& to, const Field& from, const Field& factors) {
    Pass pass(to, from, 1);
    pass.setOperand(factors);
    pass.params.multiplies = 1;
    pass.copy(job);
}

void subtractFields(Job& job, const Field& to, const Field& from, const Field& subtracted) {
    Pass pass(to, from, 1);
    pass.setOperand(subtracted);
    pass.params.subtracts = 1;
    pass.copy(job);
}

void packHalf(Job& job, const Field& packed, const Field& half, bool isByRows, double scale) {
    Pass pass(packed, half, scale);
    pass.describeSpectrum(packed, isByRows);
    pass.launch(job, kernel::packHalfOfFloats, kernel::packHalfOfDoubles);
}

void mirrorHalf(Job& job, const Field& whole, const Field& half, bool isByRows, double scale) {
    Pass pass(whole, half, scale);
    pass.describeSpectrum(whole, isByRows);
    if (half.isAt(whole.cropped(0, half.extents[0]))) {
        CV_Assert(scale == 1);
        pass.params.firstX = half.extents[0];
    }
    pass.launch(job, kernel::mirrorHalfOfFloats, kernel::mirrorHalfOfDoubles);
}

void extractHalf(Job& job, const Field& half, const Field& spectrum, bool isByRows, double scale) {
    Pass pass(half, spectrum, scale);
    pass.describeSpectrum(spectrum, isByRows);
    if (CV_MAT_CN(spectrum.type) == 1)
        pass.launch(job, kernel::unpackHalfOfFloats, kernel::unpackHalfOfDoubles);
    else
        pass.launch(job, kernel::cutHalfOfFloats, kernel::cutHalfOfDoubles);
}

} // namespace cv::gpufeat::impl
