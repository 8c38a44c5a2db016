# Finds the kernels, and writes what the host needs to launch them. For each folder of src that has a
# kernels/ folder, such as ops/orb, the build folder gets:
#
#   ops/orb/kernels.hpp        a typed constant for each kernel, such as kernel::findCorners
#   ops/orb/find_corners.cu    for each file that defines kernels, a unit for nvcc
#
# One more file holds every kernel's OpenCL source. CMake runs again whenever a kernel file changes.

set(_gpufeat_src "${CMAKE_CURRENT_LIST_DIR}/../src")

# Leaves an unchanged file alone, so that it is not compiled again.
function(_gpufeat_write path text)
  file(WRITE "${path}.new" "${text}")
  configure_file("${path}.new" "${path}" COPYONLY)
  file(REMOVE "${path}.new")
endfunction()

# Appends a file to `text`, behind the files that it includes. `included` lists those that are there already.
function(_gpufeat_append_file root path)
  if(path IN_LIST included)
    return()
  endif()
  list(APPEND included "${path}")
  if(EXISTS "${root}/${path}")
    file(READ "${root}/${path}" body)
  else()
    file(READ "${_gpufeat_src}/${path}" body)
  endif()
  string(REGEX MATCHALL "#include \"[^\"]+\"" directives "${body}")
  foreach(directive IN LISTS directives)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" dependency "${directive}")
    _gpufeat_append_file("${root}" "${dependency}")
  endforeach()
  string(REGEX REPLACE "#include [^\n]+|#pragma once" "" body "${body}")
  set(text "${text}#line 1 \"${path}\"\n${body}" PARENT_SCOPE)
  set(included "${included}" PARENT_SCOPE)
endfunction()

# Lists "name(parameters)" for each kernel that one file defines, with the host's names for the types.
# The preprocessor does the work, since many kernels come from macros.
function(_gpufeat_signatures result path text scratch)
  file(WRITE "${scratch}" "#define KERNEL(name, ...) @__FILE__ name
#define TUNED_KERNEL KERNEL
#define GLOBAL
#define float2 Vec2f
#define float4 Vec4f
#define double2 Vec2d
#define uint4 Vec4i
${text}")
  if(MSVC)
    set(options /nologo /EP /w /utf-8 /Zc:preprocessor)
  else()
    set(options -E -P -w)
  endif()
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${options} "${scratch}"
                  OUTPUT_VARIABLE expanded ERROR_VARIABLE problem RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "${path} cannot be preprocessed:\n${problem}")
  endif()
  string(REGEX MATCHALL "@ *\"${path}\" *[A-Za-z0-9_]+[ \n]*\\([^)]*\\)" found "${expanded}")
  list(TRANSFORM found REPLACE "^@ *\"[^\"]+\" *" "")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Sets `result` to C++ that fills an array of char with the text.
function(_gpufeat_initializer result text)
  if(WIN32)
    # MSVC limits the length of a string literal. A list has no limit, but takes longer to compile.
    string(HEX "${text}" digits)
    string(REGEX REPLACE "................................" "\\0\n" digits "${digits}")
    string(REGEX REPLACE "[0-9a-f]." "'\\\\x\\0'," bytes "${digits}")
    set(${result} "{\n${bytes}0}" PARENT_SCOPE)
  else()
    set(${result} "R\"source(${text})source\"" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the sources to compile for the kernels under `root`. Add `output` to the include path.
function(gpufeat_generate_kernels result root output)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${root}/*.cl" "${root}/*.cuh" "${root}/*.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  list(FILTER files INCLUDE REGEX "/kernels/(cuda/)?[^/]+\\.(cl|cuh)$")
  set(text "")
  set(included "")
  _gpufeat_append_file("${root}" opencl/dialect.cl)
  set(dialect "${text}")
  set(sources "")
  set(folders "")
  set(embedded "")

  foreach(file IN LISTS files)
    file(STRINGS "${file}" definitions REGEX "^([A-Z_]+_)?KERNELS?\\(")
    if(NOT definitions)
      continue()
    endif()
    file(RELATIVE_PATH path "${root}" "${file}")
    string(REGEX REPLACE "/kernels/.*" "" folder "${path}")
    get_filename_component(stem "${path}" NAME_WE)
    set(text "")
    set(included "")
    _gpufeat_append_file("${root}" "${path}")
    _gpufeat_signatures(signatures "${path}" "${text}" "${output}/preprocessed.cpp")
    list(FILTER included INCLUDE REGEX "\\.h$")
    list(PREPEND included runtime/kernel.hpp)
    list(TRANSFORM included REPLACE ".+" "#include \"\\0\"\n")
    list(APPEND folders "${folder}")
    list(APPEND includes_${folder} ${included})

    set(on_opencl nullptr)
    if(GPUFEAT_HAVE_OPENCL AND path MATCHES "\\.cl$")
      string(MAKE_C_IDENTIFIER "${folder}/${stem}" on_opencl)
      string(APPEND kernels_${folder} "extern const char ${on_opencl}[];\n")
      _gpufeat_initializer(initializer "${dialect}${text}")
      string(APPEND embedded "extern const char ${on_opencl}[] = ${initializer};\n")
    endif()
    set(entries "")
    foreach(signature IN LISTS signatures)
      string(REGEX MATCH "^([A-Za-z0-9_]+)(.*)" _ "${signature}")
      set(name "${CMAKE_MATCH_1}")
      set(on_cuda nullptr)
      if(GPUFEAT_HAVE_CUDA)
        set(on_cuda "${name}OnCuda")
        string(APPEND kernels_${folder} "CudaKernel ${on_cuda}();\n")
        string(APPEND entries "GPUFEAT_DEFINE_ENTRY(${name})\n")
      endif()
      string(APPEND kernels_${folder}
             "constexpr Kernel<void${CMAKE_MATCH_2}> ${name}{{\"${name}\", ${on_opencl}, ${on_cuda}}};\n")
    endforeach()
    if(GPUFEAT_HAVE_CUDA)
      list(JOIN included "" included)
      _gpufeat_write("${output}/${folder}/${stem}.cu" "#include \"cuda/entry.cuh\"
${included}namespace cv::gpufeat::impl {\n#include \"${path}\"\n${entries}}\n")
      list(APPEND sources "${output}/${folder}/${stem}.cu")
    endif()
  endforeach()

  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    list(REMOVE_DUPLICATES includes_${folder})
    list(JOIN includes_${folder} "" includes)
    _gpufeat_write("${output}/${folder}/kernels.hpp" "#pragma once\n#include <opencv2/core.hpp>
${includes}namespace cv::gpufeat::impl::kernel {\n${kernels_${folder}}}\n")
  endforeach()
  if(GPUFEAT_HAVE_OPENCL)
    _gpufeat_write("${output}/opencl_sources.cpp" "namespace cv::gpufeat::impl::kernel {\n${embedded}}\n")
    list(APPEND sources "${output}/opencl_sources.cpp")
  endif()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()
