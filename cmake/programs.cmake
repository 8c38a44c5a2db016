# The tests, the benchmark and the samples.

function(gpufeat_prepare_program name)
  target_compile_definitions(${name} PRIVATE ${GPUFEAT_DEFINITIONS} ${GPUFEAT_PROGRAM_DEFINITIONS})
  target_link_libraries(${name} PRIVATE ${GPUFEAT_OPENCV_LIBS} opencv_imgcodecs Threads::Threads ${CMAKE_DL_LIBS})
  foreach(module IN LISTS GPUFEAT_REFERENCE_MODULES)
    target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:${module}>)
  endforeach()
  gpufeat_enable_warnings(${name})
endfunction()

function(gpufeat_add_program name)
  add_executable(${name} ${ARGN})
  gpufeat_prepare_program(${name})
  target_link_libraries(${name} PRIVATE gpufeat)
endfunction()

function(gpufeat_reach_internals name)
  gpufeat_prepare_program(${name})
  target_include_directories(${name} PRIVATE "${GPUFEAT_MODULE_DIR}/include" "${GPUFEAT_MODULE_DIR}/test"
                                             ${GPUFEAT_PRIVATE_INCLUDES})
  target_compile_features(${name} PRIVATE cxx_std_17)
  set_target_properties(${name} PROPERTIES CUDA_STANDARD 17)
  target_compile_options(${name} PRIVATE ${GPUFEAT_CXX_OPTIONS} "$<$<COMPILE_LANGUAGE:CUDA>:${GPUFEAT_NVCC_FLAGS}>")
endfunction()

# A test that reaches what the library does not export, and so links the library's objects.
function(gpufeat_add_internal_test name)
  add_executable(${name} ${ARGN} $<TARGET_OBJECTS:gpufeat>)
  gpufeat_reach_internals(${name})
endfunction()

# gpufeat_add_sample(NAME [LIBRARY...])
function(gpufeat_add_sample name)
  gpufeat_add_program(gpufeat_${name} samples/${name}.cpp)
  target_link_libraries(gpufeat_${name} PRIVATE ${ARGN})
  add_dependencies(gpufeat_samples gpufeat_${name})
endfunction()

if(GPUFEAT_BUILD_TOOLS)
  add_custom_target(gpufeat_samples)
  foreach(_sample compare_with_opencv draw_scale_space find_parts match_photos mean_shift reconstruct_scene)
    gpufeat_add_sample(${_sample})
  endforeach()
  if(TARGET opencv_calib3d OR TARGET opencv_stereo)
    gpufeat_add_sample(stereo_cloud)
    if(TARGET opencv_video)
      gpufeat_add_sample(odometry)
    endif()
  endif()
  if(TARGET opencv_videoio AND TARGET opencv_highgui)
    gpufeat_add_sample(track_features opencv_videoio opencv_highgui)
  endif()
  if(TARGET opencv_stitching)
    gpufeat_add_sample(stitch_panorama)
  endif()

  gpufeat_add_program(gpufeat_benchmark ${GPUFEAT_CASE_SOURCES} "${GPUFEAT_MODULE_DIR}/perf/benchmark_main.cpp")
  target_include_directories(gpufeat_benchmark PRIVATE "${GPUFEAT_MODULE_DIR}/test")
  foreach(_peer IN LISTS GPUFEAT_PEER_MODULES)
    target_link_libraries(gpufeat_benchmark PRIVATE $<TARGET_NAME_IF_EXISTS:${_peer}>)
  endforeach()
  # An OpenCV with CUDA brings NPP.
  if(GPUFEAT_HAVE_CUDA AND TARGET opencv_cudaarithm)
    target_link_libraries(gpufeat_benchmark PRIVATE CUDA::nppif CUDA::nppig CUDA::nppist)
    target_compile_definitions(gpufeat_benchmark PRIVATE GPUFEAT_HAVE_NPP)
  endif()
  # The FFT libraries by themselves are peers too.
  set(_bare_fft "${GPUFEAT_MODULE_DIR}/perf/bare_fft.cpp")
  if(GPUFEAT_HAVE_CUDA AND TARGET opencv_cudaarithm AND TARGET CUDA::cufft)
    target_link_libraries(gpufeat_benchmark PRIVATE CUDA::cufft)
    set_property(SOURCE "${_bare_fft}" APPEND PROPERTY COMPILE_DEFINITIONS GPUFEAT_HAVE_BARE_CUFFT)
  endif()
  find_library(GPUFEAT_CLFFT clFFT)
  if(GPUFEAT_CLFFT AND TARGET OpenCL::OpenCL)
    target_link_libraries(gpufeat_benchmark PRIVATE "${GPUFEAT_CLFFT}" OpenCL::OpenCL)
    set_property(SOURCE "${_bare_fft}" APPEND PROPERTY COMPILE_DEFINITIONS GPUFEAT_HAVE_BARE_CLFFT)
  endif()
endif()

