// The survey of exposure, seams, blending, the rig and the whole Stitcher.

#include "container_cases.hpp"

#include "stitching/warped_scene.hpp"

#ifdef HAVE_OPENCV_STITCHING
namespace opencv_test {
namespace {

using namespace cv;

/// Parts of the survey's photographs in rows of three, which differ in brightness and are a little out of
/// line.
struct Tiles {
    Tiles(Size size, int count, int type) {
        const Point step(size.width * 2 / 3, size.height * 2 / 3);
        const Mat scene = Picture{"", {size.width * 3, size.height + 4 + count / 3 * step.y}}.image(type);
        RNG rng(1);
        for (int i = 0; i < count; ++i) {
            corners.emplace_back(i % 3 * step.x, i / 3 * step.y);
            const Point error{rng.uniform(0, 3), rng.uniform(0, 3)};
            scene({corners.back() + error, size}).convertTo(images.emplace_back(), -1, rng.uniform(0.7, 1.0));
            ellipse(masks.emplace_back(Mat::zeros(size, CV_8U)), Point(size / 2), Size2f(size) * 0.65F, 0, 0,
                    360, 255, FILLED);
            region |= Rect(corners.back(), size);
        }
    }

    Mats images;
    Mats masks;
    std::vector<Point> corners;
    Rect region;
};

struct Layout {
    Size size;
    int count = 6;
    int type = CV_8UC3;

