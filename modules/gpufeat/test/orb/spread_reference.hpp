#pragma once

// Evenly spread ORB as the manual describes it, chosen on the CPU from all of stock ORB's corners.

#include "support/features.hpp"

#include <map>
#include <set>

namespace opencv_test {

/// The 16 x 10 grid over a level, halved (or, below 0, joined) so many times along each axis.
struct SpreadGrid {
    cv::Size level;
    cv::Point halvings{-4, -4};

    cv::Point2d boxes() const { return {std::ldexp(16, halvings.x), std::ldexp(10, halvings.y)}; }
    cv::Size2d boxSize() const { return {level.width / boxes().x, level.height / boxes().y}; }
    double count() const { return std::ceil(boxes().x) * std::ceil(boxes().y); }
    bool isFinest() const { return boxSize().area() < 64; }

    std::pair<int, int> boxOf(cv::Point pixel) const {
        return {cvFloor(pixel.x * boxes().x / level.width), cvFloor(pixel.y * boxes().y / level.height)};
    }

    SpreadGrid next() const {
        bool across = boxSize().width >= boxSize().height;
        if ((halvings.x < 0) != (halvings.y < 0))
            across = halvings.x < 0;
        return {level, halvings + (across ? cv::Point(1, 0) : cv::Point(0, 1))};
    }
};

struct SpreadCandidate {
    cv::KeyPoint keypoint;
    cv::Point pixel;
    float score;
};

inline std::vector<SpreadCandidate> withoutNeedlessWeak(std::vector<SpreadCandidate> corners,
                                                        SpreadGrid cells, float threshold) {
    cells.halvings = {std::min(cells.halvings.x, 0), std::min(cells.halvings.y, 0)};
    while (cells.boxSize().width > 42)
        ++cells.halvings.x;
    while (cells.boxSize().height > 42)
        ++cells.halvings.y;
    std::set<std::pair<int, int>> strong;
    for (const SpreadCandidate& corner : corners)
        if (corner.score >= threshold)
            strong.insert(cells.boxOf(corner.pixel));
    const auto isNeedless = [&](const SpreadCandidate& corner) {
        return corner.score < threshold && strong.count(cells.boxOf(corner.pixel)) > 0;
    };
    corners.erase(std::remove_if(corners.begin(), corners.end(), isNeedless), corners.end());
    return corners;
}

inline std::set<size_t> bestOfEachBox(const std::vector<SpreadCandidate>& corners, const SpreadGrid& grid) {
    const auto claimOf = [&](size_t i) {
        return std::tuple(corners[i].score, corners[i].pixel.y % 4096, corners[i].pixel.x % 4096);
    };
    std::map<std::pair<int, int>, size_t> best;
    for (size_t i = 0; i < corners.size(); ++i) {
        size_t& holder = best.emplace(grid.boxOf(corners[i].pixel), i).first->second;
        if (claimOf(i) > claimOf(holder))
            holder = i;
    }
    std::set<size_t> indices;
    for (const auto& [box, index] : best)
        indices.insert(index);
    return indices;
}

inline void appendSpread(const std::vector<SpreadCandidate>& all, cv::Size level, size_t quota,
                         float threshold, std::vector<cv::KeyPoint>& keypoints) {
    SpreadGrid grid{level};
    while (std::max(grid.boxSize().width, grid.boxSize().height) > 4096 ||
           (!grid.isFinest() && grid.next().count() <= static_cast<double>(quota)))
        grid = grid.next();
    const std::vector<SpreadCandidate> corners = withoutNeedlessWeak(all, grid, threshold);

    std::set<size_t> assured;
    std::set<size_t> shortlist = bestOfEachBox(corners, grid);
    for (int grids = 1; shortlist.size() < quota; ++grids, grid = grid.next()) {
        assured = shortlist;
        if (grids == 6 || grid.isFinest()) {
            for (size_t i = 0; i < corners.size(); ++i)
                shortlist.insert(i);
            break;
        }
        shortlist = bestOfEachBox(corners, grid.next());
    }
    std::vector<cv::KeyPoint> competing;
    for (const size_t i : shortlist)
        (assured.count(i) > 0 ? keypoints : competing).push_back(corners[i].keypoint);
    cv::KeyPointsFilter::retainBest(competing, static_cast<int>(quota - assured.size()));
    keypoints.insert(keypoints.end(), competing.begin(), competing.end());
}

inline std::vector<int> levelQuotasOf(const cv::ORB& orb) {
    const auto ratio = static_cast<float>(1 / orb.getScaleFactor());
    const auto seriesEnd = static_cast<float>(std::pow(static_cast<double>(ratio), orb.getNLevels()));
    float share = static_cast<float>(orb.getMaxFeatures()) * (1 - ratio) / (1 - seriesEnd);
    std::vector<int> quotas;
    for (int level = 1; level < orb.getNLevels(); ++level, share *= ratio)
        quotas.push_back(cvRound(share));
    quotas.push_back(std::max(orb.getMaxFeatures() - std::accumulate(quotas.begin(), quotas.end(), 0), 0));
    return quotas;
}

inline Features spreadReference(const cv::gpufeat::ORB& orb, const cv::Mat& image,
                                const cv::Mat& mask = cv::Mat()) {
    const auto stock = cv::ORB::create(
        8 * static_cast<int>(image.total()), static_cast<float>(orb.getScaleFactor()), orb.getNLevels(),
        orb.getEdgeThreshold(), orb.getFirstLevel(), orb.getWTA_K(), cv::ORB::FAST_SCORE, orb.getPatchSize(),
        std::min(orb.getFastThreshold(), orb.getLowFastThreshold()));
    const auto everyCorner = [&] {
        Features features;
        stock->detect(image, features.keypoints, mask);
        return inRasterOrder(features).keypoints;
    };
    const std::vector<cv::KeyPoint> scored = everyCorner();
    stock->setScoreType(orb.getScoreType());
    const std::vector<cv::KeyPoint> ranked = everyCorner();

    const std::vector<int> quotas = levelQuotasOf(orb);
    std::vector<cv::KeyPoint> kept;
    for (int level = 0; level < orb.getNLevels(); ++level) {
        const float shrink =
            1 / static_cast<float>(std::pow(orb.getScaleFactor(), level - orb.getFirstLevel()));
        std::vector<SpreadCandidate> corners;
        for (size_t i = 0; i < ranked.size(); ++i)
            if (ranked[i].octave == level)
                corners.push_back({ranked[i], ranked[i].pt * shrink, scored[i].response});
        appendSpread(corners, cv::Size2f(image.size()) * shrink, quotas[level],
                     static_cast<float>(orb.getFastThreshold()), kept);
    }
    // compute would apply the border to the image, where detection applied it to an enlarged level.
    if (orb.getFirstLevel() > 0)
        stock->setEdgeThreshold(0);
    return inRasterOrder(computeWith(*stock, image, kept));
}

} // namespace opencv_test
