#pragma once

// Scenes with parts at known poses, for the tests and the benchmark of TemplateSearch.

#include "support/sample_images.hpp"
#include "support/trial.hpp"

#include <opencv2/gpufeat/template_search.hpp>
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif

namespace opencv_test {

using Placements = std::vector<cv::gpufeat::TemplateMatch>;

/// From the template's pixels to the image's.
inline cv::Matx23d mappingOf(const cv::gpufeat::TemplateMatch& place, cv::Size templ) {
    const cv::Point2f centre = cv::Point2f(cv::Point(templ) - cv::Point(1, 1)) / 2;
    cv::Matx23d mapping = cv::getRotationMatrix2D(centre, -place.angle, place.scale);
    mapping(0, 2) += place.center.x - centre.x;
    mapping(1, 2) += place.center.y - centre.y;
    return mapping;
}

/// Draws a part as a camera would see it: each pixel of `scene` is the mean of 4x4 points.
inline void pastePart(cv::Mat& scene, const cv::Mat& part, const cv::Mat& mask,
                      const cv::gpufeat::TemplateMatch& place) {
    constexpr int fineness = 4;
    const cv::Rect area = place.box().boundingRect() & cv::Rect({}, scene.size());
    cv::gpufeat::TemplateMatch enlarged = place;
    enlarged.center = (place.center - cv::Point2f(area.tl())) * fineness + cv::Point2f(1.5F, 1.5F);
    enlarged.scale *= fineness;
    const cv::Matx23d mapping = mappingOf(enlarged, part.size());
    const cv::Size size = area.size() * fineness;
    cv::Mat fine;
    cv::Mat pixels;
    cv::Mat covered;
    cv::resize(scene(area), fine, size, 0, 0, cv::INTER_NEAREST);
    cv::warpAffine(part, pixels, mapping, size, cv::INTER_CUBIC, cv::BORDER_REPLICATE);
    cv::warpAffine(mask.empty() ? cv::Mat(part.size(), CV_8U, 255) : mask, covered, mapping, size,
                   cv::INTER_NEAREST);
    pixels.copyTo(fine, covered);
    cv::resize(fine, scene(area), area.size(), 0, 0, cv::INTER_AREA);
}

struct SceneRecipe {
    cv::Vec2d angles = {0, 0};
    cv::Vec2d scales = {1, 1};
    int parts = 100;
    double noise = 5;
};

inline cv::Ptr<cv::gpufeat::TemplateSearch> finderFor(const SceneRecipe& recipe) {
    auto finder = cv::gpufeat::TemplateSearch::create();
    finder->setAngleRange(recipe.angles[0], recipe.angles[1]);
    finder->setScaleRange(recipe.scales[0], recipe.scales[1]);
    return finder;
}

struct Scene {
    cv::Mat image;
    Placements truth;
};

/// Pastes up to `recipe.parts` parts that do not touch, each with its own contrast and brightness. Then the
/// light falls off by 40% from left to right, the tones are bent, and noise is added.
inline Scene pasteParts(const cv::Mat& background, const cv::Mat& part, const cv::Mat& mask,
                        const SceneRecipe& recipe, cv::RNG& rng) {
    const int pitch = cvCeil(std::hypot(part.cols, part.rows) * recipe.scales[1]) + 8;
    std::vector<cv::Point> corners;
    for (int y = 0; y + pitch <= background.rows; y += pitch)
        for (int x = 0; x + pitch <= background.cols; x += pitch)
            corners.emplace_back(x, y);
    if (!corners.empty())
        cv::randShuffle(corners, 1, &rng);
    corners.resize(std::min<size_t>(corners.size(), recipe.parts));

    Scene scene;
    cv::Mat light;
    background.convertTo(light, CV_32F);
    for (const cv::Point corner : corners) {
        cv::gpufeat::TemplateMatch& place = scene.truth.emplace_back();
        place.center = cv::Point2d(corner) + cv::Point2d(pitch, pitch) / 2 +
                       cv::Point2d{rng.uniform(-3.0, 2.0), rng.uniform(-3.0, 2.0)};
        place.angle = static_cast<float>(rng.uniform(recipe.angles[0], recipe.angles[1]));
        place.scale = static_cast<float>(rng.uniform(recipe.scales[0], recipe.scales[1]));
        place.size = cv::Size2f(part.size()) * place.scale;
        const double contrast = rng.uniform(0.7, 1.0);
        cv::Mat lit;
        part.convertTo(lit, CV_32F, contrast, rng.uniform(0.0, 255 * (1 - contrast)));
        pastePart(light, lit, mask, place);
    }
    cv::Mat falloff(1, light.cols * light.channels(), CV_32F);
    for (int i = 0; i < falloff.cols; ++i)
        falloff.at<float>(i) = static_cast<float>((1 - 0.4 * i / falloff.cols) / 255);
    cv::Mat samples = light.reshape(1);
    cv::pow(cv::abs(samples.mul(cv::repeat(falloff, light.rows, 1))), 0.85, samples);
    cv::Mat noise(samples.size(), CV_32F);
    rng.fill(noise, cv::RNG::NORMAL, 0, recipe.noise);
    cv::Mat(samples * 255 + noise).reshape(light.channels()).convertTo(scene.image, CV_8U);
    return scene;
}

/// How far matches are from the parts in a scene.
struct Agreement {
    int missed = 0;
    int invented = 0;
    double worstDistance = 0;
    double worstAngle = 0;
    double worstScale = 0;

