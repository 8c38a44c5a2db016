#include "ops/geometry/kernels/planar_model.cl"

#include "ops/geometry/kernels/estimator.cl"

ESTIMATOR_KERNELS(samplePlanarMaps, refinePlanarMaps, choosePlanarMaps)
