cmake_minimum_required(VERSION 3.22)
project(gpufeat VERSION 0.4.0 DESCRIPTION "OpenCV's features on CUDA and OpenCL, with the CPU's answers" LANGUAGES CXX)

include(GNUInstallDirs)
include(cmake/backends.cmake)

option(GPUFEAT_BUILD_TESTS "Build the tests" OFF)
option(GPUFEAT_BUILD_TOOLS "Build the samples and the benchmark" OFF)
option(GPUFEAT_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build a shared library" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
endif()

find_package(OpenCV REQUIRED)
if(OpenCV_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "gpufeat needs OpenCV 4.6 or later, but ${OpenCV_DIR} has ${OpenCV_VERSION}")
endif()
include(modules/gpufeat/cmake/opencv_versions.cmake)
gpufeat_opencv_modules(GPUFEAT_OPENCV_LIBS ${OpenCV_VERSION})
find_package(Threads REQUIRED)

include(modules/gpufeat/cmake/sources.cmake)
add_library(gpufeat ${GPUFEAT_SOURCES})
add_library(gpufeat::gpufeat ALIAS gpufeat)
set_target_properties(gpufeat PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL CVAPI_EXPORTS CUDA_STANDARD 17 INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_features(gpufeat PUBLIC cxx_std_17)
target_compile_definitions(gpufeat PRIVATE ${GPUFEAT_DEFINITIONS})
target_compile_options(gpufeat PRIVATE ${GPUFEAT_CXX_OPTIONS} "$<$<COMPILE_LANGUAGE:CUDA>:${GPUFEAT_NVCC_FLAGS}>")
target_include_directories(gpufeat
  PUBLIC "$<BUILD_INTERFACE:${GPUFEAT_MODULE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  PRIVATE ${GPUFEAT_PRIVATE_INCLUDES})
target_link_libraries(gpufeat PUBLIC ${GPUFEAT_OPENCV_LIBS} PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${GPUFEAT_BACKEND_LIBS})

function(gpufeat_enable_warnings target)
  if(MSVC) # Clang in this mode takes -Wall for every warning that it has
    return()
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wshadow>")
  if(GPUFEAT_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Werror>"
                                             "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
  endif()
endfunction()
gpufeat_enable_warnings(gpufeat)

include(cmake/install.cmake)
include(cmake/programs.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
