// One group goes through the candidates from the best down, a batch at a time, and keeps each that does not
// overlap one kept before.

#include "ops/template_search/kernels/box_overlap.cl"
#include "ops/template_search/kernels/candidate_keys.cl"
#include "ops/template_search/kernels/score_map_peaks.cl"
#include "primitives/group/kernels/sort.cl"

enum { CHOICE_BATCH = POSE_THREADS };

/// `source` is a score map or the poses.
DEVICE Placed placedOf(Candidate candidate, GLOBAL const uchar* source, ChoiceParams p) {
    const uint index = indexOf(candidate);
    if (p.map.width == 0)
        return ((GLOBAL const Placed*)source)[index];
    const Placed peak = {
        {index % p.map.width + 0.5f * p.templ.width, index / p.map.width + 0.5f * p.templ.height, 0.0f, 1.0f},
        0.0f,
        0,
        p.templ,
        0.0f,
        0.0f};
    return peak;
}

DEVICE void writeMatch(GLOBAL float* row, Candidate candidate, GLOBAL const uchar* source, ChoiceParams p) {
    const Placed match = placedOf(candidate, source, p);
    Pose pose = match.pose;
    if (p.map.width > 0)
        pose = withSubpixelOffset(pose, source, p, indexOf(candidate) % p.map.width,
                                  indexOf(candidate) / p.map.width);
    const float x = pose.x - 0.5f + p.regionLeft;
    const float y = pose.y - 0.5f + p.regionTop;
    const float degrees = pose.angle * 57.2957795f;
    const float turns = p.isFullCircle ? floor((degrees - p.minDegrees) / 360.0f) : 0.0f;
    row[0] = x;
    row[1] = y;
    row[2] = fmin(fmax(degrees - 360.0f * turns, p.minDegrees), p.maxDegrees);
    row[3] = pose.scale;
    row[4] = scoreOf(candidate);
    if (p.fields == MODEL_MATCH_FIELDS) {
        row[5] = match.model;
        row[6] = x + pose.scale * (cos(pose.angle) * match.originX - sin(pose.angle) * match.originY);
        row[7] = y + pose.scale * (sin(pose.angle) * match.originX + cos(pose.angle) * match.originY);
    }
}

/// Empties the list.
KERNEL(chooseMatches, POSE_THREADS)(GLOBAL const Candidate* list, GLOBAL uint* length,
                                    GLOBAL const uchar* source, ChoiceParams p, GLOBAL Placed* keptPoses,
                                    GLOBAL uchar* matches, GLOBAL uchar* matchCount) {
    SHARED SelectionSpace space;
    SHARED Candidate batch[CHOICE_BATCH];
    SHARED Placed sorted[CHOICE_BATCH];
    SHARED int isOpen[CHOICE_BATCH];
    const int count = *length;
    Candidate ceiling = ~(Candidate)0;
    int kept = 0;
    for (int seen = 0; seen < count && kept < p.maxMatches; seen += CHOICE_BATCH) {
        const int members = min(count - seen, (int)CHOICE_BATCH);
        // Poses come in order, so their batch need not be sought.
        GLOBAL const Candidate* rest = list + (p.map.width == 0 ? seen : 0);
        const int sought = p.map.width == 0 ? members : count;
        const Candidate lowest = floorOfBest(rest, sought, ceiling, CHOICE_BATCH, &space);
        UNROLL_BY(4)
        for (int i = threadIndex(); i < sought; i += POSE_THREADS) {
            const Candidate candidate = rest[i];
            if (candidate >= lowest && candidate < ceiling)
                batch[atomic_inc(&space.gathered)] = candidate;
        }
        ceiling = p.map.width == 0 ? ceiling : lowest;
        syncGroup();

        const bool isMember = threadIndex() < members;
        const Candidate own = batch[isMember ? threadIndex() : 0];
        const Placed pose = placedOf(own, source, p);
        const int rank = countAbove(batch, members, own);
        bool isFree = isMember;
        for (int earlier = 0; earlier < kept && isFree; ++earlier)
            isFree = !overlapsTooMuch(keptPoses[earlier], pose, p.maxOverlap);
        if (isMember) {
            sorted[rank] = pose;
            isOpen[rank] = isFree;
        }
        syncGroup();

        int place = -1;
        int next = 0;
        while (next < members && kept < p.maxMatches) {
            while (next < members && !isOpen[next])
                ++next;
            if (isFree && rank == next)
                place = kept;
            if (isFree && rank > next && overlapsTooMuch(sorted[next], pose, p.maxOverlap)) {
                isFree = false;
                isOpen[rank] = false;
            }
            kept += next++ < members;
            syncGroup();
        }
        if (place >= 0) {
            keptPoses[place] = pose;
            writeMatch((GLOBAL float*)(matches + p.matchRows.offset + place * p.matchRows.step), own, source,
                       p);
        }
        syncGroupGlobally();
    }
    for (int i = kept * p.fields + threadIndex(); i < p.maxMatches * p.fields; i += POSE_THREADS)
        ((GLOBAL float*)(matches + p.matchRows.offset + i / p.fields * p.matchRows.step))[i % p.fields] =
            0.0f;
    syncGroupGlobally();
    if (threadIndex() == 0) {
        *(GLOBAL int*)(matchCount + p.countOffset) = kept;
        *length = 0;
    }
}
