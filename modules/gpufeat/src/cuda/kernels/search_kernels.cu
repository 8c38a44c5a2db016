#include "cuda/entry.cuh"

#include "search/kernels.hpp"

#include "kernels/search/choose_matches.cl"
#include "kernels/search/list_map_peaks.cl"
#include "kernels/search/make_float_planes.cl"
#include "kernels/search/model_template.cl"
#include "kernels/search/refine_poses.cl"
#include "kernels/search/score_coarsely.cl"
#include "kernels/search/shortlist_poses.cl"
#include "kernels/search/turn_template.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_TEMPLATE_SEARCH_KERNELS)
