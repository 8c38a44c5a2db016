#include "primitives/clear/kernels/clear_words.h"

KERNEL(clearWords, CLEAR_THREADS)(GLOBAL uint* words, int count) {
    for (int i = groupX() * CLEAR_THREADS + threadIndex(); i < count; i += groupsInX() * CLEAR_THREADS)
        words[i] = 0;
}
