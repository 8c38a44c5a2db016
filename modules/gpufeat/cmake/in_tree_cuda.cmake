# Adapts OpenCV's CUDA settings, for this folder alone, and adds the runtime to `backend_libs`.

list(REMOVE_ITEM CUDA_NVCC_FLAGS --use_fast_math)
list(APPEND CUDA_NVCC_FLAGS ${GPUFEAT_NVCC_FLAGS})

if(ENABLE_CUDA_FIRST_CLASS_LANGUAGE)
  set(CMAKE_CUDA_STANDARD 17)
  list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^${GPUFEAT_UNSUPPORTED_GPUS}(-|$)")
  list(APPEND backend_libs CUDA::cudart${CUDA_LIB_EXT})
else()
  list(APPEND CUDA_NVCC_FLAGS -std=c++17)
  string(REGEX REPLACE "-gencode;arch=compute_${GPUFEAT_UNSUPPORTED_GPUS},[^;]*;" "" CUDA_NVCC_FLAGS
         "${CUDA_NVCC_FLAGS}")
  list(APPEND backend_libs ${CUDA_LIBRARIES})
endif()
