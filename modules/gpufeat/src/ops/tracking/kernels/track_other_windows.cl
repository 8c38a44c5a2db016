// Optical flow with any window, by how many threads it takes.

#include "ops/tracking/kernels/track_points.cl"

FLOW_KERNEL(trackSmallGreyWindows, 64, 1, 1, true, false, 10)
FLOW_KERNEL(trackGreyWindows, 128, 1, 1, true, false, 5)
FLOW_KERNEL(trackLargeWindows, FLOW_MOST_THREADS, 1, p.channels, true, false, 2)
FLOW_KERNEL(trackAnyWindows, FLOW_MOST_THREADS, 1, p.channels, false, false, 2)
