// A template's levels for the score of gradient directions.

#include "ops/template_search/training.hpp"

#include "primitives/numbers/host_arithmetic.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

constexpr size_t mostFinalPoints = 2048;
/// An edge point tells about as much as this many cells of the correlation.
constexpr int cellsForAPoint = 6;
constexpr double fewestTellingPoints = 40;

struct EdgePoint {
    Point2f place;
    Point2f normal;
    float height;
};

/// The height above which half of the edges' energy lies. Weak edges and noise hardly change it.
float typicalHeightOf(std::vector<EdgePoint> edges) {
    std::sort(edges.begin(), edges.end(),
              [](const EdgePoint& a, const EdgePoint& b) { return a.height > b.height; });
    double energy = 0;
    for (const EdgePoint& edge : edges)
        energy += double{edge.height} * edge.height / 2;
    for (const EdgePoint& edge : edges)
        if ((energy -= double{edge.height} * edge.height) <= 0)
            return edge.height;
    return 0;
}

class EdgeLevel final : public CoarseLevel {
public:
    /// @param fullContrast The last level's contrast, or 0 for that level.
    EdgeLevel(const Appearance& appearance, double spacing, size_t wanted, double fullContrast)
        : reach_(appearance.reach), spacing_(static_cast<float>(spacing)), fullContrast_(fullContrast),
          strongHeight_(0.3F * (appearance.surroundings[1] - appearance.surroundings[0])),
          smoothed_(appearance.plane, appearance.known, spacing) {
        std::vector<EdgePoint> edges = ridgesOf(appearance);
        contrast_ = typicalHeightOf(edges);
        edges.erase(std::remove_if(edges.begin(), edges.end(),
                                   [&](const EdgePoint& edge) { return edge.height < 0.25F * contrast_; }),
                    edges.end());
        // Evenly, but not in step with the rows.
        constexpr double goldenRatio = 0.6180339887;
        const double density = static_cast<double>(wanted) / static_cast<double>(edges.size());
        for (size_t i = 0; i < edges.size(); ++i)
            if (std::fmod(static_cast<double>(i) * goldenRatio, 1.0) < density)
                edges_.push_back(edges[i]);
    }

    Loss choosePoints(const std::vector<Misplacement>& misplacements) override {
        return lossAt(misplacements);
    }

    Loss lossAt(const std::vector<Misplacement>& misplacements) const override {
        const auto count = static_cast<double>(edges_.size());
        // Smoothing makes a thin line faint, and moves its edges out into the clutter around it.
        const bool keepsLines = contrast_ >= 0.75 * fullContrast_ || spacing_ <= 1;
        // A faint edge drowns in a strong one of the clutter that is a cell away.
        const auto faint = std::count_if(edges_.begin(), edges_.end(),
                                         [&](const EdgePoint& edge) { return edge.height < strongHeight_; });
        const bool keepsFaintEdges = spacing_ <= 2.5 || static_cast<double>(faint) < count / 5;
        Loss loss{keepsLines && keepsFaintEdges ? std::min(std::sqrt(count / fewestTellingPoints), 1.0) : 0,
                  1, 0, true};
        for (const Misplacement& wrong : misplacements) {
            const float cosine = std::cos(wrong[2]);
            const float sine = std::sin(wrong[2]);
            double sum = 0;
            for (const EdgePoint& edge : edges_)
                sum += directionAt(turned(edge.place, cosine, sine) * std::exp(wrong[3]) +
                                   Point2f(wrong[0], wrong[1]))
                           .dot(turned(edge.normal, cosine, sine));
            loss.fidelity = std::clamp(sum / std::max(count, 1.0), 0.0, loss.fidelity);
        }
        return loss;
    }

    std::vector<Vec4f> points() const override {
        std::vector<Vec4f> points;
        for (const EdgePoint& edge : edges_)
            points.emplace_back(edge.place.x, edge.place.y, edge.normal.x, edge.normal.y);
        return points;
    }

    Matx44d stiffness() const override {
        Matx44d sum;
        for (const EdgePoint& edge : edges_)
            addStiffness(edge.place, edge.normal, reach_, sum);
        return sum * (1 / (spacing_ * static_cast<double>(edges_.size())));
    }

    double chance() const override {
        return 1 / std::sqrt(std::max(static_cast<double>(edges_.size()), 1.0));
    }
    double work() const override { return static_cast<double>(edges_.size()); }
    double contrast() const override { return contrast_; }

