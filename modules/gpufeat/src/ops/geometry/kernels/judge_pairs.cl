// A group decides what kind of pair it has, by COLMAP's rules, and lists the inliers of the model that
// explains it.

#include "ops/geometry/kernels/pair_sources.cl"
#include "primitives/group/kernels/scan.cl"

#define LEAST_ESSENTIAL_SHARE 0.95f
#define LEAST_PLANAR_SHARE 0.8f
#define LEAST_WATERMARK_SHARE 0.7f
#define WATERMARK_BORDER 0.1f // of the diagonal
#define WATERMARK_PIXELS 4.0f

typedef struct {
    int kind;
    int rival; // whose inliers count
} Judgement;

DEVICE Judgement judged(const int* inliers, VerdictParams p) {
    const int h = inliers[OF_HOMOGRAPHY];
    const int f = inliers[OF_FUNDAMENTAL];
    const int e = inliers[OF_ESSENTIAL];
    Judgement judgement = {VERDICT_DEGENERATE, OF_HOMOGRAPHY};
    int ofDepth = 0;
    if (e >= p.fewestInliers && e > LEAST_ESSENTIAL_SHARE * f) {
        judgement.kind = VERDICT_CALIBRATED;
        judgement.rival = e >= f ? OF_ESSENTIAL : OF_FUNDAMENTAL;
        ofDepth = e;
    } else if (f >= p.fewestInliers) {
        judgement.kind = VERDICT_UNCALIBRATED;
        judgement.rival = OF_FUNDAMENTAL;
        ofDepth = f;
    }
    if (ofDepth > 0 ? h > LEAST_PLANAR_SHARE * ofDepth : h >= p.fewestInliers) {
        judgement.kind = VERDICT_PLANAR;
        judgement.rival = ofDepth == 0 || h > max(ofDepth, f) ? OF_HOMOGRAPHY : judgement.rival;
    }
    return judgement;
}

DEVICE bool isInBorder(Vector point, GLOBAL const Camera* camera) {
    const Vector size = vectorOf(camera->width, camera->height, 0.0f);
    return fmin(fmin(point.x, size.x - point.x), fmin(point.y, size.y - point.y)) <
               WATERMARK_BORDER * sqrt(inner(size, size)) &&
           size.x > 0.0f;
}

