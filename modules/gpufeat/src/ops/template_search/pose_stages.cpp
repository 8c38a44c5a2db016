#include "ops/template_search/pose_stages.hpp"

#include "ops/template_search/kernels.hpp"
#include "ops/template_search/tuning.hpp"
#include "primitives/clear/clear_words.hpp"
#include "runtime/test_overrides.hpp"

#include <cfloat>
#include <cstring>

namespace cv::gpufeat::impl {
namespace {

constexpr double mostPoses = 1 << 21; // in one list
constexpr double mostIndexedRegions = 1 << 17;
constexpr double mostHashedRegions = 1 << 20;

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
    PosePlan(const TemplateSearchSettings& settings, Size image, Size templ, const TrainedTemplate& trained);

    /// One for each scale, the smallest and so the one with most cells first.
    std::vector<PoseScanParams> scans;
    std::vector<RefineParams> stages;
    double poses = 0;
    unsigned longestList = 0;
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

RegionGrid gridOver(Size image, double side, int turns) {
    return {static_cast<float>(1 / side), cvCeil(image.width / side), cvCeil(image.height / side), turns};
}

double countOf(const RegionGrid& grid) { return 1.0 * grid.across * grid.down * grid.turns; }

void setRegions(PoseList& list, const TemplateSearchSettings& settings, Size image, Size templ) {
    const double side = std::max(
        (1 - settings.maxOverlap) / 2 * std::min(templ.width, templ.height) * settings.minScale, 1.0);
    list.regions = gridOver(image, side, cvCeil(2 * CV_PI / angleOfOneMatch(settings, templ)));
    list.indexed = gridOver(image, std::max(side, std::sqrt(Size2d(image).area() / mostIndexedRegions)), 1);
    list.indexed.turns =
        std::clamp(cvFloor(mostIndexedRegions / countOf(list.indexed)), 1, list.regions.turns);
}

int wordAfter(const PoseList& list) {
    return list.firstWord + LIST_WORDS + static_cast<int>(countOf(list.indexed)) +
           WORDS_OF_HASHED_REGION * static_cast<int>(list.mostHashed);
}

/// @param most How many poses the stage can have at all.
void setCapacity(PoseList& list, double wanted, double most) {
    list.capacity = static_cast<unsigned>(std::min({wanted, most, 1.0 * testOverrides.mostPosesByScore}));
    const bool needsHashing = list.capacity < most && countOf(list.regions) > countOf(list.indexed);
    const double hashed = std::min({std::clamp(wanted, mostIndexedRegions, mostHashedRegions), most,
                                    countOf(list.regions), 1.0 * testOverrides.mostHashedRegions});
    list.mostHashed = needsHashing ? static_cast<unsigned>(hashed) : 0;
    // Now and then two poses tie for a region.
    const double ofRegions = 1.25 * std::max<double>(countOf(list.indexed), list.mostHashed);
    list.room = static_cast<unsigned>(std::min(list.capacity + ofRegions, most));
}

PosePlan::PosePlan(const TemplateSearchSettings& settings, Size image, Size templ,
                   const TrainedTemplate& trained) {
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

    // When more poses pass than these lists hold, far more pass than are wanted; see pose_lists.cl.
    const double ofWantedParts = 8.0 * settings.maxMatches * trained.posesOfAPart;
    const double ofScan = std::max({poses / 16, 8 * ofWantedParts / trained.stages[0].offsets, 8192.0});
    PoseList list{};
    setRegions(list, settings, image, templ);
    setCapacity(list, std::min({ofScan, mostPoses, 8 * mostPoses / trained.stages[0].offsets}), poses);
    longestList = list.room;

    const bool isFull = settings.isFullCircle();
    for (const TrainedStage& stage : trained.stages) {
        RefineParams& p = stages.emplace_back();
        p.range = {isFull ? -FLT_MAX : static_cast<float>(radiansOf(settings.minAngle)),
                   isFull ? FLT_MAX : static_cast<float>(radiansOf(settings.maxAngle)),
                   static_cast<float>(settings.minScale), static_cast<float>(settings.maxScale)};
        p.angleSlack = static_cast<float>(0.51 * trained.seedAngle);
        p.reach = static_cast<float>(trained.reach);
        p.radius = stage.radius;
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
        list.firstWord = wordAfter(list);
        setCapacity(list, std::min(std::max({ofClutter, ofWantedParts, 2048.0}), mostPoses / 2),
                    1.0 * list.room * stage.offsets);
        list.boxSide = static_cast<float>(side);
        list.boxLogScale = static_cast<float>(side / trained.reach);
        list.boxAngle = p.isFinal ? static_cast<float>(angleOfOneMatch(settings, templ)) : list.boxLogScale;
        p.to = list;
        longestList = std::max(longestList, list.room);
    }
    for (RefineParams& p : stages)
        p.from.roomOfDraft = p.to.roomOfDraft = longestList;
    for (PoseScanParams& each : scans)
        each.found = stages[0].from;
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
        int words = 1;
        size_t cells = 1;
        int topLevel = 0;
        for (const auto& [trained, plan, kind] : searches) {
            gathered += plan.stages.back().to.room;
            longest = std::max<size_t>(longest, plan.longestList);
            words = std::max(words, wordAfter(plan.stages.back().to));
            cells = std::max(cells, size_t{1} * plan.scans[0].plane.width * plan.scans[0].plane.height);
            topLevel = std::max(topLevel, plan.topLevel);
        }
        layout_ = floatPyramidOf(image.size, topLevel);
        listWords_ = job.scratch<uint>(words);
        draft_ = job.scratch<ScoredPose>(longest);
        entries_ = job.scratch<ScoredPose>(longest);
        for (DeviceBytes& fits : paused_)
            fits = job.scratch(size_t{PAUSING_GROUPS} * FIT_BYTES);
        cells_ = job.scratch<float>(cells);
        gathered_ = job.scratch<Placed>(gathered);
        ranked_ = job.scratch<Placed>(gathered);
        candidates_ = {job.scratch<Candidate>(gathered), job.zeroedScratch<uint>(1), ranked_.as<uchar>()};
    }

