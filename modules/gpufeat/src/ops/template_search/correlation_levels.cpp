// A template's levels for the correlation coefficient.

#include "ops/template_search/training.hpp"

#include "primitives/numbers/host_arithmetic.hpp"

#include <opencv2/imgproc.hpp>

namespace cv::gpufeat::impl {
namespace {

/// More would overflow the scan's sums.
constexpr int mostCoarsePoints = 12000;

struct Sample {
    Point2f place;
    float value;
    float cover;
};

/// The sums behind a correlation coefficient.
struct Moments {
    double count = 0;
    Vec2d sums;
    Vec3d products;

    void add(double a, double b) {
        count += 1;
        sums += Vec2d(a, b);
        products += Vec3d(a * a, a * b, b * b);
    }
    /// In place: at -O3, GCC 12 loses the old sums if a braced list of the new ones is assigned.
    void add(const Moments& more) {
        count += more.count;
        sums += more.sums;
        products += more.products;
    }
    double variance() const {
        return count > 0 ? std::max(products[0] - sums[0] * sums[0] / count, 0.0) / count : 0;
    }
    double correlation() const {
        const double spreads = variance() * count * (products[2] - sums[1] * sums[1] / count);
        return spreads > 0 ? (products[1] - sums[0] * sums[1] / count) / std::sqrt(spreads) : 0;
    }
};

/// Visits a grid in blocks of 8x4, so that a subgroup's points lie close together in the image.
template <class Visit>
void forEachInBlocks(Size grid, const Visit& visit) {
    for (int top = 0; top < grid.height; top += 4)
        for (int left = 0; left < grid.width; left += 8)
            for (int y = top; y < std::min(top + 4, grid.height); ++y)
                for (int x = left; x < std::min(left + 8, grid.width); ++x)
                    visit(Point(x, y));
}

/// 3 for noise, and much more for a few lines on a flat ground, which a small sample would miss.
double kurtosisOf(const Appearance& appearance) {
    const Mat_<float> squares =
        appearance.plane.mul(appearance.plane, 1 / appearance.variance).mul(appearance.counted);
    return dotOf(squares, squares) / appearance.area;
}

double periodicityOf(const Appearance& appearance) {
    constexpr int longestSide = 256;
    const Size size(std::min(appearance.plane.cols, longestSide),
                    std::min(appearance.plane.rows, longestSide));
    const Rect middle(Point(appearance.plane.size() - size) / 2, size);
    const int radius = std::clamp(cvRound(std::sqrt(appearance.area) / 20), 2, 12);
    const Mat_<float> counted = appearance.counted(middle).clone();
    const Mat_<float> values = appearance.plane(middle).mul(counted, 1 / std::sqrt(appearance.variance));
    Mat_<float> coarse;
    Mat_<float> cover;
    blur(values, coarse, Size(2 * radius + 1, 2 * radius + 1));
    blur(counted, cover, Size(2 * radius + 1, 2 * radius + 1));
    Mat_<float> likeness;
    copyMakeBorder(values - counted.mul(coarse / (cover + 1e-6)), likeness, 0,
                   getOptimalDFTSize(size.height) - size.height, 0,
                   getOptimalDFTSize(size.width) - size.width, BORDER_CONSTANT);
    cv::dft(likeness, likeness);
    mulSpectrums(likeness, likeness, likeness, 0, true);
    cv::idft(likeness, likeness, DFT_REAL_OUTPUT);
    float best = 0;
    for (int y = 0; y <= likeness.rows / 2; ++y)
        for (int x = 0; x < likeness.cols; ++x)
            if (std::max(y, std::min(x, likeness.cols - x)) > radius)
                best = std::max(best, likeness(y, x));
    return likeness(0, 0) > 0 ? std::clamp((best / likeness(0, 0) - 0.45) / 0.3, 0.0, 1.0) : 0;
}

/// Every pixel that counts, as it is.
class PixelLevel final : public TemplateLevel {
public:
    explicit PixelLevel(const Appearance& appearance) {
        const Mat_<float> values = appearance.plane / std::sqrt(appearance.variance);
        const Rect whole({}, values.size());
        const double colourSpread = appearance.colours.empty()
                                        ? 1
                                        : appearance.variance / appearance.weights.dot(appearance.weights) /
                                              appearance.shareOfColours;
        const auto perColour = static_cast<float>(1 / std::sqrt(colourSpread));
        const auto slopeAt = [&](Point pixel, Point step) {
            const bool isInside = whole.contains(pixel - step) && whole.contains(pixel + step) &&
                                  appearance.counted(pixel - step) > 0 &&
                                  appearance.counted(pixel + step) > 0;
            return isInside ? (values(pixel + step) - values(pixel - step)) / 2 : 0;
        };
        forEachInBlocks(whole.size(), [&](Point pixel) {
            if (appearance.counted(pixel) == 0)
                return;
            const Point2f place = Point2f(2 * pixel + Point(1, 1) - whole.br()) / 2;
            const Point2f slope(slopeAt(pixel, {1, 0}), slopeAt(pixel, {0, 1}));
            const Vec3f colour = appearance.colours.empty() ? Vec3f() : appearance.colours(pixel) * perColour;
            points_.emplace_back(place.x, place.y, values(pixel), slope.x);
            details_.emplace_back(slope.y, colour[0], colour[1], colour[2]);
            if (slope != Point2f())
                addStiffness(place, slope, appearance.reach, stiffness_);
        });
        stiffness_ *= 1.0 / appearance.area;
    }

