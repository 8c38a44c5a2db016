#include "cuda/entry.cuh"

#include "mean_shift/kernels.hpp"

#include "kernels/mean_shift/export_regions.cl"
#include "kernels/mean_shift/join_modes.cl"
#include "kernels/mean_shift/merge_regions.cl"
#include "kernels/mean_shift/pack_strips.cl"
#include "kernels/mean_shift/seek_modes.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_MEAN_SHIFT_KERNELS)
