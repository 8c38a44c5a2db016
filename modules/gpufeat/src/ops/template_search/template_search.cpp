#include <opencv2/gpufeat/template_search.hpp>

#include "ops/template_search/stages.hpp"
#include "ops/templates/score_checks.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(int{MATCH_FIELDS} == int{TEMPLATE_MATCH_COLUMNS} &&
              int{MODEL_MATCH_FIELDS} == int{MODEL_MATCH_COLUMNS});

using Settings = TemplateSearchSettings;

/// A template that an earlier call was given, so that it is trained only once.
struct KnownTemplate {
    using Key = GivenTemplate;

    KnownTemplate(Device& /*device*/, const Key& given)
        : part(std::make_shared<const Part>(given)), key(part->given()),
          needsPoses(given.usesAlpha() || given.isSilhouette()) {}

    std::shared_ptr<const Part> part;
    Key key;
    /// A score map knows neither alpha nor outlines.
    bool needsPoses;
};

/// The checked inputs of one call.
class SearchInputs {
public:
    SearchInputs(const Settings& settings, InputArray image, InputArray templ, InputArray mask)
        : settings_(settings), image_(checkedImage(image)), templ_(templ, "the template"),
          mask_(mask, "the mask") {
        checkTemplate(templ_, mask_);
        const bool hasAlpha = CV_MAT_CN(templ_.type()) == 4 && mask_.empty();
        const bool hasOtherChannels =
            settings.method == TM_CCOEFF_NORMED && CV_MAT_CN(image_.type()) != CV_MAT_CN(templ_.type());
        needsPoses_ = settings.searchesPoses() || hasOtherChannels;
        const bool mayBeIcon =
            settings.method == TM_CCOEFF_NORMED && (hasAlpha || (!mask_.empty() && mask_.type() == CV_8UC1));
        if (needsPoses_)
            checkPart(templ_, mask_);
        else
            checkTemplateAgainst(image_, templ_, false);
        if (needsPoses_ || (mayBeIcon && canBePart(templ_)))
            given_ = {templ_.toHost(), mask_.toHost()};
        if (needsPoses_)
            settings.checkForPoses(image_, given_);
        else if (hasAlpha && given_.pixels.empty())
            if (const GivenTemplate own{templ_.toHost(), {}}; own.usesAlpha())
                mask_ = Array(own.solidPixels(), "the mask");
    }

    SearchInputs(const Settings& settings, InputArray image, const std::vector<Ptr<TemplateModel>>& models,
                 Rect region)
        : settings_(settings), image_(checkedImage(image)) {
        GPUFEAT_REQUIRE(!models.empty(), "models is empty; it must have one or more");
        const Size size = image_.size();
        if (region != Rect()) {
            const Rect inside = region & Rect({}, size);
            GPUFEAT_REQUIRE(!inside.empty(),
                            "region is %dx%d at (%d, %d); some of it must lie in the %dx%d image",
                            region.width, region.height, region.x, region.y, size.width, size.height);
            corner_ = inside.tl();
            image_ = image_.widened(
                {-inside.x, -inside.y, inside.br().x - size.width, inside.br().y - size.height});
        }
        for (const Ptr<TemplateModel>& model : models) {
            parts_.push_back(soughtPartOf(model, parts_.size()));
            settings.checkForPoses(image_, parts_.back().part->given());
        }
    }

    const Settings& settings() const { return settings_; }
    std::vector<Array> all() const { return {image_, templ_, mask_}; }
    Size sizeOfModel(int model) const {
        return parts_.empty() ? templ_.size() : parts_[model].part->given().pixels.size();
    }

    SearchedArrays bind(Job& job) const {
        SearchedArrays arrays{bound(job, image_), corner_, parts_, {}, {}};
        if (!given_.pixels.empty())
            if (const auto known = job.plan<KnownTemplate>(given_); needsPoses_ || known->needsPoses)
                arrays.parts = {{known->part, centreOf(templ_.size())}};
        if (arrays.parts.empty()) {
            arrays.templ = bound(job, templ_);
            arrays.mask = bound(job, mask_);
        }
        return arrays;
    }

private:
    static Array checkedImage(InputArray given) {
        Array image(given, "the image");
        checkCorrelatable(image.size(), image.type(), "the image");
        return image;
    }

    Settings settings_;
    Array image_;
    Array templ_;
    Array mask_;
    Point corner_;
    std::vector<SoughtPart> parts_;
    GivenTemplate given_;
    bool needsPoses_ = false;
};

TemplateMatch matchOfRow(const float* row, const SearchInputs& inputs) {
    TemplateMatch match;
    match.center = {row[TEMPLATE_MATCH_X], row[TEMPLATE_MATCH_Y]};
    match.angle = row[TEMPLATE_MATCH_ANGLE];
    match.scale = row[TEMPLATE_MATCH_SCALE];
    match.score = row[TEMPLATE_MATCH_SCORE];
    match.model = static_cast<int>(row[MODEL_MATCH_MODEL]);
    match.origin = {row[MODEL_MATCH_ORIGIN_X], row[MODEL_MATCH_ORIGIN_Y]};
    match.size = Size2f(inputs.sizeOfModel(match.model)) * match.scale;
    return match;
}

