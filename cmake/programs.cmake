# The tests, the benchmark and the samples.

function(gpufeat_add_program name)
  add_executable(${name} ${ARGN})
  target_compile_definitions(${name} PRIVATE ${GPUFEAT_DEFINITIONS} ${GPUFEAT_PROGRAM_DEFINITIONS})
  target_link_libraries(${name} PRIVATE gpufeat opencv_imgcodecs Threads::Threads)
  gpufeat_enable_warnings(${name})
endfunction()

if(GPUFEAT_BUILD_TOOLS)
  gpufeat_add_program(gpufeat_match_photos samples/match_photos.cpp)
  gpufeat_add_program(gpufeat_draw_scale_space samples/draw_scale_space.cpp)

  gpufeat_add_program(gpufeat_benchmark ${GPUFEAT_CASE_SOURCES} "${GPUFEAT_MODULE_DIR}/perf/benchmark_main.cpp")
  target_include_directories(gpufeat_benchmark PRIVATE "${GPUFEAT_MODULE_DIR}/test")
  foreach(_peer IN LISTS GPUFEAT_PEER_MODULES)
    target_link_libraries(gpufeat_benchmark PRIVATE $<TARGET_NAME_IF_EXISTS:${_peer}>)
  endforeach()
endif()

if(GPUFEAT_BUILD_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  gpufeat_add_program(gpufeat_test ${GPUFEAT_TEST_SOURCES})
  target_include_directories(gpufeat_test PRIVATE "${GPUFEAT_MODULE_DIR}/src")
  target_compile_options(gpufeat_test PRIVATE ${GPUFEAT_CXX_OPTIONS})
  target_link_libraries(gpufeat_test PRIVATE GTest::gtest ${GPUFEAT_BACKEND_LIBS})

  # A process for each back end. One that is built must have a device, unless it is left out of this list.
  set(GPUFEAT_TEST_BACKENDS "cuda;opencl" CACHE STRING "The back ends to test, of those that are built")
  foreach(_backend IN LISTS GPUFEAT_TEST_BACKENDS)
    string(TOUPPER "GPUFEAT_HAVE_${_backend}" _built)
    if(${_built})
      add_test(NAME ${_backend} COMMAND gpufeat_test)
      set_tests_properties(${_backend} PROPERTIES ENVIRONMENT GPUFEAT_BACKEND=${_backend})
    endif()
  endforeach()
endif()