if(GPUFEAT_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  gpufeat_generate_kernels(_test_kernels "${GPUFEAT_MODULE_DIR}/test" "${CMAKE_CURRENT_BINARY_DIR}/test_kernels")
  add_library(gpufeat_test_objects OBJECT ${GPUFEAT_TEST_SOURCES} ${_test_kernels})
  gpufeat_reach_internals(gpufeat_test_objects)
  target_include_directories(gpufeat_test_objects PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/test_kernels")
  target_link_libraries(gpufeat_test_objects PUBLIC GTest::gtest ${GPUFEAT_BACKEND_LIBS})
  gpufeat_add_internal_test(gpufeat_test)
  target_link_libraries(gpufeat_test PRIVATE gpufeat_test_objects)

  # The same tests, with the library's host code compiled again for the sanitizers.
  set(_host_sources ${GPUFEAT_SOURCES})
  list(FILTER _host_sources INCLUDE REGEX "\\.cpp$")
  add_executable(gpufeat_sanitized_test EXCLUDE_FROM_ALL ${_host_sources}
                 "$<FILTER:$<TARGET_OBJECTS:gpufeat>,INCLUDE,\\.cu\\.o$>")
  gpufeat_reach_internals(gpufeat_sanitized_test)
  set(_sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(gpufeat_sanitized_test PRIVATE -O0 -g1 ${_sanitizers})
  target_link_options(gpufeat_sanitized_test PRIVATE ${_sanitizers})
  target_link_libraries(gpufeat_sanitized_test PRIVATE gpufeat_test_objects)

  # The checks for other platforms compare this program's output there with its output here.
  gpufeat_add_program(gpufeat_digests tests/platforms/print_digests.cpp)
  target_include_directories(gpufeat_digests PRIVATE "${GPUFEAT_MODULE_DIR}/test")
  target_compile_options(gpufeat_digests PRIVATE ${GPUFEAT_CXX_OPTIONS})

  find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
  set(_manual "${PROJECT_SOURCE_DIR}/tests/manual")

  # The operation that docs/architecture.md adds, unless a reader has added it to the tree.
  if(NOT EXISTS "${GPUFEAT_MODULE_DIR}/src/ops/absdiff")
    set(_added "${CMAKE_CURRENT_BINARY_DIR}/walkthrough")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/architecture.md)
    execute_process(COMMAND "${Python3_EXECUTABLE}" -B "${_manual}/write_walkthrough.py" "${_added}"
                    COMMAND_ERROR_IS_FATAL ANY)
    gpufeat_generate_kernels(_added_kernels "${_added}/src" "${_added}/kernels")
    file(GLOB_RECURSE _added_sources "${_added}/src/*.cpp" "${_added}/test/*.cpp")
    add_library(gpufeat_walkthrough OBJECT ${_added_sources} ${_added_kernels})
    gpufeat_reach_internals(gpufeat_walkthrough)
    target_include_directories(gpufeat_walkthrough PRIVATE "${_added}/include" "${_added}/src" "${_added}/kernels")
    target_link_libraries(gpufeat_walkthrough PRIVATE GTest::gtest ${GPUFEAT_BACKEND_LIBS})
    target_link_libraries(gpufeat_test PRIVATE gpufeat_walkthrough)
  endif()

  # The manual's C++ examples, taken from its pages.
  file(GLOB _pages CONFIGURE_DEPENDS *.md docs/*.md docs/tutorials/*.md)
  add_custom_command(
    OUTPUT examples.cpp
    COMMAND Python3::Interpreter -B "${_manual}/write_cpp_examples.py" examples.cpp
    DEPENDS "${_manual}/write_cpp_examples.py" "${_manual}/pages.py" ${_pages} ${GPUFEAT_HEADERS}
    VERBATIM)
  gpufeat_add_program(gpufeat_examples "${CMAKE_CURRENT_BINARY_DIR}/examples.cpp")
  target_include_directories(gpufeat_examples PRIVATE "${_manual}" "${GPUFEAT_MODULE_DIR}/test")
  target_compile_options(gpufeat_examples PRIVATE
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0;-Wno-shadow;-Wno-unused-variable;-Wno-unused-but-set-variable>")
  target_link_libraries(gpufeat_examples PRIVATE GTest::gtest_main ${GPUFEAT_BACKEND_LIBS})

  # The library's own objects on a stand-in for the CUDA runtime, which has several GPUs.
  if(GPUFEAT_HAVE_CUDA)
    gpufeat_add_internal_test(gpufeat_fake_cuda_test tests/fake_cuda/fake_cuda.cpp
                              tests/fake_cuda/test_several_gpus.cpp)
    set_target_properties(gpufeat_fake_cuda_test PROPERTIES CUDA_RUNTIME_LIBRARY None)
    target_link_libraries(gpufeat_fake_cuda_test PRIVATE GTest::gtest_main CUDA::toolkit
                                                         $<TARGET_NAME_IF_EXISTS:OpenCL::OpenCL>)
    add_test(NAME fake-cuda COMMAND gpufeat_fake_cuda_test)
    set_tests_properties(fake-cuda PROPERTIES ENVIRONMENT GPUFEAT_BACKEND=cuda)
  endif()

  # A process for each back end. One that is built must have a device, unless it is left out of this list.
  set(GPUFEAT_TEST_BACKENDS "cuda;opencl" CACHE STRING "The back ends to test, of those that are built")
  foreach(_backend IN LISTS GPUFEAT_TEST_BACKENDS)
    string(TOUPPER "GPUFEAT_HAVE_${_backend}" _built)
    if(${_built})
      add_test(NAME ${_backend} COMMAND gpufeat_test)
      add_test(NAME ${_backend}-examples COMMAND gpufeat_examples)
      set_tests_properties(${_backend} ${_backend}-examples PROPERTIES ENVIRONMENT GPUFEAT_BACKEND=${_backend})
    endif()
  endforeach()
endif()
