#include "ops/sift/filters.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

/// A symmetric filter, from one end to the other.
using Taps = std::vector<double>;

int radiusOf(const Taps& taps) { return static_cast<int>(taps.size() / 2); }

/// The blur that makes a level from the one before, or the first from the image, as OpenCV computes it.
double sigmaOfStep(const ScaleSpaceShape& shape, int level) {
    if (level > 0) {
        const double ratio = std::pow(2.0, 1.0 / shape.layers);
        const double before = std::pow(ratio, level - 1) * shape.sigma;
        return std::sqrt(before * ratio * (before * ratio) - before * before);
    }
    // The image is taken to have a blur of half a pixel. Reduced octaves are blurred in the image's pixels.
    const float wanted = std::ldexp(static_cast<float>(shape.sigma), std::max(shape.firstOctave, 0));
    const float present = std::ldexp(0.5F, std::max(-shape.firstOctave, 0));
    return std::sqrt(std::max(wanted * wanted - present * present, 0.01F));
}

/// What cv::GaussianBlur uses on floats.
Taps tapsOfStep(const ScaleSpaceShape& shape, int level) {
    const double sigma = sigmaOfStep(shape, level);
    const std::vector<float> taps = getGaussianKernel(cvRound(sigma * 8 + 1) | 1, sigma, CV_32F);
    return {taps.begin(), taps.end()};
}

Taps composed(const Taps& first, const Taps& second) {
    Taps taps(first.size() + second.size() - 1);
    for (size_t i = 0; i < first.size(); ++i)
        for (size_t k = 0; k < second.size(); ++k)
            taps[i + k] += first[i] * second[k];
    return taps;
}

/// What is beyond this radius changes a sum by less than rounding it to a float does.
int neededRadius(const Taps& taps) {
    constexpr double lightestTail = 5e-7;
    int radius = radiusOf(taps);
    for (double tail = taps[0]; radius > 1 && tail < lightestTail; tail += taps[radiusOf(taps) - radius])
        --radius;
    return radius;
}

/// Pads a filter or cuts it. The weight that is cut goes to the last tap that is kept.
Taps withRadius(const Taps& taps, int radius) {
    const int whole = radiusOf(taps);
    Taps kept(2 * radius + 1);
    for (int k = -whole; k <= whole; ++k)
        kept[std::clamp(k, -radius, radius) + radius] += taps[k + whole];
    return kept;
}

/// To a radius of `step` * n + 1.
Taps trimmed(const Taps& taps, int step) {
    return withRadius(taps, roundUp(std::max(neededRadius(taps) - 1, 0), step) + 1);
}

/// The bits of an fp16 number near the value, which becomes what is left of it.
uint takeFp16(double& value, double unit) {
    Mat_<double> rounded(1, 1, std::round(value / unit) * unit);
    Mat half;
    rounded.convertTo(half, CV_16F);
    half.convertTo(rounded, CV_64F);
    value -= rounded(0);
    return *half.ptr<ushort>();
}

TensorFilter tensorFilter(const Taps& whole, int duties) {
    constexpr int radiusStep = TENSOR_BLOCK / 2;
    TensorFilter filter{};
    filter.blocks =
        std::clamp<int>(divUp(neededRadius(whole), radiusStep) + 1, TENSOR_FEWEST_BLOCKS, TENSOR_MOST_BLOCKS);
    filter.duties = duties;
    const Taps taps = withRadius(whole, (filter.blocks - 1) * radiusStep);
    const double total = sum(taps)[0];
    filter.excess = static_cast<float>(total * total - 1);
    double rest = 0; // goes to the next tap, so that they add up to 1 exactly
    for (int k = 0; k < static_cast<int>(taps.size()); ++k) {
        double weight = taps[k] / total;
        const uint high = takeFp16(weight, 0x1p-13);
        const uint low = takeFp16(rest += weight, 0x1p-24);
        // See tensor_cores.cl. The matrix's rows g and g + 8 make pixels 2g and 2g + 1.
        for (int pixel = 0; pixel < TENSOR_BLOCK; ++pixel) {
            const int sample = (pixel + k) % TENSOR_BLOCK;
            const int lane = pixel / 2 * 4 + sample % 8 / 2;
            const int word = sample / 8 * 2 + pixel % 2;
            auto& block = filter.weights[(pixel + k) / TENSOR_BLOCK];
            block[0][lane][word] |= high << sample % 2 * 16;
            block[1][lane][word] |= low << sample % 2 * 16;
        }
    }
    return filter;
}

