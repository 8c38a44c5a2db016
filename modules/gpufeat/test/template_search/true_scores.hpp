#pragma once

// The manual's score and its promise, by plain means.

#include "template_search/pasted_parts.hpp"

namespace opencv_test {

using Placement = cv::gpufeat::TemplateMatch;

/// The correlation coefficient of a template with an image at any pose, in double precision.
class TrueScore {
public:
    TrueScore(const cv::Mat& image, const cv::Mat& templ, const cv::Mat& mask) : size_(templ.size()) {
        cv::Mat pixels;
        image.convertTo(image_, CV_32F);
        templ.convertTo(pixels, CV_32F);
        channels_ = hasColour(pixels, mask) && image.channels() > 1 ? 3 : 1;
        for (cv::Mat* matrix : {&image_, &pixels})
            if (matrix->channels() != channels_)
                cv::cvtColor(*matrix, *matrix, channels_ == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGRA2BGR);
        const cv::Scalar means = cv::mean(pixels, mask);
        cv::findNonZero(mask.empty() ? cv::Mat::ones(size_, CV_8U) : mask, counted_);
        for (const cv::Point pixel : counted_)
            for (int channel = 0; channel < channels_; ++channel)
                values_.push_back(pixels.ptr<float>(pixel.y, pixel.x)[channel] - means[channel]);
    }

    /// -1 if a pixel that counts lies outside the image, unless that is allowed.
    double at(const Placement& place, bool mayBeCut = false) const {
        const cv::Matx23d mapping = mappingOf(place, size_);
        cv::Vec3d sums;
        cv::Vec3d first;
        double squares = 0;
        double products = 0;
        for (size_t i = 0; i < counted_.size(); ++i) {
            const cv::Vec2d position = mapping * cv::Vec3d(counted_[i].x, counted_[i].y, 1);
            const double x = std::clamp(position[0], 0.0, image_.cols - 1.0);
            const double y = std::clamp(position[1], 0.0, image_.rows - 1.0);
            if (!mayBeCut && std::max(std::abs(x - position[0]), std::abs(y - position[1])) > 1e-3)
                return -1;
            for (int channel = 0; channel < channels_; ++channel) {
                const double sample = sampleAt(x, y, channel);
                first[channel] = i == 0 ? sample : first[channel];
                const double seen = sample - first[channel];
                sums[channel] += seen;
                squares += seen * seen;
                products += seen * values_[i * channels_ + channel];
            }
        }
        const double spread = squares - sums.dot(sums) / static_cast<double>(counted_.size());
        return spread > 1e-6 ? products / std::sqrt(spread) / cv::norm(values_) : 0;
    }

    /// The top of the peak that a pose is on, by trying small steps.
    Placement climbedFrom(Placement place, cv::Vec2d angles, cv::Vec2d scales) const {
        const double reach = std::hypot(size_.width, size_.height) / 2;
        place.score = static_cast<float>(at(place));
        for (float step = 0.5F; step > 0.1F;) {
            const float before = place.score;
            for (int way = 0; way < 8; ++way) {
                Placement next = place;
                const float change = way % 2 ? step : -step;
                next.center += cv::Point2f(way / 2 == 0 ? change : 0, way / 2 == 1 ? change : 0);
                if (way / 2 == 2)
                    next.angle = static_cast<float>(
                        std::clamp(next.angle + change / reach * 180 / CV_PI, angles[0], angles[1]));
                if (way / 2 == 3)
                    next.scale = static_cast<float>(
                        std::clamp(next.scale * (1 + change / reach), scales[0], scales[1]));
                if (way < 4 || next.angle != place.angle || next.scale != place.scale)
                    if ((next.score = static_cast<float>(at(next))) > place.score)
                        place = next;
            }
            step /= place.score > before ? 1 : 2;
        }
        place.size = cv::Size2f(size_) * place.scale;
        return place;
    }

private:
    static bool hasColour(const cv::Mat& pixels, const cv::Mat& mask) {
        std::vector<cv::Mat> planes;
        cv::split(pixels, planes);
        return planes.size() > 1 && cv::norm(planes[0], planes[1], cv::NORM_INF, mask) +
                                            cv::norm(planes[0], planes[2], cv::NORM_INF, mask) >
                                        0;
    }

    double sampleAt(double x, double y, int channel) const {
        const int left = static_cast<int>(x);
        const int top = static_cast<int>(y);
        const auto alongRow = [&](int row) {
            const auto* line = image_.ptr<float>(std::min(row, image_.rows - 1)) + channel;
            const double near = line[left * channels_];
            return near + (x - left) * (line[std::min(left + 1, image_.cols - 1) * channels_] - near);
        };
        return alongRow(top) + (y - top) * (alongRow(top + 1) - alongRow(top));
    }

