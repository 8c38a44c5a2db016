#include "primitives/group/kernels/float_sums.cl"
#include "primitives/group/kernels/selection.cl"
#include "primitives/group/kernels/sort.cl"

/// Each thread gets five results.
KERNEL(tryScans, 128)(GLOBAL const int* values, GLOBAL int* results) {
    SHARED int scratch[128];
    SHARED int total;
    SHARED uint highest;
    SHARED float table[SUM_TABLE_FLOATS(3, 128)];
    const int value = values[threadIndex()];
    results += 5 * threadIndex();
    results[0] = groupExclusiveSumAndTotal(value, 128, scratch, &total);
    results[1] = total + groupSum(value, 128, scratch);
    results[2] = (int)groupFloatSum((float)value, 128, scratch);
    results[3] = groupMax(value, &highest);
    float sums[3] = {0.0f, 0.0f, (float)value};
    sumOverGroup(sums, 3, 128, table);
    results[4] = (int)sums[2];
}

KERNEL(trySelection, SELECTION_THREADS)(GLOBAL const Offset* keys, int count, int rank,
                                        GLOBAL Offset* bound) {
    SHARED SelectionMemory memory;
    Selection best = startSelection(rank, 64, count > rank, &memory);
    while (!best.isDone) {
        for (int i = threadIndex(); i < count; i += SELECTION_THREADS)
            countKey(best, keys[i], memory.bins);
        best = finishRound(best, &memory);
    }
    if (threadIndex() == 0)
        *bound = best.bound;
}

KERNEL(trySort, 64)(GLOBAL Offset* keys, int count) {
    SHARED Offset sorted[1024];
    for (int i = threadIndex(); i < count; i += 64)
        sorted[i] = keys[i];
    syncGroup();
    sortKeys(sorted, count, 64);
    for (int i = threadIndex(); i < count; i += 64)
        keys[i] = sorted[i];
}
