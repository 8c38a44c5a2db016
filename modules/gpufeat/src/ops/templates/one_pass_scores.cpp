#include "ops/templates/kernels.hpp"
#include "ops/templates/kernels/byte_scores.h"
#include "ops/templates/score_paths.hpp"

namespace cv::gpufeat::impl {
namespace {

int tileCountOf(Size map) {
    return divUp(map.width, CORRELATE_TILE_WIDTH) * divUp(map.height, CORRELATE_TILE_HEIGHT);
}

} // namespace

double costInOnePass(const Scoring& scoring, const ScoreTask& task) {
    const Size templ = task.templ.size;
    const int words = divUp(templ.width + 3, 4);
    if (scoring.image.type != CV_8UC1 || hasMask(task) || words > DOT_PIECE_WORDS ||
        templ.height > DOT_PIECE_ROWS)
        return impossible;

    const int rows = roundUp(templ.height, CORRELATE_ROW_STEP);
    const double summedRows = scoring.settings.method == TM_CCORR ? 0 : templ.height + 15;
    const double each = (scoring.isNormed() ? tuning::onePassNormedTileTime : tuning::onePassTileTime) +
                        tuning::onePassWordTime * words * (rows + summedRows / 3);
    return tuning::onePassStartTime + std::max(scoring.timeOfGroups(tileCountOf(scoring.mapSize(task)), each),
                                               tuning::slownessOfLoneGroup * each);
}

void scoreInOnePass(const Scoring& scoring, const ScoreTasks& tasks) {
    for (const ScoreTask* task : tasks)
        scoring.job.launch(kernel::scoreSmallTemplate, {tileCountOf(scoring.mapSize(*task))},
                           scoring.image.rows.buffer, task->templ.rows.buffer, task->scores.buffer,
                           scoring.directParamsOf(*task, CORRELATE_TILE_WIDTH), scoring.rulesOf(*task));
}

} // namespace cv::gpufeat::impl
