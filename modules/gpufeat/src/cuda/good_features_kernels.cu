#include "cuda/entry.cuh"

#include "corners/kernels.hpp"

#include "kernels/find_peaks.cl"
#include "kernels/finish_choice.cl"
#include "kernels/mask_near_points.cl"
#include "kernels/sort_peaks.cl"
#include "kernels/thin_peaks.cl"
#include "kernels/write_peaks.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_GOOD_FEATURES_KERNELS)
