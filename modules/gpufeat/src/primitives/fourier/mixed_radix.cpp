#include "primitives/fourier/mixed_radix.hpp"

#include "primitives/fourier/factor_tables.hpp"
#include "primitives/fourier/kernels.hpp"
#include "primitives/fourier/tuning.hpp"

namespace cv::gpufeat::impl {
namespace {

/// Divides the length by them. Odd ones come first, where the writes of even ones would share memory banks.
std::vector<int> takeRadices(int& length) {
    std::vector<int> radices;
    for (const int radix : {5, 3, 8, 4, 2})
        for (; length % radix == 0; length /= radix)
            radices.push_back(radix);
    return radices;
}

struct MixedRadixPlan {
    using Key = int;

    MixedRadixPlan(Device& device, Key length) : key(length) {
        std::vector<Vec2f> factors(length);
        int done = 1;
        int shift = 0;
        for (const int radix : takeRadices(length)) {
            for (int frequency = 0; frequency < done; ++frequency)
                factors[done + frequency] = rootOfUnity(frequency, int64{done} * radix, false);
            done *= radix;
            radices |= radix << shift;
            shift += 4;
        }
        twiddles = device.allocateFilled(factors);
    }

    Key key;
    unsigned radices = 0;
    DeviceTable<Vec2f> twiddles;
};

} // namespace

bool fitsMixedRadix(int length, int depth) {
    if (depth != CV_32F || length < tuning::shortestMixedRow || length > RADIX_ELEMENTS)
        return false;
    takeRadices(length);
    return length == 1;
}

bool suitsMixedRadix(int length, int depth) {
    return fitsMixedRadix(length, depth) && (length % 3 == 0 || length % 5 == 0);
}

void transformMixedRows(Job& job, const FftShape& shape, const Field& from, const Field& to) {
    const int length = shape.lengths[0];
    const auto plan = job.plan<MixedRadixPlan>(length);
    const bool fillsFewer = FEWER_RADIX_ELEMENTS / length * length >= tuning::leastOfFewerElements;
    // A small batch is spread over the units before a group takes several rows.
    const int rowsOfGroup = std::clamp(shape.batch / job.device().computeUnits(), 1,
                                       (fillsFewer ? FEWER_RADIX_ELEMENTS : RADIX_ELEMENTS) / length);
    const bool holdsFewer = rowsOfGroup * length <= FEWER_RADIX_ELEMENTS;
    const RadixParams params{length,
                             shape.batch,
                             rowsOfGroup,
                             plan->radices,
                             shape.kind == FftKind::inverse || shape.kind == FftKind::halfToReal,
                             shape.kind == FftKind::realToHalf || shape.kind == FftKind::halfToReal};
    job.launch(holdsFewer ? kernel::transformFewerMixedRows : kernel::transformMixedRows,
               {divUp(shape.batch, rowsOfGroup)}, from.buffer.as<float>(), to.buffer.as<float>(),
               plan->twiddles, params);
}

} // namespace cv::gpufeat::impl
