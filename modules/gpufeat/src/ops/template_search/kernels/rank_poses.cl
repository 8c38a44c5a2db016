// Takes poses from a draft to the next stage. After the last, it joins those of all templates, and gives them
// an order that does not depend on timing.

#include "ops/template_search/kernels/candidate_keys.cl"
#include "ops/template_search/kernels/pose_lists.cl"

KERNEL(listDraft, POSE_THREADS)(GLOBAL uint* listWords, PoseList list, GLOBAL const ScoredPose* draft,
                                GLOBAL ScoredPose* entries) {
    const uint count = lengthOfDraft(listWords, list);
    const int lowestBin = lowestBinOf(listWords, list);
    for (uint i = groupX() * POSE_THREADS + threadIndex(); i < count; i += groupsInX() * POSE_THREADS) {
        const ScoredPose entry = draft[i];
        if (goesFurther(listWords, list, lowestBin, entry)) {
            const uint index = atomic_inc(listWords + list.firstWord + LIST_LENGTH);
            if (index < list.room)
                entries[index] = entry;
        }
    }
}

/// @param kind Has the fields that are the same for all poses of this template.
KERNEL(gatherPoses, POSE_THREADS)(GLOBAL uint* listWords, PoseList list, GLOBAL const ScoredPose* draft,
                                  Placed kind, GLOBAL Placed* gathered, GLOBAL uint* length) {
    const uint count = lengthOfDraft(listWords, list);
    const int lowestBin = lowestBinOf(listWords, list);
    for (uint i = groupX() * POSE_THREADS + threadIndex(); i < count; i += groupsInX() * POSE_THREADS) {
        const ScoredPose entry = draft[i];
        kind.pose = entry.pose;
        kind.score = entry.score;
        if (goesFurther(listWords, list, lowestBin, entry) &&
            atomic_inc(listWords + list.firstWord + LIST_LENGTH) < list.room)
            gathered[atomic_inc(length)] = kind;
    }
}

DEVICE bool comesBefore(GLOBAL const Placed* a, Placed b, bool ifSame) {
    if (a->score != b.score)
        return a->score > b.score;
    if (a->model != b.model)
        return a->model < b.model;
    if (a->pose.y != b.pose.y)
        return a->pose.y < b.pose.y;
    if (a->pose.x != b.pose.x)
        return a->pose.x < b.pose.x;
    if (a->pose.angle != b.pose.angle)
        return a->pose.angle < b.pose.angle;
    return a->pose.scale != b.pose.scale ? a->pose.scale < b.pose.scale : ifSame;
}

KERNEL(rankPoses, POSE_THREADS)(GLOBAL const Placed* gathered, GLOBAL const uint* length,
                                GLOBAL Placed* ranked, GLOBAL Candidate* candidates) {
    const uint count = *length;
    for (uint i = groupX() * POSE_THREADS + threadIndex(); i < count; i += groupsInX() * POSE_THREADS) {
        const Placed own = gathered[i];
        uint rank = 0;
        UNROLL_BY(4)
        for (uint other = 0; other < count; ++other)
            rank += comesBefore(gathered + other, own, other < i);
        ranked[rank] = own;
        candidates[rank] = candidateOf(own.score, rank);
    }
}
