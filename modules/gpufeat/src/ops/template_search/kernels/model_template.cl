// What refinement needs of the template: each pixel with its gradient, and a LevelModel.

#include "ops/template_search/kernels/template_cells.cl"
#include "primitives/group/kernels/float_sums.cl"

enum { OF_ONE, OF_T, OF_TT, OF_J, OF_JT = OF_J + 4, OF_JJ = OF_JT + 4, REFERENCE = MODEL_SUMS - 1 };

DEVICE int pairIndex(int i, int j) { return i > j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i; }

/// The central difference along (dx, dy), or 0 where the template ends.
DEVICE float gradientAt(GLOBAL const float* values, GLOBAL const float* covers, Plane plane, int x, int y,
                        int dx, int dy) {
    const float before = planeAt(covers, plane, x - dx, y - dy);
    const float after = planeAt(covers, plane, x + dx, y + dy);
    const float rise =
        planeAt(values, plane, x + dx, y + dy) / after - planeAt(values, plane, x - dx, y - dy) / before;
    const bool isInside = x >= dx && y >= dy && x + dx < plane.width && y + dy < plane.height;
    return isInside && before > 0.0f && after > 0.0f ? 0.5f * rise : 0.0f;
}

/// In place, for a positive definite matrix.
DEVICE void invert(float matrix[4][4]) {
    UNROLL
    for (int pivot = 0; pivot < 4; ++pivot) {
        const float inverse = 1.0f / matrix[pivot][pivot];
        matrix[pivot][pivot] = 1.0f;
        UNROLL
        for (int j = 0; j < 4; ++j)
            matrix[pivot][j] *= inverse;
        UNROLL
        for (int i = 0; i < 4; ++i) {
            const float factor = i == pivot ? 0.0f : matrix[i][pivot];
            matrix[i][pivot] -= factor;
            UNROLL
            for (int j = 0; j < 4; ++j)
                matrix[i][j] -= factor * matrix[pivot][j];
        }
    }
}

DEVICE LevelModel modelOf(LOCAL const float* sums, PoseRange range, bool isFinest) {
    LevelModel model;
    const float count = sums[OF_ONE];
    model.count = count;
    model.mean = sums[OF_T] / count;
    const float variance = sums[OF_TT] / count - model.mean * model.mean;
    model.variance = isFlat(sums[REFERENCE], variance) ? 0.0f : variance;
    UNROLL
    for (int i = 0; i < 4; ++i) {
        model.meanJ[i] = sums[OF_J + i] / count;
        model.jPerT[i] = (sums[OF_JT + i] / count - model.meanJ[i] * model.mean) / variance;
    }
    // Damping keeps steps short along what the template cannot tell, such as a disc's angle, or a
    // stripe's length before its fine detail shows.
    const float damping = (isFinest ? 1e-4f : 0.01f) *
                          (sums[OF_JJ + pairIndex(0, 0)] + sums[OF_JJ + pairIndex(1, 1)] + variance);
    const bool isFree[4] = {true, true, range.minAngle < range.maxAngle, range.minScale < range.maxScale};
    UNROLL
    for (int i = 0; i < 4; ++i) {
        UNROLL
        for (int j = 0; j < 4; ++j) {
            const float rest =
                sums[OF_JJ + pairIndex(i, j)] -
                count * (model.meanJ[i] * model.meanJ[j] + model.jPerT[i] * model.jPerT[j] * variance);
            model.inverse[i][j] = (isFree[i] && isFree[j] ? rest : 0.0f) + (i == j ? damping : 0.0f);
        }
    }
    invert(model.inverse);
    UNROLL
    for (int i = 0; i < 4; ++i)
        model.inverse[i][i] = isFree[i] ? model.inverse[i][i] : 0.0f;
    return model;
}

