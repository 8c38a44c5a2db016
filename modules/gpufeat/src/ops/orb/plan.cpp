#include "ops/orb/plan.hpp"

#include "ops/orb/pattern.hpp"

namespace cv::gpufeat::impl {
namespace {

/// Stock ORB's share of the features for each level: a geometric series in float, the rest to the last.
std::vector<int> levelQuotas(int maxFeatures, const PyramidShape& shape) {
    const auto ratio = static_cast<float>(1 / shape.scaleFactor);
    const auto seriesEnd = static_cast<float>(std::pow(static_cast<double>(ratio), shape.levelCount));
    float share = ratio < 1 ? static_cast<float>(maxFeatures) * (1 - ratio) / (1 - seriesEnd) : 0;
    std::vector<int> quotas;
    int64 rest = maxFeatures;
    for (int level = 0; level + 1 < shape.levelCount; ++level, share *= ratio) {
        quotas.push_back(cvRound(std::min(share, 2e9F)));
        rest -= quotas.back();
    }
    quotas.push_back(static_cast<int>(std::max<int64>(rest, 0)));
    return quotas;
}

int bitsToHold(unsigned value) {
    int bits = 0;
    while (value >> bits)
        ++bits;
    return bits;
}

/// Where a level's corners can be. Empty if it is to keep none.
Rect searchedArea(const CornerLevel& level) {
    const Size size(level.pixels.width, level.pixels.height);
    if (level.quota == 0 || level.margin >= (std::min(size.width, size.height) + 1) / 2)
        return {};
    return {level.margin, level.margin, size.width - 2 * level.margin, size.height - 2 * level.margin};
}

void appendTiles(int level, Rect area, std::vector<CornerTile>& tiles) {
    for (int y = area.y - 1; y + 1 < area.br().y; y += CORNER_TILE_HEIGHT)
        for (int x = (area.x - 1) & ~3; x + 1 < area.br().x; x += CORNER_TILE_WIDTH)
            tiles.push_back({level, x, y});
}

} // namespace

OrbPlan::OrbPlan(Device& device, const Key& wanted)
    : key(wanted), pyramid(device.plans().get<PyramidPlan>(device, wanted.shape)) {
    const std::vector<int> quotas = levelQuotas(key.maxFeatures, key.shape);
    std::vector<CornerTile> tileList;
    for (const Level& pixels : pyramid->levels) {
        const int index = static_cast<int>(levels.size());
        CornerLevel& level = levels.emplace_back();
        level.pixels = pixels;
        level.margin = std::max<int>(key.edgeThreshold, FAST_MARGIN);
        level.columnBits = bitsToHold(pixels.width - 1);
        level.bandShift = std::max(bitsToHold(pixels.height - 1) + level.columnBits - 8, 0);
        level.quota = quotas[index];
        level.shortlistQuota = saturate_cast<int>(int64{level.quota} * (key.useHarris ? 2 : 1));
        level.scale = key.shape.scaleOf(index);
        level.inverseScale = 1.F / level.scale;
        level.keypointSize = static_cast<float>(key.patchSize) * level.scale;
        level.firstSlot = static_cast<int>(slotStride);

        const Rect area = searchedArea(level);
        if (area.empty())
            continue;
        appendTiles(index, area, tileList);
        // No two corners touch, so these lists cannot overflow.
        const int slots = divUp(area.width, 2) * divUp(area.height, 2);
        slotStride += slots;
        mostSlots = std::max(mostSlots, slots);
        largestQuota = std::max(largestQuota, std::min(level.quota, slots));
    }
    tileCount = static_cast<int>(tileList.size());

    const std::vector<PatternTuple> tuples = orbPattern(key.patchSize, key.pointsCompared);
    patternRadius = radiusOf(tuples);
    const std::vector<DiscWord> words = discOf(key.patchSize / 2);
    discWords = static_cast<int>(words.size());
    levelTable = device.allocateFilled(levels);
    tiles = device.allocateFilled(tileList);
    pattern = device.allocateFilled(tuples);
    disc = device.allocateFilled(words);
}

} // namespace cv::gpufeat::impl
