#include <opencv2/gpufeat/template_search.hpp>

#include "ops/template_search/stages.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

namespace cv::gpufeat {
namespace impl {
namespace {

static_assert(int{MATCH_FIELDS} == int{TEMPLATE_MATCH_COLUMNS});

using Settings = TemplateSearchSettings;

/// The checked inputs of one call.
class SearchInputs {
public:
    SearchInputs(const Settings& settings, InputArray image, InputArray templ, InputArray mask)
        : image_(image, "the image"), templ_(templ, "the template"), mask_(mask, "the mask") {
        settings.checkCall(image_, templ_, mask_);
    }

    std::vector<Array> all() const { return {image_, templ_, mask_}; }
    SearchedArrays bind(Job& job) const {
        return {bound(job, image_), bound(job, templ_), bound(job, mask_)};
    }

private:
    Array image_;
    Array templ_;
    Array mask_;
};

TemplateMatch matchOfRow(const float* row, Size templ) {
    TemplateMatch match;
    match.center = {row[TEMPLATE_MATCH_X], row[TEMPLATE_MATCH_Y]};
    match.angle = row[TEMPLATE_MATCH_ANGLE];
    match.scale = row[TEMPLATE_MATCH_SCALE];
    match.size = Size2f(templ) * match.scale;
    match.score = row[TEMPLATE_MATCH_SCORE];
    return match;
}

class TemplateSearchImpl final : public Configurable<TemplateSearch, Settings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.TemplateSearch"; }

    void search(InputArray image, InputArray templ, std::vector<TemplateMatch>& matches,
                InputArray mask) const override {
        const Settings now = settings();
        const SearchInputs inputs(now, image, templ, mask);
        runCall(now, inputs.all(), {}, [&](Call& call) {
            Job& job = call.job();
            const SearchedArrays arrays = inputs.bind(job);
            // The count follows the rows, so that one copy fetches both.
            constexpr size_t step = MATCH_FIELDS * sizeof(float);
            const size_t rowsBytes = step * now.maxMatches;
            const DeviceBytes results = job.scratch(rowsBytes + sizeof(int));
            enqueueSearch(job, now, arrays, {results, 0, step}, {results, rowsBytes, sizeof(int)});
            const Fetched<uchar> fetched = job.fetch(results, 0, rowsBytes + sizeof(int));
            matches.resize(*fetched.at<int>(rowsBytes).get());
            for (size_t i = 0; i < matches.size(); ++i)
                matches[i] = matchOfRow(fetched.at<float>(i * step).get(), arrays.templ.size);
        });
    }

    void searchAsync(InputArray image, InputArray templ, OutputArray matches, OutputArray count,
                     InputArray mask, const Queue& queue) const override {
        const Settings now = settings();
        const SearchInputs inputs(now, image, templ, mask);
        GPUFEAT_REQUIRE(matches.needed() && count.needed() && matches.getObj() != count.getObj(),
                        "matches and count must be two matrices: Mat, UMat or GpuMat");
        const EnqueueScope scope(queue);
        runCall(now, inputs.all(), {matches, count}, [&](Call& call) {
            const SearchedArrays arrays = inputs.bind(call.job());
            const DeviceRows rows = call.output(matches, {MATCH_FIELDS, now.maxMatches}, CV_32FC1);
            enqueueSearch(call.job(), now, arrays, rows, call.output(count, {1, 1}, CV_32SC1));
        });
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
