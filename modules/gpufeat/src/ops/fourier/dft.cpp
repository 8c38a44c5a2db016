#include <opencv2/gpufeat/fourier.hpp>

#include "primitives/fourier/fourier.hpp"
#include "runtime/call.hpp"
#include "runtime/require.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

struct DftSettings {
    FftKind kind;
    int outputChannels;
    bool isByRows;
    double scale;
    int nonzeroRows;
};

DftSettings settingsFor(const Array& src, int flags, int nonzeroRows) {
    const Size size = src.size();
    const bool isByRows = (flags & DFT_ROWS) != 0;
    DftSettings settings{FftKind::forward, 2, isByRows,
                         flags & DFT_SCALE ? 1.0 / (isByRows ? size.width : size.area()) : 1.0,
                         nonzeroRows > 0 ? std::min(nonzeroRows, size.height) : size.height};
    const bool isComplex = CV_MAT_CN(src.type()) == 2;
    if (flags & DFT_INVERSE) {
        settings.outputChannels = isComplex && !(flags & DFT_REAL_OUTPUT) ? 2 : 1;
        settings.kind = settings.outputChannels == 2 ? FftKind::inverse : FftKind::halfToReal;
    } else if (!isComplex) {
        settings.outputChannels = flags & DFT_COMPLEX_OUTPUT ? 2 : 1;
        settings.kind = FftKind::realToHalf;
    }
    return settings;
}

void enqueueDft(Job& job, Fourier& fourier, Field from, const Field& to, const DftSettings& settings) {
    const auto& [kind, outputChannels, isByRows, scale, nonzeroRows] = settings;
    if (kind == FftKind::halfToReal) {
        Field half = fourier.inputFor(kind);
        extractHalf(job, half, from, isByRows, scale);
        copyField(job, to, fourier.transform(kind, std::move(half), &to).cropped(1, nonzeroRows));
        return;
    }
    // As in OpenCV, this also holds for the input of a complex inverse.
    if (nonzeroRows < from.extents[1]) {
        const Field nonzero = from.cropped(1, nonzeroRows);
        from = fourier.inputFor(kind);
        copyField(job, from, nonzero);
    }
    if (kind != FftKind::realToHalf)
        copyField(job, to, fourier.transform(kind, std::move(from), &to), scale);
    else if (outputChannels == 1)
        packHalf(job, to, fourier.transform(kind, std::move(from)), isByRows, scale);
    else
        mirrorHalf(job, to, fourier.transform(kind, std::move(from), scale == 1 ? &to : nullptr), isByRows,
                   scale);
}

} // namespace
} // namespace impl

void dft(InputArray src, OutputArray dst, int flags, int nonzeroRows) {
    using namespace impl;
    const Array input(src, "src");
    const Size size = input.size();
    const int depth = CV_MAT_DEPTH(input.type());
    const int channels = CV_MAT_CN(input.type());
    const Vec3i lengths(size.width, size.height, 1);
    GPUFEAT_REQUIRE(!input.empty(), "src is empty");
    GPUFEAT_REQUIRE((depth == CV_32F || depth == CV_64F) && channels <= 2,
                    "src is %s; it must be CV_32F or CV_64F, with 1 or 2 channels",
                    typeToString(input.type()).c_str());
    GPUFEAT_REQUIRE(channels == 2 || !(flags & DFT_COMPLEX_INPUT),
                    "src has 1 channel; with DFT_COMPLEX_INPUT it must have 2");
    checkFourierSize("src", lengths);
    GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be a matrix");
    const DftSettings settings = settingsFor(input, flags, nonzeroRows);
    const int outputType = CV_MAKETYPE(depth, settings.outputChannels);

    // The call is not told of the input, because a transform in place needs no copy of its output.
    runCallOn(targetFor({}, {input}, {dst}), {}, [&](Call& call) {
        Job& job = call.job();
        const bool isRepacked = settings.outputChannels == 1 || settings.scale != 1;
        Fourier fourier(job, depth, lengths, settings.isByRows ? 1 : 2, isRepacked);
        Field from = Field::of(input.bind(job), size, input.type());
        const Field to = Field::of(call.output(dst, size, outputType), size, outputType);
        if (!from.isAt(to) && input.sharesDeviceMemoryWith(Array(dst, "dst"))) {
            const Field overlapping = from;
            from = fourier.allocate(Field::laidOut(lengths, input.type()));
            copyField(job, from, overlapping);
        }
        enqueueDft(job, fourier, std::move(from), to, settings);
    });
}

void idft(InputArray src, OutputArray dst, int flags, int nonzeroRows) {
    gpufeat::dft(src, dst, flags | DFT_INVERSE, nonzeroRows);
}

} // namespace cv::gpufeat