void searchIntoList(const SearchInputs& inputs, std::vector<TemplateMatch>& matches) {
    const Settings& settings = inputs.settings();
    runCall(settings, inputs.all(), {}, [&](Call& call) {
        Job& job = call.job();
        const SearchedArrays arrays = inputs.bind(job);
        // The count follows the rows, so that one copy fetches both.
        constexpr size_t step = MODEL_MATCH_FIELDS * sizeof(float);
        const size_t rowsBytes = step * settings.maxMatches;
        const DeviceBytes results = job.scratch(rowsBytes + sizeof(int));
        enqueueSearch(job, settings, arrays, MODEL_MATCH_FIELDS, {results, 0, step},
                      {results, rowsBytes, sizeof(int)});
        const Fetched<uchar> fetched = job.fetch(results, 0, rowsBytes + sizeof(int));
        matches.resize(*fetched.at<int>(rowsBytes).get());
        for (size_t i = 0; i < matches.size(); ++i)
            matches[i] = matchOfRow(fetched.at<float>(i * step).get(), inputs);
    });
}

void searchIntoRows(const SearchInputs& inputs, int fields, OutputArray matches, OutputArray count) {
    GPUFEAT_REQUIRE(matches.needed() && count.needed() && matches.getObj() != count.getObj(),
                    "matches and count must be two matrices: Mat, UMat or GpuMat");
    const Settings& settings = inputs.settings();
    runCall(settings, inputs.all(), {matches, count}, [&](Call& call) {
        const SearchedArrays arrays = inputs.bind(call.job());
        const DeviceRows rows = call.output(matches, {fields, settings.maxMatches}, CV_32FC1);
        enqueueSearch(call.job(), settings, arrays, fields, rows, call.output(count, {1, 1}, CV_32SC1));
    });
}

class TemplateSearchImpl final : public Configurable<TemplateSearch, Settings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.TemplateSearch"; }

    void search(InputArray image, InputArray templ, std::vector<TemplateMatch>& matches,
                InputArray mask) const override {
        searchIntoList({settings(), image, templ, mask}, matches);
    }

    void searchAsync(InputArray image, InputArray templ, OutputArray matches, OutputArray count,
                     InputArray mask, const Queue& queue) const override {
        const EnqueueScope scope(queue);
        searchIntoRows({settings(), image, templ, mask}, MATCH_FIELDS, matches, count);
    }

    void searchModels(InputArray image, const std::vector<Ptr<TemplateModel>>& models,
                      std::vector<TemplateMatch>& matches, const Rect& region) const override {
        searchIntoList({settings(), image, models, region}, matches);
    }

    void searchModelsAsync(InputArray image, const std::vector<Ptr<TemplateModel>>& models,
                           OutputArray matches, OutputArray count, const Rect& region,
                           const Queue& queue) const override {
        const EnqueueScope scope(queue);
        searchIntoRows({settings(), image, models, region}, MODEL_MATCH_FIELDS, matches, count);
    }

    void setAngleRange(double minAngle, double maxAngle) override {
        change([&](Settings& changed) {
            changed.minAngle = minAngle;
            changed.maxAngle = maxAngle;
        });
    }
    Vec2d getAngleRange() const override {
        const Settings now = settings();
        return {now.minAngle, now.maxAngle};
    }

    void setScaleRange(double minScale, double maxScale) override {
        change([&](Settings& changed) {
            changed.minScale = minScale;
            changed.maxScale = maxScale;
        });
    }
    Vec2d getScaleRange() const override {
        const Settings now = settings();
        return {now.minScale, now.maxScale};
    }

    void setCoarseSize(int coarseSize) override { set(&Settings::coarseSize, coarseSize); }
    int getCoarseSize() const override { return settings().coarseSize; }
    void setMethod(int method) override { set(&Settings::method, method); }
    int getMethod() const override { return settings().method; }
    void setPolarity(Polarity polarity) override { set(&Settings::polarity, polarity); }
    Polarity getPolarity() const override { return static_cast<Polarity>(settings().polarity); }
    void setMinContrast(double minContrast) override { set(&Settings::minContrast, minContrast); }
    double getMinContrast() const override { return settings().minContrast; }
    void setFindCutParts(bool find) override { set(&Settings::findsCutParts, find); }
    bool getFindCutParts() const override { return settings().findsCutParts; }
    void setMaxMatches(int maxMatches) override { set(&Settings::maxMatches, maxMatches); }
    int getMaxMatches() const override { return settings().maxMatches; }
    void setMinScore(double minScore) override { set(&Settings::minScore, minScore); }
    double getMinScore() const override { return settings().minScore; }
    void setMaxOverlap(double maxOverlap) override { set(&Settings::maxOverlap, maxOverlap); }
    double getMaxOverlap() const override { return settings().maxOverlap; }
};

} // namespace
} // namespace impl

Ptr<gpufeat::TemplateSearch> TemplateSearch::create(int maxMatches, double minScore, double maxOverlap) {
    return makePtr<impl::TemplateSearchImpl>(
        impl::TemplateSearchSettings{{}, maxMatches, minScore, maxOverlap});
}

} // namespace cv::gpufeat
