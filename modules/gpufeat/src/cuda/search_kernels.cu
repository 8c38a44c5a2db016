#include "cuda/entry.cuh"

#include "search/kernels.hpp"

#include "kernels/choose_matches.cl"
#include "kernels/list_map_peaks.cl"
#include "kernels/make_float_planes.cl"
#include "kernels/model_template.cl"
#include "kernels/refine_poses.cl"
#include "kernels/score_coarsely.cl"
#include "kernels/shortlist_poses.cl"
#include "kernels/turn_template.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_TEMPLATE_SEARCH_KERNELS)
