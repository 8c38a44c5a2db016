#include "ops/template_search/template_model.hpp"

#include "ops/templates/score_checks.hpp"
#include "runtime/parameter_file.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

constexpr int shortestSide = 4;
constexpr int longestSide = 8192;

SoughtPart partOf(InputArray templ, InputArray mask) {
    const Array pixels(templ, "the template");
    const Array counted(mask, "the mask");
    checkPart(pixels, counted);
    return {std::make_shared<const Part>(GivenTemplate{pixels.toHost(), counted.toHost()}),
            centreOf(pixels.size())};
}

void checkOrigin(Point2f origin) {
    GPUFEAT_REQUIRE(std::isfinite(origin.x) && std::isfinite(origin.y),
                    "origin is (%g, %g); it must be finite", origin.x, origin.y);
}

class TemplateModelImpl final : public TemplateModel {
public:
    explicit TemplateModelImpl(SoughtPart sought) : sought_(std::move(sought)) {}

    SoughtPart sought() const {
        const std::lock_guard lock(mutex_);
        return sought_;
    }

    Size getSize() const override {
        const SoughtPart now = sought();
        return now.part ? now.part->given().pixels.size() : Size();
    }

    void setOrigin(const Point2f& origin) override {
        checkOrigin(origin);
        const std::lock_guard lock(mutex_);
        sought_.origin = origin;
    }
    Point2f getOrigin() const override { return sought().origin; }

    bool empty() const override { return !sought().part; }
    void clear() override { replace({}); }
    String getDefaultName() const override { return "gpufeat.TemplateModel"; }
    void save(const String& filename) const override { saveSettings(*this, filename); }

    void write(FileStorage& storage) const override {
        GPUFEAT_REQUIRE(storage.isOpened(),
                        "the file storage is not open; check that its path can be written");
        const SoughtPart now = sought();
        storage << "name" << getDefaultName() << "originX" << double{now.origin.x} << "originY"
                << double{now.origin.y};
        const GivenTemplate given = now.part ? now.part->given() : GivenTemplate();
        storage << "template" << given.pixels << "mask" << given.mask;
        writeParameterFormat(storage);
    }

    void read(const FileNode& node) override {
        const FileNode map = settingsIn(node);
        GPUFEAT_REQUIRE(map["name"].isString() && map["name"].string() == getDefaultName(),
                        "the file holds no TemplateModel; read one that a model has written");
        for (const char* key : {"template", "mask"})
            GPUFEAT_REQUIRE(map[key].isMap() && map[key]["dt"].isString(),
                            "the file's %s is missing, or is no matrix", key);
        const Mat pixels = map["template"].mat();
        SoughtPart stored = pixels.empty() ? SoughtPart() : partOf(pixels, map["mask"].mat());
        Point2d origin = stored.origin;
        readParameter(map, "originX", origin.x);
        readParameter(map, "originY", origin.y);
        stored.origin = origin;
        checkOrigin(stored.origin);
        replace(std::move(stored));
    }

private:
    void replace(SoughtPart sought) {
        const std::lock_guard lock(mutex_);
        sought_ = std::move(sought);
    }

    mutable std::mutex mutex_;
    SoughtPart sought_;
};

} // namespace

std::shared_ptr<const TrainedTemplate> Part::trainedFor(const TrainingKey& key) const {
    constexpr size_t mostKept = 4;
    const std::lock_guard lock(mutex_);
    for (const auto& [known, trained] : trained_)
        if (known.fields() == key.fields())
            return trained;
    if (trained_.size() == mostKept)
        trained_.erase(trained_.begin());
    return trained_.emplace_back(key, std::make_shared<const TrainedTemplate>(given_, key)).second;
}

bool canBePart(const Array& templ) {
    const Size size = templ.size();
    return CV_MAT_CN(templ.type()) != 2 && std::min(size.width, size.height) >= shortestSide &&
           std::max(size.width, size.height) <= longestSide;
}

void checkPart(const Array& templ, const Array& mask) {
    checkTemplate(templ, mask);
    const char* when = "with angles, scales, edges or a model";
    GPUFEAT_REQUIRE(mask.empty() || mask.type() == CV_8UC1, "the mask is %s; %s it must be CV_8UC1",
                    typeToString(mask.type()).c_str(), when);
    GPUFEAT_REQUIRE(canBePart(templ),
                    "the template is %dx%d with %d channels; %s it must have sides of %d to %d pixels, and "
                    "1, 3 or 4 channels",
                    templ.size().width, templ.size().height, CV_MAT_CN(templ.type()), when, shortestSide,
                    longestSide);
}

SoughtPart soughtPartOf(const Ptr<TemplateModel>& model, size_t position) {
    const auto* own = dynamic_cast<const TemplateModelImpl*>(model.get());
    SoughtPart sought = own ? own->sought() : SoughtPart();
    GPUFEAT_REQUIRE(sought.part, "model %zu is empty; create it from a template, or read it from a file",
                    position);
    return sought;
}

} // namespace impl

Ptr<gpufeat::TemplateModel> TemplateModel::create(InputArray templ, InputArray mask) {
    const bool isForReading =
        templ.kind() == _InputArray::NONE || (templ.isMat() && templ.empty() && mask.empty());
    return makePtr<impl::TemplateModelImpl>(isForReading ? impl::SoughtPart() : impl::partOf(templ, mask));
}

} // namespace cv::gpufeat
