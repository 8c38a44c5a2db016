#include "cuda/entry.cuh"

#include "matching/kernels.hpp"

#include "kernels/matching/list_matches.cl"
#include "kernels/matching/merge_neighbours.cl"
#include "kernels/matching/pack_descriptors.cl"
#include "kernels/matching/reduce_floats.cl"
#include "kernels/matching/scan_directly.cl"
#include "kernels/matching/scan_products.cl"
#include "kernels/matching/select_neighbours.cl"
#include "kernels/matching/sort_neighbours.cl"
#include "kernels/matching/test_matches.cl"

GPUFEAT_DEFINE_KERNELS(GPUFEAT_MATCHING_KERNELS)