KERNEL(judgePairs, GEOMETRY_THREADS)(GLOBAL const uchar* tables, GLOBAL const uchar* firstPoints,
                                     GLOBAL const uchar* secondPoints, GLOBAL const uchar* matches,
                                     GLOBAL const uchar* conclusions, VerdictParams p,
                                     GLOBAL uchar* results) {
    SHARED int scratch[GEOMETRY_THREADS];
    SHARED int inStep;
    SHARED uint mostShifted;
    const PairSource source = sourceOfPair(tables, p.layout);
    const ListSummary given = *(GLOBAL const ListSummary*)(matches + source.matches);
    GLOBAL ListSummary* summary = (GLOBAL ListSummary*)(results + source.result);
    GLOBAL Verdict* verdict = (GLOBAL Verdict*)(summary + 1);
    GLOBAL MatchRow* rows = (GLOBAL MatchRow*)(verdict + 1);

    const int only = RIVAL_OF(p.kind);
    GLOBAL const Conclusion* rivals[RIVAL_MODELS];
    int inliers[RIVAL_MODELS];
    bool isRelated = false;
    UNROLL
    for (int i = 0; i < RIVAL_MODELS; ++i) {
        // A single model stands in for all three, and counts only as itself.
        rivals[i] =
            (GLOBAL const Conclusion*)(conclusions + (p.kind == KIND_AUTO ? i : only) * p.conclusionStride) +
            groupY();
        inliers[i] = p.kind == KIND_AUTO || i == only ? rivals[i]->inliers : 0;
        isRelated |= rivals[i]->isSignificant;
    }
    if (p.kind == KIND_AUTO)
        inliers[OF_ESSENTIAL] = rivals[OF_ESSENTIAL]->plausibleInliers;
    Judgement judgement = judged(inliers, p);
    judgement.kind = isRelated ? judgement.kind : VERDICT_DEGENERATE;
    GLOBAL const uchar* mask =
        conclusions + RIVAL_MODELS * p.conclusionStride + judgement.rival * p.maskStride + source.firstPoint;

    const int count = judgement.kind == VERDICT_DEGENERATE ? 0 : given.count;
    int listed = 0;
    int inBorder = 0;
    for (int first = 0; first < count; first += GEOMETRY_THREADS) {
        const int i = first + threadIndex();
        const bool fits = i < count && mask[i];
        const int place = listed + groupExclusiveSumAndTotal(fits, GEOMETRY_THREADS, scratch, &inStep);
        listed += inStep;
        if (fits)
            rows[place] = matchRowsOf(matches, source)[i];
        if (fits && p.kind == KIND_AUTO) {
            Vector sides[2];
            readMatch(firstPoints, secondPoints, matches, p.layout, source, false, i, sides);
            inBorder += isInBorder(sides[0], cameraOf(tables, p.layout, source, 0)) &&
                        isInBorder(sides[1], cameraOf(tables, p.layout, source, 1));
        }
    }
    inBorder = groupSum(inBorder, GEOMETRY_THREADS, scratch);

    // Each thread tries the shift of one match.
    const int compared = inBorder > 0 && inBorder >= LEAST_WATERMARK_SHARE * listed ? count : 0;
    Vector shift = {0.0f, 0.0f, 0.0f};
    uint shifted = 0;
    for (int i = -1; i < compared && compared > 0; ++i) {
        Vector sides[2];
        readMatch(firstPoints, secondPoints, matches, p.layout, source, false,
                  i < 0 ? (int)((Offset)threadIndex() * count / GEOMETRY_THREADS) : i, sides);
        const Vector miss = plus(plus(sides[1], -1.0f, sides[0]), -1.0f, shift);
        if (i < 0)
            shift = miss;
        else
            shifted += mask[i] && inner(miss, miss) <= WATERMARK_PIXELS * WATERMARK_PIXELS;
    }
    shifted = groupMax(shifted, &mostShifted);
    if (compared > 0 && shifted >= LEAST_WATERMARK_SHARE * listed)
        judgement.kind = VERDICT_WATERMARK;

    if (threadIndex() == 0) {
        const ListSummary own = {listed, given.status, listed, given.capacity};
        *summary = own;
        const Verdict blank = {judgement.kind, 0, {{0.0f}}, {0.0f}, {0.0f}, {0}};
        *verdict = blank;
        UNROLL
        for (int i = 0; i < RIVAL_MODELS; ++i) {
            if (listed == 0 || inliers[i] == 0)
                continue;
            verdict->found |= 1 << i;
            const Model model = *(GLOBAL const Model*)&rivals[i]->model;
            *(GLOBAL Matrix*)verdict->matrices[i] = model.matrix;
            *(GLOBAL Matrix*)verdict->rotation = model.rotation;
            *(GLOBAL Vector*)verdict->translation = model.translation;
        }
    }
}

/// For each query feature of each pair, where the pair's model expects it; see isInWindow() of matching.
KERNEL(guideFeatures, GEOMETRY_THREADS)(GLOBAL const uchar* features, GLOBAL const int* pairs,
                                        GLOBAL const uchar* results, GuideParams p, GLOBAL float4* guides) {
    const int row = groupX() * GEOMETRY_THREADS + threadIndex();
    GLOBAL const uchar* image = features + p.firstImage + pairs[2 * groupY()] * p.imageStride;
    if (row >= p.capacity)
        return;
    GLOBAL const Verdict* verdict =
        (GLOBAL const Verdict*)(results + groupY() * p.resultStride + sizeof(ListSummary));
    const bool isPlanar = verdict->kind == VERDICT_PLANAR;
    float4 guide = {NAN, NAN, NAN, 0.0f};
    if (row < ((GLOBAL const ListSummary*)image)->count && verdict->kind != VERDICT_DEGENERATE &&
        verdict->kind != VERDICT_WATERMARK) {
        GLOBAL const float* point = (GLOBAL const float*)(image + p.keypoints + row * p.step);
        const Vector to = times(matrixAt(verdict->matrices[isPlanar ? OF_HOMOGRAPHY : OF_FUNDAMENTAL]),
                                vectorOf(point[0], point[1], 1.0f));
        // Sampson's error is shared between both images, so it is less than the distance in one.
        const Vector own = scaled(to, isPlanar ? 1.0f / to.z : rsqrt(2.0f * (to.x * to.x + to.y * to.y)));
        const float4 found = {own.x, own.y, own.z, isPlanar ? 0.0f : 1.0f};
        guide = found;
    }
    guides[(Offset)groupY() * p.capacity + row] = guide;
}
