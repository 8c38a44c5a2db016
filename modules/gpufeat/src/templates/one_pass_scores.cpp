#include "kernels/templates/byte_scores.h"
#include "templates/score_kernels.hpp"
#include "templates/score_paths.hpp"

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
    const double each = (scoring.isNormed() ? 9 : 4.5) + 0.07 * words * (rows + summedRows / 3);
    // A group that has a compute unit to itself does not keep it busy.
    return 9 + std::max(scoring.timeOfGroups(tileCountOf(scoring.mapSize(task)), each), 1.6 * each);
}

void scoreInOnePass(const Scoring& scoring, const ScoreTasks& tasks) {
    for (const ScoreTask* task : tasks)
        scoring.job.launch(kernel::scoreSmallTemplate, {tileCountOf(scoring.mapSize(*task))},
                           scoring.image.rows.buffer, task->templ.rows.buffer, task->scores.buffer,
                           scoring.directParamsOf(*task, CORRELATE_TILE_WIDTH));
}

} // namespace cv::gpufeat::impl