    std::vector<Vec4f> points() const override { return points_; }
    std::vector<Vec4f> details() const override { return details_; }
    Matx44d stiffness() const override { return stiffness_; }

private:
    std::vector<Vec4f> points_;
    std::vector<Vec4f> details_;
    Matx44d stiffness_;
};

class SmoothLevel final : public CoarseLevel {
public:
    SmoothLevel(const Appearance& appearance, const LevelRequest& request, int wanted, double periodicity)
        : appearance_(appearance), spacing_(static_cast<float>(request.spacing)), periodicity_(periodicity),
          own_(appearance.plane, appearance.counted, request.spacing),
          seen_(request.hasScales ? Smoothed(appearance.plane, appearance.counted, 1.35 * request.spacing)
                                  : own_) {
        const Size size = appearance.plane.size();
        const Size grid(cvCeil(size.width / request.spacing), cvCeil(size.height / request.spacing));
        // A random part of the cells, since a regular one could keep step with a pattern.
        density_ = std::min(wanted * request.spacing * request.spacing / appearance.area, 1.0);
        density_ = density_ > 0.6 ? 1 : density_;
        RNG rng(1);
        forEachInBlocks(grid, [&](Point cell) {
            if (rng.uniform(0.0, 1.0) >= density_)
                return;
            const Point2f place = Point2f(2 * cell + Point(1, 1) - Point(grid)) * (spacing_ / 2);
            const Vec2f sample = own_.at(place);
            if (sample[1] > 0.2F)
                samples_.push_back({place, sample[0] / sample[1], sample[1]});
            fullestCover_ = std::max(fullestCover_, sample[1]);
        });
    }

    /// A cell near the mask's rim holds some of the unknown surroundings. Leaving it out loses its energy.
    Loss choosePoints(const std::vector<Misplacement>& misplacements) override {
        const std::vector<float> covers = {0.998F * fullestCover_, 0.98F * fullestCover_,
                                           0.9F * fullestCover_, 0.6F * fullestCover_};
        const std::vector<Loss> losses = lossesAt(misplacements, covers);
        const auto best = std::max_element(losses.begin(), losses.end(), [](const Loss& a, const Loss& b) {
            return a.leastFor(usualScore) < b.leastFor(usualScore);
        });
        leastCover_ = covers[best - losses.begin()];
        samples_.erase(std::remove_if(samples_.begin(), samples_.end(),
                                      [&](const Sample& sample) { return sample.cover < leastCover_; }),
                       samples_.end());
        return *best;
    }

    Loss lossAt(const std::vector<Misplacement>& misplacements) const override {
        return lossesAt(misplacements, {leastCover_})[0];
    }

