#include "runtime/fft.hpp"

namespace cv::gpufeat::impl {
namespace {

struct FftPlan {
    using Key = std::pair<FftShape, FftDirection>;

    FftPlan(Device& device, Key wanted)
        : key(std::move(wanted)), transform(device.planFft(key.first, key.second)) {}

    Key key;
    std::unique_ptr<FftTransform> transform;
};

} // namespace

int goodFftLength(int atLeast) {
    CV_Assert(atLeast <= 1 << 29);
    int power = 64;
    while (power < atLeast)
        power *= 2;
    if (power > 512)
        for (const int sixteenths : {9, 10, 12})
            if (power / 16 * sixteenths >= atLeast)
                return power / 16 * sixteenths;
    return power;
}

void Fft::forward(FftShape shape, BufferHandle planes, BufferHandle spectra) {
    run(shape, FftDirection::forward, planes, spectra);
}

void Fft::inverse(FftShape shape, BufferHandle spectra, BufferHandle planes) {
    run(shape, FftDirection::inverse, spectra, planes);
}

void Fft::run(FftShape shape, FftDirection direction, BufferHandle from, BufferHandle to) {
    const int longest = shape.hasDoubles ? job_.device().longestDoubleFft() : maxFftLength;
    CV_Assert(job_.device().hasFft());
    for (const int length : {shape.size.width, shape.size.height})
        CV_Assert(length <= longest && length == goodFftLength(length));
    const auto plan = job_.plan<FftPlan>({shape, direction});
    if (plan->transform->workBytes() > workBytes_) {
        workArea_ = job_.scratch(plan->transform->workBytes());
        workBytes_ = plan->transform->workBytes();
    }
    plan->transform->enqueue(job_.queueForWork(), from, to, workArea_);
    if (plan->transform->isInPlace()) {
        const size_t rowBytes = shape.numberBytes() * shape.size.width;
        job_.copy({to, 0, rowBytes}, {from, 0, 2 * shape.numberBytes() * shape.spectrumSize().width},
                  rowBytes, size_t{1} * shape.size.height * shape.planes);
    }
}

} // namespace cv::gpufeat::impl
