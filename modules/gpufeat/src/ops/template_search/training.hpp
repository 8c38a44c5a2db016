#pragma once

// Training works out, from the template alone, how coarsely it can be sought and how much of its score each
// level can lose. It runs on the host, once for each template.

#include "ops/template_search/appearance.hpp"
#include "ops/template_search/kernels/template_search.h"

#include <functional>
#include <memory>
#include <tuple>

namespace cv::gpufeat::impl {

/// What training needs to know of a search.
struct TrainingKey {
    bool usesEdges = false;
    bool imageHasColour = false;
    bool hasAngles = false;
    bool hasScales = false;
    int coarseSize = 0;
    /// Finer cells would be finer than the image's pixels, at the smallest scale.
    double leastSpacing = 1;

    auto fields() const {
        return std::tie(usesEdges, imageHasColour, hasAngles, hasScales, coarseSize, leastSpacing);
    }
};

/// The true score for which the levels are chosen. Using minScore instead would let it change the matches.
constexpr double usualScore = 0.81;

/// How far a level's score can fall below the true one.
struct Loss {
    /// The part of the template's energy that the level holds.
    double share = 1;
    /// The score of a perfect part on that level, at worst.
    double fidelity = 1;
    /// From 0 to 1: how well the detail that the level lacks matches itself elsewhere.
    double periodicity = 0;
    bool isOfEdges = false;

    /// The least score on the level of a pose whose true score is `score`.
    double leastFor(double score) const;
};

/// A wrong pose, in the template's frame: u, v, the angle, and the logarithm of the scale.
using Misplacement = Vec4f;

inline Point2f turned(Point2f point, float cosine, float sine) {
    return {cosine * point.x - sine * point.y, sine * point.x + cosine * point.y};
}

/// The template at one resolution, for one way of scoring.
class TemplateLevel {
public:
    TemplateLevel() = default;
    TemplateLevel(const TemplateLevel&) = delete;
    TemplateLevel& operator=(const TemplateLevel&) = delete;
    virtual ~TemplateLevel() = default;

    /// For the kernels; see fit_correlation.cl and fit_edges.cl.
    virtual std::vector<Vec4f> points() const = 0;
    virtual std::vector<Vec4f> details() const { return {}; }
    /// The mean of J J' over the points, where J is a point's change with the pose, for each pixel of that.
    virtual Matx44d stiffness() const = 0;
    /// The typical height of an edge.
    virtual double contrast() const { return 0; }
};

/// One of the levels before the last, which are free to choose their points.
class CoarseLevel : public TemplateLevel {
public:
    /// Chooses the points that lose least at the worst of those poses, and says how much.
    virtual Loss choosePoints(const std::vector<Misplacement>& misplacements) = 0;
    /// The same for the points that were chosen.
    virtual Loss lossAt(const std::vector<Misplacement>& misplacements) const = 0;
    /// The standard deviation of its scores on a photograph that does not show it.
    virtual double chance() const = 0;
    /// The scan's work for one pose, in words of four cells.
    virtual double work() const = 0;
    /// Appends one list of records, which serves all of those angles. Only correlation takes more than one.
    /// @param phase Cell (i, j) lies at (i, j) + phase cells from the template's centre.
    virtual std::vector<ScanTurn> turn(const std::vector<double>& angles, Point2f phase,
                                       const TileShape& tile, std::vector<unsigned>& words) const = 0;
};

struct LevelRequest {
    /// Template pixels in a cell of the image's pyramid.
    double spacing = 1;
    /// About how many points are enough.
    int points = 0;
    bool hasScales = false;
};

using LevelMaker = std::function<std::unique_ptr<CoarseLevel>(const LevelRequest&)>;

struct Levels {
    /// Its points define the score.
    std::unique_ptr<TemplateLevel> last;
    LevelMaker makeCoarse;
};

Levels correlationLevels(const Appearance& appearance);
Levels edgeLevels(const Appearance& appearance);

/// Adds a point's J J' to a sum.
void addStiffness(Point2f place, Point2f slope, double reach, Matx44d& sum);

struct TrainedStage {
    int level = 0;
    int firstPoint = 0;
    int points = 0;
    int firstOffset = 0;
    int offsets = 0;
    Loss loss;
    /// Its edges' contrast over the last level's.
    double contrastRatio = 1;
    /// From the template's centre to the farthest of its points.
    float radius = 0;
};

struct TrainedTemplate {
    TrainedTemplate(const GivenTemplate& given, const TrainingKey& key);

    /// A flat template has no stages, and no matches.
    std::vector<TrainedStage> stages;
    bool usesEdges = false;
    bool isSilhouette = false;
    bool hasColour = false;
    bool hasSharpPeak = false;
    Vec3f weights;
    double reach = 1;
    Matx<float, HULL_POINTS, 2> hull;
    double contrast = 0;

    /// Template pixels in a cell of the scan.
    double spacing = 1;
    Point2f phase;
    TileShape tile{};
    /// How many turns share a list.
    int sharing = 1;
    Loss scanLoss;
    double scanContrastRatio = 1;
    /// Between the first stage's seeds: the angle, and the logarithm of the scale.
    double seedAngle = 0;
    double scaleStep = 0;
    /// How many poses one part can leave on a level.
    int posesOfAPart = 0;
    /// Whether a part is reached from the top of its peak in the scan. Other parts need the poses around
    /// that.
    bool needsOneSeed = false;

    std::vector<ScanTurn> turns;
    std::vector<unsigned> words;
    std::vector<Vec4f> points;
    std::vector<Vec4f> details;
    std::vector<Vec4f> offsets;
};

} // namespace cv::gpufeat::impl
