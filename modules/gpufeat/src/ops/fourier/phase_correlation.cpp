#include <opencv2/gpufeat/fourier.hpp>

#include "ops/fourier/kernels.hpp"
#include "ops/fourier/tuning.hpp"
#include "primitives/fourier/fourier.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

void requireLikeFirst(const Array& array, const char* name, const Array& first) {
    GPUFEAT_REQUIRE(array.size() == first.size() && array.type() == first.type(),
                    "%s is %dx%d %s; it must be %dx%d %s, as src1 is", name, array.size().width,
                    array.size().height, typeToString(array.type()).c_str(), first.size().width,
                    first.size().height, typeToString(first.type()).c_str());
}

/// The inverse transform of the two images' normalised cross-power spectrum, in rows without gaps.
Field correlatePhases(Job& job, Fourier& fourier, const Array& first, const Array& second,
                      const Array& window, Vec3i lengths) {
    const auto fieldOf = [&](const Array& array) {
        return Field::of(array.bind(job), array.size(), array.type());
    };
    const Field weights = window.empty() ? Field() : fieldOf(window);
    const auto spectrumOf = [&](const Array& array) {
        Field image = fieldOf(array);
        if (!window.empty() || image.extents != lengths) {
            const Field padded = fourier.inputFor(FftKind::realToHalf);
            if (window.empty())
                copyField(job, padded, image);
            else
                multiplyFields(job, padded, image, weights);
            image = padded;
        }
        return fourier.transform(FftKind::realToHalf, std::move(image));
    };
    Field product = spectrumOf(first);
    {
        // The two have one layout, so the order of their axes does not matter.
        const Field other = spectrumOf(second);
        const int count = static_cast<int>(product.bytes() / product.elementBytes());
        job.launch(first.type() == CV_64F ? kernel::whitenProductOfDoubles : kernel::whitenProductOfFloats,
                   {divUp(count, PHASE_THREADS * PHASE_TURNS)}, product.buffer, other.buffer, count);
    }
    return fourier.arranged(fourier.transform(FftKind::halfToReal, std::move(product)),
                            Field::laidOut(lengths, first.type()));
}

void locatePeak(Job& job, const Field& correlation, DeviceRows result) {
    const int width = correlation.extents[0];
    const int height = correlation.extents[1];
    const PhaseSurface surface{width, height,
                               std::min(divUp(width, PHASE_THREADS * PHASE_TURNS) * height,
                                        tuning::peakGroupsPerUnit * job.device().computeUnits())};
    const DeviceBytes peaks = job.scratch(surface.groups * correlation.elementBytes());
    const DevicePointer<int> places = job.scratch<int>(surface.groups);
    const bool isDouble = correlation.type == CV_64F;
    job.launch(isDouble ? kernel::findPhasePeaksInDoubles : kernel::findPhasePeaksInFloats, {surface.groups},
               correlation.buffer, surface, peaks, places);
    job.launch(isDouble ? kernel::weighPhasePeakInDoubles : kernel::weighPhasePeakInFloats, {},
               correlation.buffer, surface, peaks, places, result.buffer, result.layout());
}

} // namespace
} // namespace impl

void calcPhaseCorrelation(InputArray src1, InputArray src2, OutputArray dst, InputArray window) {
    using namespace impl;
    const Array first(src1, "src1");
    const Array second(src2, "src2");
    const Array weights(window, "window");
    const Size size = first.size();
    GPUFEAT_REQUIRE(!first.empty(), "src1 is empty");
    GPUFEAT_REQUIRE(first.type() == CV_32FC1 || first.type() == CV_64FC1,
                    "src1 is %s; it must be CV_32FC1 or CV_64FC1", typeToString(first.type()).c_str());
    requireLikeFirst(second, "src2", first);
    if (!weights.empty())
        requireLikeFirst(weights, "window", first);
    checkFourierSize("src1", {size.width, size.height, 1});
    GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be a matrix");
    const Vec3i lengths(getOptimalDFTSize(size.width), getOptimalDFTSize(size.height), 1);

    runCall({}, {first, second, weights}, {dst}, [&](Call& call) {
        Fourier fourier(call.job(), first.type(), lengths, 2);
        const Field correlation = correlatePhases(call.job(), fourier, first, second, weights, lengths);
        locatePeak(call.job(), correlation, call.summary(dst, {3, 1}, CV_64F));
    });
}

Point2d phaseCorrelate(InputArray src1, InputArray src2, InputArray window, double* response) {
    Mat result;
    calcPhaseCorrelation(src1, src2, result, window);
    if (response)
        *response = result.at<double>(2);
    return {result.at<double>(0), result.at<double>(1)};
}

} // namespace cv::gpufeat
