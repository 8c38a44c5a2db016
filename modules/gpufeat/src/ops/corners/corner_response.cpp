#include "ops/corners/response.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

struct CornerSettings : ResponseSettings, Placement {

    void checkEach() const { check("ksize"); }

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("measure", measure);
        visit("blockSize", blockSize);
        visit("ksize", aperture);
        visit("k", k);
        visit("borderType", borderType);
    }
};

template <class... Outputs>
void respond(const CornerSettings& settings, InputArray src, const Outputs&... outputs) {
    settings.checkEach();
    const Array image(src, "src");
    GPUFEAT_REQUIRE(!image.empty(), "src is empty; it must have pixels");
    checkResponseImage(image, "src");
    runCall(settings, {image}, {outputs...}, [&](Call& call) {
        if ((outputs.needed() || ...))
            enqueueResponse(call.job(), image, {}, settings, {call.output(outputs, image.size(), CV_32F)...});
    });
}

class Response final : public Configurable<CornerResponse, CornerSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.CornerResponse"; }

    void compute(InputArray src, OutputArray dst) override { respond(settings(), src, dst); }
    void computeAsync(InputArray src, OutputArray dst, const Queue& queue) override {
        const EnqueueScope scope(queue);
        respond(settings(), src, dst);
    }
    void gradientProducts(InputArray src, OutputArray xx, OutputArray xy, OutputArray yy) override {
        respond(settings(), src, xx, xy, yy);
    }
    void gradientProductsAsync(InputArray src, OutputArray xx, OutputArray xy, OutputArray yy,
                               const Queue& queue) override {
        const EnqueueScope scope(queue);
        respond(settings(), src, xx, xy, yy);
    }

    void setMeasure(CornerMeasure value) override { set(&CornerSettings::measure, value); }
    void setBlockSize(int value) override { set(&CornerSettings::blockSize, value); }
    void setKSize(int value) override { set(&CornerSettings::aperture, value); }
    void setK(double value) override { set(&CornerSettings::k, value); }
    void setBorderType(int value) override { set(&CornerSettings::borderType, value); }

    CornerMeasure getMeasure() const override { return static_cast<CornerMeasure>(settings().measure); }
    int getBlockSize() const override { return settings().blockSize; }
    int getKSize() const override { return settings().aperture; }
    double getK() const override { return settings().k; }
    int getBorderType() const override { return settings().borderType; }
};

} // namespace
} // namespace impl

Ptr<gpufeat::CornerResponse> CornerResponse::create(CornerMeasure measure, int blockSize, int ksize, double k,
                                                    int borderType) {
    return makePtr<impl::Response>(impl::CornerSettings{{measure, blockSize, ksize, k, borderType}, {}});
}

void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k, int borderType) {
    impl::respond({{CORNER_HARRIS, blockSize, ksize, k, borderType}, {}}, src, dst);
}

void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k, int borderType,
                  const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::cornerHarris(src, dst, blockSize, ksize, k, borderType);
}

void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize, int borderType) {
    impl::respond({{CORNER_MIN_EIGENVALUE, blockSize, ksize, 0, borderType}, {}}, src, dst);
}

void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize, int borderType,
                       const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::cornerMinEigenVal(src, dst, blockSize, ksize, borderType);
}

} // namespace cv::gpufeat
