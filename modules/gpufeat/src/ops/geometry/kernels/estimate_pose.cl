#include "ops/geometry/kernels/pose_model.cl"

#include "ops/geometry/kernels/estimator.cl"

ESTIMATOR_KERNELS(sampleCameraPoses, refineCameraPoses, chooseCameraPoses)
