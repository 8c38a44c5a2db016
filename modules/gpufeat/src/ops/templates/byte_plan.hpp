#pragma once

#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/score_paths.hpp"

namespace cv::gpufeat::impl {

inline Planes planesOf(Size size) { return {Offset{1} * size.width * size.height, size.width, size.height}; }

/// The settings under which strips give a byte plan its products.
Scoring productsOf(const Scoring& scoring);

/// What a task of bytes needs, and how its work is divided.
struct BytePlan {
    BytePlan(const Scoring& scoring, const ScoreTask& scored);

    /// Correlations: one for each channel, and under a mask one for each of the windows' sums.
    int correlations() const { return channels + (isMasked ? sumPlanes + squareParts : 0); }
    int columnPlanes() const { return isMasked ? 0 : sumPlanes + (squareParts > 0 ? channels : 0); }
    size_t mapsBytes() const {
        return sizeof(uint) * sums.area * (usesStrips ? productMaps : correlations() * bands);
    }
    Size paddedImage() const {
        return Size(tiles.width * CORRELATE_TILE_WIDTH, tiles.height * CORRELATE_TILE_HEIGHT) +
               paddedTemplate;
    }
    Planes templatePlanes() const { return planesOf(paddedTemplate + Size(TEMPLATE_LEAD, 0)); }

    const ScoreTask* task;
    Size templ;
    Size map;
    int channels;
    bool isMasked;
    int sumPlanes;
    Size paddedTemplate;
    Size tiles;
    Planes sums;
    int squareParts = 0;

    bool usesStrips = false;
    int productMaps = 0;
    int bands = 0;
    int bandRows = 0;
    double cost = impossible;

private:
    void chooseBands(const Scoring& scoring);
    void considerStrips(const Scoring& scoring);
};

} // namespace cv::gpufeat::impl
