#pragma once

#include "primitives/features/kernels/lists.h"

DEVICE ListSummary summaryOfList(int total, int capacity) {
    const ListSummary summary = {min(total, capacity), total > capacity ? STATUS_OVERFLOW : STATUS_COMPLETE,
                                 total, capacity};
    return summary;
}
