#include "ops/template_search/pose_stages.hpp"

#include "ops/template_search/kernels.hpp"
#include "ops/template_search/tuning.hpp"
#include "runtime/test_overrides.hpp"

#include <cfloat>
#include <cstring>

namespace cv::gpufeat::impl {
namespace {

constexpr double mostPoses = 1 << 21; // in one list

/// A trained template's tables on one device.
struct UploadedTemplate {
    using Key = std::shared_ptr<const TrainedTemplate>;

    UploadedTemplate(Device& device, const Key& trained)
        : key(trained), turns(device.allocateFilled(trained->turns)),
          words(device.allocateFilled(trained->words)), points(device.allocateFilled(trained->points)),
          details(device.allocateFilled(trained->details)), offsets(device.allocateFilled(trained->offsets)) {
    }

    Key key;
    DeviceTable<ScanTurn> turns;
    DeviceTable<uint> words;
    DeviceTable<Vec4f> points;
    DeviceTable<Vec4f> details;
    DeviceTable<Vec4f> offsets;
};

double radiansOf(double degrees) { return degrees * CV_PI / 180; }

TrainingKey trainingKeyFor(const TemplateSearchSettings& settings, const DeviceImage& image) {
    // In steps, so that a small change of the range needs no new training.
    const double leastSpacing = std::exp2(std::floor(2 * std::log2(1 / settings.minScale)) / 2);
    return {settings.method == TM_GRADIENT_DIRECTION,
            CV_MAT_CN(image.type) > 1,
            settings.minAngle != 0 || settings.maxAngle != 0,
            settings.minScale != 1 || settings.maxScale != 1,
            settings.coarseSize,
            std::max(leastSpacing, 1.0)};
}

/// The sizes and thresholds of the search for one template.
struct PosePlan {
    PosePlan(const TemplateSearchSettings& settings, Size image, Size templ, const TrainedTemplate& trained,
             int roomForParts);

