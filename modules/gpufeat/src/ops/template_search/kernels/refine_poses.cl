// One level of refinement. Each pose of a list gives a seed for each of the level's offsets. A seed is fitted
// in steps, and drafted if it reaches the level's threshold.
//
// Several threads share the sums over the points, but a single one takes the step that follows from them. So
// where there are many seeds, a group fits several at once, and its first threads step one each.
//
// A few seeds of a large template would leave most of the device idle. So the last level can start with
// launches that pause after one step, in which several groups each sum a slice of a seed's points.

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

typedef struct {
    Track track;
    View view; // of its trial
    float sums[FIT_SUMS];
} Fit;

typedef char FitHasRoom[sizeof(Fit) <= FIT_BYTES ? 1 : -1];

/// The floats of local memory that sumOverLanes() needs.
#define LANE_TABLE_FLOATS(threads) (FIT_SUMS * ((threads) / 2 + 1))

/// Adds up the first `count` sums of each fit's lanes, in a fixed order.
DEVICE void sumOverLanes(const float* sums, int count, Lane lane, int threads, LOCAL float* table,
                         LOCAL Fit* fits) {
    const int pitch = threads / 2 + 1;
    const int columns = lane.count / 2;
    LOCAL float* own = table + (threadIndex() - lane.index) / 2 + (lane.index & (columns - 1));
    if (lane.index >= columns) {
        UNROLL
        for (int i = 0; i < count; ++i)
            own[i * pitch] = sums[i];
    }
    syncGroup();
    if (lane.index < columns) {
        UNROLL
        for (int i = 0; i < count; ++i)
            own[i * pitch] += sums[i];
    }
    syncGroup();
    for (int item = threadIndex(); item / count * lane.count < threads; item += threads) {
        LOCAL const float* row = table + item % count * pitch + item / count * columns;
        float parts[4] = {0.0f};
        UNROLL_BY(4)
        for (int k = 0; k < columns; k += 4) {
            UNROLL
            for (int i = 0; i < 4; ++i)
                parts[i] += row[k + i];
        }
        fits[item / count].sums[item % count] = (parts[0] + parts[1]) + (parts[2] + parts[3]);
    }
    syncGroup();
}

DEVICE Track stepped(LOCAL const Fit* fit, RefineParams p, bool usesEdges, bool isFinal) {
    float sums[FIT_SUMS];
    UNROLL
    for (int i = 0; i < FIT_SUMS; ++i)
        sums[i] = usesEdges && i > OF_OUTSIDE ? 0.0f : fit->sums[i];
    if (isFinal && fit->track.state == SCORING_COLOUR)
        return usesEdges ? withHueChecked(fit->track, sums, p) : withColourScore(fit->track, sums, p);
    return usesEdges ? fittedToEdges(fit->track, sums, fit->view, p)
                     : climbed(fit->track, sums, fit->view, p);
}

/// Joins what the groups of one seed left when they paused.
DEVICE void resumeFit(GLOBAL const Fit* paused, int slices, LOCAL Fit* fit) {
    if (threadIndex() < FIT_SUMS) {
        float sum = 0.0f;
        UNROLL_BY(4)
        for (int slice = 0; slice < slices; ++slice)
            sum += paused[slice].sums[threadIndex()];
        fit->sums[threadIndex()] = sum;
    } else if (threadIndex() == POSE_THREADS - 1) {
        fit->track = paused->track;
        fit->view = paused->view;
    }
}

#define REFINING_ARGUMENTS                                                                                   \
    GLOBAL const float *image, GLOBAL const uchar *pixels, SourceImage source, GLOBAL const float4 *points,  \
        GLOBAL const float4 *details, GLOBAL const float4 *offsets, RefineParams p, int attempt,             \
        GLOBAL uint *listWords, GLOBAL const ScoredPose *from, GLOBAL ScoredPose *draft,                     \
        GLOBAL const uchar *pausedBefore, GLOBAL uchar *pausedNow

