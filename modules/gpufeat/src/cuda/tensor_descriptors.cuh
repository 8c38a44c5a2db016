#pragma once

// A warp describes each SIFT keypoint on tensor cores. Its window is symmetric about the centre, so the warp
// walks the lower half, in aligned quads of pixels, and takes their mirror images along.
//
// Few keypoints are done sooner by two warps each. A window is always summed in the same two parts, so the
// result does not depend on that.

#include "cuda/cell_sums.cuh"
#include "kernels/keypoint_order.cl"

namespace cv::gpufeat::impl {

// With 72 registers. 32 were no faster, and 24 were 10% slower.
constexpr int residentWarps = 28;

/// Deals the aligned quads of up to 32 rows out to the lanes, so that none idles at the end of a row.
class QuadDealer {
public:
    /// Each lane brings a row. Those with no quads come last.
    DEVICE QuadDealer(int firstColumn, int quads) {
        const int end = teamInclusiveSum(quads, nullptr);
        total_ = __shfl_sync(~0U, end, 31);
        start_ = quads > 0 ? end - quads : total_ + 32;
        origin_ = firstColumn - 4 * start_;
    }

    /// The column and row of quad `first` + lane, or of the last one.
    DEVICE int2 deal(int first) const {
        const uint starts = teamSum(__funnelshift_lc(0, 1, start_ - first), nullptr); // a bit for each row
        const int row =
            popcount(__ballot_sync(~0U, start_ < first)) + popcount(starts << (31 - laneIndex())) - 1;
        return {__shfl_sync(~0U, origin_, row) + 4 * min(first + laneIndex(), total_ - 1), row};
    }

