# Writes the C++ file that holds each stage's OpenCL source, with the dialect first and includes in place.
# Run as: cmake -DSOURCE_DIR=<src> -DOUTPUT=<file> -P embed_kernels.cmake

cmake_minimum_required(VERSION 3.18)

# Appends a file to `text`, unless `included` lists it.
function(append_file path)
  if(path IN_LIST included)
    return()
  endif()
  list(APPEND included "${path}")
  file(READ "${SOURCE_DIR}/${path}" body)
  string(REGEX MATCHALL "#include \"[^\"]+\"" directives "${body}")
  foreach(directive IN LISTS directives)
    string(REGEX REPLACE "#include \"(.+)\"" "\\1" dependency "${directive}")
    append_file("${dependency}")
  endforeach()
  string(REGEX REPLACE "#include \"[^\"]+\"|#pragma once" "" body "${body}")
  set(text "${text}#line 1 \"${path}\"\n${body}" PARENT_SCOPE)
  set(included "${included}" PARENT_SCOPE)
endfunction()

file(GLOB lists "${SOURCE_DIR}/*/*kernels.hpp")
foreach(list IN LISTS lists)
  file(READ "${list}" text)
  string(APPEND list_text "${text}")
endforeach()
string(REGEX MATCHALL "\"[a-z0-9_/]+\"" stages "${list_text}")
list(REMOVE_DUPLICATES stages)

set(cases "")
foreach(stage IN LISTS stages)
  string(REPLACE "\"" "" name "${stage}")
  set(text "")
  set(included "")
  append_file(opencl/dialect.cl)
  append_file("kernels/${name}.cl")
  string(APPEND cases "    if (file == ${stage})\n        return R\"source(${text})source\";\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"opencl/programs.hpp\"

std::string_view cv::gpufeat::impl::embeddedKernelSource(std::string_view file) {
${cases}    CV_Error(Error::StsInternal, \"no such kernel file\");
}
")