DEVICE void refine(REFINING_ARGUMENTS, int threads, bool usesEdges, bool isFinal, LOCAL float* table,
                   LOCAL Fit* fits) {
    p.isFinal = isFinal;
    const uint seeds = hasWork(listWords, p.to, attempt) ? lengthOf(listWords, p.from) * p.offsets : 0;
    const int lowestBin = attempt > 0 && seeds > 0 ? lowestBinOf(listWords, p.to) : 0;
    const int slices = isFinal ? clamp((int)(PAUSING_GROUPS / max(seeds, 1U)), 1, p.mostSlices) : 1;
    const bool pauses = isFinal && p.pauses;
    const bool hasSlice = pauses && slices > 1 && (uint)(groupX() / slices) < seeds;
    const bool resumes = isFinal && p.resumes && slices > 1;
    GLOBAL const Fit* paused = (GLOBAL const Fit*)pausedBefore;
    if (hasSlice && resumes)
        resumeFit(paused + groupX() / slices * slices, slices, fits);
    syncGroup();

    int lanes = pauses ? threads : p.leastLanes;
    while (lanes < threads && seeds <= p.mostThreads / (2 * lanes))
        lanes *= 2;
    const Lane inGroup = {threadIndex() & (lanes - 1), lanes};
    const Lane inSlices = {groupX() % slices * threads + threadIndex(), slices * threads};
    const Lane lane = pauses ? inSlices : inGroup;
    const int fitCount = threads / lanes;
    LOCAL const Fit* summed = fits + threadIndex() / lanes;
    bool isFirst = !(hasSlice && resumes);
    for (;;) {
        if (threadIndex() < fitCount && (isFirst || fits[threadIndex()].track.state > TRACK_KEPT)) {
            LOCAL Fit* fit = fits + threadIndex();
            Track track = {TRACK_DROPPED};
            if (!isFirst)
                track = stepped(fit, p, usesEdges, isFinal);
            while (pauses ? hasSlice && isFirst : track.state <= TRACK_KEPT) {
                if (track.state == TRACK_KEPT)
                    addToDraft(listWords, draft, p.to, attempt, lowestBin, track.best);
                const uint seed = pauses    ? groupX() / slices
                                  : isFirst ? groupX() * fitCount + threadIndex()
                                            : groupsInX() * fitCount + atomic_inc(listWords + p.to.firstWord +
                                                                                  LIST_SEEDS_TAKEN + attempt);
                isFirst = false;
                if (seed >= seeds)
                    break;
                if (resumes)
                    track = paused[seed * slices].track;
                else
                    track = seeded(image, points[p.firstPoint + p.points / 2], from[seed / p.offsets].pose,
                                   offsets[p.firstOffset + seed % p.offsets], p, usesEdges);
            }
            fit->track = track;
            if (track.state > TRACK_KEPT)
                fit->view = viewOf(track.trial, track.scaleOfSeed, p);
        }
        syncGroup();
        bool isAnyOpen = false;
        for (int i = 0; i < fitCount; ++i)
            isAnyOpen |= fits[i].track.state > TRACK_KEPT;
        if (!isAnyOpen)
            break;

        const int state = summed->track.state;
        float sums[FIT_SUMS] = {0.0f};
        if (state > TRACK_KEPT) {
            const View view = summed->view;
            const bool scoresColour = isFinal && state == SCORING_COLOUR;
            if (usesEdges && scoresColour)
                sumInnerColours(pixels, source, points, p, view, lane, sums);
            else if (usesEdges)
                sumEdges(image, points, p, view, spreadFor(summed->track.steps, p), lane, sums);
            else if (!isFinal || state == BY_IMAGE_SLOPES)
                sumCorrelation(image, points, details, p, view, summed->track.reference, false, lane, sums);
            else if (state == BY_TEMPLATE_SLOPES)
                sumCorrelation(image, points, details, p, view, summed->track.reference, true, lane, sums);
            else
                sumColour(pixels, source, points, details, p, view, lane, sums);
        }
        sumOverLanes(sums, usesEdges ? OF_OUTSIDE + 1 : FIT_SUMS, inGroup, threads, table, fits);
        if (pauses)
            break;
    }
    if (hasSlice && threadIndex() == 0)
        ((GLOBAL Fit*)pausedNow)[groupX()] = fits[0];
}

#define REFINING_KERNEL(name, threads, resident, usesEdges, isFinal)                                         \
    TUNED_KERNEL(name, threads, resident)(REFINING_ARGUMENTS) {                                              \
        SHARED float table[LANE_TABLE_FLOATS(threads)];                                                      \
        SHARED Fit fits[MOST_FITS_OF_GROUP];                                                                 \
        refine(image, pixels, source, points, details, offsets, p, attempt, listWords, from, draft,          \
               pausedBefore, pausedNow, threads, usesEdges, isFinal, table, fits);                           \
    }

REFINING_KERNEL(climbCoarsely, COARSE_FIT_THREADS, COARSE_FIT_GROUPS, false, false)
REFINING_KERNEL(climbFinally, POSE_THREADS, FINAL_FIT_GROUPS, false, true)
REFINING_KERNEL(fitCoarseEdges, COARSE_FIT_THREADS, COARSE_FIT_GROUPS, true, false)
REFINING_KERNEL(fitFinalEdges, POSE_THREADS, FINAL_FIT_GROUPS, true, true)
