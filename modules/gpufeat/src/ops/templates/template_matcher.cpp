#include "ops/templates/derived_buffers.hpp"
#include "ops/templates/score_checks.hpp"
#include "ops/templates/score_maps.hpp"
#include "runtime/call.hpp"
#include "runtime/configurable.hpp"

#include <deque>

namespace cv::gpufeat {
namespace impl {
namespace {

struct StoredTemplate {
    Mat pixels;
    Mat mask;
    DerivedBuffers derived;
};

struct TemplateMatcherSettings : ScoreSettings, Placement {
    /// Replaced as a whole, so that a call in progress keeps its own.
    std::shared_ptr<std::deque<StoredTemplate>> templates;

    void checkEach() const {
        checkScoreMethod(method);
        requireInRange("path", path, SCORE_PATH_AUTO, SCORE_PATH_FFT_FLOATS);
    }

    template <class Visitor>
    void forEachField(Visitor visit) {
        visit("method", method);
        visit("sameSize", sameSize);
        visit("path", path);
    }
};

TemplateMatcherSettings settingsFor(int method, bool sameSize) {
    TemplateMatcherSettings settings;
    settings.method = method;
    settings.sameSize = sameSize;
    settings.checkEach();
    return settings;
}

DeviceRows mapFor(Call& call, OutputArray result, Size size) {
    GPUFEAT_REQUIRE(result.needed(), "the result is noArray(); it must be a Mat, UMat or GpuMat");
    return call.output(result, size, CV_32FC1);
}

void matchOne(const TemplateMatcherSettings& settings, InputArray imageArgument, InputArray templArgument,
              OutputArray result, InputArray maskArgument) {
    const Array image(imageArgument, "the image");
    const Array templ(templArgument, "the template");
    const Array mask(maskArgument, "the mask");
    checkCorrelatable(image.size(), image.type(), "the image");
    checkTemplate(templ, mask);
    const bool swaps = mask.empty() && !settings.sameSize && !fitsIn(templ.size(), image.size()) &&
                       fitsIn(image.size(), templ.size());
    checkTemplateAgainst(image, templ, settings.sameSize || swaps);
    const Array& searched = swaps ? templ : image;
    const Array& sought = swaps ? image : templ;

    runCall(settings, {searched, sought, mask}, {result}, [&](Call& call) {
        Job& job = call.job();
        const DeviceImage pixels = bound(job, searched);
        const ScoreTask task{
            bound(job, sought), bound(job, mask),
            mapFor(call, result, mapSizeOf(searched.size(), sought.size(), settings.sameSize))};
        enqueueScoreMaps(job, settings, pixels, {task});
    });
}

/// A stored matrix on the job's device.
DeviceImage uploadedOnce(Job& job, const Mat& matrix, DerivedBuffers& derived, Derived kind) {
    if (matrix.empty())
        return {};
    const size_t step = matrix.cols * matrix.elemSize();
    const DeviceBytes uploaded =
        DerivedBuffers::get(&derived, job, {kind}, step * matrix.rows, [&](DeviceBytes buffer) {
            job.upload({buffer, 0, step}, matrix);
        });
    return {{uploaded, 0, step}, matrix.size(), matrix.type()};
}

std::deque<StoredTemplate>& templatesOf(const TemplateMatcherSettings& settings) {
    GPUFEAT_REQUIRE(settings.templates, "the matcher has no templates; call setTemplates first");
    return *settings.templates;
}

void matchStored(const TemplateMatcherSettings& settings, InputArray imageArgument,
                 OutputArrayOfArrays results) {
    const Array image(imageArgument, "the image");
    checkCorrelatable(image.size(), image.type(), "the image");
    std::deque<StoredTemplate>& templates = templatesOf(settings);
    for (const StoredTemplate& stored : templates)
        checkTemplateAgainst(image, Array(stored.pixels, "the template"), settings.sameSize);
    const bool isOneMatrix =
        templates.size() == 1 && (results.isMat() || results.isUMat() || results.isGpuMat());
    const std::vector<_OutputArray> outputs =
        isOneMatrix ? std::vector{results} : resizeOutputList(results, templates.size(), "results");

    runCall(settings, {image}, {outputs[0]}, [&](Call& call) {
        Job& job = call.job();
        const DeviceImage pixels = bound(job, image);
        std::vector<ScoreTask> tasks;
        tasks.reserve(templates.size());
        for (StoredTemplate& stored : templates)
            tasks.push_back({uploadedOnce(job, stored.pixels, stored.derived, Derived::pixels),
                             uploadedOnce(job, stored.mask, stored.derived, Derived::mask),
                             mapFor(call, outputs[tasks.size()],
                                    mapSizeOf(image.size(), stored.pixels.size(), settings.sameSize)),
                             &stored.derived});
        enqueueScoreMaps(job, settings, pixels, tasks);
    });
}

class TemplateMatcherImpl final : public Configurable<TemplateMatcher, TemplateMatcherSettings> {
public:
    using Configurable::Configurable;

