# OpenCV reads this before the module's CMakeLists.txt. The back ends follow its WITH_CUDA and WITH_OPENCL.

set(GPUFEAT_UNSUPPORTED_GPUS "([3-6][0-9]|7[0-2])" CACHE INTERNAL "Matches the architectures before sm_75")
string(REGEX MATCHALL "[0-9]+" _architectures "${OPENCV_CUDA_ARCH_FEATURES}")
list(FILTER _architectures EXCLUDE REGEX "^${GPUFEAT_UNSUPPORTED_GPUS}$")
set(GPUFEAT_HAVE_CUDA OFF CACHE INTERNAL "")
if(HAVE_CUDA AND CUDA_VERSION VERSION_GREATER_EQUAL 12.0 AND _architectures)
  set(GPUFEAT_HAVE_CUDA ON CACHE INTERNAL "")
endif()

set(GPUFEAT_HAVE_OPENCL OFF CACHE INTERNAL "")
if(HAVE_OPENCL)
  # In a function, because FindOpenCL also sets OPENCL_FOUND, which is OpenCV's own variable.
  function(gpufeat_find_opencl)
    find_package(OpenCL QUIET)
    set(GPUFEAT_HAVE_OPENCL ${OpenCL_FOUND} CACHE INTERNAL "")
  endfunction()
  gpufeat_find_opencl()
endif()

ocv_cmake_hook_append(STATUS_DUMP_EXTRA "${CMAKE_CURRENT_LIST_DIR}/in_tree_summary.cmake")