    std::vector<Vec4f> points() const override {
        Moments moments;
        for (const Sample& sample : samples_)
            moments.add(sample.value, 0);
        std::vector<Vec4f> points;
        if (moments.variance() > 1e-6 * appearance_.variance)
            for (const Sample& sample : samples_)
                points.emplace_back(Vec4d(
                    sample.place.x, sample.place.y,
                    (sample.value - moments.sums[0] / moments.count) / std::sqrt(moments.variance()), 0));
        return points;
    }

    Matx44d stiffness() const override {
        Matx44d sum;
        const float half = spacing_ / 2;
        for (const Sample& sample : samples_) {
            const auto rise = [&](Point2f step) {
                return own_.valueAt(sample.place + step) - own_.valueAt(sample.place - step);
            };
            addStiffness(sample.place, Point2f(rise({half, 0}), rise({0, half})) / spacing_,
                         appearance_.reach, sum);
        }
        return sum * (1 / appearance_.variance / static_cast<double>(samples_.size()));
    }

    double chance() const override {
        constexpr size_t mostCompared = 256;
        std::vector<Vec4f> some = points();
        for (size_t i = 0, all = some.size(); all > mostCompared && i < mostCompared; ++i)
            some[i] = some[i * all / mostCompared];
        some.resize(std::min(some.size(), mostCompared));
        const auto count = static_cast<double>(some.size());
        const auto mean = static_cast<float>(some.empty() ? 0 : cv::mean(some)[2]);
        // In photographs, the mean square difference of two points grows about as the root of their distance.
        double differences = 0;
        double shared = 0;
        for (size_t i = 0; i < some.size(); ++i)
            for (size_t j = 0; j < i; ++j) {
                const Point2f way(some[i][0] - some[j][0], some[i][1] - some[j][1]);
                const float difference = std::sqrt(std::sqrt(way.dot(way)));
                differences += difference;
                shared -= (some[i][2] - mean) * (some[j][2] - mean) * difference;
            }
        // Comparing fewer points than the scan has adds chance of its own.
        const double excess = 1 / count - 1 / static_cast<double>(samples_.size());
        return count > 1 ? std::sqrt(std::max(shared / differences - excess,
                                              1 / static_cast<double>(samples_.size())))
                         : 1;
    }

    double work() const override { return static_cast<double>(samples_.size()) / 3; }

    std::vector<ScanTurn> turn(const std::vector<double>& angles, Point2f phase, const TileShape& tile,
                               std::vector<unsigned>& words) const override {
        const auto [lowest, highest] =
            std::minmax_element(samples_.begin(), samples_.end(),
                                [](const Sample& a, const Sample& b) { return a.value < b.value; });
        std::vector<Point2f> axes;
        axes.reserve(angles.size());
        for (const double angle : angles)
            axes.emplace_back(Point2d(std::cos(angle), std::sin(angle)));
        const int firstWord = static_cast<int>(words.size());
        const size_t recordWords = alignSize(2 + angles.size(), 4);
        std::vector<Moments> moments(angles.size());
        for (const int place : placesAt(axes[axes.size() / 2], phase, tile)) {
            std::array<unsigned, 2 * SCAN_TURNS_AT_ONCE> record = {static_cast<unsigned>(place)};
            for (int k = 0; k < 4; ++k) {
                const Point cell =
                    Point(place % tile.pitch * 4 + k, place / tile.pitch) - Point(tile.radius, tile.radius);
                std::array<Vec2f, SCAN_TURNS_AT_ONCE> seen;
                bool counts = true;
                for (size_t i = 0; counts && i < axes.size(); ++i) {
                    seen[i] = own_.at(turned((Point2f(cell) + phase) * spacing_, axes[i].x, -axes[i].y));
                    counts = seen[i][1] >= leastCover_;
                }
                for (size_t i = 0; counts && i < axes.size(); ++i) {
                    const unsigned byte = saturate_cast<uchar>(
                        255 * (seen[i][0] / seen[i][1] - lowest->value) / (highest->value - lowest->value));
                    record[1] |= 255U << 8 * k;
                    record[2 + i] |= byte << 8 * k;
                    moments[i].add(byte, 0);
                }
            }
            if (record[1] != 0)
                words.insert(words.end(), record.begin(), record.begin() + recordWords);
        }
        std::vector<ScanTurn> turns;
        turns.reserve(moments.size());
        for (const Moments& of : moments)
            turns.push_back(
                {firstWord, static_cast<int>((words.size() - firstWord) / recordWords),
                 static_cast<int>(of.count), static_cast<int>(of.sums[0]),
                 of.variance() > 0 ? static_cast<float>(1 / std::sqrt(of.variance()) / of.count) : 0});
        return turns;
    }

private:
    /// The words that hold the points when they are turned to that axis.
    std::vector<int> placesAt(Point2f axis, Point2f phase, const TileShape& tile) const {
        std::vector<int> places;
        // A word has four cells, so a sample of the cells needs fewer of its points.
        for (size_t i = 0; i < samples_.size(); i += density_ < 1 ? 3 : 1) {
            const Point cell = Point(turned(samples_[i].place, axis.x, axis.y) / spacing_ - phase) +
                               Point(tile.radius, tile.radius);
            places.push_back(cell.y * tile.pitch + cell.x / 4);
        }
        std::sort(places.begin(), places.end());
        places.erase(std::unique(places.begin(), places.end()), places.end());
        return places;
    }

