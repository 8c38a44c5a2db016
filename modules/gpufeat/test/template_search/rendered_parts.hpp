#pragma once

// The kinds of part that are hard to find, and scenes of them.

#include "template_search/pasted_parts.hpp"

#include <functional>

namespace opencv_test {

struct RenderedPart {
    std::string kind;
    cv::Mat templ;
    /// The pixels that are the part itself, and not its ground.
    cv::Mat body;
};

/// `shade(x, y)` is 0 on the ground, and up to 1 on the part, which lies within 1 of the centre.
using Shape = std::function<double(double x, double y)>;

inline RenderedPart renderedShape(const std::string& kind, cv::Size size, int margin, const Shape& shade) {
    constexpr int fineness = 4;
    const cv::Size whole = size + cv::Size(2 * margin, 2 * margin);
    cv::Mat_<float> fine(whole * fineness);
    for (int y = 0; y < fine.rows; ++y)
        for (int x = 0; x < fine.cols; ++x) {
            const double across = (2 * x + 1.0 - fine.cols) / fineness / size.width;
            const double down = (2 * y + 1.0 - fine.rows) / fineness / size.height;
            fine(y, x) =
                std::max(std::abs(across), std::abs(down)) < 1 ? static_cast<float>(shade(across, down)) : 0;
        }
    cv::Mat shades;
    cv::resize(fine, shades, whole, 0, 0, cv::INTER_AREA);
    RenderedPart part{kind, {}, shades > 0.05};
    shades.convertTo(part.templ, CV_8U, 140, 55);
    return part;
}

inline Shape textShape(const std::string& text) {
    cv::Mat_<uchar> page(160, 160 * static_cast<int>(text.size()) * 5 / 8, uchar{0});
    cv::putText(page, text, {5, 125}, cv::FONT_HERSHEY_SIMPLEX, 4.4, 255, 10);
    return [page](double x, double y) {
        return page(cvFloor((y + 1) / 2 * page.rows), cvFloor((x + 1) / 2 * page.cols)) / 255.0;
    };
}

inline const std::vector<std::string> partKinds = {"ring", "cross",  "gear",      "washer",  "comb",
                                                   "mesh", "text",   "bar",       "bracket", "tiles",
                                                   "edge", "corner", "photograph"};

/// @param side Of a square part. A long one has the same area.
inline RenderedPart renderedPart(const std::string& kind, int side, cv::RNG& rng) {
    const cv::Size square(side, side);
    const double pixel = 2.0 / side;
    const double thin = std::max(rng.uniform(0.02, 0.08), pixel);
    const int margin = std::clamp(side / 12, 2, 6);
    const auto shaped = [&](const Shape& shade) { return renderedShape(kind, square, margin, shade); };
    if (kind == "ring")
        return shaped([=](double x, double y) { return std::abs(std::hypot(x, y) - 1 + thin) < thin; });
    if (kind == "cross")
        return shaped([=](double x, double y) { return std::min(std::abs(x), std::abs(y)) < thin; });
    if (kind == "gear") {
        const int teeth = std::clamp(rng.uniform(8, 64), 6, side / 2);
        return shaped([=](double x, double y) {
            const bool isKeyway = x > 0 && x < 0.4 && std::abs(y) < 0.08;
            const double rim = 0.92 + std::clamp(0.14 * std::cos(teeth * std::atan2(y, x)), -0.07, 0.07);
            return std::hypot(x, y) > 0.25 && std::hypot(x, y) < rim && !isKeyway;
        });
    }
    if (kind == "washer") {
        const double notch = rng.uniform(0, 2) * 0.12;
        return shaped([=](double x, double y) {
            return std::abs(std::hypot(x, y) - 0.7) < 0.3 && std::hypot(x - 1, y) > notch;
        });
    }
    const double period = std::max(rng.uniform(0.06, 0.3), 4 * pixel);
    if (kind == "comb")
        return shaped([=](double x, double y) { return y > 0.7 || std::fmod(x + 1, period) < period / 2; });
    if (kind == "mesh")
        return shaped([=](double x, double y) {
            return std::min(std::fmod(x + 1, period), std::fmod(y + 1, period)) < period / 3;
        });
    if (kind == "text")
        return renderedShape(kind, {2 * side, std::max(side / 2, 12)}, margin,
                             textShape(cv::format("Lot%03d", rng.uniform(0, 1000))));
    if (kind == "bar")
        return renderedShape(kind, {std::min(3 * side, 220), 4}, 2,
                             [](double x, double /*y*/) { return std::abs(x - 0.4) > 0.03; });
    if (kind == "bracket")
        return shaped([](double x, double y) {
            return (x < -0.3 || y > 0.4) && std::hypot(x + 0.65, y + 0.6) > 0.17 &&
                   std::hypot(x - 0.6, y - 0.7) > 0.12;
        });
    if (kind == "tiles") // flat areas that only meet across the ground
        return shaped([](double x, double y) {
            return std::min(std::abs(x + 0.2), std::abs(y)) < 0.1 ? 0
                                                                  : 0.3 + 0.45 * (x > -0.2) + 0.25 * (y > 0);
        });
    if (kind == "edge" || kind == "corner") {
        RenderedPart part = renderedShape(
            kind, square, 0, [&](double x, double y) { return x > 0.1 && (kind == "edge" || y > -0.2); });
        part.body = 255;
        return part;
    }
    static const cv::Mat photograph = mosaic("hd");
    const cv::Point corner(rng.uniform(0, photograph.cols - side), rng.uniform(0, photograph.rows - side));
    return {kind, photograph(cv::Rect(corner, square)).clone(), cv::Mat(square, CV_8U, 255)};
}

/// The part and that many pixels around it.
inline cv::Mat widened(const cv::Mat& body, int pixels) {
    cv::Mat mask;
    cv::dilate(body, mask, cv::getStructuringElement(cv::MORPH_ELLIPSE, {2 * pixels + 1, 2 * pixels + 1}));
    return mask;
}

inline cv::Mat_<float> clutter(cv::Size size, cv::RNG& rng) {
    static const cv::Mat photograph = mosaic("hd");
    cv::Mat ground;
    cv::copyMakeBorder(photograph, ground, rng.uniform(0, 500), size.height, rng.uniform(0, 500), size.width,
                       cv::BORDER_REFLECT);
    return ground(cv::Rect({rng.uniform(0, photograph.cols), rng.uniform(0, photograph.rows)}, size));
}

/// Light that changes by `slope` over `distance` pixels, in waves of any direction; and noise.
inline cv::Mat photographed(const cv::Mat_<float>& scene, double slope, double distance, double noise,
                            cv::RNG& rng) {
    const double direction = rng.uniform(0.0, 2 * CV_PI);
    const cv::Point2d wave = cv::Point2d(std::cos(direction), std::sin(direction)) / distance;
    cv::Mat_<float> lit(scene.size());
    rng.fill(lit, cv::RNG::NORMAL, 0, noise);
    for (int y = 0; y < lit.rows; ++y)
        for (int x = 0; x < lit.cols; ++x)
            lit(y, x) += scene(y, x) *
                         static_cast<float>((1 + slope * std::sin(wave.dot(cv::Point(x, y)))) / (1 + slope));
    return cv::Mat_<uchar>(lit);
}

/// Poses on a grid that is so tight that some parts touch each other, and some the image's edge.
inline Placements posesOnGrid(cv::Size templ, int across, const SceneRecipe& ranges, cv::Size& image,
                              cv::RNG& rng) {
    const double pitch =
        (std::hypot(templ.width, templ.height) + std::max(templ.width, templ.height)) / 2 * ranges.scales[1] +
        2;
    image = cv::Size(cvCeil(pitch * across), cvCeil(pitch * across));
    Placements places(static_cast<size_t>(across) * across);
    for (int i = 0; i < across * across; ++i) {
        const cv::Point cell(i % across, i / across);
        places[i].center = (cv::Point2d(cell) + cv::Point2d(0.5, 0.5)) * pitch +
                           cv::Point2d{rng.uniform(-2.0, 1.0), rng.uniform(-2.0, 1.0)};
        places[i].angle = static_cast<float>(rng.uniform(ranges.angles[0], ranges.angles[1]));
        places[i].scale = static_cast<float>(rng.uniform(ranges.scales[0], ranges.scales[1]));
        places[i].size = cv::Size2f(templ) * places[i].scale;
    }
    return places;
}

enum class Trouble { none, hidden, reversed, reversedInPlaces, shadow, cut };

/// Parts with a rim of their ground, on clutter. Each has the trouble.
inline Scene troubledScene(const RenderedPart& part, Trouble trouble, int across, cv::RNG& rng) {
    Scene scene;
    cv::Size size;
    scene.truth = posesOnGrid(part.templ.size() + cv::Size(20, 20), trouble == Trouble::cut ? 2 : across,
                              {{-180, 180}}, size, rng);
    cv::Mat_<float> light = clutter(size, rng);
    const cv::Mat drawn = widened(part.body, 4);
    for (cv::gpufeat::TemplateMatch& place : scene.truth) {
        place.size = part.templ.size();
        cv::Mat_<float> shades = part.templ;
        // A quarter of the part lies beyond a line in any direction.
        const double direction = rng.uniform(0.0, 2 * CV_PI);
        cv::Point2d normal(std::cos(direction), std::sin(direction));
        if (trouble == Trouble::cut) {
            const double outwards =
                (place.center.x < static_cast<float>(size.width) / 2 ? 180.0 : 0.0) - place.angle;
            normal = {std::cos(outwards * CV_PI / 180), std::sin(outwards * CV_PI / 180)};
        }
        cv::Mat_<float> distances(shades.size());
        for (int y = 0; y < shades.rows; ++y)
            for (int x = 0; x < shades.cols; ++x)
                distances(y, x) = static_cast<float>(
                    normal.dot({x - (shades.cols - 1) / 2.0, y - (shades.rows - 1) / 2.0}));
        cv::Mat outline;
        cv::Canny(part.templ, outline, 60, 180);
        std::vector<cv::Point> points;
        cv::findNonZero(outline, points);
        std::sort(points.begin(), points.end(),
                  [&](cv::Point a, cv::Point b) { return distances(a) < distances(b); });
        const float line = distances(points[points.size() * 3 / 4]);
        const cv::Mat beyond = distances > line;
        if (trouble == Trouble::reversed || trouble == Trouble::reversedInPlaces)
            cv::Mat(250 - shades)
                .copyTo(shades, trouble == Trouble::reversed ? cv::Mat() : cv::Mat(distances > 0));
        if (trouble == Trouble::cut)
            place.center.x = place.center.x < static_cast<float>(size.width) / 2
                                 ? line - 0.5F
                                 : static_cast<float>(size.width) - 0.5F - line;
        pastePart(light, shades, trouble == Trouble::hidden ? cv::Mat(drawn & ~beyond) : drawn, place);
        if (trouble == Trouble::shadow) {
            const cv::Rect around =
                (place.box().boundingRect() - cv::Point(5, 5) + cv::Size(10, 10)) & cv::Rect({}, size);
            light(around).colRange(0, around.width / 2) *= 0.3;
        }
    }
    scene.image = photographed(light, 0.2, part.templ.cols, 3, rng);
    return scene;
}

} // namespace opencv_test
