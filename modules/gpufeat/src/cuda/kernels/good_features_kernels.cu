#include "cuda/entry.cuh"

#include "corners/kernels.hpp"

#include "kernels/corners/find_peaks.cl"
#include "kernels/corners/finish_choice.cl"
#include "kernels/corners/mask_near_points.cl"
#include "kernels/corners/sort_peaks.cl"
#include "kernels/corners/thin_peaks.cl"
#include "kernels/corners/write_peaks.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_GOOD_FEATURES_KERNELS)
