#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_ORB_KERNELS(X)                                                                               \
    X(findCorners, "orb/find_corners")                                                                       \
    X(shortlistCorners, "orb/shortlist_corners")                                                             \
    X(markStrongCells, "orb/claim_boxes")                                                                    \
    X(claimBoxes, "orb/claim_boxes")                                                                         \
    X(shortlistSpread, "orb/shortlist_spread")                                                               \
    X(selectCorners, "orb/select_corners")                                                                   \
    X(dropWeakestCorners, "orb/select_corners")                                                              \
    X(orientCorners, "orb/orient_corners")                                                                   \
    X(describePatches, "orb/describe_patches")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_ORB_KERNELS)
