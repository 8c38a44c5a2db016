#pragma once

#include "kernels/lists.h"

BEGIN_SHARED_TYPES

DEVICE ListSummary summaryOfList(int total, int capacity) {
    const ListSummary summary = {min(total, capacity), total > capacity ? STATUS_OVERFLOW : STATUS_COMPLETE,
                                 total, capacity};
    return summary;
}

END_SHARED_TYPES