    /// One for each scale, the smallest and so the one with most cells first.
    std::vector<PoseScanParams> scans;
    std::vector<RefineParams> stages;
    int topLevel = 0;
};

/// The promise is for 0.02 above minScore.
float thresholdFor(const Loss& loss, double minScore) {
    constexpr double least = 0.1;
    return static_cast<float>(std::max(loss.leastFor(std::clamp(minScore + 0.01, least, 1.0)), least));
}

int signsOf(const TemplateSearchSettings& settings, const TrainedTemplate& trained) {
    static_assert(int{SIGNS_IGNORED_GLOBALLY} == POLARITY_IGNORED_GLOBALLY &&
                  int{SIGNS_IGNORED_LOCALLY} == POLARITY_IGNORED_LOCALLY);
    return trained.isSilhouette && settings.polarity == POLARITY_KEPT ? SIGNS_IGNORED_GLOBALLY
                                                                      : settings.polarity;
}

/// The largest turn after which two outlines with one centre still overlap too much for both to be matches.
double angleOfOneMatch(const TemplateSearchSettings& settings, Size templ) {
    const auto [narrow, wide] = std::minmax(templ.width, templ.height);
    const double overlap = std::min(settings.maxOverlap + 0.05, 0.95);
    return CV_PI / 4 * narrow / wide > overlap ? 4 * CV_PI : (1 - overlap) * narrow / wide;
}

PosePlan::PosePlan(const TemplateSearchSettings& settings, Size image, Size templ,
                   const TrainedTemplate& trained, int roomForParts) {
    const int signs = signsOf(settings, trained);
    const double minContrast = settings.minContrast > 0 ? settings.minContrast
                               : trained.isSilhouette   ? 0
                                                        : 0.1 * trained.contrast;
    // On a coarse level, the image's edge also spoils the directions beside it.
    const double minScore = settings.minScore - (trained.usesEdges && settings.findsCutParts ? 0.12 : 0);
    PoseScanParams scan{};
    scan.tile = trained.tile;
    scan.turnsInCircle = static_cast<int>(trained.turns.size());
    const double turnAngle = 2 * CV_PI / scan.turnsInCircle;
    scan.firstTurn = cvRound(radiansOf(settings.minAngle) / turnAngle);
    scan.turns = settings.isFullCircle()
                     ? scan.turnsInCircle
                     : cvRound(radiansOf(settings.maxAngle) / turnAngle) - scan.firstTurn + 1;
    scan.firstX = 0.5F - trained.phase.x;
    scan.firstY = 0.5F - trained.phase.y;
    scan.threshold = thresholdFor(trained.scanLoss, minScore);
    scan.clearGain = trained.needsOneSeed ? static_cast<float>(tuning::clearGainOfScan) : 2;
    scan.signs = signs;
    scan.minContrast = static_cast<float>(minContrast * trained.scanContrastRatio);

    const double scaleSpan = std::log(settings.maxScale / settings.minScale);
    const int scales = std::max(cvCeil(scaleSpan / trained.scaleStep), 1);
    double poses = 0;
    for (int i = 0; i < scales; ++i) {
        scan.scale = static_cast<float>(settings.minScale * std::exp(scaleSpan * (i + 0.5) / scales));
        scan.cellSide = static_cast<float>(trained.spacing * scan.scale);
        const Size2d cells(std::ceil(image.width / double{scan.cellSide}),
                           std::ceil(image.height / double{scan.cellSide}));
        poses += cells.area() * scan.turns;
        GPUFEAT_REQUIRE(
            cells.area() <= INT_MAX && poses <= 1e12,
            "a %dx%d template has too many poses in a %dx%d image (%d angles and %d scales); narrow "
            "the ranges, or search a region",
            templ.width, templ.height, image.width, image.height, scan.turns, scales);
        scan.plane = {0, static_cast<int>(cells.width), static_cast<int>(cells.height)};
        scan.tilesAcross = divUp(scan.plane.width, scan.tile.inner.width);
        scan.blocksAcross = divUp(scan.plane.width, SCAN_BLOCK_WIDTH);
        scans.push_back(scan);
    }

    // When more poses pass than these lists hold, far more pass than are wanted, and the best are kept.
    const double ofWantedParts = 8.0 * roomForParts * trained.posesOfAPart;
    const double ofScan = std::max({poses / 16, 8 * ofWantedParts / trained.stages[0].offsets, 8192.0});
    PoseList list{0,
                  static_cast<unsigned>(
                      std::min({ofScan, poses, mostPoses, 8 * mostPoses / trained.stages[0].offsets})),
                  0, 0, 0};
    for (PoseScanParams& each : scans)
        each.found = list;

    const bool isFull = settings.isFullCircle();
    for (const TrainedStage& stage : trained.stages) {
        RefineParams& p = stages.emplace_back();
        p.range = {isFull ? -FLT_MAX : static_cast<float>(radiansOf(settings.minAngle)),
                   isFull ? FLT_MAX : static_cast<float>(radiansOf(settings.maxAngle)),
                   static_cast<float>(settings.minScale), static_cast<float>(settings.maxScale)};
        p.angleSlack = static_cast<float>(0.51 * trained.seedAngle);
        p.reach = static_cast<float>(trained.reach);
        p.level = stage.level;
        p.firstPoint = stage.firstPoint;
        p.points = stage.points;
        p.firstOffset = stage.firstOffset;
        p.offsets = stage.offsets;
        p.isFinal = &stage == &trained.stages.back();
        p.hasColour = p.isFinal && trained.hasColour;
        static_assert(sizeof(p.hull) == sizeof(trained.hull));
        std::memcpy(p.hull, trained.hull.val, sizeof(p.hull));
        std::copy_n(normalize(trained.weights).val, 3, p.hue);
        p.hasSharpPeak = trained.hasSharpPeak;
        p.leastBeforeColour = thresholdFor(stage.loss, minScore);
        p.threshold = p.isFinal ? static_cast<float>(settings.minScore) : p.leastBeforeColour;
        p.mostOutside = trained.usesEdges && settings.findsCutParts ? 1 : p.isFinal ? 0.015F : 0.25F;
        p.signs = signs;
        p.minContrast = static_cast<float>(minContrast * stage.contrastRatio);
        p.from = list;

        const double side = 0.75 * (1 << stage.level);
        const double ofClutter = std::min(poses / 16, double{1 << 27} / stage.points);
        list = {list.firstWord + LIST_WORDS,
                static_cast<unsigned>(std::min({std::max({ofClutter, ofWantedParts, 2048.0}),
                                                1.0 * list.capacity * stage.offsets, mostPoses / 2})),
                static_cast<float>(side), static_cast<float>(side / trained.reach),
                static_cast<float>(side / trained.reach)};
        if (p.isFinal) {
            list.boxAngle = static_cast<float>(angleOfOneMatch(settings, templ));
            list.capacity = static_cast<unsigned>(
                std::min<int64>(list.capacity, int64{roomForParts} * testOverrides.mostFinalPosesOfPart));
        }
        p.to = list;
    }
    topLevel = std::max({trained.stages[0].level + cvRound(std::log2(settings.maxScale)),
                         cvFloor(std::log2(scans.back().cellSide)), 0});
}

/// The search for one template.
struct PoseSearch {
    std::shared_ptr<const TrainedTemplate> trained;
    PosePlan plan;
    Placed kind;
};

/// What the searches of one call share. They run one after another.
class PoseStages {
public:
    PoseStages(Job& job, const DeviceImage& image, const std::vector<PoseSearch>& searches)
        : job_(job), image_(image) {
        size_t gathered = 1;
        size_t longest = 1;
        size_t lists = 1;
        size_t cells = 1;
        int topLevel = 0;
        for (const auto& [trained, plan, kind] : searches) {
            gathered += plan.stages.back().to.capacity;
            for (const RefineParams& stage : plan.stages)
                longest = std::max<size_t>({longest, stage.from.capacity, stage.to.capacity});
            lists = std::max(lists, plan.stages.size() + 1);
            cells = std::max(cells, size_t{1} * plan.scans[0].plane.width * plan.scans[0].plane.height);
            topLevel = std::max(topLevel, plan.topLevel);
        }
        layout_ = floatPyramidOf(image.size, topLevel);
        listWords_ = job.scratch<uint>(lists * LIST_WORDS);
        entries_ = {job.scratch<ScoredPose>(longest), job.scratch<ScoredPose>(longest)};
        cells_ = job.scratch<float>(cells);
        gathered_ = job.scratch<Placed>(gathered);
        ranked_ = job.scratch<Placed>(gathered);
        candidates_ = {job.scratch<Candidate>(gathered), job.zeroedScratch<uint>(1), ranked_.as<uchar>()};
    }