    /// A part that looks the same after a turn of `period` degrees may be found at any of those angles.
    Agreement(const Placements& found, const Placements& truth, double period = 360) {
        for (const cv::gpufeat::TemplateMatch& part : truth) {
            const auto match = std::find_if(found.begin(), found.end(), [&](const auto& candidate) {
                return cv::norm(candidate.center - part.center) < 3;
            });
            if (match == found.end()) {
                ++missed;
                continue;
            }
            worstDistance = std::max(worstDistance, cv::norm(match->center - part.center));
            worstAngle = std::max(worstAngle, std::abs(std::remainder(match->angle - part.angle, period)));
            worstScale = std::max(worstScale, std::abs(match->scale / part.scale - 1.0));
        }
        invented = static_cast<int>(found.size() - truth.size()) + missed;
    }

    std::string summary() const {
        return cv::format(
            "%d missed and %d invented; off by up to %.3f px and %.3f degrees and %.2f%% in scale", missed,
            invented, worstDistance, worstAngle, 100 * worstScale);
    }

    /// What is wrong, or nothing.
    std::string fault() const {
        const bool isRight =
            missed == 0 && invented == 0 && worstDistance <= 0.25 && worstAngle <= 0.5 && worstScale <= 0.01;
        return isRight ? "" : summary();
    }
};

/// The first `count` of the rows that searchAsync gives.
inline Placements placementsOf(const cv::Mat& rows, const cv::Mat& count) {
    Placements places(count.at<int>(0));
    for (size_t i = 0; i < places.size(); ++i) {
        const auto* row = rows.ptr<float>(static_cast<int>(i));
        places[i].center = {row[cv::gpufeat::TEMPLATE_MATCH_X], row[cv::gpufeat::TEMPLATE_MATCH_Y]};
        places[i].angle = row[cv::gpufeat::TEMPLATE_MATCH_ANGLE];
        places[i].scale = row[cv::gpufeat::TEMPLATE_MATCH_SCALE];
        places[i].score = row[cv::gpufeat::TEMPLATE_MATCH_SCORE];
    }
    return places;
}

/// Its outputs are searchAsync's. It has no judge yet.
inline Trial searchTrial(const cv::Ptr<cv::gpufeat::TemplateSearch>& finder, const cv::Mat& image,
                         const cv::Mat& templ, const cv::Mat& mask) {
    Trial trial;
    trial.inputs = {image, templ, mask};
    trial.outputCount = 2;
    trial.run = [=](const Inputs& in, const Outputs& out, const cv::gpufeat::Queue* queue) {
        finder->searchAsync(in[0], in[1], out[0], out[1], in[2], queue ? *queue : cv::gpufeat::Queue());
    };
    return trial;
}

/// A cut from a photograph that mosaic() does not use.
inline cv::Mat samplePart(cv::Size size, int flags = cv::IMREAD_GRAYSCALE) {
    cv::Mat part;
    const double zoom = std::max(size.width, size.height) / 200.0;
    const cv::Size cut(cvRound(size.width / zoom), cvRound(size.height / zoom));
    cv::resize(sampleImage("board.jpg", flags)(cv::Rect({230, 130}, cut)), part, size, 0, 0,
               zoom < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
    return part;
}

} // namespace opencv_test
