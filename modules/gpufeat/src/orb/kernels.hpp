#pragma once

#include "runtime/kernel.hpp"

#define GPUFEAT_ORB_KERNELS(X)                                                                               \
    X(findCorners, "find_corners")                                                                           \
    X(shortlistCorners, "shortlist_corners")                                                                 \
    X(markStrongCells, "claim_boxes")                                                                        \
    X(claimBoxes, "claim_boxes")                                                                             \
    X(shortlistSpread, "shortlist_spread")                                                                   \
    X(selectCorners, "select_corners")                                                                       \
    X(orientCorners, "orient_corners")                                                                       \
    X(describePatches, "describe_patches")
GPUFEAT_DECLARE_KERNELS(GPUFEAT_ORB_KERNELS)
