// Optical flow with any window, by how many threads it takes.

#include "ops/tracking/kernels/track_points.cl"

FLOW_KERNEL(trackSmallGreyWindows, 64, 1, 1, 1, false, 10)
FLOW_KERNEL(trackGreyWindows, 128, 1, 1, 1, false, 5)
FLOW_KERNEL(trackLargeWindows, FLOW_MOST_THREADS / 2, 2, p.channels, 1, false, 4)
FLOW_KERNEL(trackTwoBandWindows, FLOW_MOST_THREADS, 1, p.channels, 2, false, 2)
FLOW_KERNEL(trackAnyWindows, FLOW_MOST_THREADS, 1, p.channels, 0, false, 2)
