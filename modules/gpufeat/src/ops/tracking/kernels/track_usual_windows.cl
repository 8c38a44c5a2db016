// Optical flow with the default window on grey images. A file of its own keeps its compilation short.

#include "ops/tracking/kernels/track_points.cl"

// One subgroup to a point takes longer over it, but has less to do in all.
FLOW_KERNEL(trackManyUsualWindows, 32, 2, 1, 1, true, 16)
FLOW_KERNEL(trackUsualWindows, 64, 1, 1, 1, true, 12)