    std::vector<ScanTurn> turn(const std::vector<double>& angles, Point2f phase, const TileShape& tile,
                               std::vector<unsigned>& words) const override {
        const auto cosine = static_cast<float>(std::cos(angles[0]));
        const auto sine = static_cast<float>(std::sin(angles[0]));
        const int count = static_cast<int>(edges_.size());
        ScanTurn turn{static_cast<int>(words.size()), count, count, 0,
                      1.F / static_cast<float>(127 * 255 * std::max(count, 1))};
        for (const EdgePoint& edge : edges_) {
            const Point cell = turned(edge.place, cosine, sine) / spacing_ - phase;
            const Point2f direction = directionAt(turned((Point2f(cell) + phase) * spacing_, cosine, -sine));
            const Point parts = turned(direction + edge.normal, cosine, sine) *
                                (255 / std::max(norm(direction + edge.normal), 1e-3));
            const unsigned bytes = unsigned(std::abs(parts.x)) << (parts.x < 0 ? 8 : 0) |
                                   unsigned(std::abs(parts.y)) << (parts.y < 0 ? 24 : 16);
            words.push_back((cell.y + tile.radius) * tile.pitch + cell.x + tile.radius);
            words.push_back(bytes);
            turn.sum += 128 * (std::abs(parts.x) + std::abs(parts.y));
        }
        return {turn};
    }

private:
    float riseAt(Point2f place, Point2f step) const {
        return smoothed_.valueAt(place + step) - smoothed_.valueAt(place - step);
    }

    /// A unit vector, or 0 where the template is nearly flat or unknown.
    Point2f directionAt(Point2f place) const {
        const Point2f gradient(riseAt(place, {spacing_, 0}), riseAt(place, {0, spacing_}));
        const double height = norm(gradient);
        return height > 0.1 * contrast_ && smoothed_.at(place)[1] > 0.3F ? gradient / height : Point2f();
    }

    /// The places where the gradient is steeper than before and behind, to a fraction of a cell.
    std::vector<EdgePoint> ridgesOf(const Appearance& appearance) const {
        const Size size = appearance.plane.size();
        const Size grid(cvCeil(static_cast<float>(size.width) / spacing_),
                        cvCeil(static_cast<float>(size.height) / spacing_));
        const auto placeOf = [&](Point cell) {
            return Point2f(2 * cell + Point(1, 1) - Point(grid)) * (spacing_ / 2);
        };
        Mat_<float> values(grid);
        for (int y = 0; y < grid.height; ++y)
            for (int x = 0; x < grid.width; ++x)
                values(y, x) = smoothed_.valueAt(placeOf({x, y}));
        const std::vector<float> difference{-1, 0, 1};
        const std::vector<float> scharr{3.F / 16, 10.F / 16, 3.F / 16};
        const Mat_<float> across = filteredSeparably(values, difference, scharr, BORDER_REPLICATE);
        const Mat_<float> down = filteredSeparably(values, scharr, difference, BORDER_REPLICATE);
        const double faint = 0.02 * std::max(norm(across, NORM_INF), norm(down, NORM_INF));
        // A mask that fits the part closely still selects its outline.
        Mat_<float> selected;
        dilate(appearance.counted, selected, Mat());

        std::vector<EdgePoint> edges;
        for (int y = 0; y < grid.height; ++y)
            for (int x = 0; x < grid.width; ++x) {
                const Point2f gradient(across(y, x), down(y, x));
                const double steepness = norm(gradient);
                if (!(steepness > faint))
                    continue;
                const Point2f normal = gradient / steepness;
                const Point2f step = normal * spacing_;
                Point2f place = placeOf({x, y});
                const float height = riseAt(place, step);
                const float before = riseAt(place - step, step);
                const float after = riseAt(place + step, step);
                if (!(height > before && height >= after && height > 0))
                    continue;
                place += step * (0.5F * (after - before) / (2 * height - before - after));
                const Point pixel = place + Point2f(Point(size) - Point(1, 1)) / 2;
                const bool isKnown =
                    std::min(smoothed_.at(place - step)[1], smoothed_.at(place + step)[1]) > 0.6F;
                if (isKnown && Rect({}, size).contains(pixel) && selected(pixel) > 0 &&
                    norm(place) <= reach_ + spacing_)
                    edges.push_back({place, normal, height});
            }
        return edges;
    }

    double reach_;
    float spacing_;
    double fullContrast_;
    float strongHeight_;
    Smoothed smoothed_;
    float contrast_ = 0;
    std::vector<EdgePoint> edges_;
};

} // namespace

Levels edgeLevels(const Appearance& appearance) {
    auto last = std::make_unique<EdgeLevel>(appearance, 1, mostFinalPoints, 0);
    const double contrast = last->contrast();
    return {std::move(last), [=, &appearance](const LevelRequest& request) {
                return std::make_unique<EdgeLevel>(appearance, request.spacing,
                                                   request.points / cellsForAPoint, contrast);
            }};
}

} // namespace cv::gpufeat::impl