    void run(const PoseSearch& search, PoseRoom& room) {
        const auto tables = job_.plan<UploadedTemplate>(search.trained);
        const DevicePointer<float> pyramid = pyramidFor(search.trained->weights);
        const int words = search.plan.stages.back().to.firstWord + LIST_WORDS;
        job_.launch(kernel::clearPoseLists, {divUp(words, 8 * POSE_THREADS)}, listWords_, words);
        scan(search, *tables, pyramid);
        for (const RefineParams& stage : search.plan.stages)
            refine(stage, search.trained->usesEdges, *tables, pyramid);
        const PoseList& last = search.plan.stages.back().to;
        job_.launch(kernel::gatherPoses, {job_.device().computeUnits()}, listWords_, last, entries_[0],
                    search.kind, gathered_, candidates_.length);
        if (room.isWatched)
            room.finalLists.emplace_back(
                job_.fetch<uint>(listWords_.as<uchar>(), last.firstWord * sizeof(uint), 1), last.capacity);
    }

    CandidateList finish() {
        job_.launch(kernel::rankPoses, {job_.device().computeUnits()}, gathered_, candidates_.length, ranked_,
                    candidates_.entries);
        return candidates_;
    }

private:
    static int tilesOf(const PoseScanParams& p) {
        return p.tilesAcross * divUp(p.plane.height, p.tile.inner.height);
    }
    static size_t wordsOfTiles(const PoseScanParams& p) {
        return size_t{1} * tilesOf(p) * p.tile.pitch * p.tile.rows;
    }

    DevicePointer<float> pyramidFor(const Vec3f& weights) {
        for (const auto& [known, pyramid] : pyramids_)
            if (known == weights)
                return pyramid;
        return pyramids_.emplace_back(weights, buildFloatPyramid(job_, layout_, image_, weights)).second;
    }

