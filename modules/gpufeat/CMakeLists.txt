# The build inside OpenCV's tree, through OPENCV_EXTRA_MODULES_PATH. OpenCV reads cmake/init.cmake first.

if(NOT GPUFEAT_HAVE_CUDA AND NOT GPUFEAT_HAVE_OPENCL)
  ocv_module_disable(gpufeat)
endif()

set(the_description "GPU features with the CPU's answers")
# opencv_world would compile the module with its own language level and rounding options.
set(OPENCV_MODULE_IS_PART_OF_WORLD FALSE)
include(cmake/opencv_versions.cmake)
gpufeat_opencv_modules(opencv_modules ${OPENCV_VERSION})
ocv_add_module(gpufeat ${opencv_modules} WRAP python)

if(CMAKE_CXX_STANDARD LESS 17)
  set(CMAKE_CXX_STANDARD 17)
endif()
include(cmake/sources.cmake)
add_compile_options(${GPUFEAT_CXX_OPTIONS})
add_compile_definitions(${GPUFEAT_DEFINITIONS})
include_directories(${GPUFEAT_PRIVATE_INCLUDES})
# These fire on __CUDA_ARCH__, and in OpenCV's GoogleTest and cuda headers.
ocv_warnings_disable(CMAKE_CXX_FLAGS -Wundef -Wsuggest-override)

# A static OpenCV exports these to applications, so each is a path or a target that OpenCVConfig.cmake defines.
set(backend_libs "")
if(GPUFEAT_HAVE_OPENCL)
  include_directories(SYSTEM ${OpenCL_INCLUDE_DIR})
  list(APPEND backend_libs ${OpenCL_LIBRARY})
endif()
if(GPUFEAT_HAVE_CUDA)
  include(cmake/in_tree_cuda.cmake)
endif()

ocv_module_include_directories()
ocv_set_module_sources(HEADERS ${GPUFEAT_HEADERS} SOURCES ${GPUFEAT_SOURCES})
ocv_create_module(${backend_libs})

# The tests that bring kernels of their own are built stand-alone only.
list(FILTER GPUFEAT_TEST_SOURCES EXCLUDE REGEX "/primitives/test_kernels\\.cpp$")
ocv_add_accuracy_tests(${backend_libs} FILES Src ${GPUFEAT_TEST_SOURCES})
# The tests reach what the library does not export, so they link its objects. FindCUDA lists some as sources.
if(TARGET opencv_test_gpufeat)
  get_target_property(cuda_objects ${the_module} SOURCES)
  list(FILTER cuda_objects INCLUDE REGEX "\\.o(bj)?$")
  target_sources(opencv_test_gpufeat PRIVATE $<TARGET_OBJECTS:${the_module}> ${cuda_objects})
endif()
ocv_add_perf_tests(FILES Src ${GPUFEAT_CASE_SOURCES} perf/perf_main.cpp)
foreach(program opencv_test_gpufeat opencv_perf_gpufeat)
  if(TARGET ${program})
    target_compile_definitions(${program} PRIVATE ${GPUFEAT_PROGRAM_DEFINITIONS})
    target_include_directories(${program} PRIVATE test)
  endif()
endforeach()

function(gpufeat_link_if_built program)
  foreach(module IN LISTS ARGN)
    if(TARGET ${program} AND HAVE_${module})
      ocv_target_include_modules_recurse(${program} ${module})
      ocv_target_link_libraries(${program} PRIVATE ${module})
    endif()
  endforeach()
endfunction()
gpufeat_link_if_built(opencv_test_gpufeat ${GPUFEAT_REFERENCE_MODULES})
gpufeat_link_if_built(opencv_perf_gpufeat ${GPUFEAT_REFERENCE_MODULES} ${GPUFEAT_PEER_MODULES})
