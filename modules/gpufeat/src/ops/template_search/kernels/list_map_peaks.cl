// Lists the peaks of a score map that reach the lowest score.

#include "ops/template_search/kernels/candidate_keys.cl"
#include "ops/template_search/kernels/score_map_peaks.cl"
#include "primitives/pyramid/kernels/plane_tiles.cl"

KERNEL(listMapPeaks, POSE_THREADS)(GLOBAL const uchar* map, ChoiceParams p, GLOBAL Candidate* list,
                                   GLOBAL uint* length) {
    const Spot spot = ownSpot(p.map.width);
    float scores[PLANE_ROWS_EACH];
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        scores[i] = mapScoreAt(map, p, spot.x, spot.y + i);
    UNROLL
    for (int i = 0; i < PLANE_ROWS_EACH; ++i)
        if (scores[i] >= p.minScore && isMapPeak(map, p, spot.x, spot.y + i, scores[i]))
            list[atomic_inc(length)] = candidateOf(scores[i], (spot.y + i) * p.map.width + spot.x);
}