/// Each weight's rounding error goes to the next one of its phase. An error in their sum would shift a whole
/// difference of Gaussians, and with it the size of every keypoint.
void storeRounded(const Taps& taps, int phases, float* weights) {
    for (int phase = 0; phase < phases; ++phase) {
        double rest = 0;
        for (size_t i = phase; i < taps.size(); i += phases) {
            weights[i] = static_cast<float>(rest += taps[i]);
            rest -= weights[i];
        }
    }
}

/// Returns the start of `count` new weights of 0.
int append(std::vector<float>& table, size_t count) {
    table.resize(table.size() + count);
    return static_cast<int>(table.size() - count);
}

/// For taps as [tap][phase], after one of padding. The centre's weights are stored less 1, and the kernel
/// adds that sample last. The running sums are then small but for a few taps, and so are their rounding
/// errors.
int addLessCentre(Taps taps, int phases, std::vector<float>& table) {
    for (int phase = 0; phase < phases; ++phase)
        taps[taps.size() / 2 + phase] -= 1;
    const int first = append(table, taps.size());
    storeRounded(taps, phases, &table[first]);
    return first;
}

/// A step that has only its filter for edges.
BlurStep addEdgeFilter(const Taps& taps, std::vector<float>& table) {
    BlurStep step{};
    step.edgeQuads = (radiusOf(taps) + 1) / 2;
    step.edgeWeights = append(table, taps.size() + 1);
    storeRounded(taps, 1, &table[step.edgeWeights + 1]);
    return step;
}

BlurStep addFilter(Taps taps, std::vector<float>& table) {
    BlurStep step = addEdgeFilter(taps, table);
    step.quads = step.edgeQuads;
    taps.insert(taps.begin(), 0);
    step.weights = addLessCentre(taps, 1, table);
    return step;
}

/// Doubling a line and filtering it is one filter for the even pixels and one for the odd.
BlurStep addEnlargingFilter(const Taps& taps, bool isCentred, std::vector<float>& table) {
    BlurStep filter = addEdgeFilter(taps, table);
    const int radius = radiusOf(taps);
    filter.quads = (radius + 3) / 4;
    Taps phases(size_t{8} * filter.quads);
    for (int phase = 0; phase < 2; ++phase) {
        for (int k = -radius; k <= radius; ++k) {
            // In quarters of a source pixel, from the padding tap.
            const int position = 8 * filter.quads + 2 * (phase + k) - static_cast<int>(isCentred);
            const double share = position % 4 / 4.0;
            phases[position / 4 * 2 + phase] += taps[k + radius] * (1 - share);
            phases[(position + 3) / 4 * 2 + phase] += taps[k + radius] * share;
        }
    }
    filter.weights = addLessCentre(phases, 2, table);
    return filter;
}

int dutiesAtEndOf(int level, const ScaleSpaceShape& shape) {
    int duties = ENDS_LEVEL | (level == shape.layers ? IS_SAMPLED : 0);
    if (!shape.isSearched)
        return duties;
    // This level less the one before is the difference of layer `level` - 1.
    duties |= level >= 1 ? KEEPS_DIFFERENCE : 0;
    duties |= level >= 2 && level <= shape.layers + 1 ? STARTS_MARKS : 0;
    return duties | (level >= 3 ? ENDS_MARKS : 0);
}

