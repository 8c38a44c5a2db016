#include "cuda/entry.cuh"

#include "matching/kernels.hpp"

#include "kernels/list_matches.cl"
#include "kernels/merge_neighbours.cl"
#include "kernels/pack_descriptors.cl"
#include "kernels/reduce_floats.cl"
#include "kernels/scan_directly.cl"
#include "kernels/scan_products.cl"
#include "kernels/select_neighbours.cl"
#include "kernels/sort_neighbours.cl"
#include "kernels/test_matches.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_MATCHING_KERNELS)
