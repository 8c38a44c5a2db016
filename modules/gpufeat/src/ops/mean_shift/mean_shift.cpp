#include <opencv2/gpufeat/mean_shift.hpp>

#include "ops/mean_shift/stages.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

Array checkedImage(InputArray src, const MeanShiftSettings& settings) {
    settings.checkEach();
    Array image(src, "src");
    GPUFEAT_REQUIRE(!image.empty(), "src is empty");
    GPUFEAT_REQUIRE(image.type() == CV_8UC1 || image.type() == CV_8UC3 || image.type() == CV_8UC4,
                    "src is %s; it must be CV_8U with 1, 3 or 4 channels",
                    typeToString(image.type()).c_str());
    GPUFEAT_REQUIRE(Size2d(image.size()).area() <= 2e9, "src is %dx%d; it must have at most 2e9 pixels",
                    image.size().width, image.size().height);
    return image;
}

/// Runs `stages`, which write an image of the input's type and one of `secondType`.
void run(decltype(enqueueModes) stages, const MeanShiftSettings& settings, const Array& image,
         OutputArray colours, OutputArray second, int secondType) {
    GPUFEAT_REQUIRE(!second.needed() || second.getObj() != colours.getObj(),
                    "the two outputs are the same matrix; they must differ");
    runCall(settings, {image}, {colours, second}, [&](Call& call) {
        const DeviceImage pixels = bound(call.job(), image);
        const DeviceRows colourRows = call.output(colours, image.size(), image.type());
        stages(call.job(), settings, pixels, colourRows, call.output(second, image.size(), secondType));
    });
}

void findModes(const MeanShiftSettings& settings, InputArray src, OutputArray colours,
               OutputArray positions) {
    const Array image = checkedImage(src, settings);
    const Size size = image.size();
    GPUFEAT_REQUIRE(colours.needed(), "the output for the colours is noArray(); it must be a matrix");
    GPUFEAT_REQUIRE(!positions.needed() ||
                        std::max(size.width, size.height) - 1 + settings.radius <= SHRT_MAX,
                    "src is %dx%d and sp is %d, so positions might not fit 16 bits; the longer side plus sp "
                    "must be at most 32768",
                    size.width, size.height, settings.radius);
    run(enqueueModes, settings, image, colours, positions, CV_16SC2);
}

void segment(const MeanShiftSettings& settings, InputArray src, OutputArray colours, OutputArray labels) {
    GPUFEAT_REQUIRE(colours.needed() || labels.needed(), "every output is noArray(); one must be a matrix");
    run(enqueueSegmentation, settings, checkedImage(src, settings), colours, labels, CV_32S);
}

class ModeSeeker final : public Configurable<gpufeat::MeanShift, MeanShiftSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.MeanShift"; }

    void filter(InputArray src, OutputArray dst) const override { findModes(src, dst, noArray()); }
    void findModes(InputArray src, OutputArray dstr, OutputArray dstsp) const override {
        impl::findModes(settings(), src, dstr, dstsp);
    }
    void segment(InputArray src, OutputArray dst, OutputArray labels) const override {
        impl::segment(settings(), src, dst, labels);
    }

    void filterAsync(InputArray src, OutputArray dst, const Queue& queue) const override {
        findModesAsync(src, dst, noArray(), queue);
    }
    void findModesAsync(InputArray src, OutputArray dstr, OutputArray dstsp,
                        const Queue& queue) const override {
        const EnqueueScope scope(queue);
        impl::findModes(settings(), src, dstr, dstsp);
    }
    void segmentAsync(InputArray src, OutputArray dst, OutputArray labels,
                      const Queue& queue) const override {
        const EnqueueScope scope(queue);
        impl::segment(settings(), src, dst, labels);
    }

    void setSpatialRadius(int sp) override { set(&MeanShiftSettings::radius, sp); }
    void setColorRadius(int sr) override { set(&MeanShiftSettings::colourRadius, sr); }
    void setMinSize(int minsize) override { set(&MeanShiftSettings::minSize, minsize); }
    void setTightJoins(bool tight) override { set(&MeanShiftSettings::tightJoins, tight); }
    void setTermCriteria(TermCriteria criteria) override {
        change([&](MeanShiftSettings& changed) { changed.setCriteria(criteria); });
    }

    int getSpatialRadius() const override { return settings().radius; }
    int getColorRadius() const override { return settings().colourRadius; }
    int getMinSize() const override { return settings().minSize; }
    bool getTightJoins() const override { return settings().tightJoins; }
    TermCriteria getTermCriteria() const override {
        const MeanShiftSettings now = settings();
        return {TermCriteria::MAX_ITER + TermCriteria::EPS, now.maxSteps, now.epsilon};
    }
};

} // namespace
} // namespace impl

Ptr<gpufeat::MeanShift> MeanShift::create(int sp, int sr, int minsize, TermCriteria criteria) {
    return makePtr<impl::ModeSeeker>(impl::MeanShiftSettings(sp, sr, minsize, criteria));
}

void meanShiftFiltering(InputArray src, OutputArray dst, int sp, int sr, TermCriteria criteria) {
    impl::findModes({sp, sr, 0, criteria}, src, dst, noArray());
}

void meanShiftFiltering(InputArray src, OutputArray dst, int sp, int sr, TermCriteria criteria,
                        const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::meanShiftFiltering(src, dst, sp, sr, criteria);
}

void meanShiftProc(InputArray src, OutputArray dstr, OutputArray dstsp, int sp, int sr,
                   TermCriteria criteria) {
    impl::findModes({sp, sr, 0, criteria}, src, dstr, dstsp);
}

void meanShiftProc(InputArray src, OutputArray dstr, OutputArray dstsp, int sp, int sr, TermCriteria criteria,
                   const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::meanShiftProc(src, dstr, dstsp, sp, sr, criteria);
}

void meanShiftSegmentation(InputArray src, OutputArray dst, int sp, int sr, int minsize,
                           TermCriteria criteria) {
    impl::segment({sp, sr, minsize, criteria}, src, dst, noArray());
}

void meanShiftSegmentation(InputArray src, OutputArray dst, int sp, int sr, int minsize,
                           TermCriteria criteria, const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::meanShiftSegmentation(src, dst, sp, sr, minsize, criteria);
}

void meanShiftLabels(InputArray src, OutputArray labels, int sp, int sr, int minsize, TermCriteria criteria) {
    impl::segment({sp, sr, minsize, criteria}, src, noArray(), labels);
}

void meanShiftLabels(InputArray src, OutputArray labels, int sp, int sr, int minsize, TermCriteria criteria,
                     const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::meanShiftLabels(src, labels, sp, sr, minsize, criteria);
}

} // namespace cv::gpufeat
