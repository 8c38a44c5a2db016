# The module's files, for both the stand-alone and the in-tree build. Set GPUFEAT_HAVE_CUDA and
# GPUFEAT_HAVE_OPENCL first.

get_filename_component(GPUFEAT_MODULE_DIR "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(_src "${GPUFEAT_MODULE_DIR}/src")

file(GLOB_RECURSE GPUFEAT_HEADERS CONFIGURE_DEPENDS "${GPUFEAT_MODULE_DIR}/include/*.hpp")
file(GLOB_RECURSE GPUFEAT_SOURCES CONFIGURE_DEPENDS "${_src}/*.cpp")
list(FILTER GPUFEAT_SOURCES EXCLUDE REGEX "/src/(cuda|opencl)/[^/]+$")
file(GLOB_RECURSE GPUFEAT_TEST_SOURCES CONFIGURE_DEPENDS "${GPUFEAT_MODULE_DIR}/test/*.cpp")
file(GLOB GPUFEAT_CASE_SOURCES CONFIGURE_DEPENDS "${GPUFEAT_MODULE_DIR}/perf/*.cpp")
list(FILTER GPUFEAT_CASE_SOURCES EXCLUDE REGEX "_main\\.cpp$")
set(GPUFEAT_DEFINITIONS "")

# The tests and the cases compare with these, where OpenCV has them. Release 5 has stereo instead of calib3d.
set(GPUFEAT_REFERENCE_MODULES opencv_calib3d opencv_stereo opencv_stitching opencv_video)
# The cases also time these, where OpenCV has them.
set(GPUFEAT_PEER_MODULES opencv_cudaarithm opencv_cudafeatures2d opencv_cudaimgproc opencv_cudaoptflow
    opencv_cudastereo opencv_cudawarping)

set(GPUFEAT_SAMPLE_DATA "/usr/share/doc/opencv-doc/examples/data" CACHE PATH
    "OpenCV's sample images; the environment variable of this name overrides it at run time")
set(GPUFEAT_PROGRAM_DEFINITIONS "GPUFEAT_SAMPLE_DATA=\"${GPUFEAT_SAMPLE_DATA}\"")

# Results equal the CPU's only if no multiplication and addition are fused unasked.
set(GPUFEAT_NVCC_FLAGS --fmad=false)
if(NOT MSVC)
  set(GPUFEAT_CXX_OPTIONS -fno-fast-math -ffp-contract=off)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set(GPUFEAT_CXX_OPTIONS /fp:precise /clang:-ffp-contract=off /bigobj)
elseif(MSVC_VERSION LESS 1930)
  message(FATAL_ERROR "gpufeat needs Visual Studio 2022 or later, where /fp:precise no longer fuses")
else()
  set(GPUFEAT_CXX_OPTIONS /fp:precise /bigobj /permissive- /utf-8 /Zc:preprocessor)
  list(APPEND GPUFEAT_NVCC_FLAGS -Xcompiler=/utf-8 -Xcompiler=/Zc:preprocessor)
endif()
list(TRANSFORM GPUFEAT_CXX_OPTIONS REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:\\0>")

if(GPUFEAT_HAVE_CUDA)
  file(GLOB_RECURSE _cuda CONFIGURE_DEPENDS "${_src}/cuda/*.cpp" "${_src}/cuda/*.cu")
  list(APPEND GPUFEAT_SOURCES ${_cuda})
  list(APPEND GPUFEAT_DEFINITIONS GPUFEAT_HAVE_CUDA)
endif()

if(GPUFEAT_HAVE_OPENCL)
  file(GLOB _opencl CONFIGURE_DEPENDS "${_src}/opencl/*.cpp")
  list(APPEND GPUFEAT_SOURCES ${_opencl})
  list(APPEND GPUFEAT_DEFINITIONS GPUFEAT_HAVE_OPENCL)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/kernels.cmake")
set(GPUFEAT_PRIVATE_INCLUDES "${_src}" "${CMAKE_CURRENT_BINARY_DIR}/kernels")
gpufeat_generate_kernels(_kernels ${GPUFEAT_PRIVATE_INCLUDES})
list(APPEND GPUFEAT_SOURCES ${_kernels})