    void run(const PoseSearch& search) {
        const auto tables = job_.plan<UploadedTemplate>(search.trained);
        const DevicePointer<float> pyramid = pyramidFor(search.trained->weights);
        clearWords(job_, listWords_, wordAfter(search.plan.stages.back().to));
        scan(search, *tables, pyramid);
        for (const RefineParams& stage : search.plan.stages)
            refine(stage, search.trained->usesEdges, *tables, pyramid);
        const PoseList& last = search.plan.stages.back().to;
        job_.launch(kernel::gatherPoses, {job_.device().computeUnits()}, listWords_, last, draft_,
                    search.kind, gathered_, candidates_.length);
    }

    CandidateList finish() {
        job_.launch(kernel::rankPoses, {job_.device().computeUnits()}, gathered_, candidates_.length, ranked_,
                    candidates_.entries);
        return candidates_;
    }

private:
    /// For a stage that can have that many poses.
    static int launchesFor(double poses, const PoseList& list) { return poses > list.roomOfDraft ? 2 : 1; }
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
        const bool suitsTensorCores =
            job_.hasTensorCores() && search.trained->tile.wordsOfBlock <= SCAN_COPY_WORDS;
        const auto& ofCorrelation = search.trained->sharing == 1 ? kernel::scanByCorrelation
                                    : suitsTensorCores           ? kernel::scanOnTensorCores
                                                                 : kernel::scanByCorrelationOfFour;
        for (int attempt = 0; attempt < launchesFor(search.plan.poses, search.plan.scans[0].found); ++attempt)
            for (size_t i = 0; i < tiles.size(); ++i) {
                const PoseScanParams& p = search.plan.scans[i];
                const Grid grid{
                    p.blocksAcross * divUp(p.plane.height, SCAN_BLOCK_HEIGHT),
                    divUp(p.turns + (p.firstTurn & (SCAN_TURNS_AT_ONCE - 1)), SCAN_TURNS_AT_ONCE)};
                job_.launch(usesEdges ? kernel::scanByEdges : ofCorrelation, grid, tiles[i], tables.turns,
                            tables.words, p, attempt, listWords_, draft_);
            }
    }

