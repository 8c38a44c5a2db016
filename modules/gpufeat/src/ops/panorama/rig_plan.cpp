#include "ops/panorama/rig_plan.hpp"

#include "ops/panorama/bands.hpp"
#include "ops/panorama/gain_map.hpp"
#include "ops/panorama/kernels.hpp"
#include "ops/panorama/tuning.hpp"
#include "ops/warp/region.hpp"
#include "ops/warp/stages.hpp"
#include "primitives/clear/clear_words.hpp"
#include "primitives/image/device_image.hpp"

#include <opencv2/imgproc.hpp>

#include <map>
#include <utility>

namespace cv::gpufeat::impl {
namespace {

/// @param p What the camera's frames have in common.
ViewParams paramsFor(ViewParams p, const DeviceImage& image, const CanvasRows& output, DeviceRows coverage,
                     Rect sheet) {
    p.image = image.layout();
    p.output = output.layout();
    p.coverage = coverage.layout();
    p.right = sheet.br().x;
    p.bottom = sheet.br().y;
    if (p.image.offset + p.image.height * p.image.step <= UINT32_MAX) {
        p.innerWidth = innerSteps(p.image.width, divUp(WARP_WORD_REACH, p.image.channels), INTER_LINEAR);
        p.innerHeight = innerSteps(p.image.height, 2, INTER_LINEAR);
    }
    return p;
}

DevicePointer<uint> emptyMapOfHoles(Job& job, Size sheet) {
    const int words =
        1 + divUp(sheet.width, VIEW_TILE_COLUMNS) * divUp(sheet.height, VIEW_TILE_ROWS) * HOLE_TILE_WORDS;
    const auto holes = job.scratch<uint>(words);
    clearWords(job, holes, words);
    return holes;
}

} // namespace

Rect RigSettings::regionOf(const RigCamera& camera) const {
    return impl::regionOf({warper(), camera.K, camera.R}, camera.size, "a camera's size");
}

Rect RigSettings::region() const {
    Rect all;
    for (const auto& camera : cameras)
        all |= regionOf(*camera);
    GPUFEAT_REQUIRE(std::max(all.width, all.height) <= 1 << 20 && Size2d(all.size()).area() <= 0x1p35,
                    "the panorama would be %dx%d; it must have at most 2^20 pixels a side, and 2^35 in all",
                    all.width, all.height);
    return all;
}

bool RigPlan::Key::operator==(const Key& other) const {
    const auto fields = [](const Key& of) {
        return std::tie(of.settings.cameras, of.settings.projection, of.settings.scale, of.settings.numBands,
                        of.settings.roundsAsOpenCV, of.sheetSide);
    };
    return fields(*this) == fields(other);
}

RigPlan::RigPlan(Device& device, const Key& wanted) : key(wanted) {
    const RigSettings& settings = key.settings;
    const Rect canvas = settings.region();
    size_ = canvas.size();
    bands_ = bandsFor(settings.numBands, size_);
    std::vector<float> gains;
    std::vector<uchar> seamMasks;
    std::vector<Footprint> footprints;
    for (const auto& camera : settings.cameras) {
        const Rect region = settings.regionOf(*camera);
        Footprint& footprint = footprints.emplace_back(Footprint{region - canvas.tl(), {}});
        // As in cv::Stitcher, so that stretched masks leave no gap.
        dilate(camera->seamMask, footprint.mask, Mat());
        ViewParams& view = views_.emplace_back();
        view.mapping = Projector(settings.warper(), camera->K, camera->R).forwardMapping(region);
        view.gains = appendGains(gains, camera->gains, region.size());
        view.seamMask = stretchedMap(seamMasks.size(), footprint.mask.size(), region.size());
        view.fineBits = settings.roundsAsOpenCV ? 0 : FINE_BITS;
        view.left = footprint.region.x;
        view.top = footprint.region.y;
        seamMasks.insert(seamMasks.end(), footprint.mask.datastart, footprint.mask.dataend);
        GPUFEAT_REQUIRE(seamMasks.size() + gains.size() <= 1 << 30,
                        "the masks and the gains have over 2^30 numbers");
        hasColourGains_ |= camera->gains.channels() > 1;
    }
    gains_ = device.allocateFilled(gains);
    seamMasks_ = device.allocateFilled(seamMasks);
    for (Sheet& sheet : sheetsOf(size_, footprints, bands_, settings.roundsAsOpenCV, key.sheetSide)) {
        StoredSheet& stored = sheets_.emplace_back();
        stored.tiles = device.allocateFilled(std::exchange(sheet.tiles, {}));
        if (!sheet.patches.empty()) {
            stored.layers = device.allocateFilled(sheet.layers);
            stored.patches = device.allocateFilled(sheet.patches);
        }
        stored.host = std::move(sheet);
    }
}

void RigPlan::enqueue(Call& call, size_t number, const std::vector<Array>& images, int type,
                      OutputArray panorama, OutputArray mask) const {
    Job& job = call.job();
    const auto& [sheet, tiles, layers, patches] = sheets_[number];
    const CanvasRows output{call.output(panorama, sheet.area.size(), type),
                            call.output(mask, sheet.area.size(), CV_8UC1), sheet.area.tl(), type};
    const BandBuffers buffers =
        sheet.patches.empty() ? BandBuffers() : BandBuffers::scratch(job, sheet.pixels);
    const bool hasAlpha = std::any_of(sheet.views.begin(), sheet.views.end(), [&](const Sheet::View& view) {
        return CV_MAT_CN(images[view.camera].type()) == 4;
    });
    CanvasRows blended = output;
    if (hasAlpha && !mask.needed())
        blended.mask = job.scratchRows(sheet.area.width, sheet.area.height);
    const DevicePointer<uint> holes = hasAlpha ? emptyMapOfHoles(job, sheet.area.size()) : nullptr;
    std::map<size_t, DeviceImage> onDevice;
    for (const Sheet::View& view : sheet.views) {
        const DeviceImage& image = onDevice[view.camera] = bound(job, images[view.camera]);
        ViewParams p = paramsFor(views_[view.camera], image, output, blended.mask, sheet.area);
        p.firstTile = view.firstTile;
        job.launch(p.image.channels == 1   ? kernel::paintViewC1
                   : p.image.channels == 3 ? kernel::paintViewC3
                                           : kernel::paintViewC4,
                   {view.tileCount}, image.rows.buffer, tiles, gains_, seamMasks_, layers, buffers.colours,
                   buffers.weights, output.colours.buffer, blended.mask.buffer, holes, p);
    }
    const BandParams blending{0, bands_, key.settings.roundsAsOpenCV ? WEIGHTS_FLOAT : WEIGHTS_FINE};
    reduceLayers(job, sheet.layers, layers, buffers, blending);
    collapsePatches(job, sheet.patches, patches, layers, buffers, blended, blending);

    for (size_t camera = 0; hasAlpha && camera < views_.size(); ++camera) {
        const ViewParams& view = views_[camera];
        if ((Rect(view.left, view.top, view.mapping.width, view.mapping.height) & sheet.area).empty())
            continue;
        const DeviceImage image = onDevice.count(camera) ? onDevice[camera] : bound(job, images[camera]);
        const ViewParams p = paramsFor(view, image, output, blended.mask, sheet.area);
        job.launch(p.image.channels == 1   ? kernel::fillHolesC1
                   : p.image.channels == 3 ? kernel::fillHolesC3
                                           : kernel::fillHolesC4,
                   {job.device().computeUnits() * tuning::fillingGroupsPerUnit}, image.rows.buffer, gains_,
                   holes, output.colours.buffer, blended.mask.buffer, p);
    }
}

} // namespace cv::gpufeat::impl