/// A sample is the pixel less a reference, its two gradients, and 1 if it counts; otherwise it is all 0.
/// Samples start with the finest level's. A group takes a slice of a level, and leaves its MODEL_SUMS.
KERNEL(sampleTemplate, POSE_THREADS)(GLOBAL const float* values, RefineParams p, GLOBAL float4* samples,
                                     GLOBAL float* sliceSums) {
    SHARED SumTable table;
    const int level = p.finestLevel + groupY();
    const Plane plane = planeOf(p.templ, level);
    const int first = plane.first - planeOf(p.templ, p.finestLevel).first;
    GLOBAL const float* covers = values + p.templ.floats;
    const int pixels = plane.width * plane.height;

    float totals[SUMS_AT_ONCE] = {0.0f};
    const Plane top = planeOf(p.templ, p.templ.topLevel);
    for (int i = threadIndex(); i < top.width * top.height; i += POSE_THREADS) {
        const float cover = covers[top.first + i];
        totals[0] += cover;
        totals[1] += cover * cover;
        totals[2] += values[top.first + i];
    }
    sumOverGroup(totals, POSE_THREADS, &table);
    const float needed = neededCover(totals[0], totals[1]);
    const float reference = totals[2] / totals[0];

    const float spacing = powerOfTwo(level);
    const float perReach = 1.0f / reachOf(p.templ.size);
    float sums[MODEL_SUMS] = {0.0f};
    for (int i = groupX() * POSE_THREADS + threadIndex(); i < pixels; i += groupsInX() * POSE_THREADS) {
        const int x = i % plane.width;
        const int y = i / plane.width;
        const float u = (x + 0.5f) * spacing - 0.5f * p.templ.size.width;
        const float v = (y + 0.5f) * spacing - 0.5f * p.templ.size.height;
        const float cover = covers[plane.first + i];
        const float value = values[plane.first + i] / cover - reference;
        const float across = gradientAt(values, covers, plane, x, y, 1, 0);
        const float down = gradientAt(values, covers, plane, x, y, 0, 1);
        const bool counts = cover >= needed && isClearOfSides(p.templ.size, u, v, spacing);
        float4 sample;
        sample.x = counts ? value : 0.0f;
        sample.y = counts ? across : 0.0f;
        sample.z = counts ? down : 0.0f;
        sample.w = counts;
        samples[first + i] = sample;

        float slopes[4];
        slopesOf(sample, u * perReach, v * perReach, slopes);
        sums[OF_ONE] += sample.w;
        sums[OF_T] += sample.x;
        sums[OF_TT] = fma(sample.x, sample.x, sums[OF_TT]);
        UNROLL
        for (int k = 0; k < 4; ++k) {
            sums[OF_J + k] += slopes[k];
            sums[OF_JT + k] = fma(slopes[k], sample.x, sums[OF_JT + k]);
            UNROLL
            for (int j = 0; j <= k; ++j)
                sums[OF_JJ + pairIndex(k, j)] = fma(slopes[k], slopes[j], sums[OF_JJ + pairIndex(k, j)]);
        }
    }
    sumOverGroup(sums, POSE_THREADS, &table);
    sumOverGroup(sums + SUMS_AT_ONCE, POSE_THREADS, &table);
    sumOverGroup(sums + 2 * SUMS_AT_ONCE, POSE_THREADS, &table);
    sums[REFERENCE] = reference / groupsInX();
    if (threadIndex() == 0) {
        UNROLL
        for (int i = 0; i < MODEL_SUMS; ++i)
            sliceSums[(groupY() * groupsInX() + groupX()) * MODEL_SUMS + i] = sums[i];
    }
}

/// A group takes a level.
KERNEL(modelTemplate, MODEL_SUMS)(GLOBAL const float* sliceSums, int slices, RefineParams p,
                                  GLOBAL LevelModel* models) {
    SHARED float sums[MODEL_SUMS];
    float sum = 0.0f;
    UNROLL_BY(8)
    for (int slice = 0; slice < slices; ++slice)
        sum += sliceSums[(groupX() * slices + slice) * MODEL_SUMS + threadIndex()];
    sums[threadIndex()] = sum;
    syncGroup();
    if (threadIndex() == 0)
        models[p.finestLevel + groupX()] = modelOf(sums, p.range, groupX() == 0);
}
