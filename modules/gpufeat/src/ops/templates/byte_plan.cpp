#include "ops/templates/byte_plan.hpp"

namespace cv::gpufeat::impl {

Scoring productsOf(const Scoring& scoring) {
    Scoring products = scoring;
    products.settings.method = TM_CCORR;
    // The rest is for the planes, column sums and maps.
    products.memoryBudget = scoring.memoryBudget / 5 * 4;
    return products;
}

BytePlan::BytePlan(const Scoring& scoring, const ScoreTask& scored)
    : task(&scored), templ(scored.templ.size), map(scoring.mapSize(scored)), channels(scoring.channels()),
      isMasked(hasMask(scored)), sumPlanes(scoring.measure() == MEASURE_CCOEFF ? channels : 0),
      paddedTemplate(roundUp(templ.width + TEMPLATE_LEAD - 1, CORRELATE_COLUMN_STEP),
                     roundUp(templ.height, CORRELATE_ROW_STEP)),
      tiles(divUp(map.width, CORRELATE_TILE_WIDTH), divUp(map.height, CORRELATE_TILE_HEIGHT)),
      sums(planesOf({roundUp(map.width, 4), map.height})) {
    // Beyond these a band's or a column's sum could pass 32 bits, or a window's times its area 63.
    const bool fits = templ.width <= MAX_PRODUCTS_IN_WORD / CORRELATE_ROW_STEP &&
                      templ.height <= MAX_PRODUCTS_IN_WORD && templ.area() <= 1 << 22;
    if (!fits || CV_MAT_DEPTH(scoring.image.type) != CV_8U || !hasPlainMask(scored))
        return;
    if (scoring.needsEnergy())
        squareParts = isMasked ? (channels == 1 ? 2 : 3) : templ.area() <= MAX_PRODUCTS_IN_WORD ? 1 : 2;
    if (!scoring.mustTransform())
        chooseBands(scoring);
    if (scoring.settings.path != SCORE_PATH_DIRECT && columnPlanes() > 0)
        considerStrips(scoring);
    cost += tuning::bytesStartTime + scoring.timeOfTraffic(4.0 * map.area() * (1 + columnPlanes()));
}

/// More bands share the work more evenly among compute units, but each is a map to write and read.
void BytePlan::chooseBands(const Scoring& scoring) {
    const double rowCost = scoring.job.hasCudaKernels()
                               ? tuning::tensorRowTime / CORRELATE_COLUMN_STEP * paddedTemplate.width
                               : tuning::dotWordTime * divUp(templ.width + 3, 4);
    const size_t mapBytes = sizeof(uint) * sums.area;
    const size_t room = std::max(scoring.memoryBudget, size_t{40} * scoring.image.size.area() * channels);
    const int steps = paddedTemplate.height / CORRELATE_ROW_STEP;
    const int fewest = divUp(steps, MAX_PRODUCTS_IN_WORD / templ.width / CORRELATE_ROW_STEP);
    for (int wanted = fewest; wanted <= steps; wanted += 1 + wanted / 8) {
        const int rows = divUp(steps, wanted) * CORRELATE_ROW_STEP;
        const int count = divUp(paddedTemplate.height, rows);
        const int maps = correlations() * count;
        if (count > 1 && mapBytes * (maps + columnPlanes()) > room)
            break;
        const double time = scoring.timeOfGroups(1.0 * tiles.area() * maps, 1 + rows * rowCost) +
                            scoring.timeOfTraffic(static_cast<double>(mapBytes * maps));
        if (time < cost)
            std::tie(cost, bands, bandRows, productMaps) = std::tuple(time, count, rows, channels * count);
    }
}

void BytePlan::considerStrips(const Scoring& scoring) {
    const double time = costInStrips(productsOf(scoring), *task) - tuning::sharedStartTime;
    if (time < cost)
        std::tie(cost, usesStrips, productMaps) =
            std::tuple(time, true, templ.area() * channels <= MAX_PRODUCTS_IN_WORD ? 1 : 2);
}

double costAsBytes(const Scoring& scoring, const ScoreTask& task) { return BytePlan(scoring, task).cost; }

} // namespace cv::gpufeat::impl