    /// For each least cover, with the darkest and with the brightest surroundings.
    std::vector<Loss> lossesAt(const std::vector<Misplacement>& misplacements,
                               const std::vector<float>& covers) const {
        std::vector<Loss> losses(covers.size(), {0, 1, periodicity_});
        for (const Misplacement& wrong : misplacements) {
            const float cosine = std::cos(wrong[2]) * std::exp(wrong[3]);
            const float sine = std::sin(wrong[2]) * std::exp(wrong[3]);
            // The covers fall, so each one's cells are those of the one before and some more.
            std::vector<std::array<Moments, 2>> added(covers.size() + 1);
            for (const Sample& sample : samples_) {
                const Vec2f seen = seen_.at(turned(sample.place, cosine, sine) + Point2f(wrong[0], wrong[1]));
                const auto first = std::find_if(covers.begin(), covers.end(),
                                                [&](float cover) { return sample.cover >= cover; });
                for (int side = 0; side < 2; ++side)
                    added[first - covers.begin()][side].add(
                        sample.value, seen[0] + (1 - seen[1]) * appearance_.surroundings[side]);
            }
            std::array<Moments, 2> all;
            for (size_t i = 0; i < covers.size(); ++i)
                for (int side = 0; side < 2; ++side) {
                    all[side].add(added[i][side]);
                    const double energy =
                        all[side].variance() * all[side].count * spacing_ * spacing_ / density_;
                    // A sample of the cells may see more of what differs, and less of the template.
                    const double luck = density_ < 1 ? 0.95 : 1;
                    losses[i].share = appearance_.shareOfColours *
                                      std::min(energy / appearance_.variance / appearance_.area, 1.0);
                    losses[i].fidelity = std::clamp(luck * all[side].correlation(), 0.0, losses[i].fidelity);
                }
        }
        return losses;
    }

    const Appearance& appearance_;
    float spacing_;
    double periodicity_;
    Smoothed own_;
    Smoothed seen_; // with scales, a level of the image can be a little coarser than this one
    double density_ = 1;
    std::vector<Sample> samples_;
    float fullestCover_ = 0;
    float leastCover_ = 0;
};

} // namespace

Levels correlationLevels(const Appearance& appearance) {
    const double sparseness = std::max(kurtosisOf(appearance) / 3, 1.0);
    const double periodicity = periodicityOf(appearance);
    return {std::make_unique<PixelLevel>(appearance), [=, &appearance](const LevelRequest& request) {
                const int wanted = cvRound(std::min<double>(request.points * sparseness, mostCoarsePoints));
                return std::make_unique<SmoothLevel>(appearance, request, wanted, periodicity);
            }};
}

} // namespace cv::gpufeat::impl
