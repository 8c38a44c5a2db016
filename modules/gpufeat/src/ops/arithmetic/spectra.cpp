#include <opencv2/gpufeat/arithmetic.hpp>

#include "ops/arithmetic/kernels.hpp"
#include "ops/arithmetic/samples.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

void multiply(InputArray first, InputArray second, OutputArray product, int flags, float scale,
              bool conjugates) {
    const Array a(first, "the first spectrum");
    const Array b(second, "the second spectrum");
    const Size size = a.size();
    const int type = a.type();
    GPUFEAT_REQUIRE(size == b.size() && type == b.type(),
                    "the spectra are %dx%d %s and %dx%d %s; they must have one size and type", size.width,
                    size.height, typeToString(type).c_str(), b.size().width, b.size().height,
                    typeToString(b.type()).c_str());
    GPUFEAT_REQUIRE(!a.empty(), "the spectra are empty; they must have at least one element");
    GPUFEAT_REQUIRE((CV_MAT_DEPTH(type) == CV_32F || CV_MAT_DEPTH(type) == CV_64F) && CV_MAT_CN(type) <= 2,
                    "the spectra are %s; they must be CV_32F or CV_64F, with 1 or 2 channels",
                    typeToString(type).c_str());
    checkSamples(a, "each spectrum");

    runCall({}, {a, b}, {product}, [&](Call& call) {
        const DeviceRows aRows = a.bind(call.job());
        const DeviceRows bRows = b.bind(call.job());
        const DeviceRows target = call.output(product, size, type);
        if (!target.buffer)
            return;
        const SpectrumParams p{
            aRows.layout(), bRows.layout(),       target.layout(),         size.width * CV_MAT_CN(type),
            size.height,    CV_MAT_CN(type) == 1, (flags & DFT_ROWS) != 0, conjugates,
            scale};
        const int groupsAcross = divUp(std::max(p.samples / 2, 1), SPECTRUM_THREADS);
        call.job().launch(CV_MAT_DEPTH(type) == CV_32F ? kernel::multiplyFloatSpectra
                                                       : kernel::multiplyDoubleSpectra,
                          {groupsAcross * divUp(size.height, SPECTRUM_ROWS)}, aRows.buffer, bRows.buffer,
                          target.buffer, p, groupsAcross);
    });
}

} // namespace
} // namespace impl

void mulSpectrums(InputArray a, InputArray b, OutputArray c, int flags, bool conjB) {
    impl::multiply(a, b, c, flags, 1, conjB);
}

void mulSpectrums(InputArray a, InputArray b, OutputArray c, int flags, bool conjB, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::mulSpectrums(a, b, c, flags, conjB);
}

void mulAndScaleSpectrums(InputArray src1, InputArray src2, OutputArray dst, int flags, float scale,
                          bool conjB) {
    impl::multiply(src1, src2, dst, flags, scale, conjB);
}

void mulAndScaleSpectrums(InputArray src1, InputArray src2, OutputArray dst, int flags, float scale,
                          bool conjB, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::mulAndScaleSpectrums(src1, src2, dst, flags, scale, conjB);
}

} // namespace cv::gpufeat
