// A group takes one candidate down the pyramids. Each Gauss-Newton step fits the pose, a contrast and a
// brightness, using the template's gradients, so that only the image's pixels are sampled anew.

#include "ops/template_search/kernels/candidate_keys.cl"
#include "ops/template_search/kernels/template_cells.cl"
#include "primitives/group/kernels/float_sums.cl"

enum { OF_I, OF_II, OF_TI, OF_JI, OF_OUTSIDE = OF_JI + 4 };
enum { MAX_STEPS_ON_LEVEL = 6 };

typedef struct {
    Pose pose;
    Pose before;
    float score;
    float reference; // near the window's mean, so that sums of squares lose no digits
    int level;
    int steps;
    int levelsLeft; // 0 when it is finished, and -1 when it is dropped
} Track;

/// Below it, a small match has fewer pixels than the template.
DEVICE int lastLevelFor(Pose pose, RefineParams p) {
    return clamp(-roundedLog2(pose.scale), p.finestLevel, p.templ.topLevel);
}

DEVICE void sumWindow(GLOBAL const float* image, GLOBAL const float4* allSamples, RefineParams p, Track track,
                      int threads, float* sums) {
    const Plane templ = planeOf(p.templ, track.level);
    GLOBAL const float4* samples = allSamples + (templ.first - planeOf(p.templ, p.finestLevel).first);
    const int imageLevel = clamp(track.level + roundedLog2(track.pose.scale), 0, p.image.topLevel);
    const Plane plane = planeOf(p.image, imageLevel);
    const float shrink = powerOfTwo(-imageLevel);
    const float reach = reachOf(p.templ.size);
    const float cosine = cos(track.pose.angle) * track.pose.scale * shrink * reach;
    const float sine = sin(track.pose.angle) * track.pose.scale * shrink * reach;
    const float spacing = powerOfTwo(track.level) / reach;
    const float firstU = 0.5f * (spacing - p.templ.size.width / reach);
    const float firstV = 0.5f * (spacing - p.templ.size.height / reach);
    const float perWidth = 1.0f / templ.width;
    UNROLL_BY(4)
    for (int i = threadIndex(); i < templ.width * templ.height; i += threads) {
        const float row = floor((i + 0.5f) * perWidth);
        const float u = fma(fma(-row, (float)templ.width, (float)i), spacing, firstU);
        const float v = fma(row, spacing, firstV);
        const float x = fma(cosine, u, -sine * v) + track.pose.x * shrink;
        const float y = fma(sine, u, cosine * v) + track.pose.y * shrink;
        const float4 sample = samples[i];
        const float seen = samplePlane(image, plane, x, y) - track.reference;
        const float pixel = sample.w > 0.0f ? seen : 0.0f;
        float slopes[4];
        slopesOf(sample, u, v, slopes);
        sums[OF_I] += pixel;
        sums[OF_II] = fma(pixel, pixel, sums[OF_II]);
        sums[OF_TI] = fma(pixel, sample.x, sums[OF_TI]);
        UNROLL
        for (int k = 0; k < 4; ++k)
            sums[OF_JI + k] = fma(pixel, slopes[k], sums[OF_JI + k]);
        if (fmin(x, y) < -0.5f || x > plane.width + 0.5f || y > plane.height + 0.5f)
            sums[OF_OUTSIDE] += sample.w;
    }
}

/// `errors` are in pixels of the track's level.
DEVICE Pose corrected(Track track, const float* errors, RefineParams p) {
    const Pose from = track.pose;
    const float spacing = powerOfTwo(track.level);
    const float cosine = cos(from.angle) * from.scale * spacing;
    const float sine = sin(from.angle) * from.scale * spacing;
    const float perReach = spacing / reachOf(p.templ.size);
    const Pose to = {
        from.x - (cosine * errors[0] - sine * errors[1]), from.y - (sine * errors[0] + cosine * errors[1]),
        fmin(fmax(from.angle - errors[2] * perReach, p.range.minAngle), p.range.maxAngle),
        fmin(fmax(from.scale * (1.0f - errors[3] * perReach), p.range.minScale), p.range.maxScale)};
    return to;
}

