#include "ops/template_search/training.hpp"

#include "ops/template_search/tuning.hpp"

namespace cv::gpufeat::impl {
namespace {

/// A change of pose is hard to tell if it shows less than this beside the clearest one.
constexpr double weakShare = 0.06;

/// The corners of a cell of the scan's grid, a little inside, since a part is rarely in one.
std::vector<Misplacement> cornersOf(double spacing, double angleStep, double scaleStep) {
    std::vector<Misplacement> corners;
    for (int corner = 0; corner < 8; ++corner) {
        const auto side = [&](int bits) {
            return (corner & bits) == 0 || (corner & bits) == bits ? 0.42 : -0.42;
        };
        const auto half = [&](int bit) { return corner & bit ? 0.42 : -0.42; };
        corners.emplace_back(
            Vec4d(half(1) * spacing, half(2) * spacing, half(4) * angleStep, side(5) * scaleStep));
    }
    return corners;
}

struct Scan {
    std::unique_ptr<CoarseLevel> level;
    double spacing = 0;
    /// A multiple of four, so that a square part beside the image's edge has seeds that lie inside.
    int seedsInCircle = 1;
    int turns = 1;
    Loss loss{0, 0};

    double threshold() const { return loss.leastFor(usualScore); }
};

double stepFor(double spacing, double reach) { return tuning::scanStepCells * spacing / reach; }

TileShape tileShapeFor(double reach, double spacing, bool usesEdges) {
    const int radius = cvCeil(reach / spacing) + 2;
    const Extent inner{SCAN_BLOCK_WIDTH * divUp(radius, SCAN_BLOCK_WIDTH / 2U),
                       SCAN_BLOCK_HEIGHT * std::max(divUp(radius, unsigned{SCAN_BLOCK_HEIGHT}), 2)};
    const int cells = inner.width + 2 * radius;
    const int pitch = usesEdges ? cells : cells / 4 + 2;
    const int ofBlock =
        (SCAN_BLOCK_HEIGHT + 2 * radius) * pitch - (inner.width - SCAN_BLOCK_WIDTH) / (usesEdges ? 1 : 4);
    return {inner, radius, pitch, inner.height + 2 * radius, ofBlock};
}

/// At a spacing of 1, it puts the cells on the template's pixels.
Point2f phaseFor(Size size) { return {size.width % 2 ? 0 : 0.5F, size.height % 2 ? 0 : 0.5F}; }

Scan scanAt(double spacing, const LevelMaker& make, const TrainingKey& key, const Appearance& appearance,
            bool usesEdges) {
    const double reach = appearance.reach;
    Scan scan{make({spacing, tuning::coarsePoints, key.hasScales}), spacing};
    const double step = stepFor(spacing, reach);
    scan.turns = scan.seedsInCircle = key.hasAngles ? 4 * cvCeil(CV_PI / 2 / step) : 1;
    scan.loss = scan.level->choosePoints(
        cornersOf(spacing, key.hasAngles ? 2 * CV_PI / scan.turns : 0, key.hasScales ? step : 0));
    // The scan's cells are not the level's own, and can miss a detail on the rim altogether.
    std::vector<unsigned> unused;
    if (scan.threshold() > 0 && scan.level
                                        ->turn({0}, phaseFor(appearance.plane.size()),
                                               tileShapeFor(reach, spacing, usesEdges), unused)[0]
                                        .inverseNorm == 0)
        scan.loss.fidelity = 0;
    return scan;
}

/// The share of the poses in clutter that reach a level's threshold.
double passingShare(const CoarseLevel& level, const Loss& loss) {
    const double sigmas = std::atanh(std::clamp(loss.leastFor(usualScore), 0.0, 0.99)) / level.chance();
    return std::erfc(sigmas / std::sqrt(2)) / 2;
}

/// For each pixel of the image, in the time that the scan takes for one word.
double costOf(const Scan& scan) {
    return (scan.level->work() + passingShare(*scan.level, scan.loss) * tuning::wordsForASeed) * scan.turns /
           (scan.spacing * scan.spacing);
}

/// A coarser scan has fewer poses, but needs a lower threshold, which lets more of the clutter through.
Scan chooseScan(const LevelMaker& make, const TrainingKey& key, const Appearance& appearance,
                bool usesEdges) {
    constexpr double finer = 0.84;
    // The score of edges depends only on the pixels beside them, and coarser cells would see what lies
    // beyond.
    constexpr double coarsestForEdges = 3.5;
    double spacing = std::sqrt(appearance.area) / key.coarseSize;
    if (usesEdges)
        spacing = std::min(spacing, coarsestForEdges);
    Scan best;
    double leastCost = 0;
    for (;; spacing *= finer) {
        Scan scan = scanAt(std::max(spacing, key.leastSpacing), make, key, appearance, usesEdges);
        const double cost = costOf(scan);
        const bool isTelling = scan.threshold() >= tuning::leastScanThreshold;
        const bool bestIsTelling = best.level && best.threshold() >= tuning::leastScanThreshold;
        const double costOfScanAlone = scan.level->work() * scan.turns / (scan.spacing * scan.spacing);
        if (!best.level ||
            (bestIsTelling ? isTelling && cost < leastCost : scan.threshold() >= best.threshold())) {
            best = std::move(scan);
            leastCost = cost;
        }
        if (spacing <= key.leastSpacing || (isTelling && costOfScanAlone / std::pow(finer, 3) > leastCost))
            return best;
    }
}

/// A template that changes little as it turns is scanned at fewer angles. Each then stands for several seeds.
void thinTurns(Scan& scan, const TrainingKey& key, double reach, bool mayNeedOneSeed) {
    const double least = scan.threshold() - 0.03;
    const int seeds = scan.seedsInCircle;
    // A template that could do with one seed for each peak loses more than half of the turns would save.
    for (int seedsInTurn = mayNeedOneSeed ? 3 : 2; scan.turns > 1;
         seedsInTurn += std::max(seedsInTurn / 2, 1)) {
        const int turns = seedsInTurn >= seeds / 2 ? 1 : 4 * divUp(seeds, 4U * seedsInTurn);
        const Loss loss = scan.level->lossAt(cornersOf(scan.spacing, 2 * CV_PI / turns / 0.84,
                                                       key.hasScales ? stepFor(scan.spacing, reach) : 0));
        if (loss.leastFor(usualScore) < least)
            return;
        scan.loss.fidelity = std::min(scan.loss.fidelity, loss.fidelity);
        scan.turns = turns;
    }
}

Matx44d ofFreeParts(Matx44d stiffness, const TrainingKey& key) {
    const double strongest = (stiffness(0, 0) + stiffness(1, 1)) / 2;
    for (const int part : {2, 3})
        if (!(part == 2 ? key.hasAngles : key.hasScales))
            for (int i = 0; i < 4; ++i)
                stiffness(i, part) = stiffness(part, i) = i == part ? strongest : 0;
    return stiffness;
}

/// The changes of pose that a level cannot tell, but a finer one can: at most two, the vaguest first.
std::vector<Vec4d> vagueDirections(const Matx44d& level, const Matx44d& next, const Matx44d& last) {
    Vec4d stiffnesses;
    Matx44d directions;
    eigen(level, stiffnesses, directions);
    const auto everShows = [&](int i) {
        return (directions.row(i) * last).dot(directions.row(i)) > 0.001 * trace(last);
    };
    Vec4d gains;
    double leastGain = DBL_MAX;
    for (int i = 0; i < 4; ++i) {
        gains[i] = (directions.row(i) * next).dot(directions.row(i)) / std::max(stiffnesses[i], 1e-12);
        leastGain = everShows(i) ? std::min(leastGain, gains[i]) : leastGain;
    }
    std::vector<Vec4d> vague;
    for (int i = 3; i >= 0 && vague.size() < 2; --i)
        if ((stiffnesses[i] < weakShare * stiffnesses[0] || gains[i] > 3 * leastGain) && everShows(i))
            vague.emplace_back(directions.row(i).val);
    return vague;
}

bool isStiffInEveryDirection(const Matx44d& stiffness) {
    Vec4d stiffnesses;
    eigen(stiffness, stiffnesses);
    return stiffnesses[3] >= weakShare * stiffnesses[0];
}

std::vector<Vec4f> offsetsAlong(const std::vector<Vec4d>& directions, double cell, double reach) {
    std::vector<Vec4f> offsets = {Vec4f()};
    for (const Vec4d& direction : directions) {
        const Vec4f step = cell * direction.mul(Vec4d(1, 1, 1 / reach, 1 / reach));
        for (const Vec4f& before : std::vector<Vec4f>(offsets))
            offsets.insert(offsets.end(), {before - step, before + step});
    }
    return offsets;
}

std::vector<Vec4f> seedsOfTurn(const Scan& scan, bool isRound) {
    const int count = isRound ? 4 : divUp(scan.seedsInCircle, static_cast<unsigned>(scan.turns));
    // The turn's own angle is among them, and with one turn the three other right angles.
    std::vector<Vec4f> seeds;
    for (int seed = -count / 2; seed < count - count / 2; ++seed)
        seeds.emplace_back(Vec4d(0, 0, 2 * CV_PI / scan.turns * seed / count, 0));
    if (count % 2 == 0 && scan.turns > 1)
        seeds.push_back(-seeds[0]);
    return seeds;
}

/// The farthest point in each of evenly spaced directions. None is along an axis, where a whole side would
/// tie.
Matx<float, HULL_POINTS, 2> hullOf(const std::vector<Vec4f>& points) {
    Matx<float, HULL_POINTS, 2> hull;
    for (int i = 0; i < HULL_POINTS; ++i) {
        const double angle = 2 * CV_PI * (i + 0.5) / HULL_POINTS;
        const Vec4f way(Vec4d(std::cos(angle), std::sin(angle)));
        const Vec4f& farthest =
            *std::max_element(points.begin(), points.end(),
                              [&](const Vec4f& a, const Vec4f& b) { return a.dot(way) < b.dot(way); });
        hull(i, 0) = farthest[0];
        hull(i, 1) = farthest[1];
    }
    return hull;
}

template <class Item>
int append(std::vector<Item>& all, const std::vector<Item>& more) {
    all.insert(all.end(), more.begin(), more.end());
    return static_cast<int>(all.size() - more.size());
}

} // namespace

double Loss::leastFor(double score) const {
    if (isOfEdges) // Hiding a part of the outline costs a coarse level more or less than the last one.
        return (score - 0.15) * share * fidelity - 0.04;
    // What differs from the template may all be coarse, as uneven light is, and so lie on this level.
    const double difference = 1 / std::max(score * score, 1e-6) - 1;
    const double usual = std::sqrt(share / (share + difference));
    // At worst, the detail that the level lacks matches perfectly, and the level has to explain only the
    // rest.
    const double worst = share > 0 ? std::sqrt(std::max(score * score - (1 - share), 0.0) / share) : 0;
    return (usual - periodicity * std::max(usual - worst, 0.0)) * fidelity - 0.04;
}

void addStiffness(Point2f place, Point2f slope, double reach, Matx44d& sum) {
    const Vec4d change(slope.x, slope.y, place.cross(slope) / reach, place.dot(slope) / reach);
    sum += change * change.t();
}

TrainedTemplate::TrainedTemplate(const GivenTemplate& given, const TrainingKey& key) {
    const Appearance appearance(given, key.imageHasColour);
    isSilhouette = appearance.isSilhouette;
    usesEdges = key.usesEdges || isSilhouette;
    hasColour = appearance.hasHue || (!usesEdges && !appearance.colours.empty());
    weights = appearance.weights;
    reach = appearance.reach;
    if (appearance.plane.empty() || (!usesEdges && appearance.variance == 0))
        return;
    const Levels levels = usesEdges ? edgeLevels(appearance) : correlationLevels(appearance);
    const LevelMaker& make = levels.makeCoarse;
    const TemplateLevel* last = levels.last.get();
    if (last->points().empty())
        return;
    hull = hullOf(last->points());
    contrast = last->contrast();
    details = last->details();
    const auto contrastRatioOf = [&](const TemplateLevel& level) {
        return usesEdges ? 0.7 * std::min(level.contrast() / contrast, 1.0) : 0;
    };

    const Matx44d lastStiffness = ofFreeParts(last->stiffness(), key);
    hasSharpPeak = isStiffInEveryDirection(lastStiffness);

    Scan scan = chooseScan(make, key, appearance, usesEdges);
    if (scan.threshold() >= tuning::leastScanThreshold)
        thinTurns(scan, key, reach, hasSharpPeak && !usesEdges);
    spacing = scan.spacing;
    scanLoss = scan.loss;
    scanContrastRatio = contrastRatioOf(*scan.level);
    scaleStep = stepFor(spacing, reach);
    phase = phaseFor(given.pixels.size());
    tile = tileShapeFor(reach, spacing, usesEdges);
    const auto turnsFrom = [&](int first, int count, std::vector<unsigned>& to) {
        std::vector<double> angles;
        for (int turn = first; turn < first + count; ++turn)
            angles.push_back(2 * CV_PI * turn / scan.turns);
        return scan.level->turn(angles, phase, tile, to);
    };
    // Turns that use the same cells share the image's sums. A thin part has too few cells in common for that.
    if (!usesEdges && scan.turns > 1) {
        std::vector<unsigned> unused;
        const ScanTurn alone = turnsFrom(SCAN_TURNS_AT_ONCE / 2, 1, unused)[0];
        const ScanTurn shared = turnsFrom(0, SCAN_TURNS_AT_ONCE, unused)[SCAN_TURNS_AT_ONCE / 2];
        // A turn's energy is 1 / (cells * inverseNorm^2).
        const double kept = std::pow(alone.inverseNorm / shared.inverseNorm, 2) * alone.cells / shared.cells;
        if (shared.inverseNorm > 0 && kept > 0.8) {
            sharing = SCAN_TURNS_AT_ONCE;
            scanLoss.share *= std::min(kept, 1.0);
        }
    }
    for (int first = 0; first < scan.turns; first += sharing)
        append(turns, turnsFrom(first, sharing, words));

    const bool isRound =
        key.hasAngles && scan.turns == 1 && lastStiffness(2, 2) < 0.001 * trace(lastStiffness);
    seedAngle = isRound ? CV_PI / 2 : 2 * CV_PI / scan.seedsInCircle;
    std::vector<Vec4f> seeds = seedsOfTurn(scan, isRound);
    Matx44d before;
    int doublings = 0;
    const auto addStage = [&](int number, const TemplateLevel& level, const Loss& loss,
                              double contrastRatio) {
        const Matx44d stiffness = ofFreeParts(level.stiffness(), key);
        // Three doublings put the seeds closer than any detail that matters.
        if (!stages.empty()) {
            const bool isFiner = number < stages.back().level && doublings < 3;
            const auto vague =
                isFiner ? vagueDirections(before, stiffness, lastStiffness) : std::vector<Vec4d>();
            doublings += !vague.empty();
            seeds = offsetsAlong(vague, 1 << number, reach);
        }
        before = stiffness;
        const std::vector<Vec4f> own = level.points();
        stages.push_back({number, append(points, own), static_cast<int>(own.size()), append(offsets, seeds),
                          static_cast<int>(seeds.size()), loss, contrastRatio});
        for (const Vec4f& point : own)
            stages.back().radius = std::max(stages.back().radius, std::hypot(point[0], point[1]));
    };
    // A stage has few points while most of its seeds are clutter.
    double passing = 1;
    const auto tryStage = [&](int number, bool mayHaveFewPoints) {
        const int wanted = mayHaveFewPoints && passing > tuning::mostPassingForManyPoints
                               ? tuning::coarsePoints
                               : tuning::middlePoints;
        const std::unique_ptr<CoarseLevel> level = make({std::exp2(number), wanted, key.hasScales});
        // A fit stops a little short of the top.
        const double miss = std::exp2(number) * 0.35;
        const Loss loss = level->choosePoints(cornersOf(miss, key.hasAngles ? miss / reach : 0, 0));
        const size_t count = level->points().size();
        const bool repeats =
            !stages.empty() && stages.back().level == number && count < size_t{2} * stages.back().points;
        if (count > 0 && !repeats &&
            (loss.leastFor(usualScore) > std::max(scan.threshold(), 0.0) ||
             (number == 0 && stages.empty()))) {
            addStage(number, *level, loss, contrastRatioOf(*level));
            passing = usesEdges ? 0 : passingShare(*level, loss);
        }
    };
    int number = cvFloor(std::log2(spacing * tuning::firstLevelShare));
    for (; number >= 0 && stages.empty(); --number)
        tryStage(number, true);
    const int lowest = number < 0 ? 0 : 1;
    for (number = std::max(number, lowest); number >= lowest; --number)
        if (number > 0 || last->points().size() > size_t{4} * tuning::middlePoints)
            tryStage(number, number > 1);
    addStage(0, *last, {hasColour ? appearance.shareOfColours : 1, 1, 1}, 1);
    const bool hasRivals = doublings > 0 || scan.turns < scan.seedsInCircle;
    posesOfAPart = hasRivals ? std::max(scan.seedsInCircle, 32) << doublings : 32;
    // A score of edges is too rough for its slope to show where the top is.
    needsOneSeed = hasSharpPeak && !hasRivals && !usesEdges && scanLoss.periodicity < 0.5 &&
                   scan.threshold() >= tuning::leastScanThreshold;
}

} // namespace cv::gpufeat::impl