    std::function<Tiles()> tiles() const {
        return remembered<Tiles>([*this] { return Tiles(size, count, type); });
    }
    /// OpenCV takes seconds on more.
    bool suitsOpenCv(int pixels) const { return type == CV_8UC3 && size.area() * count <= pixels; }
};

/// The size at which Stitcher finds gains and seams.
constexpr int seamWidth = 384, seamHeight = 256;

using StageOnUMats = std::function<void(const Tiles&, const std::vector<UMat>&, const std::vector<UMat>&)>;

void addOpenCvCase(std::vector<BenchmarkCase>& cases, const std::string& name, bool usesOpenCl,
                   const std::function<Tiles()>& tiles, int depth, const StageOnUMats& stage) {
    cases.push_back({name + (usesOpenCl ? "" : "/host"), usesOpenCl ? "cv-opencl" : "cv-cpu", [=] {
                         const auto withoutOpenCl = usesOpenCl ? nullptr : std::make_shared<WithoutOpenCl>();
                         const Tiles given = tiles();
                         std::vector<UMat> images(given.images.size());
                         for (size_t i = 0; i < images.size(); ++i)
                             given.images[i].convertTo(images[i], depth);
                         return PreparedCase{
                             [=, held = withoutOpenCl, masks = copyEachAs(UMat(), given.masks)] {
                                 stage(given, images, masks);
                                 ocl::finish();
                             }};
                     }});
}

void addGains(std::vector<BenchmarkCase>& cases, const std::string& name, Layout layout, int block = 32,
              bool perChannel = false, int feeds = 1, double similarity = 1) {
    const auto tiles = layout.tiles();
    addListCases(cases, name, [=](auto kind) {
        const Tiles given = tiles();
        return
            [=, images = copyEachAs(kind, given.images), masks = copyEachAs(kind, given.masks)](auto& gains) {
                gpufeat::findGains(images, given.corners, masks, gains, {block, block}, perChannel, feeds, 2,
                                   similarity);
            };
    });
    if (layout.suitsOpenCv(600'000) && block >= 32 && !perChannel && feeds == 1 && similarity == 1)
        addOpenCvCase(cases, name, false, tiles, CV_8U, [=](const Tiles& given, auto& images, auto& masks) {
            detail::BlocksGainCompensator(block, block)
                .ExposureCompensator::feed(given.corners, images, masks);
        });
}

void addSeams(std::vector<BenchmarkCase>& cases, const std::string& name, Layout layout,
              int cost = gpufeat::SEAM_COST_COLOR) {
    const auto tiles = layout.tiles();
    addListCases(cases, name, [=](auto kind) {
        const Tiles given = tiles();
        return [=, images = copyEachAs(kind, given.images), masks = copyEachAs(kind, given.masks)](
                   auto& cut) { gpufeat::findSeams(images, given.corners, masks, cut, cost); };
    });
    if (layout.suitsOpenCv(600'000))
        addOpenCvCase(cases, name, false, tiles, CV_32F,
                      [=](const Tiles& given, auto& images, auto& /*masks*/) {
                          std::vector<UMat> cut = copyEachAs(UMat(), given.masks);
                          detail::GraphCutSeamFinder(cost).find(images, given.corners, cut);
                      });
}

/// No bands stands for feathering.
void addBlend(std::vector<BenchmarkCase>& cases, const std::string& name, Layout layout, int bands = 5,
              int weights = CV_32F) {
    const auto tiles = layout.tiles();
    const auto feed = [](auto& blender, const Tiles& given, const auto& images, const auto& masks) {
        blender.prepare(given.region);
        for (size_t i = 0; i < images.size(); ++i)
            blender.feed(images[i], masks[i], given.corners[i]);
    };
    addListCases(cases, name, [=](auto kind) {
        const Tiles given = tiles();
        const auto blender = gpufeat::ImageBlender::create(
            bands > 0 ? gpufeat::ImageBlender::MULTI_BAND : gpufeat::ImageBlender::FEATHER, bands, weights);
        return
            [=, images = copyEachAs(kind, given.images), masks = copyEachAs(kind, given.masks)](auto& out) {
                feed(*blender, given, images, masks);
                blender->blend(out[0]);
            };
    });
    for (const bool usesOpenCl : {false, true})
        if (layout.suitsOpenCv(2'000'000) && (!usesOpenCl || OnOpenCl::hasContainer()))
            addOpenCvCase(
                cases, name, usesOpenCl, tiles, CV_16S, [=](const Tiles& given, auto& images, auto& masks) {
                    detail::MultiBandBlender multiBand(false, bands, weights);
                    detail::FeatherBlender feather;
                    detail::Blender& blender = bands > 0 ? static_cast<detail::Blender&>(multiBand) : feather;
                    feed(blender, given, images, masks);
                    UMat panorama;
                    UMat mask;
                    blender.blend(panorama, mask);
                });
}

std::function<Mats()> viewsOf(Size size, int type = CV_8UC3) {
    return remembered<Mats>([=] {
        RNG rng(1);
        Mats views = TurnedViews(surveyBaseline().image(type), size, rng).images;
        if (CV_MAT_CN(type) == 4)
            for (Mat& view : views)
                view |= Scalar(0, 0, 0, 255);
        return views;
    });
}

void addRig(std::vector<BenchmarkCase>& cases, const std::string& name, const std::function<Mats()>& views,
            int bands = 5, bool roundsAsOpenCv = false) {
    addListCases(cases, name, [=](auto kind) {
        const auto stitcher = gpufeat::Stitcher::create();
        CV_Assert(stitcher->estimateTransform(views()) == Stitcher::OK);
        const auto rig = stitcher->rig();
        rig->setNumBands(bands);
        rig->setRoundsAsOpenCV(roundsAsOpenCv);
        return [=, images = copyEachAs(kind, views())](auto& out) { rig->compose(images, out[0]); };
    });
}

void addStitcher(std::vector<BenchmarkCase>& cases, const std::string& name,
                 const std::function<Mats()>& views, const std::function<void(Stitcher&)>& configure = {},
                 Stitcher::Mode mode = Stitcher::PANORAMA) {
    addListCases(cases, name, [=](auto kind) {
        const auto stitcher = gpufeat::Stitcher::create(mode);
        if (configure)
            configure(*stitcher);
        return [=, images = copyEachAs(kind, views())](auto& out) {
            CV_Assert(stitcher->stitch(images, out[0]) == Stitcher::OK);
        };
    });
}

std::string nameFor(const char* operation, Size size) {
    return surveyName(operation, "size", format("%dx%d", size.width, size.height));
}

void addStages(std::vector<BenchmarkCase>& cases) {
    const Size seam(seamWidth, seamHeight);
    const Size vga(640, 480);
    for (const Size size : {seam / 2, seam, Size(641, 479), Size(1280, 720)}) {
        addGains(cases, nameFor("gains", size), {size});
        addSeams(cases, nameFor("seams", size), {size});
    }
    for (const int count : {2, 6, 24}) {
        addGains(cases, surveyName("gains", "images", count), {seam, count});
        addSeams(cases, surveyName("seams", "images", count), {seam, count});
        addBlend(cases, surveyName("blend", "images", count), {vga, count});
    }
    for (const int block : {0, 8, 16, 64})
        addGains(cases, surveyName("gains", "block", format("side-%d", block)), {seam}, block);
    addGains(cases, surveyName("gains", "setting", "channels"), {seam}, 32, true);
    addGains(cases, surveyName("gains", "setting", "three-feeds"), {seam}, 32, false, 3);
    addGains(cases, surveyName("gains", "setting", "similarity"), {seam}, 32, false, 1, 0.3);
    addSeams(cases, surveyName("seams", "cost", "gradient"), {seam}, gpufeat::SEAM_COST_COLOR_GRAD);
    for (const int type : {CV_8UC1, CV_32FC3})
        addSeams(cases, surveyName("seams", "type", typeName(type)), {seam, 6, type});

    const Size hd = surveyBaseline().size;
    for (const Size size : {vga / 2, Size(641, 479), hd, hd * 2}) {
        addBlend(cases, nameFor("blend", size), {size});
        addBlend(cases, nameFor("feather", size), {size}, 0);
    }
    for (const int bands : {1, 3, 8})
        addBlend(cases, surveyName("blend", "bands", bands), {hd}, bands);
    for (const int type : {CV_8UC1, CV_8UC4, CV_16SC3})
        addBlend(cases, surveyName("blend", "type", typeName(type)), {hd, 6, type});
    addBlend(cases, surveyName("blend", "weights", "whole"), {hd}, 5, CV_16S);
    for (const Picture& picture : surveyPictures())
        if (picture.content == Picture::Content::photographs)
            addListCases(cases, surveyName("apply-gains", picture), [=](auto kind) {
                return [image = placedAs<decltype(kind)>(picture.image(CV_8UC3)),
                        gains = Mat(Picture{"", {12, 8}}.image(CV_32F, 1 / 128.0))](auto& out) {
                    gpufeat::applyGains(image, gains, out[0]);
                };
            });
}

std::vector<BenchmarkCase> composingCases() {
    std::vector<BenchmarkCase> cases;
    addStages(cases);
    const Size hd = surveyBaseline().size;
    for (const Size size : {Size(641, 479), hd, hd * 2}) {
        const auto views = viewsOf(size);
        addRig(cases, nameFor("rig", size), views);
        addStitcher(cases, nameFor("stitcher", size), views);
    }
    for (const int type : {CV_8UC1, CV_8UC4}) {
        const auto views = viewsOf(hd, type);
        addRig(cases, surveyName("rig", "type", typeName(type)), views);
        addStitcher(cases, surveyName("stitcher", "type", typeName(type)), views);
    }
    const auto views = viewsOf(hd);
    for (const int bands : {0, 3, 8})
        addRig(cases, surveyName("rig", "bands", bands), views, bands);
    addRig(cases, surveyName("rig", "rounding", "opencv"), views, 5, true);
    addStitcher(cases, surveyName("stitcher", "part", "sift"), views,
                [](Stitcher& stitcher) { stitcher.setFeaturesFinder(gpufeat::SIFT::create()); });
    addStitcher(cases, surveyName("stitcher", "part", "feather"), views,
                [](Stitcher& stitcher) { stitcher.setBlender(makePtr<gpufeat::FeatherBlender>()); });
    addStitcher(cases, surveyName("stitcher", "setting", "half-size"), views,
                [](Stitcher& stitcher) { stitcher.setCompositingResol(0.5); });
    addStitcher(cases, surveyName("stitcher", "setting", "scans"), views, {}, Stitcher::SCANS);
    return cases;
}

const RegisteredCases registered(composingCases);

} // namespace
} // namespace opencv_test
#endif
