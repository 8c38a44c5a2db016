# Shortens a cross build of the tests. Give it to CMake as CMAKE_PROJECT_gpufeat_INCLUDE.

function(gpufeat_compile_tests_quickly)
  target_precompile_headers(gpufeat PRIVATE <opencv2/core.hpp> <functional> <map> <memory> <mutex>)
  target_precompile_headers(gpufeat_test_objects PRIVATE "${GPUFEAT_MODULE_DIR}/test/test_precomp.hpp")
  target_compile_options(gpufeat_test_objects PRIVATE -O0)
endfunction()
cmake_language(DEFER CALL gpufeat_compile_tests_quickly)