    void refine(RefineParams p, bool usesEdges, const UploadedTemplate& tables,
                DevicePointer<float> pyramid) {
        p.image = layout_;
        const auto& ofEdges = p.isFinal ? kernel::fitFinalEdges : kernel::fitCoarseEdges;
        const auto& ofCorrelation = p.isFinal ? kernel::climbFinally : kernel::climbCoarsely;
        const int threads = p.isFinal ? POSE_THREADS : COARSE_FIT_THREADS;
        // An edge point takes about four times the samples.
        const int work = p.points * (usesEdges ? 4 : 1);
        p.leastLanes = threads / MOST_FITS_OF_GROUP;
        while (p.leastLanes < threads && work > p.leastLanes * tuning::mostPointsOfThread)
            p.leastLanes *= 2;
        p.mostThreads = tuning::threadsOfFewSeeds;
        const int groups = job_.device().computeUnits() * (p.isFinal ? FINAL_FIT_GROUPS : COARSE_FIT_GROUPS);
        job_.launch(kernel::listDraft, {job_.device().computeUnits()}, listWords_, p.from, draft_, entries_);
        const auto launch = [&](int count, int attempt) {
            job_.launch(usesEdges ? ofEdges : ofCorrelation, {count}, pyramid, image_.rows.buffer,
                        image_.layout(), tables.points, tables.details, tables.offsets, p, attempt,
                        listWords_, entries_, draft_, paused_[0], paused_[1]);
        };
        const int pauses = p.isFinal && p.points >= tuning::fewestPointsToSlice
                               ? std::min(p.points / tuning::pointsForAPause, tuning::mostPauses)
                               : 0;
        p.mostSlices = pauses > 0 ? tuning::mostSlices : 1;
        for (int pause = 0; pause < pauses; ++pause) {
            p.pauses = 1;
            launch(PAUSING_GROUPS, 0);
            std::swap(paused_[0], paused_[1]);
            p.resumes = 1;
        }
        p.pauses = 0;
        for (int attempt = 0; attempt < launchesFor(1.0 * p.from.room * p.offsets, p.to); ++attempt)
            launch(groups, attempt);
    }

    Job& job_;
    const DeviceImage& image_;
    FloatPyramid layout_{};
    std::vector<std::pair<Vec3f, DevicePointer<float>>> pyramids_;
    DevicePointer<uint> listWords_;
    DevicePointer<ScoredPose> draft_;
    DevicePointer<ScoredPose> entries_;
    std::array<DeviceBytes, 2> paused_; // what the last launch left, and room for the next
    DevicePointer<float> cells_;
    DevicePointer<Placed> gathered_;
    DevicePointer<Placed> ranked_;
    CandidateList candidates_;
};

} // namespace

CandidateList listPoses(Job& job, const TemplateSearchSettings& settings, const DeviceImage& image,
                        const std::vector<SoughtPart>& parts) {
    std::vector<PoseSearch> searches;
    for (size_t i = 0; i < parts.size(); ++i) {
        const Size size = parts[i].part->given().pixels.size();
        const Point2f origin = parts[i].origin - centreOf(size);
        const auto trained = parts[i].part->trainedFor(trainingKeyFor(settings, image));
        if (!trained->stages.empty())
            searches.push_back(
                {trained, PosePlan(settings, image.size, size, *trained),
                 Placed{{}, 0, static_cast<int>(i), {size.width, size.height}, origin.x, origin.y}});
    }
    PoseStages stages(job, image, searches);
    for (const PoseSearch& search : searches)
        stages.run(search);
    return stages.finish();
}

} // namespace cv::gpufeat::impl
