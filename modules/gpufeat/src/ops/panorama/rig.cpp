#include "ops/panorama/atlas.hpp"
#include "ops/panorama/device_images.hpp"
#include "ops/panorama/rig_plan.hpp"
#include "runtime/configurable.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/test_overrides.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

/// A view of an output of any container.
class OutputPart {
public:
    OutputPart(OutputArray whole, Rect area) {
        if (whole.isGpuMat())
            part_ = onCuda_ = whole.getGpuMatRef()(area);
        else if (whole.isUMat())
            part_ = onOpenCl_ = whole.getUMatRef()(area);
        else if (whole.needed())
            part_ = onHost_ = whole.getMat()(area);
    }
    OutputPart(const OutputPart&) = delete;
    OutputPart& operator=(const OutputPart&) = delete;

    OutputArray get() const { return part_; }

private:
    Mat onHost_;
    UMat onOpenCl_;
    cuda::GpuMat onCuda_;
    _OutputArray part_;
};

void checkFrames(const RigSettings& settings, const std::vector<Array>& images) {
    GPUFEAT_REQUIRE(!settings.cameras.empty(), "the rig has no cameras; add them, or read them from a file");
    GPUFEAT_REQUIRE(images.size() == settings.cameras.size(),
                    "there are %zu images; the rig needs one for each of its %zu cameras", images.size(),
                    settings.cameras.size());
    for (size_t i = 0; i < images.size(); ++i) {
        checkPanoramaImage(images[i], "an image", {CV_8U});
        const Size size = settings.cameras[i]->size;
        GPUFEAT_REQUIRE(images[i].size() == size, "image %zu is %dx%d; its camera's are %dx%d", i,
                        images[i].size().width, images[i].size().height, size.width, size.height);
    }
}

/// Each sheet is a job of its own, so that the next one takes over its memory.
void composeOn(Target target, const RigSettings& settings, const std::vector<Array>& images,
               const std::vector<Buffer>& owners, OutputArray panorama, OutputArray mask) {
    GPUFEAT_REQUIRE(!mask.needed() || panorama.getObj() != mask.getObj(),
                    "pano and mask are the same array; they must be two");
    // A sheet's pyramids take about 25 bytes a pixel.
    const int side = testOverrides.sheetSide / (target.device->largestBuffer() < size_t{4} << 30 ? 2 : 1);
    const auto plan = target.device->plans().get<RigPlan>(*target.device, {settings, side});
    const bool isGrey =
        !plan->hasColourGains() &&
        std::all_of(images.begin(), images.end(), [](const Array& image) { return image.type() == CV_8UC1; });
    const int type = isGrey ? CV_8UC1 : CV_8UC3;
    const auto makeSheet = [&](size_t number, OutputArray colours, OutputArray covered) {
        runCallOn(target, images, [&](Call& call) {
            call.job().hold(plan);
            for (const Buffer& buffer : owners)
                call.job().hold(buffer.owner);
            plan->enqueue(call, number, images, type, colours, covered);
        });
    };
    if (plan->sheetCount() == 1)
        return makeSheet(0, panorama, mask);
    Job job(target);
    for (const auto& [output, itsType] : {std::pair(&panorama, type), std::pair(&mask, CV_8UC1)})
        if (output->needed())
            createOutput(job, plan->size(), itsType, *output);
    for (size_t number = 0; number < plan->sheetCount(); ++number)
        makeSheet(number, OutputPart(panorama, plan->sheetArea(number)).get(),
                  OutputPart(mask, plan->sheetArea(number)).get());
}

class DeviceRig final : public Configurable<Rig, RigSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.Rig"; }

    void addCamera(Size size, InputArray K, InputArray R, InputArray gains, InputArray seamMask) override {
        const auto camera =
            std::make_shared<const RigCamera>(size, K, R, Array(gains, "gains"), Array(seamMask, "seamMask"));
        change([&](RigSettings& changed) {
            changed.regionOf(*camera);
            changed.cameras.push_back(camera);
        });
    }

    int cameraCount() const override { return static_cast<int>(settings().cameras.size()); }
    Rect region() const override { return settings().region(); }
    bool empty() const override { return cameraCount() == 0; }
    void clear() override {
        change([](RigSettings& changed) { changed.cameras.clear(); });
    }

    void compose(InputArrayOfArrays images, OutputArray panorama, OutputArray mask) const override {
        const RigSettings now = settings();
        const std::vector<Array> frames = Array::listOf(images, "images");
        checkFrames(now, frames);
        composeOn(targetFor(now, frames, {panorama, mask}), now, frames, {}, panorama, mask);
    }

    void composeAsync(InputArrayOfArrays images, OutputArray panorama, OutputArray mask,
                      const Queue& queue) const override {
        const EnqueueScope scope(queue);
        compose(images, panorama, mask);
    }

    void composeHeld(const DeviceImages& images, OutputArray panorama, OutputArray mask) const override {
        const RigSettings now = settings();
        const DeviceImages::Held& held = images.held();
        checkFrames(now, held.images);
        composeOn(targetOn(*held.device), now, held.images, held.copies, panorama, mask);
    }

    void write(FileStorage& storage) const override {
        const RigSettings now = settings();
        writeSettings(storage, getDefaultName(), now);
        storage.startWriteStruct("cameras", FileNode::SEQ);
        for (const auto& camera : now.cameras)
            camera->write(storage);
        storage.endWriteStruct();
    }

    void read(const FileNode& node) override {
        change([&](RigSettings& changed) {
            readSettings(node, changed);
            changed.checkEach();
            const FileNode cameras = settingsIn(node)["cameras"];
            if (!cameras.empty())
                changed.cameras.clear();
            for (const FileNode& camera : cameras)
                changed.cameras.push_back(std::make_shared<const RigCamera>(RigCamera::read(camera)));
            changed.region();
        });
    }

    void setProjection(Warper::Projection value) override { set(&RigSettings::projection, value); }
    void setScale(float value) override { set(&RigSettings::scale, value); }
    void setNumBands(int value) override { set(&RigSettings::numBands, value); }
    Warper::Projection getProjection() const override {
        return static_cast<Warper::Projection>(settings().projection);
    }
    float getScale() const override { return static_cast<float>(settings().scale); }
    void setRoundsAsOpenCV(bool value) override { set(&RigSettings::roundsAsOpenCV, value); }
    bool getRoundsAsOpenCV() const override { return settings().roundsAsOpenCV; }
    int getNumBands() const override { return settings().numBands; }
};

} // namespace
} // namespace impl

Ptr<gpufeat::Rig> Rig::create(Warper::Projection projection, float scale, int numBands) {
    return makePtr<impl::DeviceRig>(impl::RigSettings{{}, projection, scale, numBands});
}

} // namespace cv::gpufeat