    String getDefaultName() const override { return "gpufeat.TemplateMatcher"; }

    void match(InputArray image, InputArray templ, OutputArray result, InputArray mask) const override {
        matchOne(settings(), image, templ, result, mask);
    }

    void matchAsync(InputArray image, InputArray templ, OutputArray result, InputArray mask,
                    const Queue& queue) const override {
        const EnqueueScope scope(queue);
        matchOne(settings(), image, templ, result, mask);
    }

    void setTemplates(InputArrayOfArrays templateList, InputArrayOfArrays maskList) override {
        const std::vector<Array> templates = Array::listOf(templateList, "templates");
        std::vector<Array> masks = Array::listOf(maskList, "masks");
        if (masks.size() == 1 && masks[0].empty())
            masks.clear();
        GPUFEAT_REQUIRE(masks.empty() || masks.size() == templates.size(),
                        "there are %zu masks for %zu templates; there must be none or one for each",
                        masks.size(), templates.size());
        masks.resize(templates.size());
        const auto stored = std::make_shared<std::deque<StoredTemplate>>(templates.size());
        for (size_t i = 0; i < templates.size(); ++i) {
            checkTemplate(templates[i], masks[i], format("template %zu", i).c_str());
            GPUFEAT_REQUIRE(templates[i].type() == templates[0].type(),
                            "template %zu is %s and template 0 is %s; they must have one type", i,
                            typeToString(templates[i].type()).c_str(),
                            typeToString(templates[0].type()).c_str());
            (*stored)[i].pixels = templates[i].toHost().clone();
            (*stored)[i].mask = masks[i].empty() ? Mat() : masks[i].toHost().clone();
        }
        set(&TemplateMatcherSettings::templates, stored->empty() ? nullptr : stored);
    }

    int getTemplateCount() const override {
        const auto templates = settings().templates;
        return templates ? static_cast<int>(templates->size()) : 0;
    }

    void clear() override { set(&TemplateMatcherSettings::templates, nullptr); }

    void prepare(Size imageSize, const Queue& queue) const override {
        const TemplateMatcherSettings now = settings();
        const int type = templatesOf(now).front().pixels.type();
        checkCorrelatable(imageSize, type, "imageSize");
        // Flat windows could be slow to score.
        Mat noise(imageSize, type);
        RNG().fill(noise, RNG::UNIFORM, 0, 256);
        std::vector<Mat> results;
        const EnqueueScope scope(queue);
        matchStored(now, noise, results);
    }

    void matchAll(InputArray image, OutputArrayOfArrays results) const override {
        matchStored(settings(), image, results);
    }

    void matchAllAsync(InputArray image, OutputArrayOfArrays results, const Queue& queue) const override {
        const EnqueueScope scope(queue);
        matchStored(settings(), image, results);
    }

    void setMethod(int method) override { set(&ScoreSettings::method, method); }
    int getMethod() const override { return settings().method; }
    void setSameSize(bool sameSize) override { set(&ScoreSettings::sameSize, sameSize); }
    bool getSameSize() const override { return settings().sameSize; }
    void setPath(ScorePath path) override { set(&ScoreSettings::path, path); }
    ScorePath getPath() const override { return static_cast<ScorePath>(settings().path); }
};

} // namespace
} // namespace impl

Ptr<gpufeat::TemplateMatcher> TemplateMatcher::create(int method, bool sameSize) {
    return makePtr<impl::TemplateMatcherImpl>(impl::settingsFor(method, sameSize));
}

void matchTemplate(InputArray image, InputArray templ, OutputArray result, int method, InputArray mask) {
    impl::matchOne(impl::settingsFor(method, false), image, templ, result, mask);
}

void matchTemplate(InputArray image, InputArray templ, OutputArray result, int method, InputArray mask,
                   const Queue& queue) {
    const EnqueueScope scope(queue);
    gpufeat::matchTemplate(image, templ, result, method, mask);
}

} // namespace cv::gpufeat