DEVICE Track advanced(Track track, const float* sums, GLOBAL const LevelModel* model, RefineParams p) {
    const float mean = sums[OF_I] / model->count;
    const float variance = sums[OF_II] / model->count - mean * mean;
    const float covariance = sums[OF_TI] / model->count - mean * model->mean;
    track.reference += mean;
    const bool hasContrast = model->variance > 0.0f && !isFlat(track.reference, variance);
    const float scoreBefore = track.score;
    track.score = hasContrast ? covariance / sqrt(variance) / sqrt(model->variance) : 0.0f;

    // A poor fit understates the contrast, which would lengthen the step.
    const float contrast = fmax(track.score, 0.7f) * sqrt(variance / model->variance);
    float errors[4] = {0.0f};
    UNROLL
    for (int j = 0; j < 4; ++j) {
        const float rest =
            sums[OF_JI + j] - model->count * (model->meanJ[j] * mean + model->jPerT[j] * covariance);
        UNROLL
        for (int i = 0; i < 4; ++i)
            errors[i] += model->inverse[i][j] * rest / contrast;
    }
    const float longest =
        fmax(fmax(fabs(errors[0]), fabs(errors[1])), fmax(fabs(errors[2]), fabs(errors[3])));
    UNROLL
    for (int i = 0; i < 4; ++i)
        errors[i] /= fmax(longest, 1.0f);

    const int levelsBelow = max(track.level - lastLevelFor(track.pose, p), 0);
    // Along a stripe, uneven light can push a track off its part.
    const bool hasStrayed = levelsBelow > 0 && track.steps > 0 && track.score < scoreBefore - 0.002f;
    const bool hasSettled =
        hasStrayed || longest < (levelsBelow > 0 ? 0.1f : 0.02f) || ++track.steps > MAX_STEPS_ON_LEVEL;
    if (hasStrayed) {
        track.pose = track.before;
        track.score = scoreBefore;
    } else if (!hasSettled || levelsBelow > 0) { // the last score must be that of the pose that is returned
        track.before = track.pose;
        track.pose = corrected(track, errors, p);
    }
    if (hasSettled) {
        --track.level;
        track.steps = 0;
        track.levelsLeft = min(track.levelsLeft - 1, levelsBelow);
    }
    // Uneven light lowers a score more on coarse levels, where it is a larger part of what is left.
    const float needed = p.minScore * fmax(1.0f - 0.15f * levelsBelow, 0.4f);
    if (!(track.score > 0.0f) ||
        (hasSettled && (track.score < needed || (!hasStrayed && sums[OF_OUTSIDE] > 0.0f))))
        track.levelsLeft = -1;
    return track;
}

/// Adds the candidate to the list, with its new score, if it lasts.
DEVICE void refine(GLOBAL const float* image, GLOBAL const float4* samples, GLOBAL const LevelModel* models,
                   RefineParams p, Candidate candidate, GLOBAL Pose* poses, GLOBAL Candidate* list,
                   GLOBAL uint* length, int threads, LOCAL SumTable* table, LOCAL Track* track) {
    if (threadIndex() == 0) {
        track->levelsLeft = -1;
        if (candidate != 0) {
            const Pose pose = poses[indexOf(candidate)];
            const float centre = samplePlane(image, planeOf(p.image, 0), pose.x, pose.y);
            const Track start = {pose,
                                 pose,
                                 0.0f,
                                 isfinite(centre) ? centre : 0.0f,
                                 max(p.firstLevel, lastLevelFor(pose, p)),
                                 0,
                                 p.levels};
            *track = start;
        }
    }
    syncGroup();
    while (track->levelsLeft > 0) {
        float sums[SUMS_AT_ONCE] = {0.0f};
        sumWindow(image, samples, p, *track, threads, sums);
        sumOverGroup(sums, threads, table);
        if (threadIndex() == 0)
            *track = advanced(*track, sums, models + track->level, p);
        syncGroup();
    }
    if (threadIndex() == 0 && track->levelsLeft == 0) {
        poses[indexOf(candidate)] = track->pose;
        list[atomic_inc(length)] = candidateOf(track->score, indexOf(candidate));
    }
}

#define REFINING_KERNEL(name, threads)                                                                       \
    KERNEL(name, threads)(GLOBAL const float* image, GLOBAL const float4* samples,                           \
                          GLOBAL const LevelModel* models, RefineParams p,                                   \
                          GLOBAL const Candidate* shortlist, GLOBAL Pose* poses, GLOBAL Candidate* list,     \
                          GLOBAL uint* length) {                                                             \
        SHARED SumTable table;                                                                               \
        SHARED Track track;                                                                                  \
        refine(image, samples, models, p, shortlist[groupX()], poses, list, length, threads, &table,         \
               &track);                                                                                      \
    }

// The coarse levels have many candidates and few pixels.
REFINING_KERNEL(refineManyPoses, EARLY_REFINE_THREADS)
REFINING_KERNEL(refineBestPoses, POSE_THREADS)
