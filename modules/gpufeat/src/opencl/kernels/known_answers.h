#pragma once

enum {
    CHECK_THREADS = 256,
    CHECK_ROUNDS = 3,
    CHECK_PAIRS = 4,
    CHECK_WEIGHTS = 8,
    CHECK_ANSWERS = 2 * CHECK_THREADS,
};
