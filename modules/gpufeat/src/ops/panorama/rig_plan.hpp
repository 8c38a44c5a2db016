#pragma once

#include "ops/panorama/rig_camera.hpp"
#include "ops/panorama/sheets.hpp"
#include "runtime/call.hpp"

namespace cv::gpufeat::impl {

struct RigSettings : Placement {
    int projection = Warper::SPHERICAL;
    double scale = 1;
    int numBands = 5;
    bool roundsAsOpenCV = false;
    /// Each change makes new cameras, so their addresses tell plans apart.
    std::vector<std::shared_ptr<const RigCamera>> cameras = {};

    template <class Visit>
    void forEachField(Visit visit) {
        visit("projection", projection);
        visit("scale", scale);
        visit("numBands", numBands);
        visit("roundsAsOpenCV", roundsAsOpenCV);
    }

    void checkEach() const {
        warper().checkEach();
        requireInRange("numBands", numBands, 0, 12);
    }

    WarperSettings warper() const { return {{}, projection, scale, {}}; }
    /// Of one camera on the surface.
    Rect regionOf(const RigCamera& camera) const;
    /// Of all. Refuses one that is too large.
    Rect region() const;
};

/// All that a rig's frames have in common.
class RigPlan {
public:
    struct Key {
        RigSettings settings;
        int sheetSide;

        bool operator==(const Key& other) const;
    };

    RigPlan(Device& device, const Key& wanted);

    Size size() const { return size_; }
    bool hasColourGains() const { return hasColourGains_; }
    size_t sheetCount() const { return sheets_.size(); }
    Rect sheetArea(size_t number) const { return sheets_[number].host.area; }
    /// The outputs have the size of that sheet.
    void enqueue(Call& call, size_t number, const std::vector<Array>& images, int type, OutputArray panorama,
                 OutputArray mask) const;

    Key key;

private:
    struct StoredSheet {
        Sheet host;
        DeviceTable<ViewTile> tiles;
        DeviceTable<BandPyramid> layers;
        DeviceTable<BandPatch> patches;
    };

    Size size_;
    int bands_ = 0;
    bool hasColourGains_ = false;
    std::vector<ViewParams> views_;
    DeviceTable<float> gains_;
    DeviceTable<uchar> seamMasks_;
    std::vector<StoredSheet> sheets_;
};

} // namespace cv::gpufeat::impl