    void scan(const PoseSearch& search, const UploadedTemplate& tables, DevicePointer<float> pyramid) {
        const bool usesEdges = search.trained->usesEdges;
        std::vector<DevicePointer<uint>> tiles;
        for (const PoseScanParams& p : search.plan.scans) {
            resamplePyramid(job_, pyramid, layout_, cells_, p.plane, p.cellSide);
            tiles.push_back(job_.scratch<uint>(wordsOfTiles(p)));
            if (usesEdges)
                job_.launch(kernel::packDirections,
                            {tilesOf(p), divUp(p.tile.pitch * p.tile.rows, POSE_THREADS)}, cells_, p,
                            tiles.back());
            else
                job_.launch(kernel::packBrightness, {tilesOf(p)}, cells_, p, tiles.back());
        }
        const auto& ofCorrelation =
            search.trained->sharing > 1 ? kernel::scanByCorrelationOfFour : kernel::scanByCorrelation;
        for (const int attempt : {0, 1})
            for (size_t i = 0; i < tiles.size(); ++i) {
                const PoseScanParams& p = search.plan.scans[i];
                const Grid grid{
                    p.blocksAcross * divUp(p.plane.height, SCAN_BLOCK_HEIGHT),
                    divUp(p.turns + (p.firstTurn & (SCAN_TURNS_AT_ONCE - 1)), SCAN_TURNS_AT_ONCE)};
                job_.launch(usesEdges ? kernel::scanByEdges : ofCorrelation, grid, tiles[i], tables.turns,
                            tables.words, p, attempt, listWords_, entries_[0]);
            }
    }

    void refine(RefineParams p, bool usesEdges, const UploadedTemplate& tables,
                DevicePointer<float> pyramid) {
        p.image = layout_;
        // An edge point takes about four times the samples.
        const bool isSmall = !p.isFinal && p.points * (usesEdges ? 4 : 1) <= tuning::mostPointsOfSmallGroup;
        const auto& ofEdges = isSmall ? kernel::fitFewEdges : kernel::fitManyEdges;
        const auto& ofCorrelation = isSmall ? kernel::climbOnFewPoints : kernel::climbOnManyPoints;
        const int groups = job_.device().computeUnits() * tuning::refiningThreadsPerUnit /
                           (isSmall ? FEW_POINTS_THREADS : POSE_THREADS);
        for (const int attempt : {0, 1})
            job_.launch(usesEdges ? ofEdges : ofCorrelation, {groups}, pyramid, image_.rows.buffer,
                        image_.layout(), tables.points, tables.details, tables.offsets, p, attempt,
                        listWords_, entries_[0], entries_[1]);
        std::swap(entries_[0], entries_[1]);
    }

    Job& job_;
    const DeviceImage& image_;
    FloatPyramid layout_{};
    std::vector<std::pair<Vec3f, DevicePointer<float>>> pyramids_;
    DevicePointer<uint> listWords_;
    std::array<DevicePointer<ScoredPose>, 2> entries_; // the last list, and room for the next
    DevicePointer<float> cells_;
    DevicePointer<Placed> gathered_;
    DevicePointer<Placed> ranked_;
    CandidateList candidates_;
};

} // namespace

CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const DeviceImage& image,
                        const std::vector<SoughtPart>& parts, PoseRoom& room) {
    std::vector<PoseSearch> searches;
    for (size_t i = 0; i < parts.size(); ++i) {
        const Size size = parts[i].part->given().pixels.size();
        const Point2f origin = parts[i].origin - centreOf(size);
        const auto trained = parts[i].part->trainedFor(trainingKeyFor(settings, image));
        if (!trained->stages.empty())
            searches.push_back(
                {trained, PosePlan(settings, image.size, size, *trained, room.parts),
                 Placed{{}, 0, static_cast<int>(i), {size.width, size.height}, origin.x, origin.y}});
    }
    PoseStages stages(job, image, searches);
    for (const PoseSearch& search : searches)
        stages.run(search, room);
    return stages.finish();
}

} // namespace cv::gpufeat::impl