    cv::Size size_;
    int channels_ = 1;
    cv::Mat image_;
    std::vector<cv::Point> counted_;
    std::vector<double> values_;
};

inline double overlapOf(const Placement& a, const Placement& b) {
    // Rectangles whose sides nearly coincide are too much for rotatedRectangleIntersection.
    if (cv::norm(a.center - b.center) < 1 && std::abs(std::remainder(a.angle - b.angle, 180)) < 2)
        return 1;
    std::vector<cv::Point2f> common;
    if (cv::rotatedRectangleIntersection(a.box(), b.box(), common) == cv::INTERSECT_NONE || common.size() < 3)
        return 0;
    cv::convexHull(std::vector<cv::Point2f>(common), common);
    return cv::contourArea(common) / std::min(a.size.area(), b.size.area());
}

/// Every place of a grey image, at steps of angle and scale that move no pixel of the template by more
/// than 1. It returns the tops of the peaks that reach `least`.
inline Placements searchExhaustively(const cv::Mat& image, const cv::Mat& templ, const cv::Mat& mask,
                                     const SceneRecipe& ranges, double least) {
    const TrueScore score(image, templ, mask);
    const double step = 2 / std::hypot(templ.cols, templ.rows);
    const cv::Mat_<float> pixels = image;
    const cv::Mat_<float> weights =
        cv::Mat_<float>(mask.empty() ? cv::Mat(templ.size(), CV_8U, 255) : cv::Mat(mask != 0)) / 255;
    const cv::Mat_<float> centred = (cv::Mat_<float>(templ) - cv::mean(templ, mask)[0]).mul(weights);
    Placements peaks;
    for (double scale = ranges.scales[0]; scale <= ranges.scales[1]; scale *= 1 + step)
        for (double angle = ranges.angles[0]; angle <= ranges.angles[1]; angle += step * 180 / CV_PI) {
            // The image in the template's frame, on a square that holds all of it.
            const int side = cvCeil(std::hypot(image.cols, image.rows) / scale);
            Placement frame;
            frame.center = cv::Point2f(cv::Point(image.size())) / 2;
            frame.angle = static_cast<float>(angle);
            frame.scale = static_cast<float>(scale);
            const cv::Matx23d mapping = mappingOf(frame, {side, side});
            cv::Mat_<float> seen;
            cv::warpAffine(pixels - 128, seen, mapping, {side, side},
                           cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
            std::array<cv::Mat_<float>, 3> sums;
            cv::matchTemplate(seen, centred, sums[0], cv::TM_CCORR);
            cv::matchTemplate(seen, weights, sums[1], cv::TM_CCORR);
            cv::matchTemplate(seen.mul(seen), weights, sums[2], cv::TM_CCORR);
            const double count = cv::sum(weights)[0];
            cv::Mat_<float> spread;
            cv::sqrt(cv::max(sums[2] - sums[1].mul(sums[1]) / count, count), spread);
            const cv::Mat_<float> map = sums[0] / spread / cv::norm(centred);
            cv::Mat_<float> highest;
            cv::dilate(map, highest, cv::Mat());
            std::vector<cv::Point> corners;
            cv::findNonZero((map >= highest) & (map > least - 0.1), corners);
            for (const cv::Point corner : corners) {
                Placement& peak = peaks.emplace_back(frame);
                peak.center = cv::Point2d(mapping * cv::Vec3d(corner.x + (templ.cols - 1) / 2.0,
                                                              corner.y + (templ.rows - 1) / 2.0, 1));
                peak.size = cv::Size2f(templ.size()) * peak.scale;
                peak.score = static_cast<float>(score.at(peak));
            }
        }
    std::sort(peaks.begin(), peaks.end(),
              [](const Placement& a, const Placement& b) { return a.score > b.score; });
    Placements tops;
    for (const Placement& peak : peaks) {
        const auto isBetterHere = [&](const Placement& top) { return overlapOf(top, peak) > 0.7; };
        if (peak.score > least - 0.1 && std::none_of(tops.begin(), tops.end(), isBetterHere))
            tops.push_back(score.climbedFrom(peak, ranges.angles, ranges.scales));
    }
    return tops;
}

/// The farthest that a corner lies from its place in the other pose.
inline double distanceOf(const Placement& a, const Placement& b) {
    const double turn = std::remainder(a.angle - b.angle, 360) * CV_PI / 180;
    return cv::norm(a.center - b.center) +
           std::hypot(turn, a.scale / b.scale - 1) * std::hypot(b.size.width, b.size.height) / 2;
}

/// Counts the poses that the promise covers, and those for which it was broken.
struct PromiseTally {
    int poses = 0;
    int broken = 0;
    double worstScoreError = 0;
    std::string examples;

    void add(const cv::gpufeat::TemplateSearch& finder, const Placements& found, const Placements& known,
             const TrueScore& score, const std::string& description) {
        // Two angles of a nearly symmetric part can differ by little more than this.
        constexpr double scoreTolerance = 0.005;
        const bool isFull = static_cast<int>(found.size()) == finder.getMaxMatches();
        for (const Placement& pose : known) {
            if (pose.score < finder.getMinScore() + 0.02 ||
                (isFull && pose.score < found.back().score + scoreTolerance))
                continue;
            Placement best;
            for (const Placement& match : found)
                if (match.score > best.score && overlapOf(match, pose) > finder.getMaxOverlap() - 0.05)
                    best = match;
            ++poses;
            // A match stands for its peak. It is fitted without the bias of interpolation, so it may lie a
            // fraction of a pixel from the top and score a little less.
            const auto isTopOfBest = [&] {
                const Placement top = score.climbedFrom(best, finder.getAngleRange(), finder.getScaleRange());
                return (distanceOf(best, pose) < 1 ||
                        (distanceOf(best, top) < 1 && top.score >= pose.score - scoreTolerance));
            };
            if (best.score >= pose.score - scoreTolerance ||
                (best.score >= pose.score - 0.02 && isTopOfBest()))
                continue;
            ++broken;
            examples += cv::format("%s: (%.1f, %.1f) at %.1f degrees and scale %.2f scores %.3f; found %.3f "
                                   "at (%.1f, %.1f), %.1f degrees\n",
                                   description.c_str(), pose.center.x, pose.center.y, pose.angle, pose.scale,
                                   pose.score, best.score, best.center.x, best.center.y, best.angle);
        }
        for (const Placement& match : found)
            worstScoreError = std::max(worstScoreError, std::abs(match.score - score.at(match, true)));
    }

    void add(const PromiseTally& other) {
        poses += other.poses;
        broken += other.broken;
        worstScoreError = std::max(worstScoreError, other.worstScoreError);
        examples += other.examples;
    }
};

} // namespace opencv_test
