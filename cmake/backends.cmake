# Decides which back ends to build. Sets GPUFEAT_HAVE_CUDA, GPUFEAT_HAVE_OPENCL and GPUFEAT_BACKEND_LIBS.

set(GPUFEAT_WITH_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for if nvcc is found")
set(GPUFEAT_WITH_OPENCL AUTO CACHE STRING "Build the OpenCL back end: ON, OFF, or AUTO for if it is found")
set(GPUFEAT_HAVE_CUDA OFF)
set(GPUFEAT_HAVE_OPENCL OFF)
set(GPUFEAT_BACKEND_LIBS "")

if(GPUFEAT_WITH_CUDA)
  # The kernels use functions that came with 12.0.
  find_package(CUDAToolkit 12.0 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    if(NOT CMAKE_CUDA_COMPILER)
      set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}")
    endif()
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Jetson Orin takes no other GPU's binary, so it needs the PTX for 80.
      set(_architectures 75-real 80 86-real 90)
      if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
        list(APPEND _architectures 120-real)
      endif()
      set(CMAKE_CUDA_ARCHITECTURES "${_architectures}" CACHE STRING "The GPUs to compile for")
    endif()
    enable_language(CUDA)
    set(GPUFEAT_HAVE_CUDA ON)
    # The static runtime loads on a machine without a driver.
    list(APPEND GPUFEAT_BACKEND_LIBS CUDA::cudart_static)
  elseif(NOT GPUFEAT_WITH_CUDA STREQUAL AUTO)
    message(FATAL_ERROR "GPUFEAT_WITH_CUDA needs the CUDA Toolkit 12.0 or later; put nvcc on PATH")
  endif()
endif()

if(GPUFEAT_WITH_OPENCL AND GPUFEAT_OPENCL_THROUGH_OPENCV) # as python/CMakeLists.txt asks
  set(GPUFEAT_HAVE_OPENCL ON)
elseif(GPUFEAT_WITH_OPENCL)
  find_package(OpenCL QUIET)
  if(OpenCL_FOUND)
    set(GPUFEAT_HAVE_OPENCL ON)
    list(APPEND GPUFEAT_BACKEND_LIBS OpenCL::OpenCL)
  elseif(NOT GPUFEAT_WITH_OPENCL STREQUAL AUTO)
    message(FATAL_ERROR "GPUFEAT_WITH_OPENCL needs OpenCL's headers and loader; install ocl-icd-opencl-dev")
  endif()
endif()

if(NOT GPUFEAT_HAVE_CUDA AND NOT GPUFEAT_HAVE_OPENCL)
  message(FATAL_ERROR "gpufeat needs a back end: install the CUDA Toolkit or ocl-icd-opencl-dev")
endif()

message(STATUS "gpufeat: CUDA ${GPUFEAT_HAVE_CUDA}, OpenCL ${GPUFEAT_HAVE_OPENCL}")
