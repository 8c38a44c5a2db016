# The Python extension. pyproject.toml makes this the top of pip's build.

cmake_minimum_required(VERSION 3.26)
project(gpufeat_python LANGUAGES CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
include(private_opencv.cmake)
find_package(OpenCV REQUIRED PATHS "${OpenCV_DIR}" NO_DEFAULT_PATH)

set(BUILD_SHARED_LIBS OFF)
set(GPUFEAT_OPENCL_THROUGH_OPENCV ON)
add_subdirectory(.. gpufeat EXCLUDE_FROM_ALL)
target_compile_definitions(gpufeat PRIVATE GPUFEAT_OPENCL_THROUGH_OPENCV)
target_include_directories(gpufeat SYSTEM PRIVATE "${OPENCV_SOURCE}/3rdparty/include/opencl/1.2")

set(_module "${PROJECT_SOURCE_DIR}/../modules/gpufeat")
file(GLOB_RECURSE _inputs CONFIGURE_DEPENDS "${_module}/include/*.hpp" generator/*.py generator/*.pyi
     src/stitcher.hpp)
add_custom_command(
  OUTPUT "${PROJECT_BINARY_DIR}/generated.cpp" "${PROJECT_BINARY_DIR}/_core.pyi"
  COMMAND Python::Interpreter -B -m generator "${_module}/include" "${OPENCV_SOURCE}" "${PROJECT_BINARY_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  DEPENDS ${_inputs}
  VERBATIM)

file(GLOB_RECURSE _sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core STABLE_ABI NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN gpufeat
                    ${_sources} "${PROJECT_BINARY_DIR}/generated.cpp")
# Most of a small file's time would go into the same headers.
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties("${PROJECT_BINARY_DIR}/generated.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(_core PRIVATE GPUFEAT_VERSION="${SKBUILD_PROJECT_VERSION}")
target_include_directories(_core PRIVATE src $<TARGET_PROPERTY:gpufeat,INCLUDE_DIRECTORIES>)
target_link_libraries(_core PRIVATE gpufeat opencv_imgcodecs opencv_stitching)
# On Windows, a library's names never meet another's.
if(APPLE)
  target_link_options(_core PRIVATE "LINKER:-exported_symbol,_PyInit__core")
elseif(NOT WIN32)
  target_link_options(_core PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map")
endif()
target_compile_options(_core PRIVATE "$<$<CXX_COMPILER_ID:MSVC>:/bigobj;/utf-8;/Zc:preprocessor>")
gpufeat_enable_warnings(_core)

install(TARGETS _core LIBRARY DESTINATION gpufeat)
install(FILES "${PROJECT_BINARY_DIR}/_core.pyi" DESTINATION gpufeat)
foreach(_licence LICENSE 3rdparty/libjpeg-turbo/LICENSE.md 3rdparty/libjpeg-turbo/README.ijg 3rdparty/libpng/LICENSE
                 3rdparty/libtiff/LICENSE.md 3rdparty/zlib/LICENSE 3rdparty/include/opencl/LICENSE.txt
                 modules/core/3rdparty/SoftFloat/COPYING.txt)
  string(REPLACE "/" "-" _name "opencv/${_licence}")
  install(FILES "${OPENCV_SOURCE}/${_licence}" DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME "${_name}")
endforeach()
file(GLOB _licence "${NB_DIR}-*.dist-info/licenses/LICENSE")
install(FILES ${_licence} DESTINATION "${SKBUILD_METADATA_DIR}/licenses" RENAME nanobind-LICENSE)
