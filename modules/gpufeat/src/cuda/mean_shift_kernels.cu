#include "cuda/entry.cuh"

#include "mean_shift/kernels.hpp"

#include "kernels/export_regions.cl"
#include "kernels/join_modes.cl"
#include "kernels/merge_regions.cl"
#include "kernels/pack_strips.cl"
#include "kernels/seek_modes.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_MEAN_SHIFT_KERNELS)
