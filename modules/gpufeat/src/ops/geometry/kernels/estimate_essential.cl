#include "ops/geometry/kernels/essential_model.cl"

#include "ops/geometry/kernels/estimator.cl"

ESTIMATOR_KERNELS(sampleEssentialMatrices, refineEssentialMatrices, chooseEssentialMatrices)
