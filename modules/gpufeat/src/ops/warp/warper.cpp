#include "ops/warp/region.hpp"
#include "ops/warp/stages.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

enum class Direction { forward, backward };

class DeviceWarper final : public Configurable<Warper, WarperSettings> {
public:
    using Configurable::Configurable;

    Point2f warpPoint(const Point2f& pt, InputArray K, InputArray R) const override {
        const Projector projector(settings(), K, R);
        return projector.surfacePointOf(projector.rayThrough(pt));
    }

    Point2f warpPointBackward(const Point2f& pt, InputArray K, InputArray R) const override {
        const Projector projector(settings(), K, R);
        return projector.pixelOf(projector.rayTo(pt));
    }

    Rect warpRoi(Size size, InputArray K, InputArray R) const override {
        return regionOf({settings(), K, R}, size, "src_size");
    }

    Rect buildMaps(Size size, InputArray K, InputArray R, OutputArray xmap, OutputArray ymap) const override {
        return build(Direction::forward, size, K, R, xmap, ymap);
    }

    Rect buildMapsAsync(Size size, InputArray K, InputArray R, OutputArray xmap, OutputArray ymap,
                        const Queue& queue) const override {
        const EnqueueScope scope(queue);
        return build(Direction::forward, size, K, R, xmap, ymap);
    }

    Rect buildMapsBackward(Size size, InputArray K, InputArray R, OutputArray xmap,
                           OutputArray ymap) const override {
        return build(Direction::backward, size, K, R, xmap, ymap);
    }

    Rect buildMapsBackwardAsync(Size size, InputArray K, InputArray R, OutputArray xmap, OutputArray ymap,
                                const Queue& queue) const override {
        const EnqueueScope scope(queue);
        return build(Direction::backward, size, K, R, xmap, ymap);
    }

    Point warp(InputArray src, InputArray K, InputArray R, int interpolation, int border,
               OutputArray dst) const override {
        return toSurface({Array(src, "src"), interpolation, border}, K, R, dst, noArray());
    }

    Point warpAsync(InputArray src, InputArray K, InputArray R, int interpolation, int border,
                    OutputArray dst, const Queue& queue) const override {
        const EnqueueScope scope(queue);
        return toSurface({Array(src, "src"), interpolation, border}, K, R, dst, noArray());
    }

    Point warpWithMask(InputArray src, InputArray K, InputArray R, int interpolation, int border,
                       OutputArray dst, OutputArray mask) const override {
        return toSurface({Array(src, "src"), interpolation, border}, K, R, dst, mask);
    }

    Point warpWithMaskAsync(InputArray src, InputArray K, InputArray R, int interpolation, int border,
                            OutputArray dst, OutputArray mask, const Queue& queue) const override {
        const EnqueueScope scope(queue);
        return toSurface({Array(src, "src"), interpolation, border}, K, R, dst, mask);
    }

    void warpBackward(InputArray src, InputArray K, InputArray R, int interpolation, int border, Size size,
                      OutputArray dst) const override {
        toImage({Array(src, "src"), interpolation, border}, K, R, size, dst);
    }

    void warpBackwardAsync(InputArray src, InputArray K, InputArray R, int interpolation, int border,
                           Size size, OutputArray dst, const Queue& queue) const override {
        const EnqueueScope scope(queue);
        toImage({Array(src, "src"), interpolation, border}, K, R, size, dst);
    }

    void setProjection(Projection value) override { set(&WarperSettings::projection, value); }
    void setScale(float value) override { set(&WarperSettings::scale, value); }
    void setTranslation(const Vec3f& value) override { set(&WarperSettings::translation, value); }
    Projection getProjection() const override { return static_cast<Projection>(settings().projection); }
    float getScale() const override { return static_cast<float>(settings().scale); }
    Vec3f getTranslation() const override { return settings().translation; }
    String getDefaultName() const override { return "gpufeat.Warper"; }

private:
    static void checkOutputs(OutputArray first, OutputArray second, const char* names) {
        GPUFEAT_REQUIRE(first.getObj() != second.getObj(), "%s are the same array; they must be two", names);
    }

    Rect build(Direction direction, Size imageSize, InputArray K, InputArray R, OutputArray xmap,
               OutputArray ymap) const {
        GPUFEAT_REQUIRE(xmap.needed() && ymap.needed(), "xmap or ymap is noArray(); both must be given");
        checkOutputs(xmap, ymap, "xmap and ymap");
        const Projector projector(settings(), K, R);
        const bool isForward = direction == Direction::forward;
        const Rect region = regionOf(projector, imageSize, isForward ? "src_size" : "dst_size");
        const Mapping mapping =
            isForward ? projector.forwardMapping(region) : projector.backwardMapping(region, imageSize);
        runCall(settings(), {}, {xmap, ymap}, [&](Call& call) {
            const DeviceRows xRows = call.output(xmap, {mapping.width, mapping.height}, CV_32FC1);
            const DeviceRows yRows = call.output(ymap, {mapping.width, mapping.height}, CV_32FC1);
            enqueueMaps(call.job(), mapping, xRows, yRows);
        });
        return {region.tl(), region.br() - Point(1, 1)};
    }

    Point toSurface(const Resampler& resampler, InputArray K, InputArray R, OutputArray dst,
                    OutputArray mask) const {
        const Projector projector(settings(), K, R);
        const Rect region = regionOf(projector, resampler.source().size(), "src");
        resample(resampler, projector.forwardMapping(region), dst, mask);
        return region.tl();
    }

    void toImage(const Resampler& resampler, InputArray K, InputArray R, Size imageSize,
                 OutputArray dst) const {
        const Projector projector(settings(), K, R);
        const Rect region = regionOf(projector, imageSize, "dst_size");
        const Size given = resampler.source().size();
        GPUFEAT_REQUIRE(given == region.size(),
                        "src is %dx%d; it must be %dx%d, which is warpRoi of dst_size", given.width,
                        given.height, region.width, region.height);
        resample(resampler, projector.backwardMapping(region, imageSize), dst, noArray());
    }

    void resample(const Resampler& resampler, const Mapping& mapping, OutputArray dst,
                  OutputArray mask) const {
        GPUFEAT_REQUIRE(dst.needed(), "dst is noArray(); it must be given");
        checkOutputs(dst, mask, "dst and mask");
        runCall(settings(), {resampler.source()}, {dst, mask}, [&](Call& call) {
            const Size size(mapping.width, mapping.height);
            const DeviceRows target = resampler.outputOf(call, dst, size);
            const DeviceRows validity = call.output(mask, size, CV_8UC1);
            resampler.enqueue(call.job(), mapping, target, validity);
        });
    }
};

} // namespace
} // namespace impl

Ptr<Warper> Warper::create(Projection projection, float scale) {
    impl::WarperSettings settings;
    settings.projection = projection;
    settings.scale = scale;
    return makePtr<impl::DeviceWarper>(settings);
}

} // namespace cv::gpufeat
