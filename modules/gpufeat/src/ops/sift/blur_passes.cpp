#include "ops/sift/blur_passes.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

/// The blur that makes a level from the one before, or the first from the image, as stock SIFT computes it.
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

/// The radius and weights of cv::GaussianBlur on floats.
BlurPass blurFor(const ScaleSpaceShape& shape, int level, std::vector<float>& table) {
    const double sigma = sigmaOfStep(shape, level);
    BlurPass pass{};
    // A radius of 0 becomes 1, with outer weights that are too small to change a sum.
    pass.radius = std::max((cvRound(sigma * 8 + 1) | 1) / 2, 1);
    // Blurring every pixel of the image is faster than blurAnyLevels, unless very few are kept.
    if (level == 0 && shape.firstOctave > (pass.radius > WIDEST_MARGIN ? 0 : 2))
        pass.reduction = shape.firstOctave;
    const std::vector<float> weights = getGaussianKernel(2 * pass.radius + 1, sigma, CV_32F);
    pass.firstWeight = static_cast<int>(table.size());
    table.insert(table.end(), weights.begin(), weights.end());
    if (pass.radius > WIDEST_MARGIN || pass.reduction > 0)
        return pass;
    pass.margin = marginFor(pass.radius);
    std::copy(weights.begin(), weights.end(), pass.weights + pass.margin - pass.radius);
    return pass;
}

/// Returns a slot for the pass's radius that was still free, or -1.
int keepIfUsual(const BlurPass& pass, UsualWeights& usual) {
    for (int slot = 0; pass.margin > 0 && slot < static_cast<int>(std::size(usualRadii)); ++slot) {
        if (usualRadii[slot] == pass.radius && usual.of[slot][0] == 0) {
            std::copy_n(pass.weights + pass.margin, pass.radius + 1, usual.of[slot]);
            return slot;
        }
    }
    return -1;
}

void placeInOctave(BlurPass& pass, const ScaleSpaceShape& shape, const Octave& octave, int level) {
    pass.target = octave.firstLevel + level * octave.levelStride;
    pass.source = level > 0 ? pass.target - octave.levelStride : 0;
    pass.sourceWidth = pass.width = octave.width;
    pass.sourceHeight = pass.height = octave.height;
    pass.sourcePitch = pass.pitch = octave.pitch;
    // This level less the one before is the difference of layer level - 1.
    const bool isSearched = shape.isSearched && level >= 2 && level <= shape.layers + 1;
    pass.firstMark = isSearched ? octave.firstMark + (level - 2) * octave.markColumns : -1;
    pass.markStride = shape.layers * octave.markColumns;
}

void sampleInto(BlurPass& pass, int sampling, const Octave& octave) {
    pass.sampling = sampling;
    pass.sampled = octave.firstLevel;
    pass.sampledPitch = octave.pitch;
}

} // namespace

BlurPasses::BlurPasses(const ScaleSpaceShape& spaceShape, const std::vector<Octave>& octaves, int imagePitch)
    : shape(spaceShape) {
    for (int level = 0; level <= shape.topLevel; ++level) {
        BlurPass& pass = all.emplace_back(blurFor(shape, level, weights));
        pass.usualSlot = keepIfUsual(pass, usualWeights);
    }
    all.resize(indexOf(shape.octaveCount, 1));
    for (int index = 0; index < shape.octaveCount; ++index) {
        for (int level = 1; level <= shape.topLevel; ++level)
            placeInOctave(all[indexOf(index, level)] = all[level], shape, octaves[index], level);
    }
    for (int index = 1; index < shape.octaveCount; ++index)
        sampleInto(all[indexOf(index - 1, shape.layers)], 1, octaves[index]);
    BlurPass& first = all[0];
    placeInOctave(first, shape, octaves[0], 0);
    first.readsImage = 1;
    first.sourceWidth = shape.size.width;
    first.sourceHeight = shape.size.height;
    first.sourcePitch = imagePitch;
    first.enlargement = std::max(-shape.firstOctave, 0);
    first.halfPixel = first.enlargement == 1 && !shape.preciseUpscale;
    if (shape.firstOctave > first.reduction) {
        first.width = shape.size.width;
        first.height = shape.size.height;
        first.pitch = 0;
        sampleInto(first, shape.firstOctave, octaves[0]);
    }
}

} // namespace cv::gpufeat::impl
