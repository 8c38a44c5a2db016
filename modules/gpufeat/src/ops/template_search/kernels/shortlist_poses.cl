// Narrows the candidates between the stages of a search over poses.

#include "ops/template_search/kernels/candidate_keys.cl"
#include "ops/template_search/kernels/template_cells.cl"

/// One group fills `best` with the best candidates, and zeros if there are too few. It empties the list.
KERNEL(shortlistPoses, POSE_THREADS)(GLOBAL const Candidate* list, GLOBAL uint* length,
                                     GLOBAL Candidate* best, int wanted) {
    SHARED SelectionSpace space;
    const int count = *length;
    const Candidate lowest = floorOfBest(list, count, ~(Candidate)0, wanted, &space);
    UNROLL_BY(4)
    for (int i = threadIndex(); i < count; i += POSE_THREADS) {
        const Candidate candidate = list[i];
        if (candidate >= lowest)
            best[atomic_inc(&space.gathered)] = candidate;
    }
    syncGroupGlobally();
    for (int i = space.gathered + threadIndex(); i < wanted; i += POSE_THREADS)
        best[i] = 0;
    if (threadIndex() == 0)
        *length = 0;
}

/// Copies the list, but puts 0 for a candidate if a better one has the same pose, or if four better ones have
/// the same position. Otherwise the many angles of a round part would crowd out other parts.
KERNEL(thinPoses, POSE_THREADS)(GLOBAL const Candidate* list, GLOBAL const uint* length,
                                GLOBAL const Pose* poses, Extent templ, float spacing,
                                GLOBAL Candidate* thinned) {
    enum { RIVALS = 4 };
    SHARED uint beaten[THINNED_PER_GROUP];
    const int count = *length;
    const int member = threadIndex() % THINNED_PER_GROUP;
    const int index = groupX() * THINNED_PER_GROUP + member;
    if (threadIndex() < THINNED_PER_GROUP)
        beaten[member] = 0;
    syncGroup();
    if (index < count) {
        const Candidate own = list[index];
        const Pose pose = poses[indexOf(own)];
        const float near = spacing * pose.scale;
        const float nearAngle = 0.5f * spacing / reachOf(templ);
        UNROLL_BY(4)
        for (int i = threadIndex() / THINNED_PER_GROUP; i < count; i += POSE_THREADS / THINNED_PER_GROUP) {
            const Candidate other = list[i];
            const Pose rival = poses[indexOf(other)];
            if (other > own && fabs(rival.x - pose.x) < near && fabs(rival.y - pose.y) < near) {
                const bool isSame = fabs(rival.angle - pose.angle) < nearAngle &&
                                    fabs(rival.scale - pose.scale) < nearAngle * pose.scale;
                atomic_add(&beaten[member], isSame ? (uint)RIVALS : 1U);
            }
        }
    }
    syncGroup();
    if (threadIndex() < THINNED_PER_GROUP && index < count)
        thinned[index] = beaten[member] < RIVALS ? list[index] : 0;
}
