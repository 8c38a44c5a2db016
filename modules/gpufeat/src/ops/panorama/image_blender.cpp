#include "ops/panorama/atlas.hpp"
#include "ops/panorama/bands.hpp"
#include "ops/panorama/kernels.hpp"
#include "primitives/image/device_image.hpp"
#include "runtime/configurable.hpp"
#include "runtime/device_choice.hpp"

#include <opencv2/gpufeat/panorama.hpp>

namespace cv::gpufeat {
namespace impl {
namespace {

struct BlenderSettings : Placement {
    int kind = ImageBlender::MULTI_BAND;
    int numBands = 5;
    int weightType = CV_32F;
    double sharpness = 0.02;

    template <class Visit>
    void forEachField(Visit visit) {
        visit("kind", kind);
        visit("numBands", numBands);
        visit("weightType", weightType);
        visit("sharpness", sharpness);
    }

    void checkEach() const {
        GPUFEAT_REQUIRE(kind == ImageBlender::FEATHER || kind == ImageBlender::MULTI_BAND,
                        "kind is %d; it must be FEATHER or MULTI_BAND", kind);
        requireInRange("numBands", numBands, 0, INT_MAX);
        GPUFEAT_REQUIRE(weightType == CV_32F || weightType == CV_16S,
                        "weightType is %d; it must be CV_32F or CV_16S", weightType);
        GPUFEAT_REQUIRE(sharpness >= 1e-20 && sharpness <= 1e20,
                        "sharpness is %g; it must be positive, from 1e-20 to 1e20", sharpness);
    }
};

/// The sums of one panorama. They go to the device of the first image.
class Canvas {
public:
    Canvas(const BlenderSettings& settings, Rect region) : settings_(settings), region_(region) {
        checkPanoramaRegion(region.tl(), region.size(), "dst_roi");
        GPUFEAT_REQUIRE(
            Size2d(region.size()).area() <= 1 << 29,
            "dst_roi is %dx%d; it must have at most 2^29 pixels, and a Rig makes larger panoramas",
            region.width, region.height);
        const bool feathers = settings.kind == ImageBlender::FEATHER;
        p_.topLevel = feathers ? 0 : bandsFor(settings.numBands, region.size());
        p_.weighting = !feathers && settings.weightType == CV_16S ? WEIGHTS_SHORT : WEIGHTS_FLOAT;
        sums_ = placePyramid(alignedOutwards({{}, region.size()}, 1 << p_.topLevel), pixels_);
    }

    void feed(const Array& image, const Array& mask, Point corner) {
        checkPanoramaImage(image, "img", {CV_8U, CV_16S});
        checkPanoramaMask(mask, image.size());
        checkPanoramaRegion(corner, image.size(), "img");
        const Rect place(corner - region_.tl(), image.size());
        GPUFEAT_REQUIRE((place & Rect({}, region_.size())) == place,
                        "img is %dx%d at (%d, %d); it must lie within the region that prepare() was given",
                        place.width, place.height, corner.x, corner.y);
        const int unit = 1 << p_.topLevel;
        const int gap = settings_.kind == ImageBlender::FEATHER ? 0 : 3 * unit;
        const Rect around = place - Point(gap, gap) + Size(2 * gap, 2 * gap);
        Offset pixels = 0;
        const std::vector<BandPyramid> layer{
            placePyramid(alignedOutwards(around & Rect(0, 0, sums_.width, sums_.height), unit), pixels)};
        run({image, mask}, {}, [&](Call& call) {
            Job& job = call.job();
            BandBuffers buffers = BandBuffers::scratch(job, pixels);
            const DeviceImage source = bound(job, image);
            const DeviceRows weights = mask.bind(job);
            const auto onDevice = job.upload(layer);
            job.launch(kernel::fillLayer, {groupsForLevel(layer[0], 0, {1, 1})}, source.rows.buffer,
                       source.layout(), weights.buffer, weights.layout(), place.x, place.y, layer[0],
                       buffers.colours, buffers.weights, p_.weighting, int{gap == 0});
            if (gap == 0)
                buffers.weights = feathered(job, layer[0], buffers.weights, pixels);
            reduceLayers(job, layer, onDevice, buffers, p_);
            isSpoilt_ = true;
            for (BandParams p = p_; p.level <= p.topLevel; ++p.level)
                job.launch(kernel::addLayerBand, {groupsForLevel(layer[0], p.level, {2, 2})}, onDevice,
                           buffers.colours, buffers.weights, sums_, sums().colours, sums().weights, p);
        });
    }