/// Cuts a level's filter into the parts that local memory has room for.
void addParts(BlurStep step, int phases, int lastDuties, std::vector<BlurStep>& steps) {
    const int rowCount = BLUR_SOURCE_ROWS - 1 + 4 * step.quads;
    for (bool isLast = false; !isLast; step.firstRow += partStep(phases)) {
        isLast = rowCount - step.firstRow < heldRows(phases);
        step.rowCount = std::min(rowCount - step.firstRow, heldRows(phases));
        step.duties = (step.firstRow > 0 ? ADDS_TO_LEVEL : 0) | (isLast ? lastDuties : 0);
        steps.push_back(step);
    }
}

Reduction addReduction(const Taps& taps, int shift, std::vector<float>& table) {
    const int count = static_cast<int>(taps.size());
    const int sampleCount = roundUp(count + ((REDUCED_RUN - 1) << shift), REDUCTION_BATCH);
    const int first = append(table, size_t{1} * REDUCED_RUN * sampleCount);
    for (int pixel = 0; pixel < REDUCED_RUN; ++pixel)
        for (int k = 0; k < count; ++k)
            table[first + ((pixel << shift) + k) * REDUCED_RUN + pixel] = static_cast<float>(taps[k]);
    return {shift, radiusOf(taps), first, sampleCount};
}

} // namespace

ScaleSpaceFilters::ScaleSpaceFilters(const ScaleSpaceShape& shape, bool mayUseTensorCores) {
    if (shape.isChained()) {
        for (int level = 0; level <= shape.topLevel; ++level) {
            const Taps taps = tapsOfStep(shape, level);
            const int reach = roundUp(radiusOf(taps), 4);
            const int centre = append(weights, size_t{2} * (reach + 4)) + reach + 4;
            chain.push_back({radiusOf(taps), reach, centre});
            storeRounded(taps, 1, &weights[centre - radiusOf(taps)]);
        }
        return;
    }
    std::vector<Taps> fromLevelZero{{1}};
    for (int level = 1; level <= shape.layers + 2; ++level)
        fromLevelZero.push_back(composed(fromLevelZero.back(), tapsOfStep(shape, level)));
    const Taps firstBlur = tapsOfStep(shape, 0);
    // Levels that this call leaves out count too, or compute() would not give what detection gives.
    const Taps widest =
        shape.readsImage(0) ? composed(firstBlur, fromLevelZero.back()) : fromLevelZero.back();
    // The tail of one more tap is light enough to cut. Only a doubled image is exact in fp16.
    const bool usesTensorCores =
        mayUseTensorCores && shape.firstOctave >= -1 && neededRadius(widest) <= TENSOR_HALO + 1;

    const auto addLevel = [&](const Taps& taps, int level, int phases) {
        const int duties = dutiesAtEndOf(level, shape);
        if (usesTensorCores)
            tensorSteps.push_back(tensorFilter(taps, duties));
        else if (phases == 2)
            addParts(addEnlargingFilter(trimmed(taps, 4), shape.isCentred(), weights), phases, duties, steps);
        else
            addParts(addFilter(trimmed(taps, 2), weights), phases, duties, steps);
    };
    for (int level = 0; level <= shape.topLevel; ++level)
        addLevel(fromLevelZero[level], level, 1);
    const auto stepCount = [&] { return static_cast<int>(steps.size() + tensorSteps.size()); };
    stepsFromLevelZero = {0, stepCount()};
    for (int level = 0; shape.readsImage(0) && level <= shape.topLevel; ++level)
        addLevel(composed(firstBlur, fromLevelZero[level]), level, shape.phasesOf(0));
    stepsFromImage = {stepsFromLevelZero.end, stepCount()};
    if (!shape.readsImage(0))
        toFirstOctave = addReduction(firstBlur, shape.firstOctave, weights);
    toNextOctave = addReduction(trimmed(fromLevelZero[shape.layers], 1), 1, weights);
}

} // namespace cv::gpufeat::impl
