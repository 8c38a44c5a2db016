#pragma once

// Sorts distinct 64-bit keys in local memory: a few by counting, and more with a bitonic network.

/// How many of the keys are above `key`, which is its place in falling order.
DEVICE int countAbove(LOCAL const Offset* keys, int count, Offset key) {
    int above[4] = {0}; // so that the additions do not wait for each other
    UNROLL_BY(8)
    for (int first = 0; first + 4 <= count; first += 4) {
        UNROLL
        for (int i = 0; i < 4; ++i)
            above[i] += keys[first + i] > key;
    }
    for (int i = count & ~3; i < count; ++i)
        above[0] += keys[i] > key;
    return above[0] + above[1] + above[2] + above[3];
}

/// A step of the network. Every comparison puts the lower key first, so the count need not be a power of 2.
typedef struct {
    int run;
    int stride;
} SortStep;

DEVICE int lowPlace(SortStep step, int comparison) {
    return 2 * comparison - (comparison & (step.stride - 1));
}

DEVICE int highPlace(SortStep step, int low) {
    return step.stride == step.run ? low ^ (2 * step.run - 1) : low + step.stride;
}

DEVICE SortStep nextSortStep(SortStep step) {
    step.run = step.stride == 1 ? 2 * step.run : step.run;
    step.stride = step.stride == 1 ? step.run : step.stride / 2;
    return step;
}

/// Into rising order, by a whole group of 32 or more `threads`. Its loop of barriers runs at least once,
/// since PoCL's compile time doubles with each such loop that might not.
DEVICE void sortKeys(LOCAL Offset* keys, int count, int threads) {
    enum { FEW_KEYS = 32 };
    const int few = count <= FEW_KEYS && threadIndex() < count ? count : 0;
    const Offset own = few ? keys[threadIndex()] : 0;
    const int place = few - 1 - countAbove(keys, few, own);
    syncGroup();
    if (few)
        keys[place] = own;

    const int many = count > FEW_KEYS ? count : 0;
    SortStep step = {1, 1};
    do {
        for (int i = threadIndex(); lowPlace(step, i) < many; i += threads) {
            const int low = lowPlace(step, i);
            const int high = highPlace(step, low);
            const Offset first = keys[low];
            const Offset second = high < many ? keys[high] : first;
            if (second < first) {
                keys[low] = second;
                keys[high] = first;
            }
        }
        syncGroup();
        step = nextSortStep(step);
    } while (step.run < many);
}
