// Ordinary code, of the kinds that some drivers are known to miscompile. See driver_check.cpp.

#include "opencl/kernels/known_answers.h"
#include "primitives/group/kernels/scan.cl"

typedef struct {
    Offset first;
    Offset second;
} CheckedPair;

DEVICE CheckedPair pairAt(GLOBAL const int* values) {
    const CheckedPair pair = {(Offset)values[0], (Offset)values[1]};
    return pair;
}

/// Mesa 25.0 mixes up the threads' private arrays of structures.
DEVICE int sumOfProducts(GLOBAL const int* values) {
    CheckedPair pairs[CHECK_PAIRS];
    for (int i = 0; i < CHECK_PAIRS; ++i)
        pairs[i] = pairAt(values + threadIndex() + 2 * i);
    Offset sum = 0;
    for (int i = 0; i < CHECK_PAIRS; ++i)
        sum += pairs[i].first * pairs[i].second;
    return (int)sum;
}

/// PoCL 6.0 and 7.1 go wrong on these three branches between barriers. Each round packs the values that are
/// not 0 and have an odd successor. Each thread adds up those that come to its place, and the weights there.
KERNEL(giveKnownAnswers, CHECK_THREADS)(GLOBAL const int* values, GLOBAL int* answers, int rounds) {
    SHARED int scratch[CHECK_THREADS];
    SHARED int packed[CHECK_THREADS];
    SHARED int weights[CHECK_WEIGHTS];
    SHARED int total;
    const int own = threadIndex();
    int sum = sumOfProducts(values);
    for (int round = 0; round < rounds; ++round) {
        const int value = values[own + round];
        const bool isKept = value != 0 && values[own + round + 1] % 2 == 1;
        const int place = groupExclusiveSumAndTotal(isKept, CHECK_THREADS, scratch, &total);
        if (isKept)
            packed[place] = value;
        if (own < CHECK_WEIGHTS)
            weights[own] = round;
        const int count = total;
        syncGroup();
        sum += own < count ? packed[own] + weights[own % CHECK_WEIGHTS] : 0;
        syncGroup();
        if (isKept && sum >= 0) // the compiler cannot know that no sum is negative
            answers[CHECK_THREADS + own] = place;
    }
    answers[own] = sum;
}