    DEVICE int total() const { return total_; }

private:
    int total_;
    int start_;
    int origin_;
};

/// Hands over the quad at (u, v). `exponent` is the row's part of the Gaussian weight.
DEVICE void shareQuad(const DescriptorWindow& window, float u, float v, float exponent,
                      const MirroredGradients& gradients, QuadExchange& exchange) {
    const float middle = u + 1.5f;
    exchange.places[laneIndex() % 4][laneIndex() / 4] = bitsOf(__floats2half2_rn(
        fma(middle, window.cosine, -v * window.sine), fma(middle, window.sine, v * window.cosine)));
    const auto weightAt = [&](int i) {
        const float distance = fma(i - 1.5f, window.fade, middle * window.fade);
        return native_exp2(fma(-distance, distance, exponent));
    };
    const half2 weights[2] = {__floats2half2_rn(weightAt(0), weightAt(1)),
                              __floats2half2_rn(weightAt(2), weightAt(3))};
    const half2 turn = __floats2half2_rn(window.cosine * window.cell, window.sine * window.cell);
    const auto& [own, mirrored] = gradients;
    UNROLL
    for (int i = 0; i < 4; ++i)
        exchange.shares[i][laneIndex()] =
            directionShares({own.dx[i], mirrored.dx[3 - i]}, {own.dy[i], mirrored.dy[3 - i]}, turn,
                            i % 2 ? __high2half2(weights[i / 2]) : __low2half2(weights[i / 2]));
}

template <int warps>
DEVICE void sumWindow(const float* level, LevelPoint point, float degrees, int warp,
                      float (*parts)[SIFT_DESCRIPTOR_LENGTH]) {
    SHARED QuadExchange exchanges[warps];
    QuadExchange& exchange = exchanges[warp];
    const DescriptorWindow window = descriptorWindowOf(point, degrees);
    const WindowPixels pixels(level, point, window);
    const PixelBounds visited = pixels.visited();
    CellSums cells(window);
    for (int top = visited.top; top <= visited.bottom; top += 32) {
        const int ownRow = top + laneIndex();
        float begin = static_cast<float>(visited.left);
        float end = static_cast<float>(visited.right);
        narrowToWindow(&window, static_cast<float>(ownRow), &begin, &end);
        const int firstColumn = ((window.x + min(__float2int_ru(begin), visited.right)) & -4) - window.x;
        const int quads = (max(__float2int_rd(end), firstColumn) - firstColumn) / 4 + 1;
        const QuadDealer dealer(firstColumn, ownRow <= visited.bottom ? quads : 0);
        // The first part is half of the first 32 rows' rounds.
        const int firstPartEnd = top == 0 ? (dealer.total() + 63) / 64 * 32 : 0;
        const int last = warps == 2 && warp == 0 ? firstPartEnd : dealer.total();
        for (int first = warp == 0 ? 0 : firstPartEnd; first < last; first += 32) {
            const int2 dealt = dealer.deal(first);
            const MirroredGradients gradients = pixels.gradientsAt(dealt.x, top + dealt.y);
            const float v = static_cast<float>(top + dealt.y);
            // The centre's row is its own mirror image, so it comes twice at half the weight.
            const float exponent = v == 0 ? -1.0f : -(v * window.fade) * (v * window.fade);
            syncTeams();
            shareQuad(window, static_cast<float>(dealt.x), v,
                      first + laneIndex() < dealer.total() ? exponent : -INFINITY, gradients, exchange);
            syncTeams();
            cells.add(exchange);
            if (warps == 1 && first + 32 == firstPartEnd)
                cells.flush(parts[0]);
        }
    }
    cells.flush(parts[warps == 1 ? 1 : warp]);
}

/// True for the group's first warp, which gets the elements.
template <int warps>
DEVICE bool describeByWarps(const float* spaces, const Octave* octaves, KeypointRow keypoint,
                            const SiftParams& p, float* elements) {
    SHARED float parts[2][SIFT_DESCRIPTOR_LENGTH];
    // The shuffle tells the compiler that a warp's lanes stay together.
    const int warp = warps == 1 ? 0 : __shfl_sync(~0U, threadIndex() / 32, 0);
    const LevelPoint point = levelPointOf(keypoint, octaves, p.firstOctave);
    syncGroup();
    sumWindow<warps>(levelOf(spaces, point, &p), point, keypoint.angle, warp, parts);
    syncGroup();
    if (warp > 0)
        return false;
    UNROLL
    for (int i = 0; i < 4; ++i)
        elements[i] = parts[0][4 * laneIndex() + i] + parts[1][4 * laneIndex() + i];
    normalizeDescriptor(elements, p.rootDescriptors, nullptr);
    return true;
}

/// In place of describeKeypoints.
template <int warps>
DEVICE void describeStored(const float* spaces, const Octave* octaves, uchar* features, const SiftParams& p) {
    uchar* results = resultsOf(features, p.features);
    const int count = storedCount(results, p.features.capacity);
    for (int index = groupX(); index < count; index += groupsInX()) {
        float elements[4];
        if (describeByWarps<warps>(spaces, octaves, keypointsOf(results, p.features)[index], p, elements))
            storeDescriptor(elements, results, p.features, index);
    }
}

/// Describes every oriented keypoint while bandKeypoints sorts them, and then does placeKeypoints' work.
template <int warps>
DEVICE void describeOriented(const float* spaces, const Octave* octaves, uint* counters,
                             const KeypointRow* allOriented, const BandEntry* allBanded, uchar* features,
                             const SiftParams& p) {
    const SiftTally* tally = tallyOf(counters, p.counterStride);
    const KeypointRow* oriented = allOriented + firstListSlot(&p);
    uchar* results = resultsOf(features, p.features);
    const int count = listDemand(tally) > p.listCapacity ? 0 : orientedCount(tally);
    for (int index = groupX(); index < count; index += groupsInX()) {
        const int slot = orientedSlot(tally, index, p.listCapacity);
        float elements[4];
        if (!describeByWarps<warps>(spaces, octaves, oriented[slot], p, elements))
            continue;
        awaitPreviousKernel();
        const KeypointRow keypoint = oriented[slot];
        const int place =
            teamSum(countBefore({keypoint.x, slot}, oriented, allBanded + firstListSlot(&p),
                                tally->beforeBand + bandOf(keypoint.x, p.bandsPerPixel), laneIndex(), 32),
                    nullptr);
        if (place >= p.features.capacity)
            continue;
        storeDescriptor(elements, results, p.features, place);
        if (laneIndex() == 0)
            keypointsOf(results, p.features)[place] = keypoint;
    }
    awaitPreviousKernel();
}

#define GPUFEAT_DESCRIBERS(stored, oriented, warps)                                                          \
    TUNED_KERNEL(stored, 32 * warps, residentWarps / warps)(const float* spaces, const Octave* octaves,      \
                                                            uchar* features, SiftParams p) {                 \
        describeStored<warps>(spaces, octaves, features, p);                                                 \
    }                                                                                                        \
    TUNED_KERNEL(oriented, 32 * warps, residentWarps / warps)(                                               \
        const float* spaces, const Octave* octaves, uint* counters, const KeypointRow* allOriented,          \
        const BandEntry* allBanded, uchar* features, SiftParams p) {                                         \
        describeOriented<warps>(spaces, octaves, counters, allOriented, allBanded, features, p);             \
    }                                                                                                        \
    template <>                                                                                              \
    constexpr bool overlapsPreviousKernel<oriented> = true;
GPUFEAT_DESCRIBERS(describeOnTensorCores, describeAndPlace, 1)
GPUFEAT_DESCRIBERS(describeFewOnTensorCores, describeFewAndPlace, 2)
#undef GPUFEAT_DESCRIBERS

} // namespace cv::gpufeat::impl
