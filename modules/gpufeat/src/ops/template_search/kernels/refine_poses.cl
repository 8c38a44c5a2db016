// One level of refinement. Each pose of a list gives a seed for each of the level's offsets. A group fits one
// seed at a time, and drafts it if it reaches the level's threshold.

#include "ops/template_search/kernels/fit_correlation.cl"
#include "ops/template_search/kernels/fit_edges.cl"
#include "ops/template_search/kernels/pose_lists.cl"

/// @param offset In the template's frame: u, v, the angle, and the logarithm of the scale.
DEVICE Track seeded(GLOBAL const float* image, float4 anyPoint, Pose parent, float4 offset, RefineParams p,
                    bool usesEdges) {
    const float cosine = cos(parent.angle) * parent.scale;
    const float sine = sin(parent.angle) * parent.scale;
    const Pose moved = {parent.x + cosine * offset.x - sine * offset.y,
                        parent.y + sine * offset.x + cosine * offset.y, parent.angle + offset.z,
                        parent.scale * exp(offset.w)};
    const Pose seed = withinRange(moved, p.range);
    const View view = viewOf(seed, seed.scale, p);
    const float sample =
        samplePlane(image, view.plane, view.x + view.cosine * anyPoint.x - view.sine * anyPoint.y,
                    view.y + view.sine * anyPoint.x + view.cosine * anyPoint.y);
    const int first = usesEdges ? BY_EDGES : p.isFinal ? BY_TEMPLATE_SLOPES : BY_IMAGE_SLOPES;
    const Track track = {fabs(seed.angle - moved.angle) > p.angleSlack ? TRACK_DROPPED : first,
                         0,
                         seed.scale,
                         seed,
                         {seed, 0.0f},
                         {seed, -1.0f},
                         0,
                         0,
                         0,
                         0,
                         {0.0f},
                         1.0f,
                         0.0f,
                         isfinite(sample) ? sample : 0.0f};
    return track;
}

#define REFINING_KERNEL(name, threads, resident, usesEdges, canBeFinal)                                      \
    TUNED_KERNEL(name, threads, resident)(GLOBAL const float* image, GLOBAL const uchar* pixels,             \
                                          SourceImage source, GLOBAL const float4* points,                   \
                                          GLOBAL const float4* details, GLOBAL const float4* offsets,        \
                                          RefineParams p, int attempt, GLOBAL uint* listWords,               \
                                          GLOBAL const ScoredPose* from, GLOBAL ScoredPose* to) {            \
        SHARED float table[SUM_TABLE_FLOATS(FIT_SUMS, threads)];                                             \
        SHARED Track track;                                                                                  \
        refine(image, pixels, source, points, details, offsets, p, attempt, listWords, from, to, threads,    \
               usesEdges, canBeFinal, table, &track);                                                        \
    }

DEVICE void refine(GLOBAL const float* image, GLOBAL const uchar* pixels, SourceImage source,
                   GLOBAL const float4* points, GLOBAL const float4* details, GLOBAL const float4* offsets,
                   RefineParams p, int attempt, GLOBAL uint* listWords, GLOBAL const ScoredPose* from,
                   GLOBAL ScoredPose* to, int threads, bool usesEdges, bool canBeFinal, LOCAL float* table,
                   LOCAL Track* track) {
    const uint seeds = hasWork(listWords, p.to, attempt) ? lengthOf(listWords, p.from) * p.offsets : 0;
    const int lowestBin = attempt > 0 && seeds > 0 ? lowestBinOf(listWords, p.to) : 0;
    for (uint seed = groupX(); seed < seeds; seed += groupsInX()) {
        if (threadIndex() == 0)
            *track = seeded(image, points[p.firstPoint + p.points / 2], from[seed / p.offsets].pose,
                            offsets[p.firstOffset + seed % p.offsets], p, usesEdges);
        syncGroup();
        while (track->state > TRACK_KEPT) {
            const View view = viewOf(track->trial, track->scaleOfSeed, p);
            const int state = track->state;
            float sums[FIT_SUMS] = {0.0f};
            const bool scoresColour = canBeFinal && state == SCORING_COLOUR;
            if (usesEdges && scoresColour)
                sumInnerColours(pixels, source, points, p, view, threads, sums);
            else if (usesEdges)
                sumEdges(image, points, p, view, spreadFor(track->steps, p), threads, sums);
            else if (!canBeFinal || state == BY_IMAGE_SLOPES)
                sumCorrelation(image, points, details, p, view, track->reference, false, threads, sums);
            else if (state == BY_TEMPLATE_SLOPES)
                sumCorrelation(image, points, details, p, view, track->reference, true, threads, sums);
            else
                sumColour(pixels, source, points, details, p, view, threads, sums);
            sumOverGroup(sums, usesEdges ? OF_OUTSIDE + 1 : FIT_SUMS, threads, table);
            if (threadIndex() == 0)
                *track = usesEdges      ? (scoresColour ? withHueChecked(*track, sums, p)
                                                        : fittedToEdges(*track, sums, view, p))
                         : scoresColour ? withColourScore(*track, sums, p)
                                        : climbed(*track, sums, view, p);
            syncGroup();
        }
        if (threadIndex() == 0 && track->state == TRACK_KEPT)
            addToDraft(listWords, to, p.to, attempt, lowestBin, track->best);
        syncGroup();
    }
}

// The coarse levels have many seeds and few points.
REFINING_KERNEL(climbOnFewPoints, FEW_POINTS_THREADS, 12, false, false)
REFINING_KERNEL(climbOnManyPoints, POSE_THREADS, 1, false, true)
REFINING_KERNEL(fitFewEdges, FEW_POINTS_THREADS, 12, true, false)
REFINING_KERNEL(fitManyEdges, POSE_THREADS, 1, true, true)