    void blend(OutputArray dst, OutputArray mask) {
        const std::vector<BandPatch> whole{{sums_, 0, 0, 0, 0, region_.width, region_.height}};
        run({}, {dst, mask}, [&](Call& call) {
            const CanvasRows output{call.output(dst, region_.size(), CV_16SC3),
                                    call.output(mask, region_.size(), CV_8UC1),
                                    {},
                                    CV_16SC3};
            const auto onDevice = call.job().upload(whole);
            isSpoilt_ = true;
            collapsePatches(call.job(), whole, onDevice, nullptr, sums(), output, p_);
        });
    }

private:
    BandBuffers sums() const {
        return {DevicePointer<Offset>(colours_.handle()), DevicePointer<float>(weights_.handle())};
    }

    /// The work follows that of the call before, on whatever queue.
    void run(const std::vector<Array>& inputs, std::initializer_list<_OutputArray> outputs,
             const std::function<void(Call&)>& enqueue) {
        const Target target = device_ ? targetOn(*device_) : targetFor(settings_, inputs, outputs);
        runCallOn(target, inputs, [&](Call& call) {
            GPUFEAT_REQUIRE(!isSpoilt_, "a call failed halfway through the sums; start again with prepare()");
            Job& job = call.job();
            if (device_) {
                done_->holdBack(target.queue);
            } else {
                colours_ = job.device().allocate(Memory::device, pixels_ * sizeof(Offset));
                weights_ = job.device().allocate(Memory::device, pixels_ * sizeof(float));
            }
            job.hold(colours_.owner);
            job.hold(weights_.owner);
            if (!device_)
                job.launch(kernel::clearSums, {static_cast<int>(pixels_ / BAND_THREADS + 1)}, sums().colours,
                           sums().weights, pixels_);
            enqueue(call);
            done_ = job.mark();
            device_ = job.device().shared_from_this();
        });
        isSpoilt_ = false;
    }

    DevicePointer<float> feathered(Job& job, const BandPyramid& layer, DevicePointer<float> distances,
                                   Offset pixels) const {
        DevicePointer<float> spare = job.scratch<float>(pixels);
        const double reach = std::min<double>(1 / settings_.sharpness, std::max(layer.width, layer.height));
        for (int step = 1; step == 1 || step <= reach; step *= 2) {
            job.launch(kernel::spreadDistances, {groupsForLevel(layer, 0, {1, 1})}, distances, spare, layer,
                       step, 2 * step > reach ? static_cast<float>(settings_.sharpness) : 0.F);
            std::swap(distances, spare);
        }
        return distances;
    }

    BlenderSettings settings_;
    Rect region_;
    BandParams p_{};
    BandPyramid sums_{};
    Offset pixels_ = 0;
    std::shared_ptr<Device> device_;
    Buffer colours_;
    Buffer weights_;
    std::shared_ptr<Fence> done_;
    bool isSpoilt_ = false;
};

class Blender final : public Configurable<ImageBlender, BlenderSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.ImageBlender"; }

    void prepare(Rect region) override {
        const std::lock_guard lock(canvasMutex_);
        canvas_ = std::make_unique<Canvas>(settings(), region);
    }

    void feed(InputArray image, InputArray mask, Point corner) override {
        const std::lock_guard lock(canvasMutex_);
        canvas().feed(Array(image, "img"), Array(mask, "mask"), corner);
    }

    void blend(OutputArray dst, OutputArray mask) override {
        const std::lock_guard lock(canvasMutex_);
        canvas().blend(dst, mask);
        canvas_.reset();
    }

    void setKind(Kind value) override { set(&BlenderSettings::kind, value); }
    void setNumBands(int value) override { set(&BlenderSettings::numBands, value); }
    void setWeightType(int value) override { set(&BlenderSettings::weightType, value); }
    void setSharpness(float value) override { set(&BlenderSettings::sharpness, value); }
    Kind getKind() const override { return static_cast<Kind>(settings().kind); }
    int getNumBands() const override { return settings().numBands; }
    int getWeightType() const override { return settings().weightType; }
    float getSharpness() const override { return static_cast<float>(settings().sharpness); }

private:
    Canvas& canvas() {
        GPUFEAT_REQUIRE(canvas_, "the blender has no canvas; call prepare() before each panorama");
        return *canvas_;
    }

    std::mutex canvasMutex_;
    std::unique_ptr<Canvas> canvas_;
};

} // namespace
} // namespace impl

Ptr<gpufeat::ImageBlender> ImageBlender::create(Kind kind, int numBands, int weightType, float sharpness) {
    return makePtr<impl::Blender>(impl::BlenderSettings{{}, kind, numBands, weightType, sharpness});
}

} // namespace cv::gpufeat
